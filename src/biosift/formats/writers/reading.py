"""A document laid out for people: sentences with their events, and a list of its entities."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from biosift.text.annotations import Entity, Event, Mark, Span
from biosift.text.document import Document
from biosift.text.event_words import mark_words
from biosift.text.selection import asked_for


class Listed(NamedTuple):
    """An entity in a list. `name` is empty where it would only repeat the `words`."""

    words: str
    name: str
    identifier: str


def events_by_sentence(document: Document, sentences: Sequence[Span]) -> list[list[Event]]:
    """Return the events to show under each of the spans, which cover the text, in its order."""
    starts, index = [start for start, _ in sentences], document.by_id()
    placed = [
        (trigger.start, event)
        for event in asked_for(document)
        if isinstance(trigger := index.get(event.trigger), Mark)
    ]
    found: list[list[Event]] = [[] for _ in sentences]
    for start, event in sorted(placed, key=lambda pair: pair[0]):
        found[bisect_right(starts, start) - 1].append(event)
    return found


def entities_by_type(entities: Iterable[Entity]) -> dict[str, list[Listed]]:
    """List each type's entities once."""
    found: dict[str, dict[Listed, None]] = defaultdict(dict)
    for entity in entities:
        name = "" if entity.name == entity.text else entity.name or ""
        found[entity.type][Listed(mark_words(entity), name, entity.identifier or "")] = None
    return {type: list(listed) for type, listed in found.items()}
