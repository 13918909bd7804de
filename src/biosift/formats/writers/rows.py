"""A table with one row for each trigger, and its CSV and TSV forms."""

import csv
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from biosift.formats.record import rounded_score
from biosift.text.citation import fact, link, section_at, sections
from biosift.text.document import Document, Entity, Trigger
from biosift.text.spans import one_line, sentence_around, sentences_of, without_controls

_CONTEXT = 1_000  # characters of a sentence on each side of its trigger
_MAX_CELL = 10_000  # Excel's 32,767 counts UTF-16 units
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


class Row(NamedTuple):
    id: str
    type: str
    trigger: str
    sentence: str
    score: float | None
    link: str
    title: str
    year: int | str
    journal: str
    doi: str
    retracted: str
    section: str
    entities: str
    start: int
    end: int
    source: str


def rows(document: Document) -> Iterator[tuple[Row, int]]:
    """Yield each row, and where its trigger starts in its sentence."""
    # A sentence that `search` found is a result, also with no trigger in it.
    bare = [Trigger(0, len(document.text), "", "")] if "excerpt" in document.meta else []
    if not (triggers := document.triggers or bare):
        return
    text, sentences, parts = document.text, sentences_of(document), sections(document)
    entities = sorted(document.entities, key=lambda entity: entity.start)
    id, address, year = _cell(document.id), link(document), _cell(fact(document, "year"))
    title, journal, doi, source = (
        _cell(fact(document, key)) for key in ("title", "journal", "doi", "source")
    )
    for trigger in triggers:
        first, last = sentence_around(sentences, trigger.start, trigger.end)
        start, end = max(first, trigger.start - _CONTEXT), min(last, trigger.end + _CONTEXT)
        row = Row(
            id=id,
            type=_cell(trigger.type),
            trigger=_cell(trigger.text),
            sentence=_cell("…" * (start > first) + text[start:end] + "…" * (end < last)),
            score=rounded_score(trigger),
            link=address,
            title=title,
            year=int(year) if re.fullmatch("[12][0-9]{3}", year) else year,
            journal=journal,
            doi=doi,
            retracted="yes" if document.meta.get("retracted") is True else "",
            section=_cell(section_at(parts, trigger.start)),
            entities=_cell(_listed(entities, start, end)),
            start=trigger.start,
            end=trigger.end,
            source=source,
        )
        yield row, trigger.start - start + (start > first)


def write_csv(documents: Iterable[Document], file: TextIO) -> None:
    _write(documents, file, "excel")


def write_tsv(documents: Iterable[Document], file: TextIO) -> None:
    _write(documents, file, "excel-tab")


def _write(documents: Iterable[Document], file: TextIO, dialect: str) -> None:
    file.write("\ufeff")  # without it, Excel reads β as Î²
    table = csv.writer(file, dialect)
    table.writerow(Row._fields)
    for document in documents:
        table.writerows(map(_inert, row) for row, _ in rows(document))


def _inert(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _cell(text: str) -> str:
    return without_controls(one_line(text[:_MAX_CELL])) + "…" * (len(text) > _MAX_CELL)


def _listed(entities: list[Entity], start: int, end: int) -> str:
    first, last = (bisect_left(entities, at, key=lambda e: e.start) for at in (start, end))
    names = (
        f"{entity.text} ({' '.join(filter(None, (entity.type, entity.identifier)))})"
        for entity in entities[first:last]
    )
    return "; ".join(dict.fromkeys(names))
