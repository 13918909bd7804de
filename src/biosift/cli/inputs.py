"""The options that say what to read, shared by `triggers`, `index` and `ask`."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from biosift.cli.console import note
from biosift.cli.flags import with_flags
from biosift.errors import InputError
from biosift.files.source import UNDECODED, check_encoding
from biosift.formats.readers import FORMATS, STDIN, Tally, expand_inputs, format_name, read
from biosift.text.document import Document

SKIPPED_STATUS = 3
DEFAULT_ENCODING = "utf-8-sig"


def _option(name: str, metavar: str | None, help: str, **settings: Any) -> Any:
    return typer.Option(
        name, metavar=metavar, help=help, show_default=False, rich_help_panel="Input", **settings
    )


Paths = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[INPUT]...", help="Files, folders, or - for stdin.", show_default=False
    ),
]
Texts = Annotated[list[str] | None, _option("--text", "TEXT", "Read this text.")]
Pmids = Annotated[
    list[str] | None,
    _option("--pmid", "ID...", "Fetch these from PubMed: PMIDs, or a file that lists them."),
]
Query = Annotated[str | None, _option("--query", "QUERY", "Fetch the results of a PubMed search.")]
MaxResults = Annotated[
    int | None, _option("--max-results", "N", "Fetch only the N best matches of --query.", min=1)
]
From = Annotated[
    str | None,
    _option("--from", "FORMAT", f"Read as this, whatever the content: {', '.join(FORMATS)}."),
]
Encoding = Annotated[
    str, _option("--encoding", "NAME", "The encoding of text files that are not UTF-8.")
]
IdColumn = Annotated[str | None, _option("--id-column", "HEADING", "A table's id column.")]
TitleColumn = Annotated[str | None, _option("--title-column", "HEADING", "A table's title column.")]
AbstractColumn = Annotated[
    str | None, _option("--abstract-column", "HEADING", "A table's abstract or text column.")
]
Deletions = Annotated[
    bool, _option("--deletions", None, "Keep the deletions that PubMed update files list.")
]


@dataclass(kw_only=True)
class Inputs:
    """A command's input options. Take `documents()`, and call `finish()` when the output is safe.

    `exclude` holds the run's own outputs. With no input named, a piped stdin is the input.
    """

    paths: Sequence[str | os.PathLike[str]] | None = None
    texts: Sequence[str] | None = None
    pmids: Sequence[str] | None = None
    query: str | None = None
    max_results: int | None = None
    format: str | None = None
    encoding: str = DEFAULT_ENCODING
    id_column: str | None = None
    title_column: str | None = None
    abstract_column: str | None = None
    deletions: bool = False
    exclude: Sequence[str | os.PathLike[str]] = ()
    tally: Tally = field(default_factory=Tally, init=False)

    def __post_init__(self) -> None:
        try:
            check_encoding(self.encoding)
            self.format = None if self.format is None else format_name(self.format)
        except InputError as error:
            raise typer.BadParameter(with_flags(str(error))) from None
        if self.max_results and self.query is None:
            raise typer.BadParameter("--max-results limits a search; add --query.")
        if not (self.paths or self.texts or self.pmids or self.query is not None):
            if sys.stdin is None or sys.stdin.isatty():
                raise typer.BadParameter("Give a file, a folder, --text, --pmid or --query.")
            self.paths = ["-"]

    @cached_property
    def files(self) -> list[Path]:
        """The files that `paths` stands for. Standard input is `reading.STDIN`."""
        files = expand_inputs(self.paths or (), exclude=self.exclude)
        return [file for file in files if file is STDIN or not _is_redirected_to(file)]

    @property
    def protected(self) -> list[str]:
        """Everything that will be read, which no output may replace."""
        lists = [name for name in self.pmids or () if os.path.isfile(name)]  # noqa: PTH113
        return [*map(os.fspath, self.files), *lists]

    @property
    def read_options(self) -> dict[str, Any]:
        """The keywords for `biosift.read`, as plain values that a worker can be sent."""
        names = ("format", "encoding", "id_column", "title_column", "abstract_column", "deletions")
        return {name: getattr(self, name) for name in names}

    def documents(self) -> Iterator[Document]:
        """Check the inputs now; then yield --text, the files and PubMed's records, lazily."""
        if any(UNDECODED.search(text) for text in self.texts or ()):
            raise InputError("--text is not valid Unicode. Put it in a file, and use --encoding.")
        from_files = read(*self.files, tally=self.tally, **self.read_options)
        return chain(self._typed(), from_files, self._fetched(self._listed_pmids()))

    def finish(self) -> None:
        """Say the closing count, and end with status 3 if any record was skipped."""
        note(f"{self.tally}.")
        if self.tally.skipped:
            raise typer.Exit(SKIPPED_STATUS)

    def _typed(self) -> Iterator[Document]:
        texts = self.texts or ()
        for number, text in enumerate(texts, 1):
            document = Document("text" if len(texts) == 1 else f"text-{number}", text)
            self.tally.count(document)
            yield document

    def _listed_pmids(self) -> list[str]:
        if not self.pmids:
            return []
        from biosift.formats.pmids import listed_pmids

        return listed_pmids(self.pmids, encoding=self.encoding, column=self.id_column)

    def _fetched(self, pmids: list[str]) -> Iterator[Document]:
        if pmids or self.query is not None:
            from biosift.pubmed import client as pubmed

            found = [] if self.query is None else pubmed.search(self.query, self.max_results)
            yield from pubmed.fetch([*pmids, *found], tally=self.tally)
            if self.tally.skipped and not self.tally.read:
                raise InputError("PubMed has none of these PMIDs. Check them.")


def _is_redirected_to(file: Path) -> bool:
    """`biosift triggers . > out.jsonl` creates its output before the folder is listed."""
    with suppress(OSError, ValueError):
        status = file.stat()
        return not status.st_size and any(
            file.is_file() and os.path.samestat(status, os.fstat(stream.fileno()))
            for stream in (sys.stdout, sys.stderr)
        )
    return False
