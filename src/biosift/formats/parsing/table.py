"""The rows under a table's headings as documents."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from biosift.errors import BiosiftWarning, InputError, option
from biosift.files.decoding import repaired
from biosift.files.source import Columns, Skipped, Source
from biosift.files.tables import Row
from biosift.formats.parsing.article import NO_TEXT, parse_doi, parse_pmid
from biosift.formats.parsing.citations import cited_article
from biosift.formats.parsing.dialects import COLUMNS, column_headings
from biosift.formats.parsing.headings import Header, find_header, heading_key, listed
from biosift.formats.parsing.tagged import Tagged
from biosift.text.document import Document

HeadedRows = tuple[Header, Iterator[Row | Skipped]]

_RULE = re.compile(r"\s*(?:(?::?-{3,}:?|```)\s*)?")  # or a fence: both come with pasted Markdown
_AS_TEXT = re.compile(r'\A="([^"]*)"\Z')  # a formula that keeps Excel from reading a number
# A spreadsheet's date, once its cell has lost its format
_DAY_COUNT, _DAY_ZERO = re.compile(r"([1-5][0-9]{4})(?:[.,][0-9]+)?"), date(1899, 12, 30)
_GUARD = re.compile(r"\A'(?=\s*[=+\-@＝＋－＠])")  # what our own CSV puts before a would-be formula


def documents(
    header: Header, rows: Iterable[Row | Skipped], source: Source
) -> Iterator[Document | Skipped]:
    """Yield a document for each row, and warn of the columns or the rows that are missing."""
    _check_columns(header, source)
    unusable, example, has_records = 0, "", False
    for row in rows:
        if isinstance(row, Skipped):
            yield row
        elif is_data(row.cells, header):
            value = dict.fromkeys(COLUMNS, "") | fields(row.cells, header)
            document = _excerpt(row, value, header) if header.is_own else _paper(value, header)
            if re.search("[1-9]", value["pmid"]) and "pmid" not in document.meta:
                unusable, example = unusable + 1, example or f"{row.where}: {value['pmid'][:40]!r}"
            named = f" ({repaired(document.id[:60])})" if document.id else ""
            has_records = has_records or bool(document.text)
            yield document if document.text else Skipped(row.where + named, NO_TEXT)
    if not has_records:
        _warn(f"{source.name} gives no record under its headings {listed(header.cells)}")
    if unusable:
        _warn(
            f"{source.name}, {example} is not a PMID, so the row has another id ({unusable:,} in "
            "all); format the column as whole numbers, and export it again"
        )


def _check_columns(header: Header, source: Source) -> None:
    among = f"Its headings are {listed(header.cells)}"
    if "abstract" not in header.columns:
        fix = f"name it with {option('abstract_column')}"
        if "pmid" in header.columns:
            fix += f". PubMed's own CSV has none: to fetch them, give the file to {option('pmid')}"
        if not header.has_text:
            raise InputError(f"it has no column of titles or abstracts; {fix}. {among}")
        _warn(f"{source.name} has no abstracts column, so only its titles are read; {fix}. {among}")
    elif "title" not in header.columns and not header.is_own:
        is_all_used = len(set(header.columns.values())) == sum(map(bool, header.keys))
        if not (header.is_verbatim and is_all_used):  # ids and texts need no title
            _warn(
                f"{source.name} has no title column, so its records have no titles; "
                f"name one with {option('title_column')}. {among}"
            )


def _warn(message: str) -> None:
    warnings.warn(message, BiosiftWarning, stacklevel=3)


def is_data(cells: Sequence[str], header: Header) -> bool:
    """Tell a record from an empty row, and from the headings of a second, pasted export."""
    is_repeat = all(
        at < len(cells) and heading_key(cells[at]) == header.keys[at]
        for at in header.columns.values()
    )
    return not is_repeat and not all(map(_RULE.fullmatch, cells))


def fields(cells: Sequence[str], header: Header) -> dict[str, str]:
    return {
        field: _AS_TEXT.sub(r"\1", cells[at].strip())
        for field, at in header.columns.items()
        if at < len(cells)
    }


def _paper(value: dict[str, str], header: Header) -> Document:
    if days := _DAY_COUNT.fullmatch(value["date"]):
        value = value | {"date": str(_DAY_ZERO + timedelta(int(days[1])))}
    record = Tagged.of("", ((tag, value[field]) for field, (tag, _) in COLUMNS.items()))
    article = cited_article(record, verbatim=header.is_verbatim)
    own = re.sub(r"^(\d+)\.0$", r"\1", value["id"])
    is_stated = parse_pmid(value["pmid"]) or parse_doi(value["doi"]) or "PMID:" in value["extra"]
    if header.is_id_named or not is_stated:
        return replace(article, id=own).document()
    return article.document(row_id=own)


def _excerpt(row: Row, value: dict[str, str], header: Header) -> Document:
    """Return a row that biosift wrote as the sentence alone, marked as a part of its paper."""
    value = {field: _GUARD.sub("", cell) for field, cell in value.items()}
    paper = _paper(value, header)
    cells = dict(zip(header.keys, row.cells, strict=False))
    span = {end: cells.get(f"sentence{end}", "") for end in ("start", "end")}
    meta: dict[str, Any] = {
        key: fact for key, fact in paper.meta.items() if key not in ("sections", "has_abstract")
    }
    if "pmid" in meta and not value["pmid"]:  # its link may have been made from a bare id
        meta["pmid_guessed"] = True
    meta["excerpt"] = {end: int(at) for end, at in span.items() if re.fullmatch("[0-9]{1,9}", at)}
    return Document(meta.pop("row_id", paper.id), value["abstract"], meta=meta)


def turned(side: Header, rows: Iterable[Row | Skipped], named: Columns) -> HeadedRows:
    """Turn a table that has a field in each row into one that has a record in each row."""
    # A record lists only the fields that it has, so the first ones may not show every heading.
    usual = [headings.split()[0] for _, headings in COLUMNS.values()]
    header = find_header(list(dict.fromkeys([*side.keys, *usual])), named) or side
    first = next(key for key in side.keys if key in {side.keys[at] for at in side.columns.values()})

    def finished(where: str, cells: dict[str, str]) -> Iterator[Row]:
        for field, keys in column_headings(frozenset(cells)).items():
            if keys and field in header.columns:
                cells.setdefault(header.keys[header.columns[field]], cells[keys[0]])
        if cells:
            yield Row(where, [cells.get(key, "") for key in header.keys])

    def records() -> Iterator[Row | Skipped]:
        where, cells = "", dict[str, str]()
        for row in rows:
            if isinstance(row, Skipped):  # it may have been the title, so what follows is no one's
                yield from finished(where, cells)
                yield row
                where, cells = "", {}
                continue
            key = heading_key(row.cells[0]) if len(row.cells) > 1 else ""
            if key == first:
                yield from finished(where, cells)
                where, cells = row.where, {}
            if where and key and len(cells) < 2_000:
                cells.setdefault(key, row.cells[1])
        yield from finished(where, cells)

    return replace(header, cells=list(dict.fromkeys(side.cells))), records()
