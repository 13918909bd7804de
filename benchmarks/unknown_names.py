"""Ask BioASQ's questions about drugs and genes that no paper of the library has.

    python benchmarks/unknown_names.py DATA WORK [--year 10] [--questions 100]

A question's first drug or gene gives way to another, so that the rest still matches well. The new
name is a row of the drug names or of HGNC, none of whose spellings is in the library's text.
"""

import csv
import gzip
import random
import re

from caching import cached_asker
from library_collection import parser, read_years, snippet_library

from biosift.names.linker import Linker


def squeezed(text):
    return re.sub(r"[\W_]+", "", text.lower())


def name_rows(folder):
    """Return, for each kind, each thing's spellings. The first is its name."""

    def rows(name):
        with gzip.open(folder / f"{name}.tsv.gz", "rt", encoding="utf-8") as file:
            return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]

    return {
        "chemical": [[row[0].lower(), *row[1].split("|")] for row in rows("drug_names")],
        "gene": [[row[1], row[2], *f"{row[4]},{row[9]}".split(",")] for row in rows("hgnc")],
    }


def absent_name(rows, text, generator):
    while True:
        row = generator.choice(rows)
        if row[0].isalnum() and not any(key in text for key in map(squeezed, row) if key):
            return row[0]


def main(arguments):
    library, documents = snippet_library(arguments.data / "bioasq", arguments.work)
    text, rows = (
        squeezed(" ".join(e.text for e in documents)),
        name_rows(arguments.data / "vocabularies"),
    )
    asker, _ = cached_asker(arguments.work, arguments.threads)
    linker, generator = Linker.load(), random.Random(0)
    questions = read_years(arguments.data / "bioasq", [arguments.year])
    asked = declined = named = 0
    for question in generator.sample(questions, len(questions)):
        things = [each for each in linker.names_in(question.body) if each.kind in rows]
        if things and asked < arguments.questions:
            name = absent_name(rows[things[0].kind], text, generator)
            body = question.body[: things[0].start] + name + question.body[things[0].end :]
            reply = asker.ask(library, body, type=question.type)
            asked, declined = asked + 1, declined + (not reply.answered)
            named += any(name in each for each in reply.missing)
            if reply.answered:
                print(f"answered: {body}")
    print(f"{asked} questions: {declined} declined, and the name is given as missing in {named}")


if __name__ == "__main__":
    scoring = parser(__doc__, "data", "a folder that holds bioasq and vocabularies")
    scoring.add_argument("--year", type=int, default=10)
    scoring.add_argument("--questions", type=int, default=100)
    main(scoring.parse_args())
