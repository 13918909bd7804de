"""What `ask` gives back, and its JSON and table forms."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import IO, Any, Literal

from biosift.answers.question import QuestionType
from biosift.files.atomic import StrPath
from biosift.formats.record import to_record
from biosift.text.citation import fact, link
from biosift.text.document import Document
from biosift.text.years import year_of

DECLINED = "These documents do not seem to hold the answer."

Side = Literal["yes", "no"]


@dataclass(frozen=True, slots=True)
class Citation:
    """`sentence` is as `search` gives it. `supports` is its side in a yes/no question, if any."""

    sentence: Document
    supports: Side | None = None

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
    """Yes, no, or one item of an exact answer. `evidence` has positions in the reply's.

    `documents` has the ids of all the papers for it, and `against` counts those that disagree.
    """

    text: str
    confidence: float
    evidence: tuple[int, ...]
    identifier: str | None = None
    documents: tuple[str, ...] = ()
    against: int = 0

    @property
    def papers(self) -> int:
        return len(self.documents)

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "confidence": self.confidence,
            "evidence": list(self.evidence),
            "identifier": self.identifier,
            "papers": self.papers,
            "against": self.against,
            "documents": list(self.documents),
        }


@dataclass(frozen=True, slots=True)
class Reply:
    """An answer with its evidence, from the papers' relations or from reading their sentences.

    Where `answered` is false, `message` says why, `missing` lists the question's names that the
    papers lack, and `closest` has the sentences that came nearest. `note` qualifies either outcome.
    """

    question: str
    type: QuestionType
    answered: bool
    exact: tuple[Finding, ...] = ()
    ideal: str = ""
    ideal_evidence: tuple[int, ...] = ()
    confidence: float = 0.0
    evidence: tuple[Citation, ...] = ()
    closest: tuple[Citation, ...] = ()
    message: str | None = None
    missing: tuple[str, ...] = ()
    basis: Literal["relations", "reading"] | None = None
    note: str | None = None

    def to_json(self) -> dict[str, Any]:
        """Return the reply as plain JSON values."""
        return {
            "question": self.question,
            "type": self.type,
            "answered": self.answered,
            "message": self.message,
            "exact": [each.to_json() for each in self.exact],
            "ideal": self.ideal,
            "ideal_evidence": list(self.ideal_evidence),
            "confidence": self.confidence,
            "evidence": [citation.to_json() for citation in self.evidence],
            "closest": [citation.to_json() for citation in self.closest],
            "missing": list(self.missing),
            "basis": self.basis,
            "note": self.note,
        }

    def rows(self) -> list[dict[str, Any]]:
        """Return a flat row for each exact entry, or for the summary, with its best sentence."""
        ids = tuple(dict.fromkeys(self.evidence[n].sentence.id for n in self.ideal_evidence))
        summary = Finding(self.ideal, self.confidence, self.ideal_evidence, documents=ids)
        return [self._row(each) for each in self.exact or [summary] if each.text]

    def write(self, destination: StrPath | IO[Any], format: str | None = None) -> None:
        """Write the `rows` as xlsx, csv, tsv or jsonl, or the whole reply as json."""
        from biosift.library import reply_files

        reply_files.write(self, destination, format)

    def _row(self, finding: Finding) -> dict[str, Any]:
        cited = self.evidence[finding.evidence[0]].to_json() if finding.evidence else {}
        return {
            "answer": finding.text,
            "confidence": finding.confidence,
            "papers": finding.papers,
            "against": finding.against,
            "identifier": finding.identifier,
            "sentence": cited.get("text"),
            "id": cited.get("document"),
            "link": cited.get("link"),
            "retracted": cited.get("retracted", False),
            "all_papers": "; ".join(finding.documents),
        }


class Footnotes:
    """Numbers the sentences of a reply, in the order in which they are first cited."""

    def __init__(self) -> None:
        self._places: dict[tuple[str, int], int] = {}
        self._citations: list[Citation] = []

    def cite(self, citations: Iterable[Citation]) -> tuple[int, ...]:
        places = []
        for each in citations:
            key = each.sentence.id, each.sentence.meta["excerpt"]["start"]
            if (place := self._places.setdefault(key, len(self._places))) == len(self._citations):
                self._citations.append(each)
            elif not self._citations[place].supports:
                self._citations[place] = replace(self._citations[place], supports=each.supports)
            places.append(place)
        return tuple(dict.fromkeys(places))

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(self._citations)
