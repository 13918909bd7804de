"""Every relation that some source proposes, with the evidence for it and against it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from biosift.events.relations.causes import attached
from biosift.events.relations.certainty import is_denied, is_doubted
from biosift.events.relations.directions import checked, has_direction, is_rescued
from biosift.events.relations.epithets import epithets
from biosift.events.relations.evidence import GUESSES, Candidate, Origin, settled
from biosift.events.relations.perturbations import change_around, change_of
from biosift.events.relations.phrasing import Phrasing, is_worth_reading
from biosift.events.relations.reading import REGULATIONS, EventReader
from biosift.events.relations.signs import NEGATIVE_ASPECTS, turned, unturned
from biosift.names.linker import Linker
from biosift.text.annotations import Effect, Entity, Event, Mark, Relation, Span, Trigger
from biosift.text.document import Document, unused_ids

_MOST_MARKS = 150  # a "sentence" with more is a table or a list, and its wording is not read
_MODIFIER = re.compile(
    r"\)?(?:[-‐‑–](?:induced|stimulated|evoked|elicited|triggered|treated|responsive|regulated)"
    r"|[- ]target(?:s| genes?))\b"
)
_FAINT = 0.3  # the pair head's least score for a pair that no other source proposes
_TRUSTED = 0.35  # the score from which an event can silence the guesses


@dataclass(slots=True)
class _Sentence:
    span: Span
    entities: list[Entity] = field(default_factory=list)
    triggers: list[Trigger] = field(default_factory=list)
    events: list[tuple[Trigger, Event]] = field(default_factory=list)
    phrasing: Phrasing | None = None


class Proposals:
    """Gathers one document's candidates. `marks` also holds the conditions that it found."""

    def __init__(self, document: Document, linker: Linker, *, paired: bool = True) -> None:
        self._paired = paired
        self._document, self._linker, self._text = document, linker, document.text
        self._reader = EventReader(document)
        self.marks = {id: m for id, m in document.by_id().items() if isinstance(m, Mark)}
        self._ids = unused_ids("T", (each.id for each in document.annotations()))
        self._sentences = [_Sentence(s) for s in document.sentences or [(0, len(document.text))]]
        self._starts = [sentence.span[0] for sentence in self._sentences]
        self._given = bool(document.provenance and document.provenance.given_entities)
        for entity in document.entities:
            # A model that finds its own entities passes the input's through, unused.
            if self._given or entity.score is not None or not document.provenance:
                self._sentence(entity).entities.append(entity)
        for trigger in document.triggers:
            self._sentence(trigger).triggers.append(trigger)
        for event in document.events:
            if isinstance(mark := self.marks.get(event.trigger), Trigger):
                self._sentence(mark).events.append((mark, event))

    def __iter__(self) -> Iterator[Candidate]:
        pairs: dict[tuple[str, str], list[tuple[Origin, Relation]]] = defaultdict(list)
        for origin, relations in self._sources():
            for relation in relations:
                pairs[relation.agent, relation.target].append((origin, relation))
        found = [
            each
            for ends, proposed in pairs.items()
            if _is_promising(proposed) and self._can_be_ends(*(self.marks[id] for id in ends))
            for each in settled(self._merged(proposed))
        ]
        for each in found:
            each.relation = self._qualified(each)
        self._compare(found)
        return iter(found)

    def _can_be_ends(self, agent: Mark, target: Mark) -> bool:
        """In "Y blocked A-induced B" and "Y raised A target genes", Y does nothing to A."""
        return not _are_one(agent, target) and not _MODIFIER.match(self._text, target.end)

    def _compare(self, candidates: list[Candidate]) -> None:
        """Note how the phrasing, the other names of a list, and other sentences bear on each."""
        facts, lists = defaultdict(list), defaultdict(list)
        for each in sorted(candidates, key=lambda each: -each.strength):
            relation = each.relation
            agent, target = self.marks[relation.agent], self.marks[relation.target]
            sentence = self._sentence(target)
            facts[_name(agent), relation.effect, _name(target)].append((sentence, each))
            if sentence.phrasing and (places := sentence.phrasing.places(agent, target)):
                lists[sentence.span, places, relation.effect].append(each)
                chances = sentence.phrasing.chances(agent, target)
                each.phrased = chances.get(unturned(relation), max(chances.values()))
        for same in facts.values():
            for sentence, each in same:
                others = (other.strength for at, other in same if at is not sentence)
                each.repeated = next(others, 0.0)
        for listed in lists.values():
            for each in listed:
                each.outdone = listed[0].strength - each.strength

    def _sentence(self, mark: Mark) -> _Sentence:
        return self._sentences[max(bisect_right(self._starts, mark.start) - 1, 0)]

    def _sources(self) -> Iterator[tuple[Origin, Iterable[Relation]]]:
        yield "event", self._reader
        for each in self._sentences:
            if len(each.entities) + len(each.events) > _MOST_MARKS:
                continue
            if any(event.type in REGULATIONS for _, event in each.events):
                each.events.sort(key=lambda pair: pair[0].start)
                found = each.events, each.entities, list(self._conditions(each))
                yield "attached", attached(self._text, self._reader, each.span, *found)
            yield "epithet", epithets(self._text, each.span, each.entities, each.triggers)
            if self._paired and is_worth_reading(each.entities):
                each.phrasing = Phrasing(self._text, each.span, each.entities)
                yield "phrasing", each.phrasing.guesses()
        yield "pair", self._document.relations

    def _conditions(self, sentence: _Sentence) -> Iterator[Entity]:
        """Yield a sentence's conditions, but none within a name: "hypoxia-inducible factor"."""
        for found in self._linker.conditions(self._text, *sentence.span):
            over = [e for e in sentence.entities if e.start < found.end and found.start < e.end]
            if over and (over[0].start, over[0].end) == (found.start, found.end):
                yield over[0]
            elif not self._given and all(found.start <= e.start < e.end <= found.end for e in over):
                condition = replace(found, id=next(self._ids))
                self.marks[condition.id] = condition
                yield condition

    def _merged(self, proposed: list[tuple[Origin, Relation]]) -> list[Candidate]:
        """Return one pair's candidates. An epithet or a guess joins those that say the same."""
        found: list[Candidate] = []
        for origin, relation in proposed:
            if origin in GUESSES:
                if any(each.is_final for each in found) or not (heard := self._checked(relation)):
                    continue
                relation = heard
            if origin in ("event", "attached"):
                same = [c for c in found if _claim(c.relation) == _claim(relation)]
            else:
                same = [c for c in found if _agrees(c.relation, relation.effect)]
            if not same:
                same = [self._guessed(relation) if origin in GUESSES else self._read(relation)]
                found += same
            for each in same:
                score = 1.0 if relation.score is None else relation.score
                each.scores[origin] = max(score, each.scores.get(origin, 0))
        return found

    def _checked(self, guess: Relation) -> Relation | None:
        agent, target = self.marks[guess.agent], self.marks[guess.target]
        change = change_around(self._text, agent)
        phrase = change[1] if change else (agent.start, agent.end)
        if phrase[0] < target.end and target.start < phrase[1]:
            phrase = agent.start, agent.end
        effect = checked(self._text, phrase, guess.effect, (target.start, target.end))
        if effect == guess.effect:
            return guess
        return replace(guess, effect=effect, stated=effect) if effect else None

    def _read(self, relation: Relation) -> Candidate:
        """Guesses follow the nearest verb, so they misread two negatives, and "regulates"."""
        agent, target = self.marks[relation.agent], self.marks[relation.target]
        is_a_fall = relation.score is not None and unturned(relation) == "decreases"
        if is_a_fall and is_rescued(self._text, agent.end, target.start):
            relation = replace(relation, effect="regulates")
        if relation.stated == "regulates":
            triggers = self._sentence(target).triggers
            is_final = not any(has_direction(self._text, each) for each in triggers)
        else:
            is_final = self._reader.is_composed(relation)
        is_final &= (relation.score or 1) >= _TRUSTED
        is_modifying = self._reader.is_modifying(relation)
        return Candidate(relation, {}, is_final=is_final, is_modifying=is_modifying)

    def _guessed(self, guess: Relation) -> Candidate:
        """Complete a guess of the pair head: its aspect from the events, and its perturbation."""
        agent, target = self.marks[guess.agent], self.marks[guess.target]
        echoes = [
            relation
            for _, event in self._sentence(target).events[:_MOST_MARKS]
            if event.type in REGULATIONS or any(a.plain_role == "Cause" for a in event.arguments)
            for relation in self._reader.caused_by(event, agent, only=target)
        ]
        same = [each for each in echoes if _agrees(each, guess.effect)]
        other = [each for each in echoes if _agrees(each, turned(guess.effect))]
        aspect = next((each.aspect for each in same or echoes if each.aspect), None)
        change = change_of(self._text, agent, target)
        effect = turned(guess.effect) if change == "loss" else guess.effect
        is_negative = aspect in NEGATIVE_ASPECTS
        relation = replace(
            guess,
            effect="regulates" if change == "altered" or (is_negative and not same) else effect,
            aspect=aspect,
            stated=turned(guess.effect) if is_negative and same else guess.effect,
            perturbation=None if change == "altered" else change,
        )
        return Candidate(relation, {}, echo=1 if same else -1 if other else 0)

    def _qualified(self, candidate: Candidate) -> Relation:
        """Add the negation and speculation that the wording shows."""
        relation = candidate.relation
        agent, target = self.marks[relation.agent], self.marks[relation.target]
        start, end = self._sentence(target).span
        first = min(agent, target, key=lambda mark: mark.start)
        # "A-induced B" and "the B inhibitor A" are taken for granted by the words around them.
        if "epithet" in candidate.scores or self._text.startswith("-", first.end):
            start, end = first.start, max(agent.end, target.end)
        return replace(
            relation,
            negated=relation.negated or is_denied(self._text, (start, end), agent, target),
            speculated=relation.speculated or is_doubted(self._text, (start, end), agent, target),
        )


def _are_one(agent: Mark, target: Mark) -> bool:
    """Tell whether both name one thing, as in "knockdown of A reduced A"."""
    if agent.identifier and agent.identifier == target.identifier:
        return True
    overlap = agent.start < target.end and target.start < agent.end
    return overlap or agent.text.casefold() == target.text.casefold()


def _is_promising(proposed: list[tuple[Origin, Relation]]) -> bool:
    """Most guesses are too faint to pass, and are not worth the time to complete."""
    return any(origin != "pair" or (each.score or 1) >= _FAINT for origin, each in proposed)


def _name(mark: Mark) -> str:
    return mark.identifier or mark.text.casefold()


def _claim(relation: Relation) -> tuple[object, ...]:
    return relation.effect, relation.aspect


def _agrees(relation: Relation, guess: Effect) -> bool:
    """Tell whether a guess has the direction that the sentence states.

    Under a change of unknown direction, the effect is `regulates` and the words still agree.
    """
    return guess == (relation.stated if relation.effect == "regulates" else unturned(relation))
