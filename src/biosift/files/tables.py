"""The rows of a workbook or a delimited file, before anything is known of their meaning."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biosift.errors import InputError
from biosift.files.decoding import is_valid, printable_path
from biosift.files.limits import FILE_TOO_LARGE, MAX_RECORD, MAX_ROWS, MAX_WHOLE, TOO_LARGE
from biosift.files.source import Skipped, Source, open_source

SEPARATORS = "\t,;|"  # a tab first, so that the commas in a one-column table stay text
_NOT_UNICODE = 'it is not valid UTF-8 text; save it as "CSV UTF-8" or as .xlsx'
_FENCE = re.compile(r"(?m)^```\w*\s*?$")  # comes with a table that was pasted from Markdown
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?\W*?(?=[\r\n])')  # Excel's first line


@dataclass(frozen=True, slots=True)
class Row:
    where: str
    cells: Sequence[str]


def rows(path: Path) -> Iterator[list[str]]:
    """Yield the stripped cells of a small CSV or TSV file, or of a workbook's first used sheet.

    Blank rows are kept, so that rows can be numbered. Any fault is an InputError.
    """
    try:
        with open_source(path) as source:
            for cells in _first_sheet(source) if is_workbook(source) else _delimited(source):
                yield [cell.strip() for cell in cells]
        return
    except InputError as error:
        cause = str(error)
    except UnicodeError:
        cause = _NOT_UNICODE
    except OSError as error:
        cause = f"it cannot be read ({error.strerror or error}); check the path"
    raise InputError(f"{printable_path(path)}: {cause}")


def _delimited(source: Source) -> Iterator[Sequence[str]]:
    if not is_valid(text := source.text()) or "\0" in text:
        raise InputError(_NOT_UNICODE)
    if stated := _STATED_SEPARATOR.match(text):
        separator, text = stated[1], text[stated.end() :]
    else:  # a bar is last, since it often lies between the synonyms within a cell
        lines = re.sub(r'"[^"]*"', "", source.opening).split("\n")[:100]
        separator = max(SEPARATORS, key=lambda mark: sum(mark in line for line in lines))
    file = io.StringIO(_FENCE.sub("", text), newline="")
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(f"line {reader.line_num:,}: {error}; check the quotes") from None


def _first_sheet(source: Source) -> Iterator[Sequence[str]]:
    with sheets(source) as book:
        for sheet in book:
            found = []
            for row in sheet:
                if isinstance(row, Skipped):
                    raise InputError(f"{row.where}: {row.cause}")
                found.append(row.cells)
            if any(map(any, found)):
                yield from found
                return


def is_workbook(source: Source) -> bool:
    return source.head.startswith(b"PK\x03\x04") and (
        source.suffix in (".xlsx", ".xlsm") or b"xl/worksheets/" in source.head
        or b"xl/_rels/" in source.head
    )  # fmt: skip


@contextmanager
def sheets(source: Source) -> Iterator[list[Iterator[Row | Skipped]]]:
    """Open a workbook, and yield the rows of each visible sheet, which are read lazily."""
    import openpyxl

    with source.seekable() as file:
        with _damage_named(), warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about styles, which are not used
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_WHOLE:
                raise InputError(FILE_TOO_LARGE)
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield [_rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]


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
