"""The BioNLP shared tasks' event score: approximate span, approximate recursive matching."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from biosift.evaluation.matches import (
    NOTHING,
    Comparison,
    Counts,
    Scores,
    common_type,
    compare,
    distinct,
    gold_spelling,
    side_by_side,
    summed,
)
from biosift.text.annotations import Entity, Event, Mark, Span, Trigger
from biosift.text.document import Document
from biosift.text.type_names import common_name

CORE_ROLES = frozenset({"Theme", "Cause"})  # what GENIA's task 1 scores
MODIFIERS = {"Negation": "negated", "Speculation": "speculated"}
_BOUNDARY = re.compile(r"""[\s.!?,"']""")

EventScores = Scores[Event]


def score_events(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    modifiers: bool = True,
    roles: Collection[str] | None = None,
    types: Collection[str] | None = None,
) -> EventScores:
    """Score whole events. Documents are matched by id, and types by their common names.

    With `modifiers`, each negation and speculation counts as one more event. `roles` limits the
    arguments that count, and `types` the events. A prediction that is repeated counts once.
    """
    kept = None if types is None else {common_name(name) for name in types}
    comparisons, counted = [], []
    for document, prediction in side_by_side(gold, predicted):
        first = _first_equivalents(document)
        matcher = _Matcher(
            # Gold events count as they are written, unless dropping roles has made some equal.
            _Side(document, roles, kept, first, merged=roles is not None),
            _Side(prediction, roles, kept, first, merged=True),
        )
        comparisons.append(matcher.events())
        counted.append(matcher.with_modifiers(comparisons[-1]) if modifiers else comparisons[-1])
    parts = {
        name.lower(): [modifier_counts([each], flag) for each in comparisons]
        for name, flag in MODIFIERS.items()
    }
    label = gold_spelling(event for each in comparisons for event in each.document.events)
    return summed(comparisons, counted=counted, label=label, parts=parts)


def modifier_counts(comparisons: Iterable[Comparison[Event]], flag: str) -> Counts:
    """Count `negated` or `speculated` among the events that were found, and no others."""
    total = NOTHING
    for each in comparisons:
        both = [(a, b) for a, b in each.pairs if getattr(a, flag) and getattr(b, flag)]
        total += Counts(
            correct=len({said.id for said, _ in both}),
            predicted=sum(getattr(said, flag) for said in each.correct),
            gold=sum(getattr(gold, flag) for gold in each.found),
            found=len({gold.id for _, gold in both}),
        )
    return total


class _Side:
    """The events of one document, reduced to the roles and types that are scored."""

    def __init__(
        self,
        document: Document,
        roles: Collection[str] | None,
        types: Collection[str] | None,
        first: Mapping[Hashable, Hashable],
        *,
        merged: bool,
    ) -> None:
        self.document, self._first, self._merged = document, first, merged
        self.index = document.by_id()
        self.arguments = {
            event.id: [
                (argument.plain_role, argument.to)
                for argument in event.arguments
                if roles is None or argument.plain_role in roles
            ]
            for event in document.events
        }
        self._shapes: dict[str, int] = {}
        self._numbers: dict[Hashable, int] = {}
        self._scored = [e for e in document.events if types is None or common_name(e.type) in types]

    def distinct(self, flag: str | None = None) -> list[Event]:
        """Return the scored events, or those with `flag`. Of equal events, the best scored."""
        events = [each for each in self._scored if flag is None or getattr(each, flag)]
        return distinct(events, lambda each: self._shape(each.id)) if self._merged else events

    def _shape(self, id: str) -> int:
        """Return a number that annotations share if they differ only in ids and equivalents."""
        if id not in self._shapes:
            self._shapes[id] = -1 - len(self._shapes)  # in case the event is its own argument
            each = self.index.get(id)
            key: Hashable = id
            if isinstance(each, Event):
                parts = sorted((role, self._shape(to)) for role, to in self.arguments[id])
                key = common_name(each.type), self._shape(each.trigger), *parts
            elif isinstance(each, Entity | Trigger):
                key = self._first.get(_place(each), _place(each))
            self._shapes[id] = self._numbers.setdefault(key, len(self._numbers))
        return self._shapes[id]


