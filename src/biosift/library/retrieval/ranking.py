"""From BM25's candidates to the sentences that answer a question, or the verdict that none does."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from biosift.library.retrieval.candidates import PaperMatch, Pool, SentenceMatch
from biosift.library.retrieval.naming import AskedName, respelled
from biosift.library.retrieval.weights import Weights, bundled
from biosift.statistics.calibration import Features, Logistic

MAX_DOCUMENTS = 10  # BioASQ's limit
SMALL, LARGE = 10, 34_000  # documents in the libraries that declining was fitted on

_RERANKED, _SURE_DOCUMENTS = 40, 15  # sentences; and documents whose best one is among them
_COVERAGE_WEIGHT = 4.0  # of a sentence's own keywords, beside its document's log-odds
_SENTENCE_WEIGHT = 0.2  # of the cross-encoder's log-odds, between sentences of one document
_SNIPPETS = 8
_SNIPPET_MARGIN = 3.0  # log-odds below the best sentence

Scorer = Callable[[str, Sequence[str]], Iterable[float]]


@dataclass(frozen=True, slots=True)
class Hit:
    """A sentence. For a document's best, `score` is the log-odds that the document is relevant."""

    document: PaperMatch
    passage: SentenceMatch
    features: Features
    score: float


@dataclass(frozen=True, slots=True)
class Retrieval:
    """`hits` are best first. `features` say how well the best of them match.

    `odds` is above zero where, by those features, the library holds the answer.
    """

    hits: tuple[Hit, ...]
    features: Features
    odds: float

    @property
    def documents(self) -> list[str]:
        return [hit.document.id for hit in _best_of_each(self.hits)[:MAX_DOCUMENTS]]

    @property
    def snippets(self) -> list[Hit]:
        """The sentences to answer from, each text once, and all from `documents`."""
        listed, distinct = self.documents, dict[str, Hit]()
        for hit in self.hits:
            if hit.document.id in listed and hit.score >= self.hits[0].score - _SNIPPET_MARGIN:
                distinct.setdefault(hit.passage.stems, hit)
        return list(distinct.values())[:_SNIPPETS]


def rerank(question: str, pool: Pool, scorer: Scorer, weights: Weights | None = None) -> Retrieval:
    weights = weights or bundled()
    if not (shortlist := _shortlist(pool, weights.words)):
        return Retrieval((), {}, -math.inf)
    relevance = _relevance(question, pool.names, [passage for _, passage in shortlist], scorer)
    best: dict[int, float] = {}
    for (document, _), value in zip(shortlist, relevance, strict=True):
        best[document.number] = max(value, best.get(document.number, value))
    hits = []
    for (document, passage), value in zip(shortlist, relevance, strict=True):
        row = {**document.features, "relevance": best[document.number] / 10}
        behind = _SENTENCE_WEIGHT * (best[document.number] - value)
        hits.append(Hit(document, passage, row, float(weights.reranked.logits([row])[0]) - behind))
    hits.sort(key=lambda hit: -hit.score)
    features = _verdict_features(pool, hits)
    # A large library has more near misses, and knows better which of the words matter.
    share = min(max(math.log(pool.size / SMALL) / math.log(LARGE / SMALL), 0.0), 1.0)
    small, large = (each.logits([features])[0] for each in (weights.small, weights.large))
    return Retrieval(tuple(hits), features, float((1 - share) * small + share * large))


def _relevance(
    question: str, names: Sequence[AskedName], passages: Sequence[SentenceMatch], scorer: Scorer
) -> list[float]:
    """Score each passage against the question in that passage's own spelling of its names."""
    asked = [respelled(question, names, [passage.stems]) for passage in passages]
    scores: dict[int, float] = {}
    for wording in dict.fromkeys(asked):
        places = [n for n, each in enumerate(asked) if each == wording]
        scores |= zip(places, scorer(wording, [passages[n].text for n in places]), strict=True)
    return [float(scores[n]) for n in range(len(passages))]


def _shortlist(pool: Pool, model: Logistic) -> list[tuple[PaperMatch, SentenceMatch]]:
    logits = model.logits([candidate.features for candidate in pool.candidates]).tolist()
    ranked = sorted(zip(logits, pool.candidates, strict=True), key=lambda pair: -pair[0])
    sentences = [
        (
            rank >= _SURE_DOCUMENTS or place > 0,
            -logit - _COVERAGE_WEIGHT * passage.coverage,
            document,
            passage,
        )
        for rank, (logit, document) in enumerate(ranked)
        for place, passage in enumerate(document.passages)
    ]
    sentences.sort(key=lambda item: item[:2])
    return [(document, passage) for *_, document, passage in sentences[:_RERANKED]]


def _verdict_features(pool: Pool, hits: Sequence[Hit]) -> Features:
    total = sum(term.weight for term in pool.terms)
    best, documents = hits[0], _best_of_each(hits)
    whole = "".join(passage.matched for passage in best.document.passages)
    lacking = [term.weight for term in pool.terms if term.stems not in whole]
    return {
        "relevance": max(hit.features["relevance"] for hit in hits),
        "top relevance": best.features["relevance"],
        "score": best.score / 10,
        "coverage": max(hit.features["coverage"] for hit in hits),
        "sentence coverage": max(hit.passage.coverage for hit in hits),
        "unknown": sum(term.weight for term in pool.terms if not term.documents) / total,
        "lacking": max(lacking, default=0.0) / max(term.weight for term in pool.terms),
        "lead": (best.score - documents[:MAX_DOCUMENTS][-1].score) / 10,
    }


def _best_of_each(hits: Sequence[Hit]) -> list[Hit]:
    firsts: dict[int, Hit] = {}
    for hit in hits:
        firsts.setdefault(hit.document.number, hit)
    return list(firsts.values())
