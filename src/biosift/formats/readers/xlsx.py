"""Excel workbooks. Every visible sheet that has a title or an abstract column is read."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import Any

from biosift.errors import InputError
from biosift.files.limits import FILE_TOO_LARGE, MAX_RECORD, MAX_ROWS, MAX_WHOLE, TOO_LARGE
from biosift.files.source import Skipped, Source
from biosift.formats.parsing import table
from biosift.formats.parsing.table import HEADER_REACH, Header, Row
from biosift.text.document import Document


def recognises(source: Source) -> bool:
    return source.head.startswith(b"PK\x03\x04") and (
        source.suffix in (".xlsx", ".xlsm") or b"xl/worksheets/" in source.head
        or b"xl/_rels/" in source.head
    )  # fmt: skip


def read(source: Source) -> Iterator[Document | Skipped]:
    for header, rows in tables(source):
        yield from table.documents(header, rows, source)


def tables(source: Source) -> Iterator[tuple[Header, Iterator[Row | Skipped]]]:
    """Yield each sheet's headings, and the rows below them."""
    import openpyxl

    with source.seekable() as file:
        with _damage_named(), warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about styles, which are not used
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_WHOLE:
                raise InputError(FILE_TOO_LARGE)
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            sheets, tops = [], []
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    rows = _rows(sheet)
                    top = list(islice(rows, HEADER_REACH))
                    cells = [row.cells if isinstance(row, Row) else [] for row in top]
                    tops += cells
                    if found := table.best_header(cells, source.columns):
                        sheets.append((found[1], chain(top[found[0] + 1 :], rows)))
            if not sheets:
                raise table.no_header(tops, source)
            # A sheet of notes may have a cell that says "Summary".
            yield from (
                [sheet for sheet in sheets if sheet[0].has_text and len(sheet[0].columns) > 1]
                or [sheet for sheet in sheets if sheet[0].has_text]
                or sheets
            )


def _rows(sheet: Any) -> Iterator[Row | Skipped]:
    with _damage_named():
        sheet.reset_dimensions()  # many exporters state the wrong size
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_ROWS:  # openpyxl counts up to any row number that the file states
                raise InputError(f"it is over the limit of {MAX_ROWS:,} rows a sheet; use CSV")
            where, cells = f"sheet {sheet.title}, row {number:,}", list(map(_text, values))
            is_too_large = sum(map(len, cells)) > MAX_RECORD
            yield Skipped(where, TOO_LARGE) if is_too_large else Row(where, cells)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).replace("_x000D_", "\r")


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever zip, XML or a bad value raises
        raise InputError(
            f"it is not a whole Excel workbook ({str(error)[:100]}); save it again as .xlsx"
        ) from None