class _Matcher:
    def __init__(self, gold: _Side, said: _Side) -> None:
        self._gold, self._said = gold, said
        self._same = cache(self._compute_same)
        self._open: set[tuple[str, str]] = set()
        self._reach = {
            trigger.id: _widened(trigger, gold.document.text) for trigger in gold.document.triggers
        }

    def events(self) -> Comparison[Event]:
        return self._compared(self._gold.distinct(), self._said.distinct(), nested=False)

    def with_modifiers(self, events: Comparison[Event]) -> Comparison[Event]:
        """Add each negation and speculation, as a copy of its event that has the modifier's type.

        The event is nested in its modifier, so only its Themes need be right.
        """
        for name, flag in MODIFIERS.items():
            more = self._compared(self._gold.distinct(flag), self._said.distinct(flag), nested=True)
            named = partial(replace, type=name)
            events = replace(
                events,
                correct=(*events.correct, *map(named, more.correct)),
                spurious=(*events.spurious, *map(named, more.spurious)),
                found=(*events.found, *map(named, more.found)),
                missed=(*events.missed, *map(named, more.missed)),
                pairs=(*events.pairs, *((named(said), named(gold)) for said, gold in more.pairs)),
            )
        return events

    def _compared(
        self, wanted: Sequence[Event], offered: Sequence[Event], *, nested: bool
    ) -> Comparison[Event]:
        by_type = defaultdict(list)
        for n, event in enumerate(wanted):
            by_type[common_name(event.type)].append((n, *self._reach.get(event.trigger, (0, -1))))
        matches = [
            (m, n)
            for m, said in enumerate(offered)
            if isinstance(trigger := self._said.index.get(said.trigger), Trigger)
            for n, start, end in by_type[common_name(said.type)]
            if start <= trigger.start <= end and self._same(said.id, wanted[n].id, nested)
        ]
        return compare(self._gold.document, self._said.document, wanted, offered, matches)

    def _compute_same(self, said_id: str, gold_id: str, nested: bool) -> bool:
        said, gold = self._said.index.get(said_id), self._gold.index.get(gold_id)
        if isinstance(said, Entity) and isinstance(gold, Entity):
            partners = (gold, *map(self._gold.index.get, gold.equivalents))
            return any(isinstance(e, Entity) and _place(e) == _place(said) for e in partners)
        if not (isinstance(said, Event) and isinstance(gold, Event)):
            return False
        trigger = self._said.index.get(said.trigger)
        start, end = self._reach.get(gold.trigger, (0, -1))
        if (
            common_name(said.type) != common_name(gold.type)
            or not (isinstance(trigger, Trigger) and start <= trigger.start and trigger.end <= end)
            or (said_id, gold_id) in self._open  # an event that is its own argument
        ):
            return False
        offered, wanted = (
            [(role, to) for role, to in arguments if role == "Theme" or not nested]
            for arguments in (self._said.arguments[said_id], self._gold.arguments[gold_id])
        )
        if len(offered) != len(wanted):
            return False
        self._open.add((said_id, gold_id))
        choices = [
            [n for n, (role, to) in enumerate(wanted) if role == own and self._same(id, to, True)]
            for own, id in offered
        ]
        self._open.remove((said_id, gold_id))
        return _one_each(choices)


def _place(mark: Mark) -> tuple[int, int, str]:
    return mark.start, mark.end, common_type(mark)


def _first_equivalents(document: Document) -> dict[Hashable, Hashable]:
    """Map the place of each entity that has equivalents to the first place among them."""
    places = {entity.id: _place(entity) for entity in document.entities}
    return {
        _place(entity): min(places.get(id, _place(entity)) for id in (entity.id, *others))
        for entity in document.entities
        if (others := entity.equivalents)
    }


def _one_each(choices: Sequence[Sequence[int]]) -> bool:
    """Tell whether each list can be given a number of its own, by augmenting paths."""
    owners: dict[int, int] = {}

    def place(n: int, tried: set[int]) -> bool:
        for choice in choices[n]:
            if choice not in tried:
                tried.add(choice)
                if choice not in owners or place(owners[choice], tried):
                    owners[choice] = n
                    return True
        return False

    return all(place(n, set()) for n in range(len(choices)))


def _widened(trigger: Trigger, text: str) -> Span:
    """Extend a span over the character beside it and the word beyond that, on each side."""
    start, end = max(trigger.start - 1, 0), min(trigger.end + 1, len(text))
    while start > 0 and not _BOUNDARY.match(text, start - 1):
        start -= 1
    while end < len(text) and not _BOUNDARY.match(text, end):
        end += 1
    return start, end
