"""A query's results, which are read from the library only when they are asked for."""

from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from sqlite3 import Connection
from typing import Any, overload

from biosift.library.store import schema
from biosift.text.document import Document

Hits = Generator[Any, None, None]


class Results(Sequence[Document]):
    """Iterate to stream the documents, take `len` for their total, and slice for a page.

    Each of these sees the library as it is when it starts.
    """

    def __init__(self, path: Path, limit: int | None = None) -> None:
        self._path, self._limit = path, limit

    @abstractmethod
    def _hits(self, connection: Connection) -> Hits:
        """Yield what identifies each result, cheaply."""

    @abstractmethod
    def _documents(self, connection: Connection, hits: Iterable[Any]) -> Iterator[Document]: ...

    def __iter__(self) -> Iterator[Document]:
        return self._between(0, None)

    def __len__(self) -> int:
        with schema.reading(self._path) as connection, closing(self._hits(connection)) as hits:
            return sum(1 for _ in islice(hits, self._limit))

    def __bool__(self) -> bool:
        return bool(self[:1])

    @overload
    def __getitem__(self, at: int) -> Document: ...
    @overload
    def __getitem__(self, at: slice) -> list[Document]: ...
    def __getitem__(self, at: int | slice) -> Document | list[Document]:
        if not isinstance(at, slice):
            for found in self[at : at + 1 or None]:
                return found
            raise IndexError(f"There is no result {at}.")
        if at.step not in (None, 1):
            return list(self)[at]
        start, stop = at.start or 0, at.stop
        if start < 0 or (stop or 0) < 0:
            start, stop, _ = at.indices(len(self))
        return list(self._between(start, stop))

    def _between(self, start: int, stop: int | None) -> Iterator[Document]:
        # An unfinished statement would keep the file open.
        with schema.reading(self._path) as connection, closing(self._hits(connection)) as hits:
            yield from self._documents(connection, islice(islice(hits, self._limit), start, stop))
