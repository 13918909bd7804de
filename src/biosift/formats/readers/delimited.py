"""CSV and TSV, with commas, tabs, semicolons or bars."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from itertools import islice

from biosift.errors import InputError
from biosift.files.limits import MAX_RECORD, TOO_LARGE, line_size
from biosift.files.source import Skipped, Source
from biosift.files.tables import SEPARATORS, Row
from biosift.formats.parsing import table
from biosift.formats.parsing.article import CUT_SHORT
from biosift.formats.parsing.table import HEADER_REACH, Header
from biosift.text.document import Document

_BAD_QUOTES = 'its quotes do not pair up; close each quoted cell, and write a quote in one as ""'


def recognises(source: Source) -> bool:
    if "\0" in source.opening[:20]:
        return False
    if source.suffix in (".csv", ".tsv", ".tab"):
        return True
    if not (found := _layout(source)):
        return False
    # Prose can say "title, abstract" too, but its next line does not have as many cells.
    separator, at, header = found
    lines = _head_lines(source)[at + 1 :]
    try:
        below = next((row for row in csv.reader(lines, delimiter=separator) if any(row)), [])
    except csv.Error:
        return False
    is_sure = len(header.columns) > 2 or (at == 0 and separator == "\t" and len(header.keys) > 1)
    is_even = len(below) == len(header.keys) > 1
    return is_sure or (is_even and (len(header.columns) > 1 or source.columns.abstract is not None))


def has_headings(source: Source) -> bool:
    return _layout(source) is not None


def read(source: Source) -> Iterator[Document | Skipped]:
    return table.documents(*next(tables(source)), source)


def tables(source: Source) -> Iterator[tuple[Header, Iterator[Row | Skipped]]]:
    """Yield the file's one table: its headings, and the rows below them."""
    if not (found := _layout(source)):
        rows = (_split(line, mark) for line in _head_lines(source)[:5] for mark in SEPARATORS)
        raise table.no_header(sorted(rows, key=lambda row: sum(map(len, row)) > 300)[:12], source)
    separator, at, header = found
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = _Lines(source)
    deque(islice(lines, at + 1), maxlen=0)
    yield header, _rows(lines, separator, header)


def _head_lines(source: Source) -> list[str]:
    return list(islice(io.StringIO(source.head_text, newline=""), HEADER_REACH))


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _layout(source: Source) -> tuple[str, int, Header] | None:
    """The separator under which a line has most known headings, and that line."""
    lines, layouts = _head_lines(source), []
    if "\0" in "".join(lines[:1]):  # UTF-16, whose headings would match between the zeros
        return None
    for separator in SEPARATORS:
        rows = (_split(line, separator) for line in lines)
        if found := table.best_header(rows, source.columns):
            layouts.append((separator, *found))
    return max(layouts, key=lambda f: (len(f[2].columns), -f[1], len(f[2].keys)), default=None)


class _Lines(Iterator[str]):
    """Remembers the lines of the current row, to go back if an open quote swallows its next."""

    def __init__(self, source: Source) -> None:
        self._fresh = source.lines()
        self._again: deque[str] = deque()
        self._size = self._read = self._repeated = 0
        self.taken: list[str] = []
        self.number = 1  # of the row's first line

    def __next__(self) -> str:
        if self._again:
            line = self._again.popleft()
        else:
            self._read += line_size(line := next(self._fresh))
        self.taken.append(line)
        self._size += line_size(line)
        if self._size > MAX_RECORD:
            raise csv.Error(TOO_LARGE)
        return line

    def start_row(self) -> None:
        self.number += len(self.taken)
        self.taken, self._size = [], 0

    def keep_first_only(self) -> None:
        self._repeated += self._size - line_size(self.taken[0])
        if self._repeated > 10 * self._read:
            raise InputError(f"from line {self.number:,} on, {_BAD_QUOTES}")
        self._again.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]


def _rows(lines: _Lines, separator: str, header: Header) -> Iterator[Row | Skipped]:
    width = len(header.keys)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        lines.start_row()
        where = f"line {lines.number:,}"
        try:
            if (cells := next(reader, None)) is None:
                return
            if separator == "\t" and _are_rows(lines.taken, width):
                raise csv.Error
        except csv.Error as error:
            if TOO_LARGE in str(error) and sum(map(len, lines.taken[-2:])) > MAX_RECORD:
                yield Skipped(where, TOO_LARGE)
                continue
            is_open, is_last = "end of data" in str(error), len(lines.taken) == 1
            is_literal = separator == "\t" or (is_last and not is_open)
            lines.keep_first_only()
            line = lines.taken[0]
            # Web of Science never quotes, so a title of its may start with a quotation mark.
            cells = line.rstrip("\r\n").split(separator)
            if is_open and is_last and not line.endswith(("\n", "\r")):
                yield Skipped(where, CUT_SHORT)
                continue
            if not is_literal or len(cells) < width or any(cells[width:]):
                yield Skipped(where, _BAD_QUOTES)
                continue
        yield _aligned(Row(where, cells), header, lines.taken[-1].endswith(("\n", "\r")))


def _are_rows(lines: list[str], width: int) -> bool:
    """Tell TSV rows that a stray quote has joined from one row with line breaks in a cell."""
    return len(lines) > 1 and sum(line.count("\t") + 1 >= width > 1 for line in lines) > 1


def _aligned(row: Row, header: Header, is_ended: bool) -> Row | Skipped:
    cells, width = list(row.cells), len(header.keys)
    if len(cells) < width and not is_ended and any(cells):
        return Skipped(row.where, f"it lacks cells, as if {CUT_SHORT}")
    if not any(cell.strip() for cell in cells[width:]):
        return row
    if "abstract" in header.columns and {"eid", "sourcetitle"} & set(header.keys):
        # Scopus adds "Funding Text" cells with no heading, which shift every later column.
        after = header.columns["abstract"] + 1
        del cells[after : after + len(cells) - width]
        return Row(row.where, cells)
    return Skipped(
        row.where,
        f"it has {len(cells):,} cells under {width:,} headings; "
        "put quotes around cells that hold the separator",
    )
