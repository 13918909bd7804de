"""A reply to a question about an effect, from the papers' relations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from biosift.answers.answerer import Answerer
from biosift.answers.bioasq.submission import MAX_ENTRIES
from biosift.answers.effects import Case, names_found, yes_or_no
from biosift.answers.question import Question, QuestionType
from biosift.answers.wording import EffectQuestion
from biosift.formats.relation_rows import RelationRow
from biosift.library.from_reading import PER_SIDE, mean_confidence, summarised
from biosift.library.reply import Citation, Finding, Footnotes, Reply, Side
from biosift.library.retrieval.effects import EffectRows
from biosift.library.retrieval.search import excerpt
from biosift.names.linker import Linker
from biosift.text.document import Document
from biosift.text.spans import sentence_around, sentences_of

_LEAST = 0.5  # confidence of the best entry; below it, the readers answer
_SUMMARISED = 8  # sentences


@dataclass(frozen=True, slots=True)
class Relating:
    """`paper` returns a paper by its id."""

    answerer: Answerer
    linker: Linker
    asked: EffectQuestion
    found: EffectRows
    paper: Callable[[str], Document]

    def reply(self, question: str, type: QuestionType) -> Reply | None:
        """Return None if the relations give no answer that is more likely right than wrong."""
        cases = self._cases(self.found.rows)
        if max((case.confidence for case in cases), default=0) < _LEAST:
            return None
        note = self._note(cases)
        cases = cases[: MAX_ENTRIES["factoid"]] if type == "factoid" else cases
        best = [row for case in cases for row in case.pro[: 1 if type == "list" else None]]
        side = self._side(cases[0], is_for=True)
        notes, asked = Footnotes(), Question("", question, type)
        summary, cited = summarised(self.answerer, asked, self._cited(best[:_SUMMARISED], side))
        ideal = notes.cite(cited)
        exact = tuple(self._finding(case, notes) for case in cases)
        confidence = mean_confidence(exact if type == "list" else exact[:1])
        reply = Reply(question, type, True, exact, summary.text, ideal, confidence)
        return replace(reply, evidence=notes.citations, basis="relations", note=note)

    @property
    def count(self) -> int:
        return len(self._cases(self.found.rows))

    def elsewhere(self) -> list[Citation]:
        """Return the sentences that would answer the question, but for its setting."""
        cases = self._cases(self.found.elsewhere)
        return self._cited([row for case in cases for row in case.pro][:PER_SIDE], None)

    def _cases(self, rows: Sequence[RelationRow]) -> list[Case]:
        if self.asked.is_yes_or_no:
            return [case] if (case := yes_or_no(self.asked, rows)) else []
        return names_found(self.asked, rows, self.linker)

    def _side(self, case: Case, *, is_for: bool) -> Side | None:
        if not self.asked.is_yes_or_no:
            return None
        return "yes" if (case.text == "yes") == is_for else "no"

    def _finding(self, case: Case, notes: Footnotes) -> Finding:
        cited = self._cited(case.pro[:PER_SIDE], self._side(case, is_for=True))
        if other := self._side(case, is_for=False):
            cited += self._cited(case.contra[:PER_SIDE], other)
        ids, places = tuple(row.id for row in case.pro), notes.cite(cited)
        return Finding(case.text, case.confidence, places, case.identifier, ids, len(case.contra))

    def _cited(self, rows: Sequence[RelationRow], side: Side | None) -> list[Citation]:
        citations = []
        for row in rows:
            paper = self.found.annotated.get(row.id) or self.paper(row.id)
            ends = row.agent_start, row.agent_end, row.target_start, row.target_end
            span = sentence_around(sentences_of(paper), min(ends), max(ends))
            citations.append(Citation(excerpt(paper, *span), side))
        return citations

    def _note(self, cases: Sequence[Case]) -> str | None:
        asked, parts = self.asked, []
        if not asked.is_yes_or_no:
            papers = len({row.id for case in cases for row in case.pro})
            found = f"{_counted(len(cases), 'name')} in {_counted(papers, 'paper')}"
            parts.append(f"biosift found {found}, and may have missed others.")
        elif cases[0].text == "no" and (other := self._instead(cases[0])):
            parts.append(f"The papers say that {asked.agent} {other} {asked.target}.")
        if cases[0].pro[0].perturbation == "loss" and asked.is_yes_or_no:
            parts.append(
                f"The best evidence is what happens when {asked.agent} is lost or blocked."
            )
        if self.found.unread:
            parts.append(
                f"Not read for this answer: {_counted(self.found.unread, 'further paper')}. "
                "Annotate the papers in a library to count them all."
            )
        return " ".join(parts) or None

    def _instead(self, case: Case) -> str | None:
        """Return the opposite effect, if that is what most papers for a no have found."""
        effects = [row.effect for row in case.pro if not row.negated]
        return effects[0] if 2 * len(effects) > len(case.pro) else None


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
