"""A table with a row for each trigger or each event, and its CSV and TSV forms."""

import csv
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from typing import Any, Self, TextIO

from biosift.formats.record import rounded_score
from biosift.text.annotations import Annotation, Entity, Event, Mark, Span, Trigger
from biosift.text.citation import excerpt_span, fact, link, section_at, sections
from biosift.text.document import Document
from biosift.text.event_words import arguments_in_words, event_in_words, has_whole_events
from biosift.text.selection import asked_for
from biosift.text.spans import one_line, sentence_around, sentences_of, without_controls

_CONTEXT = 1_000  # characters of a sentence on each side of its trigger
_MAX_CELL = 10_000  # Excel's 32,767 counts UTF-16 units
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_FIRST = ("id", "type", "trigger")
_EVENT = ("event", "negated", "speculated", "theme", "cause", "other_arguments")
_EVIDENCE = (
    "sentence", "score", "link", "title", "year", "journal", "doi", "retracted", "section",
    "entities", "start", "end", "source",
)  # fmt: skip
_EVENT_IDS = ("theme_name", "theme_id", "cause_name", "cause_id", "event_id", "part_of")
_IN_PAPER = ("sentence_start", "sentence_end", "start_in_paper", "end_in_paper")


@dataclass(frozen=True, slots=True)
class Table:
    """The rows of some documents. The first document with a row decides the columns."""

    documents: Iterable[Document]
    of_events: bool
    of_excerpts: bool

    @classmethod
    def of(cls, documents: Iterable[Document]) -> Self:
        rest = dropwhile(_says_nothing, documents)
        first = list(islice(rest, 1))
        is_excerpt = any("excerpt" in document.meta for document in first)
        return cls(chain(first, rest), any(map(has_whole_events, first)), is_excerpt)

    @property
    def headings(self) -> tuple[str, ...]:
        middle = (*_EVENT, *_EVIDENCE, *_EVENT_IDS) if self.of_events else _EVIDENCE
        return _FIRST + middle + (_IN_PAPER if self.of_excerpts else ())

    def rows(self) -> Iterator[tuple[list[Any], Span]]:
        """Yield each row's values, and where its trigger stands in its sentence."""
        headings = self.headings
        for document in self.documents:
            subjects = _events(document) if self.of_events else [(t, {}) for t in document.triggers]
            if not subjects and "excerpt" in document.meta:  # a sentence that was found is a result
                subjects = [(Trigger(0, len(document.text), "", ""), {})]
            for row, span in _rows(document, subjects) if subjects else ():
                yield [row.get(heading, "") for heading in headings], span


def write_csv(documents: Iterable[Document], file: TextIO) -> None:
    table = Table.of(documents)
    write_table(table.headings, (row for row, _ in table.rows()), file, "excel")


def write_tsv(documents: Iterable[Document], file: TextIO) -> None:
    table = Table.of(documents)
    write_table(table.headings, (row for row, _ in table.rows()), file, "excel-tab")


def write_table(
    headings: Sequence[str], rows: Iterable[Iterable[object]], file: TextIO, dialect: str
) -> None:
    file.write("\ufeff")  # without it, Excel reads β as Î²
    table = csv.writer(file, dialect)
    table.writerow(headings)
    table.writerows(map(inert, row) for row in rows)


