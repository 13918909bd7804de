"""A reply as a file: its entries as a table, or all of it as JSON."""

from typing import IO, TYPE_CHECKING, Any, BinaryIO, TextIO

from biosift.files.atomic import StrPath
from biosift.formats import writers
from biosift.formats.writers import Format
from biosift.formats.writers.jsonl import dumps
from biosift.formats.writers.rows import cell, write_table

if TYPE_CHECKING:
    from biosift.library.reply import Reply

FORMATS = {
    "xlsx": Format("", (".xlsx",), "binary"),
    "csv": Format("", (".csv",)),
    "tsv": Format("", (".tsv",)),
    "jsonl": Format("", (".jsonl", ".ndjson")),
    "json": Format("", (".json",)),
}
_DIALECTS = {"csv": "excel", "tsv": "excel-tab"}
_WIDTHS = {
    "answer": 30, "confidence": 11, "papers": 8, "against": 8, "identifier": 17, "sentence": 90,
    "id": 12, "link": 42, "retracted": 10, "all_papers": 40,
}  # fmt: skip


def choose_format(destination: StrPath | IO[Any], format: str | None = None) -> str:
    """A stream gets the whole reply as JSON, unless `format` says otherwise."""
    if format is None and hasattr(destination, "write"):
        return "json"
    return writers.choose_format(destination, format, FORMATS)


def write(reply: "Reply", destination: StrPath | IO[Any], format: str | None = None) -> None:
    name = choose_format(destination, format)
    with writers.opened(destination, FORMATS[name].kind) as file:
        if name == "xlsx":
            _write_sheet(reply, file)
        elif name in _DIALECTS:
            write_table(list(_WIDTHS), _cells(reply), file, _DIALECTS[name])
        else:
            _write_lines([reply.to_json()] if name == "json" else reply.rows(), file)


def _cells(reply: "Reply") -> list[list[object]]:
    def shown(value: object) -> object:
        if isinstance(value, bool):
            return "yes" if value else ""
        return cell(value) if isinstance(value, str) else value

    return [[shown(row[heading]) for heading in _WIDTHS] for row in reply.rows()]


def _write_lines(records: list[dict[str, Any]], file: TextIO) -> None:
    for record in records:
        file.write(f"{dumps(record)}\n")


def _write_sheet(reply: "Reply", file: BinaryIO) -> None:
    from biosift.formats.writers.xlsx import Sheet, workbook

    with workbook(file) as book:
        sheet = Sheet(book, "Answer", _WIDTHS)
        for row in _cells(reply):
            sheet.add(row)
        sheet.finish()
