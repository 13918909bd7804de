"""A document's annotations as standoff lines. Each annotation must have a standoff id."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from biosift.formats.parsing.standoff import NOTE
from biosift.formats.record import rounded_score, to_record
from biosift.formats.writers.jsonl import dumps
from biosift.text.annotations import Argument, Entity, Event, Mark
from biosift.text.document import Document
from biosift.text.event_words import has_whole_events
from biosift.text.spans import BREAKS, one_line

_LINE = re.compile(BREAKS.pattern.replace("[", "[^", 1) + "+")


def spelled(name: str) -> str:
    """Return a type or a role without the characters that standoff cannot hold."""
    return re.sub(r"[^\w-]", "_", name) or "Entity"


def text_bound(mark: Mark, *, brat: bool = False) -> str:
    spans = [(a - mark.start, b - mark.start) for a, b in mark.fragments] or [(0, len(mark.text))]
    if brat:  # which compares the quoted text with the file, so no fragment may cross a line
        spans = [
            part.span() for span in spans for part in _LINE.finditer(mark.text, *span)
        ] or spans
    offsets = ";".join(f"{mark.start + start} {mark.start + end}" for start, end in spans)
    words = one_line(" ".join(mark.text[start:end] for start, end in spans))
    return f"{mark.id}\t{spelled(mark.type)} {offsets}\t{words}"


def reference(entity: Entity, number: int) -> Iterator[str]:
    if entry := _entry(entity):
        yield f"N{number}\tReference {entity.id} {entry}\t{one_line(entity.text)}"


def equivalences(document: Document) -> Iterator[str]:
    """Yield a line for each group of equivalents, or for each pair where they only form a chain."""
    places = {entity.id: place for place, entity in enumerate(document.entities)}
    same = {e.id: {e.id, *e.equivalents} & places.keys() for e in document.entities}
    found: dict[str, None] = {}
    for id, group in same.items():
        is_whole = all(same[other] >= group for other in group)
        others = sorted(group - {id}, key=places.__getitem__)
        for ids in [group] if is_whole and others else [{id, other} for other in others]:
            found["*\tEquiv " + " ".join(sorted(ids, key=places.__getitem__))] = None
    return iter(found)


def triggers_and_events(document: Document, modifier: str, *, brat: bool = False) -> Iterator[str]:
    """Write the lines of triggers and events.

    Without whole events, each trigger gets a bare E line, which is what makes it a trigger.
    """
    yield from (text_bound(trigger, brat=brat) for trigger in document.triggers)
    if has_whole_events(document) or document.events:
        yield from events(document.events, modifier)
        return
    for number, trigger in enumerate(document.triggers, 1):
        yield f"E{number}\t{spelled(trigger.type)}:{trigger.id}"
        if brat and trigger.score is not None:
            yield f"#{number}\tAnnotatorNotes E{number}\tscore {rounded_score(trigger)}"


def events(listed: Iterable[Event], modifier: str) -> Iterator[str]:
    """Yield the E lines, and then the modifiers, whose letter is M in BioNLP and A in brat."""
    modifiers = []
    for event in listed:
        arguments = _pairs(event.arguments, numbered=event.score is not None)
        yield " ".join([f"{event.id}\t{spelled(event.type)}:{event.trigger}", *arguments])
        modifiers += [f"Negation {event.id}"] * event.negated
        modifiers += [f"Speculation {event.id}"] * event.speculated
    yield from (f"{modifier}{number}\t{each}" for number, each in enumerate(modifiers, 1))


def links(document: Document) -> Iterator[str]:
    for link in document.links:
        yield " ".join([f"{link.id}\t{spelled(link.type)}", *_pairs(link.arguments)])


def notes(document: Document, *, brat: bool) -> Iterator[str]:
    """Yield a note for whatever has no line of its own: scores, standard names and relations."""
    if document.provenance and not document.provenance.events:
        return
    is_whole = has_whole_events(document)
    used = {event.trigger for event in document.events}
    found: list[tuple[str, dict[str, Any]]] = []
    for entity in document.entities:
        changed = entity.identifier if entity.identifier != _entry(entity) else None
        own = {"identifier": changed, "name": entity.name, "site": brat and entity.site}
        found.append((entity.id, _details(entity, own)))
    for trigger in document.triggers if is_whole else ():
        own = {"identifier": trigger.identifier, "name": trigger.name}
        found.append((trigger.id, _details(trigger, own | {"trigger": trigger.id not in used})))
    found += [(event.id, _details(event, {})) for event in document.events]
    if document.relations:
        found += [(each["agent"], {"relation": each}) for each in to_record(document)["relations"]]
    first = 1 if is_whole else len(document.triggers) + 1
    for number, (id, details) in enumerate((pair for pair in found if pair[1]), first):
        yield f"#{number}\tAnnotatorNotes {id}\t{NOTE}{dumps(details)}"


def _details(annotation: Mark | Event, own: dict[str, Any]) -> dict[str, Any]:
    details = {} if annotation.score is None else {"score": rounded_score(annotation)}
    own = own | {"type": annotation.type != spelled(annotation.type) and annotation.type}
    return details | {key: value for key, value in own.items() if value}


def _entry(entity: Entity) -> str:
    """Return the identifier as database:entry, with the type for a database if it names none."""
    name = "_".join((entity.identifier or "").split())
    return name if not name or ":" in name[1:-1] else f"{spelled(entity.type)}:{name}"


def _pairs(arguments: Iterable[Argument], *, numbered: bool = False) -> Iterator[str]:
    """Yield `Role:id` for each argument. With `numbered`, a repeated role is as in Theme2."""
    seen = Counter[str]()
    for argument in arguments:
        role = spelled(argument.role)
        seen[role] += 1
        yield f"{role}{seen[role] if numbered and seen[role] > 1 else ''}:{argument.to}"
