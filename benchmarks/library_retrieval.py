"""Score retrieval against bm25s, and declining, on one year of BioASQ.

python benchmarks/library_retrieval.py BIOASQ WORK [--year 10] [--questions N]
"""

import bm25s
import Stemmer
from library_collection import (
    CachedScorer,
    average_precision,
    chosen_questions,
    pool,
    relevant,
    scoring_parser,
    snippet_library,
    without,
)

from biosift.library.retrieval.ranking import rerank
from biosift.statistics.bootstrap import Sample, compare, intervals

BOOTSTRAP = {"resamples": 10_000, "seed": 0}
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


def sample(questions, values):
    return Sample(("mean",), {q.id: [value] for q, value in zip(questions, values, strict=True)})


def report(name, scores):
    low, high = intervals(scores, **BOOTSTRAP)["mean"]
    print(f"{name}: {scores.figures()['mean']:.3f} ({low:.3f} to {high:.3f})", flush=True)


def main(arguments):
    library, documents = snippet_library(arguments.bioasq, arguments.work)
    questions, scorer = chosen_questions(arguments), CachedScorer(arguments.work, arguments.threads)
    print(f"{len(questions)} questions of {arguments.year}b, {len(documents):,} documents")

    def retrieve(question):
        return rerank(question.body, pool(library, question), scorer)

    found = [retrieve(question) for question in questions]
    ours = sample(questions, map(average_precision, (each.documents for each in found), questions))
    report("MAP@10, biosift", ours)
    for name, peer in PEERS.items():
        rankings = peer_rankings(documents, questions, *peer)
        theirs = sample(questions, map(average_precision, rankings, questions))
        report(f"MAP@10, {name}", theirs)
        gap = compare(ours, theirs, **BOOTSTRAP)["mean"]
        low, high = gap.interval
        print(f"  biosift is ahead by {gap.first - gap.second:.3f} ({low:.3f} to {high:.3f})")

    report("declined", sample(questions, [not each.holds_answer for each in found]))
    by_id, declined = {each.id: each for each in documents}, []
    for question in questions:
        with without(library, [by_id[id] for id in sorted(relevant(question) & by_id.keys())]):
            declined.append(not retrieve(question).holds_answer)
    report("declined with the question's documents deleted", sample(questions, declined))


if __name__ == "__main__":
    main(scoring_parser(__doc__).parse_args())
