"""An Excel workbook: a filterable sheet of triggers or events, and one that defines their types."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from biosift.files.scratch import scratch_folder
from biosift.formats.writers.event_types import definition
from biosift.formats.writers.rows import Table
from biosift.text.document import Document, Span

MAX_ROWS = 1_048_575  # Excel's limit for a sheet, less the heading
MAX_LINKS = 65_530  # Excel's limit for a sheet; later addresses are plain text
_WIDTHS = {
    "id": 12, "type": 25, "trigger": 18, "sentence": 90, "link": 42, "title": 50, "journal": 24,
    "doi": 24, "retracted": 12, "section": 16, "entities": 30, "source": 24,
    "event": 50, "negated": 11, "speculated": 13, "theme": 28, "cause": 22, "other_arguments": 22,
    "theme_name": 16, "theme_id": 16, "cause_name": 16, "cause_id": 16, "event_id": 11,
    "part_of": 11, "sentence_start": 16, "sentence_end": 16, "start_in_paper": 16,
    "end_in_paper": 16,
}  # fmt: skip


def write(documents: Iterable[Document], file: BinaryIO) -> None:
    with workbook(file) as book:
        _fill(book, Table.of(documents))


@contextmanager
def workbook(file: BinaryIO) -> Iterator[Any]:
    """Yield an empty workbook, and copy it to `file` once it is filled."""
    # Rows go to disk as they come. A folder of our own lets a failed run leave nothing behind.
    with scratch_folder() as scratch:
        path = scratch / "book.xlsx"
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"author": "biosift"})
        try:
            yield book
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, file)


def _fill(book: Any, table: Table) -> None:
    widths = {heading: _WIDTHS.get(heading, 9) for heading in table.headings}
    name = "Events" if table.of_events else "Triggers"
    sheets = [Sheet(book, name, widths)]
    counts: Counter[str] = Counter()
    type_column = table.headings.index("type")
    for row, trigger in table.rows():
        if sheets[-1].rows == MAX_ROWS:
            sheets.append(Sheet(book, f"{name} {len(sheets) + 1}", widths))
        sheets[-1].add(row, bold=[trigger])
        counts.update([row[type_column]] if row[type_column] else [])
    sheets.append(Sheet(book, "Types", {"type": 27, name.lower(): 11, "definition": 90}))
    for type, count in counts.most_common():
        sheets[-1].add((type, count, definition(type)))
    for sheet in sheets:
        sheet.finish()


class Sheet:
    """Every cell is written by its type, so text never turns into a formula, date or number."""

    def __init__(self, book: Any, name: str, widths: dict[str, int]) -> None:
        self.rows = self._links = 0
        self._columns = list(widths)
        self._sheet = book.add_worksheet(name)
        self._bold = book.add_format({"bold": True})
        self._text = book.add_format({"valign": "top", "num_format": "@"})
        self._number = book.add_format({"valign": "top"})
        self._wrapped = book.add_format({"valign": "top", "text_wrap": True})
        self._link = book.add_format({"valign": "top", "font_color": "#0b57d0", "underline": 1})
        heading = book.add_format({"bold": True, "bg_color": "#e8edf2", "bottom": 1})
        for column, (title, width) in enumerate(widths.items()):
            self._sheet.set_column(column, column, width)
            self._sheet.write_string(0, column, title, heading)
        self._sheet.freeze_panes(1, 0)

    def add(self, values: Iterable[object], *, bold: Sequence[Span] = ()) -> None:
        """Add a row. `bold` are spans in its sentence."""
        self.rows += 1
        for column, (name, value) in enumerate(zip(self._columns, values, strict=True)):
            if value is None or value == "":
                continue
            if not isinstance(value, str):
                self._sheet.write_number(self.rows, column, value, self._number)
            elif name == "link" and self._links < MAX_LINKS:
                self._links += 1
                self._sheet.write_url(self.rows, column, value, self._link, value)
            elif name in ("sentence", "event"):
                self._string(column, value, self._wrapped, bold if name == "sentence" else ())
            else:
                # Excel shows a long cell of the Text format as ####.
                self._string(column, value, self._text if len(value) < 256 else self._number)

    def _string(self, column: int, text: str, style: Any, bold: Sequence[Span] = ()) -> None:
        runs, done = [], 0
        for start, end in sorted(bold):
            if word := text[max(start, done) : end]:
                runs += [text[done:start], self._bold, word]
                done = end
        runs = [run for run in (*runs, text[done:]) if run]
        if len(runs) > 2:
            self._sheet.write_rich_string(self.rows, column, *runs, style)
        elif text.startswith("<r>"):  # XlsxWriter would take this for its own markup
            self._sheet.write_rich_string(self.rows, column, text[0], text[1], text[2:], style)
        else:
            self._sheet.write_string(self.rows, column, text, style)

    def finish(self) -> None:
        self._sheet.autofilter(0, 0, self.rows, len(self._columns) - 1)
