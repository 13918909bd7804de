"""A question, and the passages that it is answered from."""

from dataclasses import dataclass
from typing import Literal

QuestionType = Literal["yesno", "factoid", "list", "summary"]


@dataclass(frozen=True, slots=True)
class Snippet:
    """A passage. `document` is the id of its source, a PMID in BioASQ."""

    text: str
    document: str = ""


@dataclass(frozen=True, slots=True)
class Question:
    """`yes`, `entries` and `ideal_answers` are the experts' answers, and empty in a test set."""

    id: str
    body: str
    type: QuestionType
    snippets: tuple[Snippet, ...] = ()
    documents: tuple[str, ...] = ()  # ids of the relevant documents
    yes: bool | None = None
    entries: tuple[tuple[str, ...], ...] = ()  # each is its synonyms; a factoid has one entry
    ideal_answers: tuple[str, ...] = ()
    ordered: bool = True  # a person chose the snippets' order; experts put their source first
    stated: bool | None = None  # whether an NLI pair's snippet settles it
