"""Standoff folders: BioNLP (`.txt`, `.a1`, `.a2`) and brat (`.txt`, `.ann`, `annotation.conf`)."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from biosift.errors import BiosiftWarning
from biosift.files.decoding import repaired
from biosift.files.output_folder import FileNames, atomic_folder
from biosift.formats.references import with_standoff_ids
from biosift.formats.writers import standoff_lines as lines
from biosift.formats.writers.event_types import colour
from biosift.formats.writers.standoff_lines import spelled
from biosift.text.annotations import Entity, Trigger
from biosift.text.citation import excerpt_span
from biosift.text.document import Document


def write_bionlp(documents: Iterable[Document], folder: Path) -> None:
    names = FileNames()
    with atomic_folder(folder, names) as draft:
        for document in map(_prepared, documents):
            stem = _save_text(document, draft, names)
            for suffix, content in zip(("a1", "a2"), _bionlp(document), strict=True):
                _save(draft / f"{stem}.{suffix}", content)


def write_brat(documents: Iterable[Document], folder: Path) -> None:
    names, schema = FileNames(), _Schema()
    with atomic_folder(folder, names) as draft:
        for document in map(_prepared, documents):
            _save(draft / f"{_save_text(document, draft, names)}.ann", _brat(document))
            schema.add(document)
        _save(draft / "annotation.conf", schema.lines())
        drawing = (f"{type}\tbgColor:{colour(type).background}" for type in sorted(schema.events))
        _save(draft / "visual.conf", ["[labels]", "", "[drawing]", *drawing])


def _prepared(document: Document) -> Document:
    if not all(entity.text.strip() for entity in document.entities):
        message = "An entity that covers no text was left out, because standoff cannot hold it."
        warnings.warn(message, BiosiftWarning, stacklevel=2)
        document = document.filtered(lambda e: not isinstance(e, Entity) or e.text.strip())
    return with_standoff_ids(document, [*document.entities, *document.triggers])


def _bionlp(document: Document) -> tuple[list[str], list[str]]:
    """Return the lines of the .a1 and the .a2."""
    provenance = document.provenance
    if provenance and provenance.events and provenance.given_entities:
        return _submission(document)
    is_detailed = not provenance or provenance.events
    first, second = list[str](), list[str]()
    for number, entity in enumerate(document.entities, 1):
        target = second if entity.site and is_detailed else first
        target.append(lines.text_bound(entity))
        target += lines.reference(entity, number) if is_detailed else ()
    second += [*lines.equivalences(document), *lines.triggers_and_events(document, "M")]
    return first, [*second, *lines.links(document), *lines.notes(document, brat=False)]


def _submission(document: Document) -> tuple[list[str], list[str]]:
    """Return the .a1 and .a2 of a shared task: events with their triggers and sites, no more."""
    given = [entity for entity in document.entities if entity.score is None and not entity.site]
    needed = {id for event in document.events for id in event.needs} - {each.id for each in given}
    marks: list[Entity | Trigger] = [*document.entities, *document.triggers]
    found = [mark for mark in marks if mark.id in needed]
    second = [*map(lines.text_bound, found), *lines.events(document.events, "M")]
    return list(map(lines.text_bound, given)), second


def _brat(document: Document) -> Iterator[str]:
    for number, entity in enumerate(document.entities, 1):
        yield lines.text_bound(entity, brat=True)
        yield from lines.reference(entity, number)
    yield from lines.equivalences(document)
    yield from lines.triggers_and_events(document, "A", brat=True)
    yield from lines.links(document)
    yield from lines.notes(document, brat=True)


@dataclass
class _Schema:
    """The types and roles that a folder uses, which brat must be told."""

    entities: set[str] = field(default_factory=set)
    # Optional arguments let a curator go on to link each trigger to what it is about.
    events: dict[str, dict[str, str]] = field(
        default_factory=lambda: defaultdict(lambda: {"Theme": "*", "Cause": "?"})
    )
    relations: set[str] = field(default_factory=set)
    has_attributes: bool = False

    def add(self, document: Document) -> None:
        self.entities.update(spelled(entity.type) for entity in document.entities)
        for trigger in document.triggers:
            self.events[spelled(trigger.type)] |= {}
        for event in document.events:
            self.events[spelled(event.type)] |= {
                spelled(a.plain_role): "*" for a in event.arguments
            }
        for link in document.links:
            roles = ", ".join(f"{spelled(argument.role)}:<ANY>" for argument in link.arguments)
            self.relations.add(f"{spelled(link.type)}\t{roles}")
        if any(entity.equivalents for entity in document.entities):
            self.relations.add("Equiv\tArg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive")
        self.has_attributes |= bool(document.events)

    def lines(self) -> list[str]:
        events = (
            f"{type}\t" + ", ".join(f"{role}{count}:<ANY>" for role, count in roles.items())
            for type, roles in sorted(self.events.items())
        )
        overlap = "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"
        attributes = ["Negation\tArg:<EVENT>", "Speculation\tArg:<EVENT>"] * self.has_attributes
        return [
            "[entities]", *sorted(self.entities - self.events.keys()), "",
            "[relations]", overlap, *sorted(self.relations), "",
            "[events]", *events, "",
            "[attributes]", *attributes,
        ]  # fmt: skip


def _save_text(document: Document, folder: Path, names: FileNames) -> str:
    """Write the .txt, and return its stem."""
    stem = names.add(document.id)
    if "excerpt" in document.meta:
        names.excerpts[stem] = excerpt_span(document)
    # Readers drop a leading U+FEFF as a byte order mark, which would shift every offset.
    text = re.sub(r"\A\ufeff", "\u2060", document.text)
    (folder / f"{stem}.txt").write_bytes(repaired(text).encode())
    return stem


def _save(path: Path, content: Iterable[str]) -> None:
    path.write_bytes(repaired("".join(f"{line}\n" for line in content)).encode())
