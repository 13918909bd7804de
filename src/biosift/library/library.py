"""A library: the user's papers with their annotations, in one SQLite file."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from biosift.files.source import UNDECODED
from biosift.library import indexing
from biosift.library.indexing import Changes
from biosift.library.retrieval.search import search
from biosift.library.store import schema, tables
from biosift.library.store.tables import TriggerModel
from biosift.runtime.folder import ModelName
from biosift.runtime.hardware import Device
from biosift.text.document import Document

if TYPE_CHECKING:
    from biosift.answers.question import QuestionType
    from biosift.library.asking import Asker
    from biosift.library.reply import Reply


@dataclass(frozen=True, slots=True)
class Holdings:
    """`tagged` counts the documents that have been through `model`, whose types are `types`."""

    documents: int
    tagged: int
    years: tuple[int, int] | None
    model: TriggerModel | None
    types: tuple[str, ...]


class Library:
    """Papers to search and ask. The file is made if there is none, unless `create` is False.

    Each operation has its own connection, so threads may share a library, and between operations
    it is one file. `threads` and `device` are for the models, which load when they are needed.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        create: bool = True,
        threads: int | None = None,
        device: Device = "auto",
    ) -> None:
        self.path = Path(path).expanduser()
        self._threads, self._device = threads, device
        try:
            with schema.reading(self.path):
                pass
        except schema.LibraryError:
            if not create:
                raise
            with schema.writing(self.path):
                pass

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, create: bool = False) -> Self:
        """Open a library that exists, so that a mistyped path is an error."""
        return cls(path, create=create)

    @classmethod
    @contextmanager
    def temporary(cls, *, threads: int | None = None, device: Device = "auto") -> Iterator[Self]:
        """Yield an empty library, and delete it afterwards."""
        with tempfile.TemporaryDirectory(prefix="biosift-", ignore_cleanup_errors=True) as folder:
            yield cls(Path(folder) / "library.db", threads=threads, device=device)

    def add(
        self,
        documents: Iterable[Document],
        *,
        triggers: bool = True,
        model: ModelName | None = None,
        advance: Callable[[int], object] = lambda _: None,
    ) -> Changes:
        """Annotate and store documents, merging each with its paper if that is here already.

        Without `triggers`, the text alone is stored. `model` defaults to the library's own.
        `advance` is told the size of each batch that is safely stored.
        """
        return indexing.index(
            self,
            documents,
            triggers=triggers,
            model=model,
            threads=self._threads,
            device=self._device,
            advance=advance,
        )

    def remove(self, *ids: str) -> int:
        """Take papers out, and return how many. If an id is unknown, none is taken out."""
        return indexing.remove(self.path, ids)

    def search(
        self,
        query: str = "",
        *,
        types: Iterable[str] = (),
        years: str = "",
        limit: int | None = None,
        documents: bool = False,
    ) -> Iterator[Document]:
        """Find the sentences that hold every word, and a trigger of any of `types`."""
        return search(self, query, types=types, years=years, limit=limit, documents=documents)

    def ask(
        self, question: str, *, type: "QuestionType | None" = None, decline: bool = True
    ) -> "Reply":
        """Answer a question, with evidence. Without `decline`, answer however poor that is."""
        return self._asker.ask(self, question, type=type, decline=decline)

    def summary(self) -> Holdings:
        with schema.reading(self.path) as connection:
            count, tagged, first, last = connection.execute(
                "SELECT count(*), total(tagged), min(year), max(year) FROM documents"
            ).fetchone()
            model, types = tables.trigger_model(connection), tables.event_types(connection)
        return Holdings(count, int(tagged), first and (first, last), model, types)

    def get(self, id: str) -> Document | None:
        """Return the whole paper with this id, if there is one."""
        if UNDECODED.search(id):
            return None
        with schema.reading(self.path) as connection:
            row = connection.execute("SELECT number FROM documents WHERE id = ?", (id,)).fetchone()
            return tables.load(connection, row[0]) if row else None

    def close(self) -> None:
        """Free the models that `ask` loaded."""
        self.__dict__.pop("_asker", None)

    def __getitem__(self, id: str) -> Document:
        if (found := self.get(id)) is None:
            raise KeyError(id)
        return found

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str) and self.get(id) is not None

    def __iter__(self) -> Iterator[Document]:
        with schema.reading(self.path) as connection:
            numbers = connection.execute("SELECT number FROM documents ORDER BY number").fetchall()
            yield from (tables.load(connection, number) for (number,) in numbers)

    def __len__(self) -> int:
        with schema.reading(self.path) as connection:
            return int(connection.execute("SELECT count(*) FROM documents").fetchone()[0])

    def __bool__(self) -> bool:
        """An empty library is true, as an empty file is."""
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    @cached_property
    def _asker(self) -> "Asker":
        from biosift.library.asking import Asker

        return Asker.load(threads=self._threads, device=self._device)
