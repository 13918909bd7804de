"""A library: the user's documents with their triggers, in one SQLite file."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from biosift.files.source import UNDECODED
from biosift.library.store import schema, tables
from biosift.library.store.tables import TriggerModel
from biosift.text.document import Document


@dataclass(frozen=True, slots=True)
class Summary:
    """`tagged` counts the documents that have been through `model`, whose types are `types`."""

    documents: int
    tagged: int
    years: tuple[int, int] | None
    model: TriggerModel | None
    types: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Library:
    """Make one with `open`, and hand it to `index`, `search` or an `Asker`.

    Each operation has its own connection. So threads may share a library, there is nothing to
    close, and between operations it is one file.
    """

    path: Path

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, create: bool = False) -> Self:
        """Raise LibraryError unless `path` is a library, or with `create` can become one."""
        file = Path(path).expanduser()
        try:
            with schema.reading(file):
                pass
        except schema.LibraryError:
            if not create:
                raise
            with schema.writing(file):
                pass
        return cls(file)

    @classmethod
    @contextmanager
    def temporary(cls) -> Iterator[Self]:
        with tempfile.TemporaryDirectory(prefix="biosift-", ignore_cleanup_errors=True) as folder:
            yield cls.open(Path(folder) / "library.db", create=True)

    def summary(self) -> Summary:
        with schema.reading(self.path) as connection:
            count, tagged, first, last = connection.execute(
                "SELECT count(*), total(tagged), min(year), max(year) FROM documents"
            ).fetchone()
            model, types = tables.trigger_model(connection), tables.event_types(connection)
        return Summary(count, int(tagged), first and (first, last), model, types)

    def get(self, id: str) -> Document | None:
        """Return the whole document that a citation names."""
        if UNDECODED.search(id):
            return None
        with schema.reading(self.path) as connection:
            row = connection.execute("SELECT number FROM documents WHERE id = ?", (id,)).fetchone()
            return tables.load(connection, row[0]) if row else None
