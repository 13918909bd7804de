"""Accuracy and speed of linking, given the gold mentions of BioRED's training abstracts.

    python benchmarks/linking.py DATA/entities

The lexicon's counts are made anew for each fifth of the abstracts, from all the others.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))

from lexicon_usage import CORPORA, Abstract, training_abstracts, usage

from biosift import Document
from biosift.names.index import NameIndex, write_index
from biosift.names.lexicon import ADDITIONS, DATA, VOCABULARIES, Lexicon, unpacked
from biosift.names.linker import Linker
from biosift.names.matching import Matcher
from biosift.names.own import OwnNames
from biosift.text.annotations import Entity

FOLDS = 5


def held_out(corpora: Path, corpus: str, scratch: Path) -> Iterator[tuple[Linker, list[Abstract]]]:
    """Yield each fifth of the abstracts, with a linker whose counts come from the rest."""
    abstracts = training_abstracts(corpora)
    added, vocabularies = unpacked(DATA / ADDITIONS), unpacked(DATA / VOCABULARIES)
    for fold in range(FOLDS):
        scored = [each for each in abstracts if each.corpus == corpus][fold::FOLDS]
        pmids = {each.pmid for each in scored}
        if not (folder := scratch / f"{corpus}-{fold}").exists():
            folder.mkdir()
            records = usage([each for each in abstracts if each.pmid not in pmids], vocabularies)
            write_index((record.to_line() for record in records), folder)
        lexicon = Lexicon([added, NameIndex(folder), vocabularies])
        yield Linker(OwnNames(), Matcher(lexicon)), scored


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure linking, given the mentions.")
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", choices=CORPORA, default="biored")
    parser.add_argument("--errors", type=Path, help="a file for the mentions that went wrong")
    parser.add_argument("--counts", type=Path, help="a folder that keeps each fifth's counts")
    options = parser.parse_args()
    counts, errors, seconds = Counter(), Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for linker, abstracts in held_out(
            options.corpora, options.corpus, options.counts or Path(scratch)
        ):
            for abstract in abstracts:
                given = tuple(Entity(m.start, m.end, m.text, m.type) for m in abstract.mentions)
                for run in ("first", "again"):
                    began = time.process_time()
                    linked = linker(Document(abstract.pmid, abstract.text, entities=given))
                    seconds[run] += time.process_time() - began
                counts["abstracts"] += 1
                for gold, entity in zip(abstract.mentions, linked.entities, strict=True):
                    is_human = gold.kind != "gene" or all(map(linker.name, gold.identifiers))
                    if gold.kind and gold.identifiers and is_human:
                        meant = {entity.identifier, *linker.members(entity.identifier or "")}
                        is_right = not meant.isdisjoint(gold.identifiers)
                        outcome = "right" if is_right else "wrong" if entity.identifier else "none"
                        counts[gold.kind, outcome] += 1
                        if not is_right:
                            wanted = linker.name(gold.identifiers[0]) or gold.identifiers[0]
                            errors[f"{gold.kind}\t{gold.text}\t{entity.name}\t{wanted}"] += 1
    for kind in ("gene", "chemical", "disease", "species"):
        right, wrong, none = (counts[kind, each] for each in ("right", "wrong", "none"))
        if total := right + wrong + none:
            print(
                f"{kind:9}{total:6} mentions: {right / total:.1%} right, {wrong / total:.1%} wrong"
            )
    for run, spent in seconds.items():
        print(f"{run}: {1000 * spent / counts['abstracts']:.2f} ms an abstract")
    if options.errors:
        lines = (f"{count}\t{error}\n" for error, count in errors.most_common())
        options.errors.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
