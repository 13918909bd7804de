"""CSV and TSV, with commas, tabs, semicolons or bars."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from biosift.errors import InputError
from biosift.files.limits import MAX_OVERRUN, MAX_RECORD, TOO_LONG, line_size
from biosift.files.source import Skipped, Source
from biosift.files.tables import Row
from biosift.formats.parsing import table
from biosift.formats.parsing.article import CUT_SHORT
from biosift.formats.parsing.headings import Header
from biosift.formats.parsing.layout import find_layout, is_table, no_layout
from biosift.text.document import Document

_BAD_QUOTES = 'its quotes do not pair up; close each quoted cell, and write a quote in one as ""'


def recognises(source: Source) -> bool:
    if "\0" in source.opening[:20]:
        return False
    if source.suffix in (".csv", ".tsv", ".tab"):
        return True
    layout = find_layout(source)
    return layout is not None and is_table(source, layout)


def read(source: Source) -> Iterator[Document | Skipped]:
    return table.documents(*next(tables(source)), source)


def tables(source: Source) -> Iterator[table.HeadedRows]:
    """Yield the file's one table: its headings, and the rows below them."""
    if not (layout := find_layout(source)):
        raise no_layout(source)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = _Lines(source)
    deque(islice(lines, layout.end), maxlen=0)
    if layout.is_turned:
        yield table.turned(layout.header, _rows(lines, layout.separator, None), source.columns)
    else:
        yield layout.header, _rows(lines, layout.separator, layout.header)


class _Lines(Iterator[str]):
    """Remembers the lines of the current row, to go back if an open quote swallows its next."""

    def __init__(self, source: Source) -> None:
        self._fresh = source.lines()
        self._again: deque[str] = deque()
        self._size = self._read = self._repeated = 0
        self.taken: list[str] = []
        self.number = 1  # of the row's first line

    def _take(self) -> str:
        if self._again:
            return self._again.popleft()
        self._read += line_size(line := next(self._fresh))
        return line

    def __next__(self) -> str:
        self.taken.append(line := self._take())
        self._size += line_size(line)
        if self._size > MAX_RECORD:
            raise csv.Error(TOO_LONG)
        return line

    def start_row(self) -> None:
        self.number += len(self.taken)
        self.taken, self._size = [], 0

    def skip_rest_of_row(self) -> None:
        """Read on until an oversized row's quotes pair up, so that no line of it becomes a row."""
        start, quotes = self.number, sum(line.count('"') for line in self.taken)
        while quotes % 2:
            try:
                line = self._take()
            except StopIteration:
                line = ""
            self._size += line_size(line)
            if not line or self._size > MAX_OVERRUN:
                raise InputError(f"from line {start:,} on, {TOO_LONG}, or else {_BAD_QUOTES}")
            quotes += line.count('"')
            self.number += 1

    def keep_first_only(self) -> None:
        self._repeated += self._size - line_size(self.taken[0])
        if self._repeated > 10 * self._read:
            raise InputError(f"from line {self.number:,} on, {_BAD_QUOTES}")
        self._again.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]


def _rows(lines: _Lines, separator: str, header: Header | None) -> Iterator[Row | Skipped]:
    """Yield the rows, each checked against `header`. Without one, any number of cells will do."""
    width = len(header.keys) if header else 2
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
            if TOO_LONG in str(error) and not (separator == "\t" and _are_rows(lines.taken, width)):
                if re.search(f'(?:^|{re.escape(separator)}) *"', lines.taken[0]):
                    lines.skip_rest_of_row()
                yield Skipped(where, TOO_LONG)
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
        row = Row(where, cells)
        yield _aligned(row, header, lines.taken[-1].endswith(("\n", "\r"))) if header else row


def _are_rows(lines: list[str], width: int) -> bool:
    """Tell TSV rows that a stray quote has joined from one row with line breaks in a cell."""
    return len(lines) > 1 and sum(line.count("\t") + 1 >= width > 1 for line in lines) > 1


def _aligned(row: Row, header: Header, is_ended: bool) -> Row | Skipped:
    cells, width = list(row.cells), len(header.keys)
    if len(cells) < width and not is_ended and any(cells):
        return Skipped(row.where, f"it lacks cells, as if {CUT_SHORT}")
    if not any(cell.strip() for cell in cells[width:]):
        return row
    if header.spill is not None:
        del cells[header.spill : header.spill + len(cells) - width]
        return Row(row.where, cells)
    return Skipped(
        row.where,
        f"it has {len(cells):,} cells under {width:,} headings; "
        "put quotes around cells that hold the separator",
    )
