"""The options that say what to read, declared once for every command that reads."""

import sys
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from biosift.cli.console import note
from biosift.cli.options import as_usage_error, panel
from biosift.files.decoding import DEFAULT_ENCODING
from biosift.formats.readers import FORMATS, Tally
from biosift.jobs.inputs import Inputs

SKIPPED_STATUS = 3

_option = panel("Input")
Deletions = Annotated[
    bool, _option("--deletions", help="Keep the deletions that PubMed update files list.")
]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How files are read."""

    format: Annotated[
        str | None,
        _option(
            "--from",
            metavar="FORMAT",
            help=f"Read as this, whatever the content: {', '.join(FORMATS)}.",
        ),
    ] = None
    encoding: Annotated[
        str, _option(metavar="NAME", help="The encoding of text files that are not UTF-8.")
    ] = DEFAULT_ENCODING
    id_column: Annotated[str | None, _option(metavar="HEADING", help="A table's id column.")] = None
    title_column: Annotated[
        str | None, _option(metavar="HEADING", help="A table's title column.")
    ] = None
    abstract_column: Annotated[
        str | None, _option(metavar="HEADING", help="A table's abstract or text column.")
    ] = None

    def open(self, **more: Any) -> Inputs:
        """Check the options. `more` holds further fields of `Inputs`."""
        with as_usage_error():
            return Inputs(**vars(self) | more)


@dataclass(frozen=True, kw_only=True)
class InputOptions(ReadOptions):
    """What is read, and how."""

    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...", help="Files, folders, or - for stdin.", show_default=False
        ),
    ] = None
    texts: Annotated[
        list[str] | None, _option("--text", metavar="TEXT", help="Read this text.")
    ] = None
    pmids: Annotated[
        list[str] | None,
        _option(
            "--pmid",
            metavar="ID...",
            help="Fetch these from PubMed: PMIDs, or a file that lists them.",
        ),
    ] = None
    query: Annotated[
        str | None,
        _option("--query", metavar="QUERY", help="Fetch the results of a PubMed search."),
    ] = None
    max_results: Annotated[
        int | None, _option(metavar="N", help="Fetch only the N best matches of --query.", min=1)
    ] = None

    @property
    def given(self) -> bool:
        """Tell whether the command line names any input."""
        return bool(self.paths or self.texts or self.pmids or self.query is not None)

    def open(self, **more: Any) -> Inputs:
        """Check the options. With no input named, a piped stdin is the input."""
        source = super().open(**more)
        if not self.given:
            if sys.stdin is None or sys.stdin.isatty():
                raise typer.BadParameter("Give a file, a folder, --text, --pmid or --query.")
            source.paths = ["-"]
        return source


def finish(tally: Tally) -> None:
    """Say the closing count, and end with status 3 if any record was skipped."""
    note(f"{tally}.")
    if tally.skipped:
        raise typer.Exit(SKIPPED_STATUS)
