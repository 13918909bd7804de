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
from biosift.text.citation import link
from biosift.text.document import Document


class Json(JSONResponse):
    """Unlike its base, it copes with whatever a user's record holds."""

    def render(self, content: Any) -> bytes:
        return dumps(content).encode()


class Problem(BaseModel):
    detail: str = Field(description="The cause, and what to do.")


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class EventType(BaseModel):
    name: str
    definition: str
    family: str = Field(description="Related types share one, and with it a colour.")


class About(BaseModel):
    model: str
    types: list[EventType] = Field(description="The model's, and those of the bundled corpora.")
    input_formats: list[str]
    limits: dict[str, int]


class TriggerReply(BaseModel):
    start: int = Field(description="Offsets count code points in `text`.")
    end: int
    text: str
    type: str
    score: float | None


class RecordReply(BaseModel):
    id: str
    text: str
    sentences: list[tuple[int, int]]
    meta: dict[str, Any]
    triggers: list[TriggerReply]
    entities: list[dict[str, Any]] = []


class Paper(BaseModel):
    record: RecordReply
    link: str | None = Field(description="Its address at PubMed, else its DOI's.")


def paper(document: Document) -> dict[str, Any]:
    return {"record": to_record(document), "link": link(document) or None}


class PapersReply(BaseModel):
    documents: list[Paper]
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


class Entry(BaseModel):
    text: str
    confidence: float
    evidence: list[int] = Field(description="Positions in the answer's `evidence`.")


class AnswerReply(BaseModel):
    question: str
    type: QuestionType
    answered: bool
    message: str | None
    exact: list[Entry]
    ideal: str
    ideal_evidence: list[int]
    confidence: float
    evidence: list[CitationReply]
    closest: list[CitationReply]


class SentencesReply(BaseModel):
    sentences: list[CitationReply]
    more: bool
    notes: list[str]


class Progress(BaseModel):
    state: Literal["reading", "indexing", "done", "stopped", "failed"]
    done: int = Field(description="Records that are safely stored.")
    total: int = Field(description="It grows while the state is `reading`.")
    skipped: int
    changes: dict[str, int] | None = Field(description="added, updated, unchanged and deleted.")
    notes: list[str]
    error: str | None


class Shelf(BaseModel):
    name: str | None = Field(description="The file's name. A temporary library has none.")
    documents: int
    tagged: int
    years: tuple[int, int] | None
    model: str | None
    types: list[str]
    addition: Progress | None = Field(description="The latest upload.")
