"""Score retrieval against bm25s, and declining, on one year of BioASQ.

python benchmarks/library_retrieval.py BIOASQ WORK [--year 10] [--questions N]
"""

import bm25s
import Stemmer
from caching import cached_asker
from library_collection import (
    BOOTSTRAP,
    average_precision,
    chosen_questions,
    gathered,
    own_documents,
    report,
    scoring_parser,
    snippet_library,
    without,
)

from biosift.statistics.bootstrap import Sample, compare

PEERS = {  # stemmer, and settings
    "bm25s, defaults": (None, {}),
    "bm25s, stemmed": ("english", {}),
    "bm25s, stemmed, k1 0.9, b 0.4": ("english", {"k1": 0.9, "b": 0.4}),
}


def peer_rankings(documents, questions, stemmer, settings):
    def tokens(texts):
        stem = stemmer and Stemmer.Stemmer(stemmer)
        return bm25s.tokenize(texts, stopwords="en", stemmer=stem, show_progress=False)

    peer = bm25s.BM25(**settings)
    peer.index(tokens([each.text for each in documents]), show_progress=False)
    found, _ = peer.retrieve(tokens([each.body for each in questions]), k=10, show_progress=False)
    return [[documents[number].id for number in row] for row in found]


def sample(values):
    return Sample(("mean",), {str(n): [value] for n, value in enumerate(values)})


def main(arguments):
    library, documents = snippet_library(arguments.bioasq, arguments.work)
    questions = chosen_questions(arguments)
    asker, _ = cached_asker(arguments.work, arguments.threads)
    print(f"{len(questions)} questions of {arguments.year}b, {len(documents):,} documents")

    found = (gathered(asker, library, each.body).retrieval.documents for each in questions)
    report("MAP@10, biosift", ours := list(map(average_precision, found, questions)))
    for name, peer in PEERS.items():
        rankings = peer_rankings(documents, questions, *peer)
        report(f"MAP@10, {name}", theirs := list(map(average_precision, rankings, questions)))
        gap = compare(sample(ours), sample(theirs), **BOOTSTRAP)["mean"]
        low, high = gap.interval
        print(f"  biosift is ahead by {gap.first - gap.second:.3f} ({low:.3f} to {high:.3f})")

    def declines(question):
        return not asker.ask(library, question.body, type=question.type).answered

    report("declined", list(map(declines, questions)))
    by_id, declined = {each.id: each for each in documents}, []
    for question in questions:
        with without(library, own_documents(question, by_id)):
            declined.append(declines(question))
    report("declined with the question's documents deleted", declined)


if __name__ == "__main__":
    main(scoring_parser(__doc__).parse_args())
