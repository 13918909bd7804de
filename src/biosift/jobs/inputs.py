"""All that a run reads, as one stream: typed texts, files and folders, and PubMed's records."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from biosift.errors import InputError, option
from biosift.files.decoding import DEFAULT_ENCODING, check_encoding, is_valid
from biosift.formats.readers import STDIN, Tally, expand_inputs, format_name, read
from biosift.text.document import Document


@dataclass(kw_only=True)
class Inputs:
    """Take `documents()`, and find in `tally` what became of the records.

    `exclude` holds the run's own outputs, which are left out of an input folder.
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
        check_encoding(self.encoding)
        self.format = None if self.format is None else format_name(self.format)
        if self.max_results and self.query is None:
            raise InputError(f"{option('max_results')} limits a search; add {option('query')}.")

    @cached_property
    def files(self) -> list[Path]:
        """The files that `paths` stands for. Standard input is `STDIN`."""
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
        """Check the inputs now; then yield the texts, the files and PubMed's records, lazily."""
        if not is_valid(self.texts):
            raise InputError(
                f"{option('text')} is not valid Unicode. Put it in a file, "
                f"and use {option('encoding')}."
            )
        from_files = read(*self.files, tally=self.tally, **self.read_options)
        return chain(self._typed(), from_files, self._fetched(self._listed_pmids()))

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
    """Tell whether stdout or stderr goes to `file`, which a shell creates before we list it."""
    with suppress(OSError, ValueError):
        status = file.stat()
        return not status.st_size and any(
            file.is_file() and os.path.samestat(status, os.fstat(stream.fileno()))
            for stream in (sys.stdout, sys.stderr)
        )
    return False
