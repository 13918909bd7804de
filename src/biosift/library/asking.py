"""Asking a library a question."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from sqlite3 import Connection
from threading import Lock
from typing import Self

from biosift.answers.answer import Answer, Evidence
from biosift.answers.answerer import Answerer
from biosift.answers.models.question_type import TYPES, detect_type
from biosift.answers.models.rerank import Reranker
from biosift.answers.question import QuestionType, Snippet
from biosift.errors import InputError
from biosift.events.detector import TriggerDetector
from biosift.files.decoding import require_valid
from biosift.library.library import Library
from biosift.library.reply import DECLINED, Citation, Finding, Reply
from biosift.library.retrieval import candidates
from biosift.library.retrieval.ranking import Hit, Retrieval, rerank
from biosift.library.retrieval.search import MAX_QUERY, excerpt
from biosift.library.store import schema, tables
from biosift.runtime.hardware import Device
from biosift.text.document import Document, Span

_CLOSEST = 3  # sentences shown in place of an answer
_PER_ENTRY = 3  # sentences cited for one exact answer


@dataclass(frozen=True, slots=True)
class Found:
    """`papers` are by id, best first. `spans` say where in them the `snippets` lie."""

    papers: Mapping[str, Document]
    snippets: tuple[Snippet, ...]
    spans: tuple[Span, ...]


class Asker:
    """Answers questions from libraries. Make one with `load`. Threads may share one."""

    def __init__(
        self, answerer: Answerer, threads: int | None = None, device: Device = "auto"
    ) -> None:
        self._answerer, self._threads, self._device = answerer, threads, device
        self._reranker: Reranker | None = None
        self._detector: TriggerDetector | None = None
        self._lock = Lock()

    @classmethod
    def load(cls, *, threads: int | None = None, device: Device = "auto") -> Self:
        """Use the bundled models. Each loads when it is first needed."""
        return cls(Answerer.load(threads=threads, device=device), threads, device)

    def ask(
        self,
        library: Library,
        question: str,
        *,
        type: QuestionType | None = None,
        decline: bool = True,
    ) -> Reply:
        """Without `decline`, the best sentences are used however poorly they match."""
        check_question(question)
        if type is not None and type not in TYPES:
            raise InputError(f"type must be one of {', '.join(TYPES)}, not {type!r}.")
        type = type or detect_type(question)
        with schema.reading(library.path) as connection:
            retrieval = self._retrieve(connection, question)
            is_answered = bool(retrieval.hits) and (retrieval.holds_answer or not decline)
            hits = retrieval.snippets[: None if is_answered else _CLOSEST]
            numbers = {hit.document.number for hit in hits}
            papers = {number: tables.load(connection, number) for number in numbers}
            has_model = tables.trigger_model(connection) is not None
        sentences = [
            excerpt(papers[hit.document.number], hit.passage.start, hit.passage.end) for hit in hits
        ]
        if is_answered:
            answer = self._answerer.answer(question, _snippets(hits), type=type, ordered=False)
            reply = _cited(answer, sentences)
        else:
            closest = tuple(map(Citation, sentences))
            reply = Reply(question, type, answered=False, closest=closest, message=DECLINED)
        if has_model:  # another model's triggers would not match the library's own
            return reply
        return replace(reply, evidence=self._tagged(reply.evidence))

    def find(self, library: Library, question: str) -> Found:
        """Retrieve without answering, and without declining."""
        with schema.reading(library.path) as connection:
            retrieval = self._retrieve(connection, question[:MAX_QUERY])
            numbers = {hit.document.id: hit.document.number for hit in retrieval.hits}
            papers = {id: tables.load(connection, numbers[id]) for id in retrieval.documents}
        hits = retrieval.snippets
        return Found(papers, _snippets(hits), tuple((h.passage.start, h.passage.end) for h in hits))

    def _retrieve(self, connection: Connection, question: str) -> Retrieval:
        return rerank(question, candidates.find(connection, question), self._score)

    def _score(self, question: str, passages: Sequence[str]) -> Iterable[float]:
        with self._lock:
            if self._reranker is None:
                self._reranker = Reranker.load(threads=self._threads, device=self._device)
        return self._reranker.score(question, passages)

    def _tagged(self, citations: Sequence[Citation]) -> tuple[Citation, ...]:
        if not citations:
            return ()
        with self._lock:
            if self._detector is None:
                self._detector = TriggerDetector.load(threads=self._threads, device=self._device)
        tagged = self._detector.pipe(citation.sentence for citation in citations)
        return tuple(replace(c, sentence=s) for c, s in zip(citations, tagged, strict=True))


def check_question(question: str) -> None:
    if len(question) > MAX_QUERY:
        raise InputError(f"The question is over the limit of {MAX_QUERY:,} characters. Shorten it.")
    require_valid(question, "The question")
    if not any(map(str.isalnum, question)):
        raise InputError('The question is empty. Ask one, such as "What does imatinib inhibit?"')


def _snippets(hits: Iterable[Hit]) -> tuple[Snippet, ...]:
    return tuple(Snippet(hit.passage.text, hit.document.id) for hit in hits)


def _cited(answer: Answer, sentences: Sequence[Document]) -> Reply:
    """Number the sentences that the answer rests on, the ideal answer's first."""
    places: dict[int, int] = {}

    def cite(evidence: Sequence[Evidence]) -> tuple[int, ...]:
        snippets = dict.fromkeys(each.snippet for each in evidence)
        return tuple(places.setdefault(snippet, len(places)) for snippet in snippets)

    ideal, limit = cite(answer.evidence), None if answer.type == "yesno" else _PER_ENTRY
    exact = tuple(
        Finding(each.text, each.confidence, cite(each.evidence[:limit])) for each in answer.exact
    )
    votes = {each.snippet: each.supports for entry in answer.exact for each in entry.evidence}
    return Reply(
        answer.question,
        answer.type,
        answered=True,
        basis="reading",
        exact=exact,
        ideal=answer.ideal,
        ideal_evidence=ideal,
        confidence=answer.confidence,
        evidence=tuple(Citation(sentences[snippet], votes.get(snippet)) for snippet in places),
    )
