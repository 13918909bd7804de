"""Fit the weights of retrieval and declining on BioASQ 1b to 8b, and write the package's file.

python benchmarks/library_fit.py BIOASQ WORK
"""

import json
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from caching import cached_reranker
from library_collection import (
    average_precision,
    own_documents,
    parser,
    read_years,
    snippet_library,
    without,
)

from biosift.library.library import Library
from biosift.library.retrieval import candidates
from biosift.library.retrieval import weights as package
from biosift.library.retrieval.keywords import keywords
from biosift.library.retrieval.ranking import SMALL, rerank
from biosift.library.retrieval.weights import MODELS, Weights
from biosift.library.store import schema
from biosift.library.store.terms import stems, words
from biosift.statistics.calibration import Logistic

WRONGLY_DECLINED = 0.08
CREDIT = (
    "Fitted on the questions and snippets of BioASQ Task b, years 1 to 8 (bioasq.org), which "
    "BioASQ's experts wrote and chose. BioASQ's terms apply."
)


def pool(library, question, weights):
    """Match the question's own words. Synonyms change what matches, and not what that is worth."""
    with schema.reading(library.path) as connection:
        return candidates.find(connection, question.body, (), weights)


def fit_needed(questions):
    """How often each stem of a question is in a relevant document, against a rare word's rate."""
    shares = defaultdict(list)
    for question in questions:
        texts = defaultdict(list)
        for snippet in question.snippets:
            texts[snippet.document] += words(snippet.text)
        asked = [words(keyword) for keyword in keywords(question.body)]
        stem = stems(word for parts in (*asked, *texts.values()) for word in parts)
        lines = [f" {' '.join(map(stem.get, parts))} " for parts in texts.values()]
        for term in {" ".join(map(stem.get, parts)) for parts in asked} if lines else ():
            shares[term].append(np.mean([f" {term} " in line for line in lines]))
    usual = np.mean([values[0] for values in shares.values() if len(values) == 1])
    # One pseudo-question pulls each towards the usual rate.
    ratios = {t: (sum(v) / usual + 1) / (len(v) + 1) for t, v in shares.items() if len(v) > 1}
    return {term: round(ratio, 2) for term, ratio in sorted(ratios.items()) if ratio < 0.8}


def fit_ranker(questions, examples):
    """`examples` has (features, is relevant) for each question. Questions weigh alike in MAP."""
    rows, targets, importance = [], [], []
    for question, pairs in zip(questions, examples, strict=True):
        rows += [features for features, _ in pairs]
        targets += [target for _, target in pairs]
        importance += [3 / min(10, len(question.documents))] * len(pairs)
    return Logistic.fit(rows, targets, importance=importance)


def fit_verdict(name, present, absent):
    """Shift the bias so that zero is the threshold. With no hit at all, `ask` declines anyway."""
    rows = [each.features for each in (*present, *absent) if each.hits]
    targets = [target for target, group in ((1, present), (0, absent)) for e in group if e.hits]
    model = Logistic.fit(rows, targets)
    with_answer, without_answer = (
        np.array([model.logits([each.features])[0] if each.hits else -99 for each in group])
        for group in (present, absent)
    )
    threshold = float(np.quantile(with_answer, WRONGLY_DECLINED))
    print(
        f"{name}: declines {np.mean(without_answer <= threshold):.3f} without the answer, "
        f"and {np.mean(with_answer <= threshold):.3f} with it; "
        f"{np.mean(without_answer <= np.quantile(with_answer, 0.1)):.3f} at 0.100"
    )
    return Logistic({**model.weights, "bias": round(model.weights["bias"] - threshold, 5)})


def small_pools(question, own, near, generator, weights):
    """The nearest misses as a library of their own, with and without one relevant document."""
    with Library.temporary() as library:
        library.add(near[: SMALL - 1], triggers=False)
        absent = pool(library, question, weights)
        library.add([generator.choice(own)], triggers=False)
        return pool(library, question, weights), absent


def fit(bioasq, work, threads):
    library, documents = snippet_library(bioasq, work)
    by_id, scorer = {each.id: each for each in documents}, cached_reranker(work, threads).score
    questions = [question for question in read_years(bioasq, [8]) if question.snippets]
    weights = Weights(fit_needed(read_years(bioasq, range(1, 8))), *[Logistic({})] * len(MODELS))
    pools = [pool(library, question, weights) for question in questions]

    def retrieve(pools, weights):
        return [rerank(q.body, p, scorer, weights) for q, p in zip(questions, pools, strict=True)]

    examples = [
        [(each.features, each.id in question.documents) for each in found.candidates]
        for question, found in zip(questions, pools, strict=True)
    ]
    first = fit_ranker(questions, examples)
    weights = replace(weights, words=first, reranked=first)
    by_words = retrieve(pools, weights)
    examples = [
        {
            h.document.id: (h.features, h.document.id in question.documents) for h in found.hits
        }.values()
        for question, found in zip(questions, by_words, strict=True)
    ]
    weights = replace(weights, reranked=fit_ranker(questions, examples))
    present = retrieve(pools, weights)
    for name, results in (("words alone", by_words), ("with the cross-encoder", present)):
        precisions = map(average_precision, (each.documents for each in results), questions)
        print(f"MAP@10, {name}: {np.mean(list(precisions)):.3f}", flush=True)

    absent, small, generator = [], [], random.Random(0)
    for question in questions:
        own = own_documents(question, by_id)
        with without(library, own):
            absent.append(rerank(question.body, pool(library, question, weights), scorer, weights))
        near = [by_id[id] for id in absent[-1].documents]
        small.append(small_pools(question, own, near, generator, weights))
    return replace(
        weights,
        large=fit_verdict("whole library", present, absent),
        small=fit_verdict(
            f"{SMALL} documents", *(retrieve(side, weights) for side in zip(*small, strict=True))
        ),
    )


if __name__ == "__main__":
    arguments = parser(__doc__).parse_args()
    fitted = fit(arguments.bioasq, arguments.work, arguments.threads)
    stored = {"version": package.VERSION, "credit": CREDIT}
    stored |= {name: getattr(fitted, name).weights for name in MODELS} | {"needed": fitted.needed}
    path = Path(package.__file__).with_name(package.WEIGHTS_FILE)
    path.write_bytes(f"{json.dumps(stored, indent=1)}\n".encode())
    print(f"wrote {path}")
