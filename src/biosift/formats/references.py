"""Checks of the ids by which annotations that were read refer to each other."""

from collections import Counter
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from biosift.errors import InputError
from biosift.text.annotations import Event, Mark, Relation, Trigger
from biosift.text.document import Document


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
