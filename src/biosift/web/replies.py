"""What the API returns.

Records and answers are written by the code that the command line uses. Their classes here only
describe them in the OpenAPI document, and the tests hold the two together.
"""

from typing import Any, Literal

from pydantic import BaseModel, Field
from starlette.responses import JSONResponse

from biosift.answers.question import QuestionType
from biosift.formats.record import to_record
from biosift.formats.writers.jsonl import dumps
from biosift.library.store.mentions import KnownName
from biosift.names.identifiers import address
from biosift.text.annotations import Mark
from biosift.text.citation import fact, link
from biosift.text.document import Document
from biosift.text.event_words import event_in_words
from biosift.text.years import year_of

_OPENING = 160  # characters


class Json(JSONResponse):
    """JSON as the command line writes it, which copes with whatever a user's record holds."""

    def render(self, content: Any) -> bytes:
        return dumps(content).encode()


class Problem(BaseModel):
    detail: str = Field(description="The cause, and what to do.")
    notes: list[str] = Field([], description="Each file's fault, if no file could be read.")


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class EventType(BaseModel):
    name: str
    definition: str
    family: str = Field(description="Related types share one, and with it a colour.")


class About(BaseModel):
    model: str = Field(description="That of the trigger routes.")
    event_model: str | None = Field(description="None if the model finds only triggers.")
    types: list[EventType] = Field(description="The model's, and those of the bundled corpora.")
    input_formats: list[str]
    limits: dict[str, int]


class TriggerReply(BaseModel):
    start: int = Field(description="Offsets count code points in `text`.")
    end: int
    text: str
    type: str
    score: float | None
    id: str | None = None
    fragments: list[tuple[int, int]] = []
    identifier: str | None = None
    name: str | None = None


class RecordReply(BaseModel):
    id: str
    text: str
    sentences: list[tuple[int, int]]
    meta: dict[str, Any]
    triggers: list[TriggerReply]
    entities: list[dict[str, Any]] = []
    events: list[dict[str, Any]] = []
    relations: list[dict[str, Any]] = []
    links: list[dict[str, Any]] = []


class PaperReply(BaseModel):
    record: RecordReply
    link: str | None = Field(description="Its address at PubMed, else its DOI's.")
    wording: dict[str, str] = Field(description="Each event in words, by its id.")
    addresses: dict[str, str] = Field(description="The database page of each identifier.")


def paper(document: Document) -> dict[str, Any]:
    index = document.by_id()
    marks: list[Mark] = [*document.entities, *document.triggers]
    pages = {mark.identifier: address(mark.identifier) for mark in marks if mark.identifier}
    return {
        "record": to_record(document),
        "link": link(document) or None,
        "wording": {event.id: event_in_words(event, index) for event in document.events},
        "addresses": {identifier: page for identifier, page in pages.items() if page},
    }


class ListedReply(BaseModel):
    id: str
    title: str | None
    opening: str = Field(description="The first words of its text.")
    year: int | None
    journal: str | None
    link: str | None
    retracted: bool


def listed(document: Document) -> dict[str, Any]:
    opening = " ".join(document.text[:_OPENING].split())
    return {
        "id": document.id,
        "title": fact(document, "title") or None,
        "opening": opening + ("…" if len(document.text) > _OPENING else ""),
        "year": year_of(document),
        "journal": fact(document, "journal") or None,
        "link": link(document) or None,
        "retracted": document.meta.get("retracted") is True,
    }


class ListingReply(BaseModel):
    documents: list[ListedReply]
    total: int


class PapersReply(BaseModel):
    documents: list[PaperReply]
    skipped: int
    notes: list[str]


class CitationReply(BaseModel):
    document: str
    start: int = Field(description="In the whole document. A trigger's offsets count in `text`.")
    end: int
    text: str
    triggers: list[TriggerReply]
    supports: Literal["yes", "no"] | None
    title: str | None
    year: int | None
    journal: str | None
    link: str | None
    source: str | None
    retracted: bool


class FindingReply(BaseModel):
    text: str
    confidence: float
    evidence: list[int] = Field(description="Positions in the answer's `evidence`.")
    identifier: str | None
    papers: int = Field(description="How many are for it. `documents` has their ids.")
    against: int
    documents: list[str]


class AnswerReply(BaseModel):
    question: str
    type: QuestionType
    answered: bool
    message: str | None
    exact: list[FindingReply]
    ideal: str
    ideal_evidence: list[int]
    confidence: float
    evidence: list[CitationReply]
    closest: list[CitationReply]
    missing: list[str] = Field(description="The question's names that no paper mentions.")
    basis: Literal["relations", "reading"] | None
    note: str | None = Field(description="It qualifies an answer, or a refusal.")


class HitReply(CitationReply):
    matches: list[tuple[int, int]] = Field(description="Where `text` has what was sought.")


class SentencesReply(BaseModel):
    sentences: list[HitReply]
    total: int
    more: bool
    notes: list[str]


class RowsReply(BaseModel):
    rows: list[dict[str, Any]] = Field(description="With the keys of `biosift relations`.")
    total: int
    notes: list[str]


class GroupsReply(BaseModel):
    groups: list[dict[str, Any]] = Field(
        description="With the keys of grouped `biosift relations`, the number of `sentences`, and "
        "as `evidence` the best rows, each with its `stance` and the `spans` of its two ends."
    )
    total: int
    notes: list[str]


class NamesReply(BaseModel):
    names: list[KnownName]


class Progress(BaseModel):
    kind: Literal["upload", "annotation"]
    state: Literal["reading", "indexing", "done", "stopped", "failed"]
    done: int = Field(description="Records that are safely stored.")
    total: int = Field(description="It grows while the state is `reading`.")
    skipped: int
    changes: dict[str, int] | None = Field(description="added, updated, unchanged and deleted.")
    replaced: list[str] = Field(description="The ids of documents whose text was replaced.")
    notes: list[str]
    error: str | None


class Shelf(BaseModel):
    name: str | None = Field(description="The file's name. A temporary library has none.")
    documents: int
    tagged: int
    unannotated: int = Field(description="Documents in which no whole events have been sought.")
    years: tuple[int, int] | None
    model: str | None
    annotates_with: str | None = Field(description="The model for annotating, if not `model`.")
    types: list[str]
    addition: Progress | None = Field(description="The latest upload or annotation.")
