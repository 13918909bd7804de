"""The table of the annotations that can be scored: a row says all that sets one layer apart."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from biosift.evaluation.entity_scores import score_entities
from biosift.evaluation.event_scores import score_events
from biosift.evaluation.matches import Scored, Scores
from biosift.evaluation.relation_scores import (
    Claim,
    claims,
    has_signed_links,
    score_relations,
    with_stated_relations,
)
from biosift.evaluation.trigger_scores import score_triggers
from biosift.text.annotations import Annotation, Event, Mark, Span
from biosift.text.document import Document

Index = Mapping[str, Annotation]
_DEEPEST = 3  # events within events that are spelt out


@dataclass(frozen=True, slots=True)
class Shown:
    """An annotation as people see it: the words that it hangs on, and what else it says.

    Two of different types at one `place` are a confusion.
    """

    mark: Mark
    place: tuple[Span, ...]
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Layer:
    """`name` is the layer's field in a Document, and `one` its singular.

    `match` names the rule in signatures, and `hint` says where gold data keeps the layer.
    `completed` adds to a corpus what it states in another layer.
    """

    name: str
    one: str
    score: Callable[..., Scores[Any]]
    annotations: Callable[[Document], Iterable[Scored]]
    show: Callable[[Any, Index], Shown]
    match: Callable[[Sequence[Document]], str]
    hint: str
    completed: Callable[[Sequence[Document]], Sequence[Document]] = lambda documents: documents

    def predictions(self, documents: Sequence[Document]) -> Sequence[Document]:
        """Drop from a model's output the annotations that came with its input: the unscored."""
        if self.name == "triggers":  # those of the input become entities
            return documents
        layers = [getattr(document, self.name) for document in documents]
        is_scored = any(each.score is not None for layer in layers for each in layer)
        if not (is_scored or any(document.provenance for document in documents)):
            return self.completed(documents)
        scored: list[Any] = [tuple(e for e in layer if e.score is not None) for layer in layers]
        return [replace(d, **{self.name: kept}) for d, kept in zip(documents, scored, strict=True)]


def _show_mark(mark: Mark, _: Index) -> Shown:
    return Shown(mark, ((mark.start, mark.end),))


def _show_event(event: Event, index: Index) -> Shown:
    trigger = index[event.trigger]
    assert isinstance(trigger, Mark)
    return Shown(trigger, ((trigger.start, trigger.end),), _spelt(event, index, 0))


def _spelt(each: Annotation | None, index: Index, depth: int) -> str:
    if isinstance(each, Mark):
        return each.text
    if not isinstance(each, Event) or depth > _DEEPEST:
        return "…"
    flags = [flag for flag in ("negated", "speculated") if getattr(each, flag)]
    roles = (f"{a.role}: {_spelt(index.get(a.to), index, depth + 1)}" for a in each.arguments)
    inside = "; ".join([*flags, *roles])
    words = f"“{_spelt(index.get(each.trigger), index, depth)}”" + (inside and f" ({inside})")
    return f"{each.type} {words}" if depth else words


def _show_claim(claim: Claim, _: Index) -> Shown:
    agent, target = claim.agents[0], claim.targets[0]
    return Shown(agent, claim.spans, f"{agent.text} → {target.text}")


LAYERS = {
    layer.name: layer
    for layer in (
        Layer(
            "triggers",
            "trigger",
            score_triggers,
            lambda document: document.triggers,
            _show_mark,
            lambda _: "span+type",
            "In standoff, a trigger is a T line that an E line uses.",
        ),
        Layer(
            "entities",
            "entity",
            score_entities,
            lambda document: document.entities,
            _show_mark,
            lambda _: "span+type",
            "In standoff, an entity is a T line that no E line uses.",
        ),
        Layer(
            "events",
            "event",
            score_events,
            lambda document: document.events,
            _show_event,
            lambda _: "approximate-span+approximate-recursive",
            "In standoff, an event is an E line.",
        ),
        Layer(
            "relations",
            "relation",
            score_relations,
            claims,
            _show_claim,
            lambda gold: "overlap+effect" + ("+chemical-gene" if has_signed_links(gold) else ""),
            "They are read from ChemProt's or DrugProt's R lines, or from events with a Cause.",
            with_stated_relations,
        ),
    )
}
