"""A reply from the readers, over the sentences that retrieval found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from biosift.answers.answer import ExactAnswer
from biosift.answers.answerer import Answerer
from biosift.answers.kinds import linked_entries
from biosift.answers.models.ideal import IdealAnswer, ScoredSentences
from biosift.answers.models.spans import MentionPool
from biosift.answers.models.yesno import Votes
from biosift.answers.question import Question, QuestionType, Snippet
from biosift.answers.wording import claim_of
from biosift.library.reply import Citation, Finding, Footnotes, Reply, Side
from biosift.library.retrieval.naming import respelled
from biosift.library.retrieval.retriever import Gathered, snippets_of
from biosift.library.trust import Trust, reach, weigh
from biosift.names.linker import Linker
from biosift.text.document import Document

NOT_STATED = "No sentence here clearly says yes or no."
NO_ENTRY = "No sentence here names an answer."
PER_SIDE = 3  # sentences cited for an entry, and for each of yes and no


@dataclass(frozen=True, slots=True)
class Readout:
    """`sentences` are the excerpts of `found`'s snippets."""

    answerer: Answerer
    trust: Trust
    linker: Linker
    found: Gathered
    sentences: Sequence[Document]

    def reply(self, question: str, type: QuestionType, *, decline: bool) -> Reply:
        asked = as_read(question, type, self.found)
        reply = self._verdict(asked, decline) if type == "yesno" else self._quoted(asked, decline)
        return replace(reply, question=question)

    def _verdict(self, asked: Question, decline: bool) -> Reply:
        votes = Votes.collect(self.answerer.network("yesno"), asked)
        if not votes.passages:
            return Reply("", "yesno", False, message=NOT_STATED)
        side, features = weigh(votes, self.found.retrieval)
        confidence = round(float(self.trust.verdict([features])[0]), 4)
        sides: dict[Side, list[Citation]] = {"yes": [], "no": []}
        for n in votes.voters:
            vote: Side = "yes" if votes.logits[n] >= 0 else "no"
            sides[vote].append(Citation(self.sentences[votes.passages[n].snippet], vote))
        is_stated = bool(votes.voters) and confidence >= self.trust.least
        if decline and not is_stated:
            return Reply("", "yesno", False, message=NOT_STATED)
        pro, contra = sides[side], sides["no" if side == "yes" else "yes"]
        notes = Footnotes()
        summary, cited = summarised(
            self.answerer, asked, pro or list(map(Citation, self.sentences))
        )
        ideal = notes.cite(cited)
        places = notes.cite([*pro[:PER_SIDE], *contra[:PER_SIDE]])
        finding = Finding(side, confidence, places, None, _ids(pro), len(_ids(contra)))
        reply = Reply("", "yesno", True, (finding,), summary.text, ideal, confidence)
        note = None if is_stated else f"{NOT_STATED} This is a guess."
        return replace(reply, evidence=notes.citations, basis="reading", note=note)

    def _quoted(self, asked: Question, decline: bool) -> Reply:
        entries = []
        if asked.type != "summary":
            network = self.answerer.network(asked.type)
            spans = MentionPool.collect(network, asked).answer(network.settings)
            entries = linked_entries(asked.body, spans, self.linker)
            if decline and not entries:
                return Reply("", asked.type, False, message=NO_ENTRY)
        retained = float(self.trust.retained([reach(asked.type, self.found.retrieval)])[0])
        notes, everything = Footnotes(), list(map(Citation, self.sentences))
        summary, cited = summarised(self.answerer, asked, everything, [e for e, _ in entries])
        ideal, exact = notes.cite(cited), []
        for entry, identifier in entries:
            own = [everything[each.snippet] for each in entry.evidence]
            chance = round(entry.confidence * retained, 4)
            exact.append(
                Finding(entry.text, chance, notes.cite(own[:PER_SIDE]), identifier, _ids(own))
            )
        confidence = summary.confidence * retained
        if asked.type != "summary":
            confidence = mean_confidence(exact if asked.type == "list" else exact[:1])
        reply = Reply("", asked.type, True, tuple(exact), summary.text, ideal, round(confidence, 4))
        return replace(reply, evidence=notes.citations, basis="reading")


def as_read(question: str, type: QuestionType, found: Gathered) -> Question:
    """Return the question and its snippets as the readers get them."""
    hits = found.retrieval.snippets
    # The answer to "What is the active ingredient of A?" may be A's other name.
    keep = type in ("factoid", "list")
    body = respelled(claim_of(question), found.names, [h.passage.stems for h in hits], keep=keep)
    return Question("", body, type, snippets_of(hits), ordered=False)


def summarised(
    answerer: Answerer,
    asked: Question,
    citations: Sequence[Citation],
    exact: Sequence[ExactAnswer] = (),
) -> tuple[IdealAnswer, list[Citation]]:
    """Return an ideal answer from these sentences alone, and those that it quotes."""
    network = answerer.network("ideal")
    snippets = tuple(Snippet(each.sentence.text, each.sentence.id) for each in citations)
    asked = replace(asked, snippets=snippets, ordered=False)
    summary = ScoredSentences.collect(network, asked, exact).answer(network.settings, "auto")
    return summary, [citations[each.snippet] for each in summary.evidence]


def mean_confidence(findings: Sequence[Finding]) -> float:
    return round(sum(each.confidence for each in findings) / (len(findings) or 1), 4)


def _ids(citations: Sequence[Citation]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.sentence.id for each in citations))
