"""What bundle.py derives from the corpora: a development slice, and text for teachers to label."""

import json
import math
import shutil
from collections import Counter
from pathlib import Path
from random import Random

from bundle_grammar import invented
from bundle_rewording import reworded
from library_collection import snippet_documents

import biosift
from biosift.formats.readers.standoff import read_corpus
from biosift.text.fingerprint import fingerprints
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


def slice_genia(data: Path, target: Path) -> None:
    """Hold out 6% of GENIA's training abstracts, as `--dev-fraction 0.06` does."""
    train = data / "events/ge09/train"
    _copy(train, [each.id for each in Random(0).sample(read_corpus(train), 48)], target)


def reword(data: Path, held_out: list[Path], target: Path) -> None:
    """Write invented.jsonl and four CORPUS-reworded.jsonl, from nothing that is `held_out`."""

    def read(path: Path) -> list[biosift.Document]:
        return read_corpus(path) if path.is_dir() else list(biosift.read(path))

    held = {mark for path in held_out for d in read(path) for mark in fingerprints(d.id, d.text)}

    def free(path: Path) -> list[biosift.Document]:
        return [each for each in read(path) if not fingerprints(each.id, each.text) & held]

    named = [d for c in ("biored", "bc5cdr") for d in free(data / f"entities/{c}/train.pubtator")]
    target.mkdir(parents=True, exist_ok=True)
    for corpus in ("cg", "pc", "mlee", "ge09"):
        documents = free(data / "events" / corpus / "train")
        found = reworded(documents, () if corpus == "ge09" else named)
        biosift.write(found, target / f"{corpus}-reworded.jsonl")
    sources = [each for c in ("cg", "pc", "epi") for each in free(data / "events" / c / "train")]
    biosift.write(invented([*sources, *named], 9_000), target / "invented.jsonl")


def _copy(source: Path, stems: list[str], target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for stem in stems:
        for file in source.glob(f"{stem}.*"):
            shutil.copyfile(file, target / file.name)
