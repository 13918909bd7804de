"""Finding sentences by words, event type and year."""

import re
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from sqlite3 import Connection
from typing import TYPE_CHECKING, TypeVar

from biosift.errors import BiosiftWarning, InputError
from biosift.library.store import schema, tables
from biosift.library.store.terms import phrase, words
from biosift.text.citation import section_at, sections
from biosift.text.document import Document, Entity, Trigger
from biosift.text.selection import Selection

if TYPE_CHECKING:
    from biosift.library.library import Library

MAX_QUERY = 1_000  # characters

_YEARS = re.compile(r"\s*([0-9]{4})?\s*(-|\u2013|:|\.\.|to)?\s*([0-9]{4})?\s*")
_Mark = TypeVar("_Mark", Trigger, Entity)


def search(
    library: "Library",
    query: str = "",
    *,
    types: Iterable[str] = (),
    years: str = "",
    limit: int | None = None,
    documents: bool = False,
) -> Iterator[Document]:
    """Yield the sentences that hold every word, and a trigger of any of `types`, in stored order.

    Each is a document of one sentence, with its paper's id and meta, and only triggers of `types`.
    `meta["excerpt"]` has its start and end in the paper. With `documents`, whole papers come
    instead. `years` is as in 2020, 2018-2022 or 2020-. Bad arguments raise InputError at once.
    """
    if len(query) > MAX_QUERY:
        raise InputError(f"The query is over the limit of {MAX_QUERY:,} characters. Shorten it.")
    phrases = [phrase(parts) for chunk in query.split() if (parts := words(chunk))]
    if query.strip() and not phrases:
        raise InputError("The query has no letters or digits. Give words, such as VEGF.")
    conditions: list[tuple[str, Sequence[object]]] = []
    if phrases:
        matching = "SELECT rowid FROM sentence_words WHERE sentence_words MATCH ?"
        conditions.append((f"s.number IN ({matching})", [" ".join(phrases)]))
    if chosen := _known_types(library, list(types)):
        marks = ", ".join("?" * len(chosen))
        typed = f"SELECT 1 FROM triggers WHERE sentence = s.number AND type IN ({marks})"
        conditions.append((f"EXISTS ({typed})", chosen))
    if years.strip():
        dated = "(SELECT year FROM documents WHERE number = s.document) BETWEEN ? AND ?"
        conditions.append((dated, _year_range(years)))
    return _results(library, conditions, chosen, limit, documents)


def excerpt(document: Document, start: int, end: int) -> Document:
    """A stretch of a document as a document of its own, with offsets that count from `start`."""
    meta = {**document.meta, "excerpt": {"start": start, "end": end}}
    if "sections" in meta:
        title = section_at(sections(document), start)
        meta["sections"] = [{"title": title, "start": 0, "end": end - start}] if title else []
    first, last = (bisect_left(document.triggers, at, key=lambda t: t.start) for at in (start, end))
    return Document(
        document.id,
        document.text[start:end],
        meta=meta,
        sentences=((0, end - start),),
        triggers=_shifted(document.triggers[first:last], start, end),
        entities=_shifted(document.entities, start, end),
    )


def _shifted(marks: Iterable[_Mark], start: int, end: int) -> tuple[_Mark, ...]:
    return tuple(
        replace(mark, start=mark.start - start, end=mark.end - start)
        for mark in marks
        if start <= mark.start and mark.end <= end
    )


def _results(
    library: "Library",
    conditions: list[tuple[str, Sequence[object]]],
    types: Sequence[str],
    limit: int | None,
    whole: bool,
) -> Iterator[Document]:
    where = " AND ".join(condition for condition, _ in conditions) or "1"
    with schema.reading(library.path) as connection:
        rows = connection.execute(
            f"SELECT document, start, end FROM sentences s WHERE {where} ORDER BY number",
            [value for _, values in conditions for value in values],
        )
        try:
            yield from islice(_documents(connection, rows, types, whole), limit)
        finally:
            rows.close()  # an unfinished statement would keep the file open


def _documents(
    connection: Connection, rows: Iterable[tuple[int, int, int]], types: Sequence[str], whole: bool
) -> Iterator[Document]:
    for number, found in groupby(rows, key=lambda row: row[0]):
        document = tables.load(connection, number)
        if whole:
            yield document
            continue
        if types:
            model = {**document.meta["model"], "narrowed": {"type": list(types)}}
            document = Selection(tuple(types))(
                replace(document, meta={**document.meta, "model": model})
            )
        yield from (excerpt(document, start, end) for _, start, end in found)


def _known_types(library: "Library", names: list[str]) -> tuple[str, ...]:
    if not names:
        return ()
    summary = library.summary()
    if not summary.types:
        raise InputError(
            f"{library.path} holds no triggers, so it cannot be searched by type. "
            "Index its documents again without --no-triggers."
        )
    if untagged := summary.documents - summary.tagged:
        message = (
            f"{untagged:,} of the {summary.documents:,} documents were indexed with --no-triggers, "
            "so a search by type cannot find them. Index them again without it."
        )
        warnings.warn(message, BiosiftWarning, stacklevel=3)
    return Selection.parse(names, (), known=summary.types).types


def _year_range(spelling: str) -> tuple[int, int]:
    found = _YEARS.fullmatch(spelling) if len(spelling) < 40 else None
    if found and (found[2] or not found[3]) and (found[1] or found[3]):
        first, last = int(found[1] or 0), int(found[3] or (9999 if found[2] else found[1]))
        if first <= last:
            return first, last
    raise InputError(f"{spelling[:40]!r} is not a year or a range. Write 2020, 2018-2022 or 2020-.")
