"""Excel workbooks. Every visible sheet that has a title or an abstract column is read."""

from collections.abc import Iterator
from itertools import chain, islice

from biosift.files.source import Skipped, Source
from biosift.files.tables import Row, is_workbook, sheets
from biosift.formats.parsing import table
from biosift.formats.parsing.table import HEADER_REACH, Header
from biosift.text.document import Document


def recognises(source: Source) -> bool:
    return is_workbook(source)


def read(source: Source) -> Iterator[Document | Skipped]:
    for header, rows in tables(source):
        yield from table.documents(header, rows, source)


def tables(source: Source) -> Iterator[tuple[Header, Iterator[Row | Skipped]]]:
    """Yield each sheet's headings, and the rows below them."""
    with sheets(source) as book:
        headed, tops = [], []
        for rows in book:
            top = list(islice(rows, HEADER_REACH))
            cells = [row.cells if isinstance(row, Row) else [] for row in top]
            tops += cells
            if found := table.best_header(cells, source.columns):
                headed.append((found[1], chain(top[found[0] + 1 :], rows)))
        if not headed:
            raise table.no_header(tops, source)
        # A sheet of notes may have a cell that says "Summary".
        yield from (
            [sheet for sheet in headed if sheet[0].has_text and len(sheet[0].columns) > 1]
            or [sheet for sheet in headed if sheet[0].has_text]
            or headed
        )
