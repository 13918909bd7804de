"""The documents that BM25 finds for a question, and how well their words match it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from biosift.library.retrieval.keywords import is_acronym, keyword_spans
from biosift.library.retrieval.naming import AskedName
from biosift.library.retrieval.weights import Weights, bundled
from biosift.library.store import tables
from biosift.library.store.terms import phrase, stems, words

DEPTH = 100  # documents

_K1, _B = 1.2, 0.5
_POSTINGS = 30_000  # FTS5 scores every match, so commoner words than fit only add to a score
_UNSEEN = 1_000  # documents added to the count, or a small library would make every word common
_SENTENCES = 30  # examined in one document
_PASSAGE = re.compile(r"(?s)\S.{0,999}(?<=\S)(?!\S)|\S{1,1000}")  # cuts up an endless sentence


@dataclass(frozen=True, slots=True)
class Term:
    """A keyword. `stems` is spelled " il 2 ", to be found in a passage's."""

    query: str
    stems: str
    documents: int
    weight: float


@dataclass(frozen=True, slots=True)
class SentenceMatch:
    """A sentence. `coverage` is the share of the keywords' weight that it holds.

    `stems` are its own. `matched` has also those of each asked name that it spells otherwise.
    """

    start: int
    end: int
    text: str
    stems: str
    matched: str
    coverage: float


@dataclass(frozen=True, slots=True)
class PaperMatch:
    """`passages` are best first. `features` describe the match, and are near the range 0 to 1."""

    number: int
    id: str
    passages: tuple[SentenceMatch, ...]
    features: dict[str, float]


@dataclass(frozen=True, slots=True)
class Pool:
    terms: tuple[Term, ...]
    candidates: tuple[PaperMatch, ...]
    size: int  # of the library
    names: Sequence[AskedName] = ()


def find(
    connection: Connection,
    question: str,
    names: Sequence[AskedName] = (),
    weights: Weights | None = None,
) -> Pool:
    """Return the DEPTH best documents by BM25. Any spelling of the `names` counts as the name."""
    [(size,)] = connection.execute("SELECT count(*) FROM documents")
    terms = _terms(connection, question, names, size, (weights or bundled()).needed)
    numbers = _best_documents(connection, terms)
    if not numbers:
        return Pool(terms, (), size, names)
    texts = [_read(connection, number, terms) for number in numbers]
    stem = stems(word for _, _, spans in texts for *_, parts in spans for word in parts)
    mean_length = sum(length for _, length, _ in texts) / len(texts) or 1.0
    candidates = []
    for number, (id, length, spans) in zip(numbers, texts, strict=True):
        passages = []
        for start, text, parts in spans:
            line = f" {' '.join(stem[word] for word in parts)} "
            matched = line + "".join(n.stems for n in names if _is_respelled(n, line))
            end = start + len(text)
            passages.append(
                SentenceMatch(start, end, text, line, matched, coverage(terms, matched))
            )
        passages.sort(key=lambda passage: -passage.coverage)
        features = _features(terms, passages, length / mean_length)
        candidates.append(PaperMatch(number, id, tuple(passages[:_SENTENCES]), features))
    fullest = max(candidate.features["coverage"] for candidate in candidates) or 1.0
    for candidate in candidates:
        candidate.features["relative coverage"] = candidate.features["coverage"] / fullest
    candidates.sort(key=lambda candidate: candidate.id)  # so that ties do not depend on history
    return Pool(terms, tuple(candidates), size, names)


def coverage(terms: Sequence[Term], line: str) -> float:
    return sum(t.weight for t in terms if t.stems in line) / sum(t.weight for t in terms)


def _is_respelled(name: AskedName, line: str) -> bool:
    return name.stems not in line and any(each.stems in line for each in name.spellings)


def _terms(
    connection: Connection,
    question: str,
    names: Sequence[AskedName],
    size: int,
    needed: Mapping[str, float],
) -> tuple[Term, ...]:
    split = {span: words(question[slice(*span)]) for span in keyword_spans(question)}
    stem = stems(word for parts in split.values() for word in parts)
    terms = {}
    for (start, end), parts in split.items():
        line = f" {' '.join(stem[word] for word in parts)} "
        name = next((each for each in names if each.start <= start and end <= each.end), None)
        others = [each for each in name.spellings if line not in each.stems] if name else []
        query = f"({' OR '.join(map(phrase, [parts, *(words(each.text) for each in others)]))})"
        [(count,)] = connection.execute(
            "SELECT count(*) FROM document_words WHERE document_words MATCH ?", (query,)
        )
        weight = math.log((size + _UNSEEN) / (count + 1))
        is_molecule = name is not None and name.kind in ("gene", "chemical") and name.stems == line
        if not (is_molecule or is_acronym(question[start:end], question)):  # ABL stems as "able"
            weight *= needed.get(line.strip(), 1.0)
        terms[line] = Term(query, line, count, weight)
    return tuple(terms.values())


def _best_documents(connection: Connection, terms: Sequence[Term]) -> list[int]:
    chosen, postings = [], 0
    for term in sorted(terms, key=lambda term: term.documents):
        if term.documents and (postings < DEPTH or postings + term.documents <= _POSTINGS):
            chosen.append(term.query)
            postings += term.documents
    if not chosen:
        return []
    query = " OR ".join(chosen)
    if len(known := [term.query for term in terms if term.documents]) > len(chosen):
        query = f"({query}) AND ({' OR '.join(known)})"
    rows = connection.execute(
        "SELECT rowid FROM document_words WHERE document_words MATCH ? "
        "ORDER BY bm25(document_words) LIMIT ?",
        (query, DEPTH),
    )
    return [number for (number,) in rows]


def _read(
    connection: Connection, number: int, terms: Sequence[Term]
) -> tuple[str, int, list[tuple[int, str, list[str]]]]:
    """Return a document's id, the length that is examined, and each passage's start and words."""
    [(id, text)] = connection.execute("SELECT id, text FROM documents WHERE number = ?", (number,))
    sentences = tables.sentences(connection, number)
    if len(sentences) > _SENTENCES:
        weights: dict[int, float] = {}
        for term in terms:
            for (row,) in connection.execute(
                "SELECT rowid FROM sentence_words WHERE sentence_words MATCH ? "
                "AND rowid BETWEEN ? AND ?",
                (term.query, sentences[0][0], sentences[-1][0]),
            ):
                weights[row] = weights.get(row, 0.0) + term.weight
        sentences = sorted(sorted(sentences, key=lambda s: -weights.get(s[0], 0.0))[:_SENTENCES])
    spans = [
        (start + piece.start(), piece[0], words(piece[0]))
        for _, start, end in sentences
        for piece in _PASSAGE.finditer(text[start:end])
    ]
    return id, sum(len(parts) for *_, parts in spans), spans


def _features(
    terms: Sequence[Term], passages: Sequence[SentenceMatch], length: float
) -> dict[str, float]:
    whole, total = "".join(passage.matched for passage in passages), sum(t.weight for t in terms)
    damping = _K1 * (1 - _B + _B * length)
    counts = [whole.count(term.stems) for term in terms]
    bm25 = sum(t.weight * n / (n + damping) for t, n in zip(terms, counts, strict=True))
    rarest = max((term for term in terms if term.documents), key=lambda term: term.weight)
    return {
        "bm25": bm25 / total,
        "coverage": coverage(terms, whole),
        "best coverage": passages[0].coverage,
        "rarest": float(rarest.stems in whole),
    }
