"""Standoff folders: BioNLP (`.txt`, `.a1`, `.a2`) and brat (`.txt`, `.ann`, `annotation.conf`)."""

import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from biosift.errors import BiosiftWarning
from biosift.files.output_folder import FileNames, atomic_folder
from biosift.formats.record import rounded_score
from biosift.formats.writers.event_types import family
from biosift.text.document import Document, Entity, Trigger
from biosift.text.spans import BREAKS, one_line

_LINE = re.compile(BREAKS.pattern.replace("[", "[^", 1) + "+")
_COLOURS = {
    "up": "#bfe8c4", "down": "#fbc9c5", "regulation": "#fbe7a1", "molecular": "#c6dcfa",
    "cellular": "#b9e9e6", "disease": "#e6cdf7", "other": "#dddddd",
}  # fmt: skip


def write_bionlp(documents: Iterable[Document], folder: Path) -> None:
    names = FileNames()
    with atomic_folder(folder, names) as draft:
        for document in documents:
            stem, entities = names.add(document.id), _entities(document)
            _save_text(draft / f"{stem}.txt", document.text)
            _save(draft / f"{stem}.a1", _entity_lines(entities, brat=False))
            _save(draft / f"{stem}.a2", _event_lines(document.triggers, len(entities), brat=False))


def write_brat(documents: Iterable[Document], folder: Path) -> None:
    names, entity_types, event_types = FileNames(), set[str](), set[str]()
    with atomic_folder(folder, names) as draft:
        for document in documents:
            stem, entities = names.add(document.id), _entities(document)
            events = _event_lines(document.triggers, len(entities), brat=True)
            _save_text(draft / f"{stem}.txt", document.text)
            _save(draft / f"{stem}.ann", [*_entity_lines(entities, brat=True), *events])
            entity_types.update(_type(entity) for entity in entities)
            event_types.update(_type(trigger) for trigger in document.triggers)
        _save(draft / "annotation.conf", _annotation_conf(entity_types - event_types, event_types))
        drawing = (f"{type}\tbgColor:{_COLOURS[family(type)]}" for type in sorted(event_types))
        _save(draft / "visual.conf", ["[labels]", "", "[drawing]", *drawing])


def _entities(document: Document) -> list[Entity]:
    kept = [entity for entity in document.entities if entity.text.strip()]
    if len(kept) < len(document.entities):
        message = "An entity that covers no text was left out, because standoff cannot hold it."
        warnings.warn(message, BiosiftWarning, stacklevel=2)
    return kept


def _entity_lines(entities: Iterable[Entity], *, brat: bool) -> Iterator[str]:
    for number, entity in enumerate(entities, 1):
        yield _text_bound(number, entity, brat=brat)
        if brat and (name := "_".join((entity.identifier or "").split())):
            reference = name if ":" in name[1:-1] else f"{_type(entity)}:{name}"  # database:entry
            yield f"N{number}\tReference T{number} {reference}\t{one_line(entity.text)}"


def _event_lines(triggers: tuple[Trigger, ...], taken: int, *, brat: bool) -> Iterator[str]:
    """An E line is what makes a T line a trigger. T numbers go on after the `taken` ones."""
    for number, trigger in enumerate(triggers, 1):
        yield _text_bound(taken + number, trigger, brat=brat)
    for number, trigger in enumerate(triggers, 1):
        yield f"E{number}\t{_type(trigger)}:T{taken + number}"
        if brat and trigger.score is not None:
            yield f"#{number}\tAnnotatorNotes E{number}\tscore {rounded_score(trigger)}"


def _text_bound(number: int, span: Trigger | Entity, *, brat: bool) -> str:
    offsets, text = f"{span.start} {span.end}", one_line(span.text)
    # brat compares the quoted text with the file, so a span over two lines becomes two fragments.
    if brat and (parts := list(_LINE.finditer(span.text))):
        offsets = ";".join(f"{span.start + p.start()} {span.start + p.end()}" for p in parts)
        text = " ".join(part[0] for part in parts)
    return f"T{number}\t{_type(span)} {offsets}\t{text}"


def _type(span: Trigger | Entity) -> str:
    return re.sub(r"[^\w-]", "_", span.type) or "Entity"


def _annotation_conf(entity_types: set[str], event_types: set[str]) -> list[str]:
    # Optional arguments let a curator go on to link each trigger to what it is about.
    arguments = "Theme*:<ANY>, Cause?:<ANY>"
    return [
        "[entities]", *sorted(entity_types), "",
        "[relations]", "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>", "",
        "[events]", *(f"{type}\t{arguments}" for type in sorted(event_types)), "",
        "[attributes]",
    ]  # fmt: skip


def _save_text(path: Path, text: str) -> None:
    # Readers drop a leading U+FEFF as a byte order mark, which would shift every offset.
    text = re.sub("[\ud800-\udfff]", "\ufffd", re.sub(r"\A\ufeff", "\u2060", text))
    path.write_bytes(text.encode())


def _save(path: Path, lines: Iterable[str]) -> None:
    text = "".join(f"{line}\n" for line in lines)
    path.write_bytes(re.sub("[\ud800-\udfff]", "\ufffd", text).encode())
