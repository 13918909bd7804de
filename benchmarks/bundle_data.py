"""What bundle.py derives from the corpora: a development slice, and text for teachers to label."""

import json
import math
import shutil
from collections import Counter
from pathlib import Path
from random import Random

from library_collection import snippet_documents

from biosift.formats.readers.standoff import read_corpus
from biosift.text.words import split_words

_WORDS = 600_000


def slice_cg(data: Path, target: Path) -> None:
    """Hold out 28 CG training abstracts. None is in MLEE, as all of CG's devel set here is."""
    in_mlee = {file.stem for file in data.glob("events/mlee/*/*.txt")}
    train = data / "events" / "cg" / "train"
    others = sorted({file.stem for file in train.glob("*.txt")} - in_mlee)
    target.mkdir(parents=True, exist_ok=True)
    for stem in Random(0).sample(others, 28):
        for file in train.glob(f"{stem}.*"):
            shutil.copyfile(file, target / file.name)


def choose_snippets(data: Path, target: Path) -> None:
    """The snippets of 1b to 8b whose words are likeliest in CG's training set, against the rest."""
    texts = {each.id: each.text for each in snippet_documents(data / "bioasq", range(1, 9))}
    words = {id: _words(text) for id, text in texts.items()}
    general = Counter(word for own in words.values() for word in own)
    cancer = Counter(w for each in read_corpus(data / "events/cg/train") for w in _words(each.text))
    scale = general.total() / cancer.total()

    def likeness(id: str) -> float:
        gains = (math.log(0.5 + 0.5 * scale * cancer[w] / (general[w] + scale)) for w in words[id])
        return (sum(gains) - 10) / (len(words[id]) + 10)  # a short text is weak evidence

    room = _WORDS
    with target.open("w", encoding="utf-8") as file:
        for id in sorted(texts, key=likeness, reverse=True):
            if (room := room - len(words[id])) < 0:
                break
            file.write(json.dumps({"id": id, "text": texts[id]}) + "\n")


def _words(text: str) -> list[str]:
    return [text[start:end].lower() for start, end in split_words(text)]


def slice_for_general(data: Path, target: Path) -> None:
    """Write what `general` holds out: PC's scored slice, and development slices of four corpora.

    Its parent has seen all of CG and GENIA, so neither can give a slice.
    """
    pc = data / "events/pc/train"
    stems = sorted({file.stem for file in pc.glob("*.txt")}, key=lambda s: int(s.split("-")[-1]))
    _copy(pc, stems[-50:], target / "scored/pc")
    _copy(pc, Random(0).sample(stems[:-50], 32), target / "dev/pc")
    for corpus, count in (("drugprot", 60), ("chemprot", 60)):
        train = data / "relations" / corpus / "train"
        stems = sorted(file.stem for file in train.glob("*.txt"))
        _copy(train, Random(0).sample(stems, count), target / "dev" / corpus)
    records = (data / "entities/biored/train.pubtator").read_text("utf-8").strip().split("\n\n")
    held = "\n\n".join(Random(0).sample(records, 30)) + "\n\n"
    (target / "dev/biored.pubtator").write_text(held, encoding="utf-8")


def _copy(source: Path, stems: list[str], target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for stem in stems:
        for file in source.glob(f"{stem}.*"):
            shutil.copyfile(file, target / file.name)
