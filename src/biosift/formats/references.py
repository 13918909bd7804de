"""The ids by which annotations refer to each other: checked on reading, renewed on writing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from biosift.errors import InputError
from biosift.text.annotations import Argument, Entity, Event, Link, Mark, Relation, Trigger
from biosift.text.document import Document, unused_ids

_STANDOFF_ID = re.compile(r"([TER])[0-9]+")


def in_cycle(events: Iterable[Event]) -> str | None:
    """Return the id of an event that is nested in itself, if there is one."""
    try:
        TopologicalSorter({each.id: [a.to for a in each.arguments] for each in events}).prepare()
    except CycleError as error:
        return str(error.args[1][0])
    return None


def check_references(document: Document) -> None:
    """Refuse an id that is repeated, absent or of the wrong kind, and events in a cycle."""
    for id, count in Counter(each.id for each in document.annotations() if each.id).items():
        if count > 1:
            raise InputError(f"{count} annotations have the id {id[:60]}; renumber them")
    index = document.by_id()
    for each in document.annotations():
        named = each.id[:60] or f"a {type(each).__name__.lower()}"
        for id in each.needs:
            if not isinstance(index.get(id), Mark if isinstance(each, Relation) else Mark | Event):
                raise InputError(f"{named} refers to {id[:60]}, which is missing; add it")
        if isinstance(each, Event) and not isinstance(index[each.trigger], Trigger):
            raise InputError(f"the trigger of {named} is not among the triggers; add it")
    if looped := in_cycle(document.events):
        raise InputError(f"{looped[:60]} is among its own arguments, in a cycle; remove one")


def with_standoff_ids(document: Document, marks: Sequence[Mark]) -> Document:
    """Give every annotation an id such as T1, E1 or R1, and keep those that are so already.

    `marks` are the document's entities and triggers, in the order in which to number them. After
    a search for triggers alone, they are all numbered afresh.
    """
    is_afresh = bool(document.provenance and not document.provenance.events)
    fresh = {
        **_new_ids("T", marks, afresh=is_afresh),
        **_new_ids("E", document.events, afresh=False),
        **_new_ids("R", document.links, afresh=False),
    }
    if not fresh:
        return document
    # Equal annotations may stand twice, so each is known by its object and not by its value.
    ids = {each.id: fresh[id(each)] for each in document.annotations() if id(each) in fresh}

    def renewed(each: Any) -> Any:
        changes: dict[str, Any] = {"id": fresh[id(each)]} if id(each) in fresh else {}
        for name in ("trigger", "agent", "target", "event"):
            if old := getattr(each, name, None):
                changes[name] = ids.get(old, old)
        if isinstance(each, Event | Link):
            changes["arguments"] = tuple(
                Argument(a.role, ids.get(a.to, a.to)) for a in each.arguments
            )
        if isinstance(each, Entity):
            changes["equivalents"] = tuple(ids.get(old, old) for old in each.equivalents)
        return replace(each, **changes)

    names = ("entities", "triggers", "events", "relations", "links")
    layers: dict[str, Any] = {name: tuple(map(renewed, getattr(document, name))) for name in names}
    return replace(document, **layers)


def _new_ids(letter: str, items: Sequence[Mark | Event | Link], *, afresh: bool) -> dict[int, str]:
    kept: dict[str, int] = {}
    for each in () if afresh else items:
        if (found := _STANDOFF_ID.fullmatch(each.id)) and found[1] == letter:
            kept.setdefault(each.id, id(each))
    free: Iterator[str] = unused_ids(letter, kept)
    return {id(each): next(free) for each in items if kept.get(each.id) != id(each)}
