"""The options that say what to write, declared once for every command that writes."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO, Annotated, Any

import typer

from biosift.cli.options import as_usage_error, panel
from biosift.files.atomic import StrPath, check_output
from biosift.formats.writers import FORMATS, choose_format, write
from biosift.formats.writers.earlier import is_earlier_output
from biosift.text.document import Document
from biosift.text.selection import Selection

_FOR_READING = ("text", "html")


_option = panel("Output")
OutputPath = Annotated[
    str | None,
    _option("--output", "-o", metavar="PATH", help="Write here. The extension picks the format."),
]
To = Annotated[
    str | None, _option("--to", metavar="FORMAT", help=f"Write as this: {', '.join(FORMATS)}.")
]
Types = Annotated[
    list[str] | None,
    _option("--type", metavar="TYPE", help="Keep only this event type. May be repeated."),
]
Match = Annotated[
    list[str] | None,
    _option(
        "--match",
        metavar="WORD",
        help="Keep only triggers whose sentence has this word; inhibit* takes any ending. "
        "May be repeated.",
    ),
]


class Output:
    """A command's output options. Call `check` before the work starts, and then `write`.

    A command that writes something other than documents gives its own way to `choose` a format.
    """

    def __init__(
        self,
        path: StrPath | None = None,
        format: str | None = None,
        choose: Callable[[Path | IO[Any], str | None], str] = choose_format,
    ) -> None:
        if path == "":
            raise typer.BadParameter("-o needs a path.")
        self.path = None if path is None or str(path) == "-" else Path(path)
        with as_usage_error():
            self.format = choose(self.destination, format)

    @property
    def destination(self) -> Path | IO[Any]:
        return self.path or sys.stdout

    @property
    def names_a_file(self) -> bool:
        suffixes = tuple(suffix for format in FORMATS.values() for suffix in format.suffixes)
        return bool(self.path and self.path.name.lower().removesuffix(".gz").endswith(suffixes))

    @property
    def own(self) -> list[Path]:
        """What to leave out of an input folder. A file that biosift did not write is an input."""
        is_foreign = self.path and self.path.is_file() and not is_earlier_output(self.path)
        return [self.path] if self.path and not is_foreign else []

    def check(self, inputs: Iterable[StrPath | None] = ()) -> None:
        """Raise InputError if the output cannot be written, or would replace one of `inputs`."""
        if self.path:
            is_folder = self.format in FORMATS and FORMATS[self.format].kind == "folder"
            check_output(self.path, inputs, folder=is_folder)

    def write(self, documents: Iterable[Document], *, narrowed: bool = False) -> None:
        """Write the documents. If `narrowed`, a format for reading omits those left empty."""
        if narrowed and self.format in _FOR_READING:
            documents = (each for each in documents if each.triggers or each.relations)
        write(documents, self.destination, self.format)


def selection(
    types: Iterable[str] | None, words: Iterable[str] | None, *, known: Sequence[str]
) -> Selection:
    """Turn --type and --match into a function that narrows a document."""
    with as_usage_error():
        return Selection.parse(types or (), words or (), known=known)
