"""Asking a library a question: from its relations first, and else by reading its sentences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from sqlite3 import Connection
from threading import Lock
from typing import TYPE_CHECKING, Self

from biosift.answers.answerer import Answerer
from biosift.answers.models.question_type import TYPES, detect_type
from biosift.answers.models.rerank import Reranker
from biosift.answers.question import Question, QuestionType
from biosift.answers.wording import effect_question
from biosift.errors import InputError
from biosift.events.extractor import Extractor
from biosift.files.decoding import require_valid
from biosift.library.from_reading import Readout, as_read
from biosift.library.from_relations import Relating
from biosift.library.reply import DECLINED, Citation, Reply
from biosift.library.retrieval.effects import effect_rows
from biosift.library.retrieval.retriever import Gathered, gather
from biosift.library.retrieval.search import MAX_QUERY, excerpt
from biosift.library.store import schema, tables, vocabulary
from biosift.library.trust import Trust, bundled_trust
from biosift.names.linker import Linker
from biosift.names.own import OwnNames
from biosift.runtime.hardware import Device
from biosift.text.document import Document, Span

if TYPE_CHECKING:
    from biosift.library.library import Library

_CLOSEST = 3  # sentences shown in place of an answer
_EVENT_MODEL, _TRIGGER_MODEL = "general", "cg"  # for papers that no model has read


@dataclass(frozen=True, slots=True)
class Found:
    """`asked` is for the readers. Its snippets lie at `spans` in the `papers`, best first."""

    asked: Question
    papers: Mapping[str, Document]
    spans: tuple[Span, ...]


class Asker:
    """Answers questions from libraries. Make one with `load`. Threads may share one."""

    def __init__(
        self,
        answerer: Answerer,
        threads: int | None = None,
        device: Device = "auto",
        *,
        reranker: Reranker | None = None,
        trust: Trust | None = None,
    ) -> None:
        self._answerer, self._threads, self._device = answerer, threads, device
        self._reranker, self._trust = reranker, trust or bundled_trust()
        self._extractors: dict[tuple[str, str], Extractor] = {}
        self._lock = Lock()

    @classmethod
    def load(cls, *, threads: int | None = None, device: Device = "auto") -> Self:
        """Use the bundled models. Each loads when it is first needed."""
        return cls(Answerer.load(threads=threads, device=device), threads, device)

    def ask(
        self,
        library: "Library",
        question: str,
        *,
        type: QuestionType | None = None,
        decline: bool = True,
    ) -> Reply:
        """Without `decline`, the best sentences are used however poorly they match."""
        check_question(question)
        if type is not None and type not in TYPES:
            raise InputError(f"type must be one of {', '.join(TYPES)}, not {type!r}.")
        with schema.reading(library.path) as connection:
            linker = vocabulary.linker(connection)
            relating = self._relating(library, connection, question, type, linker)
            reply = relating and relating.reply(question, type or _type_of(question, relating))
            if not reply:
                reply = self._read(connection, question, type, linker, decline)
            if not reply.answered and relating and (others := relating.elsewhere()):
                note = f"These sentences answer it, but not in {relating.asked.setting}."
                reply = replace(reply, closest=tuple(others), note=note)
            # Another model's triggers would not match the library's own.
            has_model = tables.trigger_model(connection) is not None
        return reply if has_model else replace(reply, evidence=self._tagged(reply.evidence))

    def find(self, library: "Library", question: Question) -> Found:
        """Retrieve without answering, and without declining."""
        with schema.reading(library.path) as connection:
            found = self.gather(connection, question.body[:MAX_QUERY])
            papers = {id: _paper(connection, id) for id in found.retrieval.documents}
        spans = tuple((hit.passage.start, hit.passage.end) for hit in found.retrieval.snippets)
        return Found(as_read(question.body, question.type, found), papers, spans)

    def gather(self, connection: Connection, question: str) -> Gathered:
        with self._lock:
            if self._reranker is None:
                self._reranker = Reranker.load(threads=self._threads, device=self._device)
        return gather(connection, question, vocabulary.linker(connection), self._reranker)

    def _relating(
        self,
        library: "Library",
        connection: Connection,
        question: str,
        type: QuestionType | None,
        linker: Linker,
    ) -> Relating | None:
        if not (asked := effect_question(question)):
            return None
        if type and type not in (("yesno",) if asked.is_yes_or_no else ("factoid", "list")):
            return None
        extractor = partial(self._extractor, _EVENT_MODEL, linker.own)
        rows = effect_rows(library.path, connection, asked, linker, extractor)
        return Relating(self._answerer, linker, asked, rows, _papers(connection))

    def _read(
        self,
        connection: Connection,
        question: str,
        type: QuestionType | None,
        linker: Linker,
        decline: bool,
    ) -> Reply:
        found, paper = self.gather(connection, question), _papers(connection)
        type = type or detect_type(question)
        sentences = [
            excerpt(paper(hit.document.id), hit.passage.start, hit.passage.end)
            for hit in found.retrieval.snippets
        ]
        reply = Reply(question, type, answered=False, message=DECLINED)
        # Whether sentences settle a yes or a no is better told once they have been read.
        is_worth_reading = not found.gap and (type == "yesno" or found.retrieval.odds > 0)
        if sentences and (is_worth_reading or not decline):
            reading = Readout(self._answerer, self._trust, linker, found, sentences)
            reply = reading.reply(question, type, decline=decline)
        if gap := found.gap:
            said = {"note" if reply.answered else "message": gap.message}
            reply = replace(reply, missing=gap.names, **said)  # type: ignore[arg-type]
        closest = () if reply.answered else tuple(map(Citation, sentences[:_CLOSEST]))
        return replace(reply, closest=closest)

    def _extractor(self, model: str, own: OwnNames | None = None) -> Extractor:
        with self._lock:
            if (key := (model, own.digest if own else "")) not in self._extractors:
                self._extractors[key] = Extractor.load(
                    model,
                    vocabulary=own,
                    events=model == _EVENT_MODEL,
                    threads=self._threads,
                    device=self._device,
                )
            return self._extractors[key]

    def _tagged(self, citations: Sequence[Citation]) -> tuple[Citation, ...]:
        bare = [each.sentence for each in citations if not each.sentence.provenance]
        tagged = self._extractor(_TRIGGER_MODEL).pipe(bare) if bare else iter(())
        return tuple(
            each if each.sentence.provenance else replace(each, sentence=next(tagged))
            for each in citations
        )


def check_question(question: str) -> None:
    if len(question) > MAX_QUERY:
        raise InputError(f"The question is over the limit of {MAX_QUERY:,} characters. Shorten it.")
    require_valid(question, "The question")
    if not any(map(str.isalnum, question)):
        raise InputError('The question is empty. Ask one, such as "What does imatinib inhibit?"')


def _type_of(question: str, relating: Relating) -> QuestionType:
    """A question that seems to want one name gets a list if the papers give several."""
    if relating.asked.is_yes_or_no:
        return "yesno"
    return "factoid" if relating.count == 1 and detect_type(question) != "list" else "list"


def _papers(connection: Connection) -> Callable[[str], Document]:
    return cache(lambda id: _paper(connection, id))


def _paper(connection: Connection, id: str) -> Document:
    [(number,)] = connection.execute("SELECT number FROM documents WHERE id = ?", (id,))
    return tables.load(connection, number, events=False, entities=False)
