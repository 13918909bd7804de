"""Build the bundled lexicon.

    python scripts/build_lexicon.py --vocabularies FOLDER --corpora FOLDER

docs/names.md says which files the folders hold. Either option may be left out, and that part of
the lexicon then stays as it is.
"""

import argparse
import lzma
from collections.abc import Iterable
from pathlib import Path

from lexicon_usage import training_abstracts, usage
from lexicon_vocabularies import merged

from biosift.names.index import NameRecord
from biosift.names.lexicon import DATA, USAGE, VOCABULARIES, unpacked


def pack(records: Iterable[NameRecord], path: Path) -> None:
    text = "".join(record.to_line() for record in records)
    path.write_bytes(lzma.compress(text.encode()))
    print(f"{path.name}: {text.count(chr(10)):,} records, {path.stat().st_size / 1e6:.1f} MB")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Build the bundled lexicon.")
    parser.add_argument("--vocabularies", type=Path, help="HGNC, MGI, MeSH, Mondo, FamPlex, drugs")
    parser.add_argument("--corpora", type=Path, help="a folder for each annotated corpus")
    parser.add_argument("--output", type=Path, default=DATA)
    options = parser.parse_args(arguments)
    if not (options.vocabularies or options.corpora):
        parser.error("give --vocabularies, --corpora or both")
    if options.vocabularies:
        pack(merged(options.vocabularies), options.output / VOCABULARIES)
    if options.corpora:
        vocabularies = unpacked(options.output / VOCABULARIES)
        pack(usage(training_abstracts(options.corpora), vocabularies), options.output / USAGE)


if __name__ == "__main__":
    main()
