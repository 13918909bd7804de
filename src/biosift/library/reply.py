"""What `ask` gives back, and its JSON form."""

from dataclasses import dataclass
from typing import Any, Literal

from biosift.answers.question import QuestionType
from biosift.formats.record import to_record
from biosift.text.citation import fact, link
from biosift.text.document import Document
from biosift.text.years import year_of

DECLINED = "These documents do not seem to hold the answer."


@dataclass(frozen=True, slots=True)
class Citation:
    """`sentence` is as `search` gives it. `supports` is its side in a yes/no question."""

    sentence: Document
    supports: Literal["yes", "no"] | None = None

    def to_json(self) -> dict[str, Any]:
        """`start` and `end` count in the whole document, and a trigger's in `text`."""
        sentence = self.sentence
        return {
            "document": sentence.id,
            **sentence.meta["excerpt"],
            "text": sentence.text,
            "triggers": to_record(sentence)["triggers"],
            "supports": self.supports,
            "title": fact(sentence, "title") or None,
            "year": year_of(sentence),
            "journal": fact(sentence, "journal") or None,
            "link": link(sentence) or None,
            "source": fact(sentence, "source") or None,
            "retracted": sentence.meta.get("retracted") is True,
        }


@dataclass(frozen=True, slots=True)
class Finding:
    """Yes, no, or one item of an exact answer. `evidence` has positions in the reply's."""

    text: str
    confidence: float
    evidence: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Reply:
    """Where `answered` is false, only `closest` is filled: the sentences that came nearest."""

    question: str
    type: QuestionType
    answered: bool
    exact: tuple[Finding, ...] = ()
    ideal: str = ""
    ideal_evidence: tuple[int, ...] = ()
    confidence: float = 0.0
    evidence: tuple[Citation, ...] = ()
    closest: tuple[Citation, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Return the reply as plain JSON values."""
        return {
            "question": self.question,
            "type": self.type,
            "answered": self.answered,
            "message": None if self.answered else DECLINED,
            "exact": [
                {"text": each.text, "confidence": each.confidence, "evidence": list(each.evidence)}
                for each in self.exact
            ],
            "ideal": self.ideal,
            "ideal_evidence": list(self.ideal_evidence),
            "confidence": self.confidence,
            "evidence": [citation.to_json() for citation in self.evidence],
            "closest": [citation.to_json() for citation in self.closest],
        }
