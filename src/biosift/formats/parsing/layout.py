"""How a delimited file is laid out, and whether a file of no telling name is a table at all."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from biosift.errors import InputError
from biosift.files.source import Source
from biosift.files.tables import SEPARATORS
from biosift.formats.parsing.headings import (
    HEADER_REACH,
    Header,
    best_header,
    no_header,
    side_header,
)

_SAMPLE = 200  # lines by which a table is told from prose
_PROSE_WORDS = 8  # in a line that has no full stop at its end
_SENTENCE_END = re.compile(r"[.!?][\"')\]]?\s*\Z")


@dataclass(frozen=True, slots=True)
class TableLayout:
    """The headings take up the lines from `start` to `end`, or run down the first column."""

    separator: str
    header: Header
    start: int = 0
    end: int = 0

    @property
    def is_turned(self) -> bool:
        return not self.end


def find_layout(source: Source) -> TableLayout | None:
    """Find the separator under which a row has most known headings, and that row."""
    lines, layouts = _head_lines(source), []
    if "\0" in "".join(lines[:1]):  # UTF-16, whose headings would match between the zeros
        return None
    for separator in SEPARATORS:
        rows = [_row(lines, at, separator) for at in range(min(len(lines), HEADER_REACH))]
        cells = [row for row, _ in rows]
        if side := side_header(cells, source.columns):
            layouts.append(TableLayout(separator, side))
        elif found := best_header(cells, source.columns):
            layouts.append(TableLayout(separator, found[1], found[0], rows[found[0]][1]))
    return max(layouts, key=lambda f: (f.header.weight, -f.start, len(f.header.keys)), default=None)


def no_layout(source: Source) -> InputError:
    lines = _head_lines(source)
    rows = (_row(lines, at, mark)[0] for at in range(min(len(lines), 5)) for mark in SEPARATORS)
    return no_header(sorted(rows, key=lambda row: sum(map(len, row)) > 1_000)[:12], source)


def is_table(source: Source, layout: TableLayout) -> bool:
    """Tell a table from prose that names the fields, or that has a table in it."""
    header, lines = layout.header, _head_lines(source)
    if layout.is_turned:  # "Title, ..." and "Abstract, ..." can start lines of prose too
        prose = sum(len(line) for line in lines if "\t" not in line and _is_prose(line))
        is_tabbed = layout.separator == "\t" and 2 * prose < sum(map(len, lines))
        return is_tabbed or lines[0].startswith('"')
    if _is_sentence(header.cells):
        return False
    try:
        below = [r for r in csv.reader(lines[layout.end :], delimiter=layout.separator) if any(r)]
    except csv.Error:
        return False
    if len(header.keys) < 2 or (below and max(map(len, below)) < 2):
        return False
    above = [line for line in lines[: layout.start] if _is_prose(line)]
    loose = [row[0] for row in below if len(row) == 1 and _is_prose(row[0])]
    in_table = sum(len(cell) for row in below if len(row) > 1 for cell in row)
    if (loose or above[1:]) and sum(map(len, above + loose)) > in_table:
        return False
    is_sure = header.weight > 2 or (layout.start == 0 and layout.separator == "\t")
    is_even = bool(below) and len(below[0]) == len(header.keys)
    return is_sure or (is_even and (header.weight > 1 or source.columns.abstract is not None))


def _is_prose(line: str) -> bool:
    return bool(_SENTENCE_END.search(line)) or len(line.split()) >= _PROSE_WORDS


def _is_sentence(cells: Sequence[str]) -> bool:
    """Tell a list within a sentence: "its title, abstract, year, and author were noted."."""
    words = [cell.split() for cell in cells if cell.strip()]
    is_joined = any(each[0] in ("and", "or") for each in words)
    is_ended = bool(_SENTENCE_END.search(cells[-1])) and cells[-1].rstrip()[-1] != "?"
    return is_joined or (is_ended and any(len(each) > 3 for each in (words[0], words[-1])))


def _head_lines(source: Source) -> list[str]:
    return list(islice(io.StringIO(source.head_text, newline=""), _SAMPLE))


def _row(lines: list[str], at: int, separator: str) -> tuple[list[str], int]:
    """Return the row that starts at a line, and the line after it. A heading may hold a break."""
    if lines[at].count('"') % 2:
        rest = lines[at : at + HEADER_REACH]
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            return next(reader), at + reader.line_num
    return next(csv.reader([lines[at]], delimiter=separator, skipinitialspace=True), []), at + 1
