"""Relations read from events, by following each Cause and each Theme down to its end."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice, product
from math import prod

from biosift.events.relations.directions import sign_of_word
from biosift.events.relations.perturbations import Change, change_named, change_of
from biosift.events.relations.signs import EFFECT_OF, NEGATIVE_ASPECTS, sign_inside
from biosift.text.annotations import Entity, Event, Mark, Perturbation, Relation, Trigger
from biosift.text.document import Document
from biosift.text.type_names import common_name

GENES = frozenset({"Gene_or_gene_product", "Complex"})
MOLECULES = GENES | {
    "Simple_chemical",
    "Amino_acid",
    "Protein_domain_or_region",
    "DNA_domain_or_region",
    "Entity",
}

REGULATIONS = {
    "Positive_regulation": 1,
    "Negative_regulation": -1,
    "Regulation": 0,
    "Catalysis": 1,
}
# What happens to a molecule while it acts. Any other change, such as a modification, may
# switch it on or off.
_ACTING = {"Gene_expression", "Transcription", "Translation", "Synthesis", "Pathway", "Binding"}
_ACTING |= {"Localization", "Transport"}
_VAGUE = re.compile(r"(?:signal\w*|pathways?|cascades?|systems?|networks?|mechanisms?| )+", re.I)
_HOLLOW = re.compile(
    r"(?:anti|pro(?!mot|tect|duc|long|vok))\S*|(?:\w+ )*(?:activit|effect|efficac|propert|action"
    r"|potential|agent|drug|factor|role|function|mechanism|program|influence|therap)\w*",
    re.I,
)
_AND = re.compile(r" (?:and|but) (?:also |\w+ly )?$")
_MODIFYING = re.compile(
    r"((?:de)?(?:phosphoryl|acetyl|methyl|ubiquitin|glycosyl|hydroxyl)at)(?:e[sd]?|ing|ion)", re.I
)
_DEEPEST = 8  # events within events; it also ends a cycle
_MOST_ENDS = 32  # of one event's Causes, and of its Themes


@dataclass(frozen=True, slots=True)
class _End:
    """Where a Cause or a Theme ends, and the events on the way there, outermost first."""

    mark: Mark
    way: tuple[Event, ...] = ()


def is_molecule(mark: object) -> bool:
    return isinstance(mark, Entity) and common_name(mark.type) in MOLECULES


def from_events(document: Document) -> tuple[Relation, ...]:
    """Return the relations that a document's events state, each once.

    A relation's score is the lowest among its events, and None if they are gold.
    """
    return tuple(EventReader(document))


class EventReader:
    """Reads the relations of one document's events."""

    def __init__(self, document: Document) -> None:
        self._text, self._index = document.text, document.by_id()
        self._events = document.events

    def __iter__(self) -> Iterator[Relation]:
        best: dict[Relation, Relation] = {}
        # In "A prevents the loss of B", a model may make A the Cause of the loss as well.
        undone = {
            (theme.id, cause.id)
            for event in self._events
            if event.type == "Negative_regulation" and event.score is not None
            for theme, cause in product(self._parts(event, "Theme"), self._parts(event, "Cause"))
            if not self._is_next_verb(event, theme)
        }
        for event in self._events:
            for relation in self._relations(event):
                if (event.id, relation.agent) in undone:
                    continue
                key = replace(relation, score=None, event=None)
                if key not in best or (relation.score or 0) > (best[key].score or 0):
                    best[key] = relation
        return (each for each in best.values() if each.agent != each.target)

    def _relations(self, event: Event) -> Iterator[Relation]:
        if event.type == "Binding":
            yield from self._bindings(event)
        causes = self._parts(event, "Cause")
        # "A kills cells by inhibiting B" has the inhibition as its Cause, and A is an agent too.
        means = [each for each in causes if isinstance(each, Event)]
        causes += [each for event in means for each in self._parts(event, "Cause")]
        ends = (end for each in causes for end in self._agents(each, ()))
        if agents := list(islice(ends, _MOST_ENDS)):
            for agent, target in product(agents, islice(self._targets(event, ()), _MOST_ENDS)):
                yield self._relation(event, agent, target)

    def caused_by(self, event: Event, agent: Mark, only: Mark | None = None) -> Iterator[Relation]:
        """Read an event as if `agent` were its Cause, for all its targets or `only` one."""
        for target in islice(self._targets(event, ()), _MOST_ENDS):
            if only is None or target.mark is only:
                yield self._relation(event, _End(agent), target)

    def is_composed(self, relation: Relation) -> bool:
        """Tell whether a second negative turned the sign, as in "A blocks the decay of B"."""
        event = self._index.get(relation.event or "")
        return isinstance(event, Event) and any(
            step.type == "Negative_regulation" or common_name(step.type) in NEGATIVE_ASPECTS
            for target in islice(self._targets(event, ()), _MOST_ENDS)
            if target.mark.id == relation.target
            for step in target.way[1:]
        )

    def is_modifying(self, relation: Relation) -> bool:
        """Tell whether a relation's own event is the modification that it reports."""
        event = self._index.get(relation.event or "")
        return isinstance(event, Event) and bool(self._modification(event))

    def _modification(self, event: Event) -> str | None:
        """Return the modification that an event's word names, whatever type a model gave it."""
        found = _MODIFYING.fullmatch(self._words(event))
        return f"{found[1]}ion".capitalize() if found and event.score is not None else None

    def _is_next_verb(self, event: Event, theme: Entity | Event) -> bool:
        """In "A lowered B and raised C", a model may make the second verb the first one's Theme."""
        if not isinstance(theme, Event) or theme.score is None:
            return False
        first, second = self._index.get(event.trigger), self._index.get(theme.trigger)
        return (
            isinstance(first, Trigger)
            and isinstance(second, Trigger)
            and any(first.text.endswith(e) and second.text.endswith(e) for e in ("ed", "s"))
            and not second.text.endswith(("is", "ss", "ons", "xes"))  # nouns
            and bool(_AND.search(self._text, first.end, second.start))
            and self._parts(theme, "Cause") in ([], self._parts(event, "Cause"))
        )

    def _parts(self, event: Event, *roles: str) -> list[Entity | Event]:
        """Return an event's arguments in the first of `roles` that it has."""
        for role in roles:
            found = (self._index.get(a.to) for a in event.arguments if a.plain_role == role)
            if parts := [each for each in found if isinstance(each, Entity | Event)]:
                return parts
        return []

    def _words(self, event: Event) -> str:
        trigger = self._index.get(event.trigger)
        return trigger.text if isinstance(trigger, Trigger) else ""

    def _process(self, event: Event, way: tuple[Event, ...]) -> Iterator[_End]:
        trigger = self._index.get(event.trigger)
        if isinstance(trigger, Trigger) and not _VAGUE.fullmatch(trigger.text):
            yield _End(trigger, way)

    def _bindings(self, event: Event) -> Iterator[Relation]:
        """Yield `binds` for each pair. The agent is a chemical, or else the first to be named."""
        bound = [each for each in self._parts(event, "Theme") if isinstance(each, Entity)]
        bound.sort(key=lambda each: (common_name(each.type) != "Simple_chemical", each.start))
        for agent, target in combinations(bound[:_MOST_ENDS], 2):
            yield Relation(
                agent.id,
                "binds",
                target.id,
                stated="binds",
                negated=event.negated,
                speculated=event.speculated,
                score=event.score,
                event=event.id,
            )

    def _targets(self, part: Entity | Event, way: tuple[Event, ...]) -> Iterator[_End]:
        if isinstance(part, Entity):
            yield _End(part, way)
            return
        if len(way) == _DEEPEST or part in way or part.type == "Planned_process":
            return
        way = (*way, part)
        made = ("Product",) if part.type == "Conversion" else ()
        themes = self._parts(part, *made, "Theme", "Participant", "Product")
        if part.type in REGULATIONS:
            themes = [each for each in themes if not self._is_next_verb(part, each)]
        elif not (themes := [each for each in themes if is_molecule(each)]):
            yield from self._process(part, way)
        for theme in themes:
            yield from self._targets(theme, way)

    def _agents(self, part: Entity | Event, way: tuple[Event, ...]) -> Iterator[_End]:
        if isinstance(part, Entity):
            yield _End(part, way)
            return
        if len(way) == _DEEPEST or part in way:
            return
        way = (*way, part)
        themes = self._parts(part, "Theme", "Participant")
        molecules = [each for each in themes if is_molecule(each)]
        if part.type == "Planned_process":
            themes = self._parts(part, "Instrument") or molecules
        elif part.type not in REGULATIONS:
            themes = molecules[:1] if part.type == "Binding" else molecules
            if not themes:
                yield from self._process(part, way)
        for theme in themes:
            yield from self._agents(theme, way)

    def _change(self, event: Event, end: Mark) -> Change | None:
        """Return what one event on the way down a Cause does to the agent."""
        type = common_name(event.type)
        if type == "Negative_regulation" or type in NEGATIVE_ASPECTS:
            return "loss"
        if type in ("Positive_regulation", "Activation"):
            return "gain"
        if end.id == event.trigger or type == "Catalysis":
            return None
        named = change_named(self._words(event))
        return named or (None if type in _ACTING or type == "Planned_process" else "altered")

    def _perturbation(self, agent: _End, target: Mark) -> tuple[int, Perturbation | None]:
        """Return the sign by which the agent's state multiplies the effect, and its name."""
        changes = [self._change(event, agent.mark) for event in agent.way]
        changes += ["loss" for event in agent.way if event.negated]
        if is_molecule(agent.mark):
            # "Knockdown of A" is told by an event and by the words, and is one loss.
            worded = change_of(self._text, agent.mark, target)
            if worded == "gain" and "altered" in changes and len(changes) == 1:
                changes = []
            if worded == "loss":
                changes = [change for change in changes if change != "altered"]
            if worded not in changes:
                changes.append(worded)
        if "altered" in changes or changes.count("loss") > 1:
            return 0, None
        if "loss" in changes:
            return -1, "loss"
        return 1, "gain" if "gain" in changes else None

    def _sign(self, target: _End) -> int:
        """Multiply the signs on the way to a target, with the one in its own word, if any.

        In "antiangiogenic activity", a model may put the word's sign on "activity" as well.
        """
        steps = [each for each in target.way if each.type in REGULATIONS]
        inside = sign_inside(self._text, target.mark)
        if inside and steps and _HOLLOW.fullmatch(self._words(steps[-1])):
            steps.pop()
        return prod(map(self._step, steps), start=inside or 1)

    def _step(self, event: Event) -> int:
        """Return a regulation's sign. A plain word overrules the type that a model gave it."""
        trigger = self._index.get(event.trigger)
        if self._modification(event):
            return 1
        if isinstance(trigger, Trigger) and event.score is not None:
            worded = sign_of_word(self._text, trigger)
            if worded is not None:
                return worded
        return REGULATIONS[event.type]

    def _relation(self, event: Event, agent: _End, target: _End) -> Relation:
        stated, aspect, last = self._sign(target), None, target.way[-1]
        if isinstance(target.mark, Entity):
            is_regulation = last.type in REGULATIONS
            aspect = self._modification(last) if is_regulation else common_name(last.type)
        if aspect == "Inactivation" and last is event:  # "A inactivates B"
            stated, aspect = -1, "Activation"
        turn, perturbation = self._perturbation(agent, target.mark)
        scores = [each.score for each in (*agent.way, *target.way) if each.score is not None]
        return Relation(
            agent.mark.id,
            EFFECT_OF[stated * turn * (-1 if aspect in NEGATIVE_ASPECTS else 1)],
            target.mark.id,
            aspect,
            EFFECT_OF[stated],
            perturbation,
            negated=any(each.negated for each in target.way),
            speculated=any(each.speculated for each in target.way),
            score=min(scores, default=None),
            event=event.id,
        )
