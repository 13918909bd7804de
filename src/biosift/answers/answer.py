"""An answer, with the evidence that lets a reader check it."""

from dataclasses import dataclass
from typing import Literal

from biosift.answers.question import QuestionType


@dataclass(frozen=True, slots=True)
class Evidence:
    """`text` is `snippets[snippet].text[start:end]`. `supports` is set for yes/no questions."""

    document: str
    snippet: int
    start: int
    end: int
    text: str
    score: float
    supports: Literal["yes", "no"] | None = None


@dataclass(frozen=True, slots=True)
class ExactAnswer:
    """Yes, no, or one entry of a factoid or list answer. `confidence` is a probability."""

    text: str
    confidence: float
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    """`exact` is best first, and empty for a summary. `evidence` holds the sentences of `ideal`.

    `confidence` estimates the chance that a yes/no answer or the first factoid entry is right, the
    precision of a list, and the ROUGE-SU4 F1 of a summary. `stated` is false where no snippet
    gives the answer: a yes or a no is then only a guess.
    """

    question: str
    type: QuestionType
    exact: tuple[ExactAnswer, ...]
    ideal: str
    confidence: float
    evidence: tuple[Evidence, ...] = ()
    stated: bool = True
