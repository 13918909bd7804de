"""Time a warm `ask` in a small library and in a large one.

    python benchmarks/library_scale.py BIOASQ WORK [--sizes 10000 100000] [--questions 20]

Both libraries hold the questions' documents. The rest is other BioASQ documents, and then
documents of eight sentences drawn at random from them. They stay in WORK for the next run.
"""

import random
import statistics
import time
from itertools import count, islice

from library_collection import chosen_questions, relevant, scoring_parser, snippet_documents

from biosift.library.asking import Asker
from biosift.library.library import Library
from biosift.text.document import Document
from biosift.text.sentences import split_sentences

SENTENCES = 8  # about an abstract


def collection(documents, questions):
    wanted, generator = set().union(*map(relevant, questions)), random.Random(0)
    real = sorted(generator.sample(documents, len(documents)), key=lambda d: d.id not in wanted)
    yield from real
    sentences = [d.text[start:end] for d in real for start, end in split_sentences(d.text)]
    for number in count():
        yield Document(f"padding {number}", "\n".join(generator.sample(sentences, SENTENCES)))


def main(arguments):
    questions, documents = chosen_questions(arguments), snippet_documents(arguments.bioasq)
    arguments.work.mkdir(parents=True, exist_ok=True)
    libraries = {}
    for size in arguments.sizes:
        name = f"scale-{size}-{arguments.year}b-{len(questions)}.db"
        library = libraries[size] = Library.open(arguments.work / name, create=True)
        if library.summary().documents < size:
            start = time.perf_counter()
            changes = library.add(islice(collection(documents, questions), size), triggers=False)
            megabytes, seconds = library.path.stat().st_size / 1e6, time.perf_counter() - start
            print(f"indexed {changes.added:,} documents in {seconds:.0f} s: {megabytes:.0f} MB")

    asker = Asker.load(threads=arguments.threads)
    for library in libraries.values():  # load every model
        for type in ("yesno", "factoid", "list"):
            asker.ask(library, questions[0].body, type=type, decline=False)
    times = {size: [] for size in libraries}
    for question in questions:  # in turns, so that a busy machine slows both alike
        for size, library in libraries.items():
            start = time.perf_counter()
            asker.ask(library, question.body, decline=False)
            times[size].append(time.perf_counter() - start)
    smallest = statistics.mean(times[min(times)])
    for size, seconds in times.items():
        mean = statistics.mean(seconds)
        print(
            f"{size:9,} documents: mean {mean:.2f} s, slowest {max(seconds):.2f} s, "
            f"{mean / smallest:.2f} times the smallest library's mean"
        )


if __name__ == "__main__":
    parser = scoring_parser(__doc__, questions=20)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    main(parser.parse_args())
