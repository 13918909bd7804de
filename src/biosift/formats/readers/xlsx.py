"""Excel workbooks. Every visible sheet that has a title or an abstract column is read."""

from collections.abc import Iterator
from itertools import chain, islice

from biosift.files.source import Skipped, Source
from biosift.files.tables import Row, is_workbook, sheets
from biosift.formats.parsing import table
from biosift.formats.parsing.headings import HEADER_REACH, best_header, no_header, side_header
from biosift.text.document import Document


def recognises(source: Source) -> bool:
    return is_workbook(source)


def read(source: Source) -> Iterator[Document | Skipped]:
    for header, rows in tables(source):
        yield from table.documents(header, rows, source)


def tables(source: Source) -> Iterator[table.HeadedRows]:
    """Yield each sheet's headings, and the rows below them."""
    with sheets(source) as book:
        headed: list[table.HeadedRows] = []
        tops = []
        for rows in book:
            top = list(islice(rows, HEADER_REACH))
            cells = [row.cells if isinstance(row, Row) else [] for row in top]
            tops += cells
            if side := side_header(cells, source.columns):
                headed.append(table.turned(side, chain(top, rows), source.columns))
            elif found := best_header(cells, source.columns):
                headed.append((found[1], chain(top[found[0] + 1 :], rows)))
        if not headed:
            raise no_header(tops, source)
        if any(header.is_own for header, _ in headed):  # its other sheets sum up the same rows
            headed = [s for s in headed if s[0].is_own or {"title", "abstract"} <= set(s[0].keys)]
        # A sheet of notes may have a cell that says "Summary".
        yield from (
            [sheet for sheet in headed if sheet[0].has_text and sheet[0].weight > 1]
            or [sheet for sheet in headed if sheet[0].has_text]
            or headed
        )
