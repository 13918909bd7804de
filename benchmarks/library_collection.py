"""The collection that the library's benchmarks share: BioASQ's snippets, joined by PMID."""

import argparse
import random
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from biosift.answers.bioasq.questions import read_question_files
from biosift.library.library import Library
from biosift.library.store import schema
from biosift.statistics.bootstrap import Sample, intervals
from biosift.text.document import Document

BOOTSTRAP = {"resamples": 10_000, "seed": 0}


def read_years(folder, years):
    return read_question_files(
        file for year in years for file in sorted(folder.glob(f"{year}B*_golden.json"))
    )


def snippet_documents(folder, years=range(1, 11)):
    """One document a PMID, with a line for each snippet that is not part of a longer one."""
    found = defaultdict(dict)
    for question in read_years(folder, years):
        for snippet in question.snippets:
            if snippet.document:
                found[snippet.document][" ".join(snippet.text.split())] = None
    documents = []
    for pmid, texts in sorted(found.items()):
        kept = [text for text in texts if not any(text in o and text != o for o in texts)]
        documents.append(Document(pmid, "\n".join(kept), meta={"pmid": pmid}))
    return documents


def snippet_library(folder, work):
    """Build the library in the folder `work`, or bring the one there up to date."""
    work.mkdir(parents=True, exist_ok=True)
    library, documents = Library.open(work / "bioasq.db", create=True), snippet_documents(folder)
    if len(library) != len(documents):
        library.add(documents, triggers=False)
    return library, documents


def relevant(question):
    return {*question.documents, *(snippet.document for snippet in question.snippets)}


@contextmanager
def without(library, documents):
    """The library with these documents deleted. They are put back afterwards."""
    library.add([Document(each.id, "", deleted=True) for each in documents], triggers=False)
    try:
        yield
    finally:
        library.add(documents, triggers=False)


def own_documents(question, by_id):
    return [by_id[id] for id in sorted(relevant(question) & by_id.keys())]


def gathered(asker, library, question):
    with schema.reading(library.path) as connection:
        return asker.gather(connection, question)


def average_precision(ids, question):
    """BioASQ's, since its eighth year: over ten documents, divided by min(10, relevant)."""
    gold = set(question.documents)
    ranks = [rank for rank, id in enumerate(ids[:10], 1) if id in gold]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / min(10, len(gold))


def report(name, values):
    """Print a mean with its 95% interval."""
    scores = Sample(("mean",), {str(n): [float(value)] for n, value in enumerate(values)})
    low, high = intervals(scores, **BOOTSTRAP)["mean"]
    print(f"{name}: {scores.figures()['mean']:.3f} ({low:.3f} to {high:.3f})", flush=True)


def parser(description, data="bioasq", help="a folder of <year>B<batch>_golden.json files"):
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(data, type=Path, help=help)
    parser.add_argument("work", type=Path, help="a folder for libraries and cached outputs")
    parser.add_argument("--threads", type=int)
    return parser


def scoring_parser(description, questions=None):
    scoring = parser(description)
    scoring.add_argument("--year", type=int, default=10)
    scoring.add_argument("--questions", type=int, default=questions, help="use a seeded sample")
    return scoring


def chosen_questions(arguments):
    questions = read_years(arguments.bioasq, [arguments.year])
    if arguments.questions is None or arguments.questions >= len(questions):
        return questions
    return random.Random(0).sample(questions, arguments.questions)