def inert(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def cell(text: str) -> str:
    """Return text on one line, and short enough for a spreadsheet's cell."""
    return without_controls(one_line(text[:_MAX_CELL])) + "…" * (len(text) > _MAX_CELL)


def _says_nothing(document: Document) -> bool:
    return not (document.triggers or document.provenance or "excerpt" in document.meta)


def _rows(
    document: Document, subjects: Iterable[tuple[Mark, Mapping[str, Any]]]
) -> Iterator[tuple[dict[str, Any], Span]]:
    """Add the sentence and the citation to each trigger and its own cells."""
    text, sentences, parts = document.text, sentences_of(document), sections(document)
    entities = sorted(document.entities, key=lambda entity: entity.start)
    year, excerpt = cell(fact(document, "year")), excerpt_span(document)
    citation = {key: cell(fact(document, key)) for key in ("title", "journal", "doi", "source")} | {
        "id": cell(document.id),
        "link": link(document),
        "year": int(year) if re.fullmatch("[12][0-9]{3}", year) else year,
        "retracted": "yes" if document.meta.get("retracted") is True else "",
    }
    for trigger, own in subjects:
        first, last = sentence_around(sentences, trigger.start, trigger.end)
        start, end = max(first, trigger.start - _CONTEXT), min(last, trigger.end + _CONTEXT)
        words = cell(trigger.text)
        row: dict[str, Any] = {
            "type": cell(trigger.type),
            "trigger": words,
            "sentence": cell("…" * (start > first) + text[start:end] + "…" * (end < last)),
            "score": rounded_score(trigger),
            "section": cell(section_at(parts, trigger.start)),
            "entities": cell(_listed(entities, start, end)),
            "start": trigger.start,
            "end": trigger.end,
        }
        if excerpt:
            offsets = (excerpt[0] + at for at in (first, last, trigger.start, trigger.end))
            row |= zip(_IN_PAPER, offsets, strict=True)
        offset = trigger.start - start + (start > first)
        yield {**citation, **row, **own}, (offset, offset + len(words))


def _events(document: Document) -> list[tuple[Mark, dict[str, Any]]]:
    """Return each event's trigger and cells, in the order of the text."""
    if not has_whole_events(document):
        return [(trigger, {}) for trigger in document.triggers]
    index, outer = document.by_id(), defaultdict(list)
    for event in document.events:
        for argument in event.arguments:
            outer[argument.to].append(event.id)
    found = [
        (trigger, _event_cells(event, index) | {"part_of": cell("; ".join(outer[event.id]))})
        for event in asked_for(document)
        if isinstance(trigger := index.get(event.trigger), Mark)
    ]
    return sorted(found, key=lambda pair: pair[0].start)


def _event_cells(event: Event, index: Mapping[str, Annotation]) -> dict[str, Any]:
    roles = arguments_in_words(event, index)
    cells = {
        "type": event.type,
        "event": event_in_words(event, index),
        "negated": "yes" if event.negated else "",
        "speculated": "yes" if event.speculated else "",
        "event_id": event.id,
    }
    for role in ("Theme", "Cause"):
        linked = [mark for mark in _behind(event, role, index) if mark.identifier]
        cells |= {
            role.lower(): "; ".join(roles.pop(role, ())),
            f"{role.lower()}_name": "; ".join(dict.fromkeys(m.name or m.text for m in linked)),
            f"{role.lower()}_id": "; ".join(dict.fromkeys(str(m.identifier) for m in linked)),
        }
    others = (f"{role}: {words}" for role, listed in roles.items() for words in listed)
    cells["other_arguments"] = "; ".join(others)
    return {key: cell(value) for key, value in cells.items()} | {"score": rounded_score(event)}


def _behind(event: Event, role: str, index: Mapping[str, Annotation]) -> Iterator[Mark]:
    """Yield what fills a role. A nested event stands for its Themes, or else for its trigger."""
    ids = [argument.to for argument in event.arguments if argument.plain_role == role]
    seen = set(ids)
    for id in ids:  # which grows meanwhile
        if isinstance(found := index.get(id), Event):
            inner = [each.to for each in found.arguments if each.plain_role == "Theme"]
            ids += [each for each in inner or [found.trigger] if each not in seen]
            seen.update(inner)
        elif isinstance(found, Mark):
            yield found


def _listed(entities: list[Entity], start: int, end: int) -> str:
    first, last = (bisect_left(entities, at, key=lambda e: e.start) for at in (start, end))
    names = (
        f"{_written(entity)} ({' '.join(filter(None, (entity.type, entity.identifier)))})"
        for entity in entities[first:last]
    )
    return "; ".join(dict.fromkeys(names))


def _written(entity: Entity) -> str:
    """Return an entity's words, without those that lie between its fragments."""
    pieces = (entity.text[a - entity.start : b - entity.start] for a, b in entity.fragments)
    return " … ".join(pieces) or entity.text
