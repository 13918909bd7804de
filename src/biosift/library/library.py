"""A library: the user's papers with their annotations, in one SQLite file."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, Unpack, overload

from biosift.files.decoding import is_valid, repaired
from biosift.files.scratch import scratch_folder
from biosift.formats.relation_groups import RelationGroup, grouped
from biosift.formats.relation_rows import RelationRow
from biosift.library import indexing
from biosift.library.indexing import Advance, Changes
from biosift.library.retrieval.papers import Papers
from biosift.library.retrieval.search import Sentences, search
from biosift.library.store import mentions, schema, tables
from biosift.library.store.annotator import Loader
from biosift.library.store.holdings import Holdings, holdings
from biosift.library.store.mentions import KnownName
from biosift.library.store.vocabulary import linker
from biosift.names.own import OwnNames
from biosift.runtime.folder import ModelName
from biosift.runtime.hardware import Device
from biosift.text.document import Document

if TYPE_CHECKING:
    from biosift.answers.question import QuestionType
    from biosift.events.relations.finding import Wanted
    from biosift.library.asking import Asker
    from biosift.library.reply import Reply
    from biosift.names.linker import Linker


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
        self._load = Loader(threads, device)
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
        with scratch_folder() as folder:
            yield cls(folder / "library.db", threads=threads, device=device)

    def add(
        self,
        documents: Iterable[Document],
        *,
        triggers: bool = True,
        model: ModelName | None = None,
        vocabulary: str | os.PathLike[str] | None = None,
        advance: Advance = lambda _: None,
    ) -> Changes:
        """Annotate and store documents, merging each with its paper if that is here already.

        Without `triggers`, the text alone is stored. `model` defaults to the library's own, and a
        document that it has annotated is taken as it is. `vocabulary` is a table of your own names,
        which the library keeps. `advance` is told the size of each batch that is safely stored.
        """
        return indexing.add(
            self.path,
            documents,
            triggers=triggers,
            model=model,
            own=_own(vocabulary),
            load=self._load,
            advance=advance,
        )

    def annotate(
        self,
        model: ModelName | None = None,
        *,
        vocabulary: str | os.PathLike[str] | None = None,
        advance: Advance = lambda _: None,
    ) -> int:
        """Annotate the stored texts with `model`, which becomes the library's. Return how many.

        Those that it has read in full are left alone, so a stopped run goes on where it was.
        The counts that `advance` is told add up to the size of the library.
        """
        return indexing.annotate(self.path, model, _own(vocabulary), self._load, advance)

    def remove(self, *ids: str) -> int:
        """Remove papers by id, PMID or DOI, and return how many. If one is unknown, none goes."""
        return indexing.remove(self.path, map(str, ids))

    def search(
        self,
        query: str = "",
        *,
        types: str | Iterable[str] | None = None,
        entity: str | Iterable[str] | None = None,
        years: str | int | None = None,
        events: bool = False,
        min_score: float = 0.0,
        limit: int | None = None,
        documents: bool = False,
    ) -> Sentences:
        """Find the sentences with every word, every `entity`, and a trigger of any of `types`.

        Each is a document of one sentence, with its paper's id and meta, and its place there in
        `meta["excerpt"]`. With `documents`, whole papers come instead. They carry their triggers;
        `entity` adds their entities, and `events` adds everything. `years` is as in 2020, 2018-2022
        or 2020-. The result is lazy: `len` gives the total, and a slice gives a page.
        """
        return search(
            self.path,
            query,
            types=_listed(types),
            entity=_listed(entity),
            years=str(years or ""),
            events=events,
            min_score=min_score,
            limit=limit,
            documents=documents,
        )

    @overload
    def relations(
        self, *, group: Literal[False] = ..., **wanted: Unpack["Wanted"]
    ) -> Iterator[RelationRow]: ...
    @overload
    def relations(
        self, *, group: Literal[True], **wanted: Unpack["Wanted"]
    ) -> list[RelationGroup]: ...
    @overload
    def relations(
        self, *, group: bool, **wanted: Unpack["Wanted"]
    ) -> Iterator[RelationRow] | list[RelationGroup]: ...
    def relations(
        self, *, group: bool = False, **wanted: Unpack["Wanted"]
    ) -> Iterator[RelationRow] | list[RelationGroup]:
        """Yield a flat row for each relation that meets every condition.

        The conditions are `agent`, `target`, `entity` (either of them), `effect`, `aspect`,
        `species`, `years`, `asserted` and `min_score`. With `group`, return a list with a row for
        each agent, effect and target, and the papers on each side.
        """
        from biosift.events.relations.query import RelationQuery
        from biosift.library.retrieval import relations

        query = RelationQuery.parse(self.linker(), **wanted)
        relations.check(self.path, query)
        if not group:
            return relations.stored_rows(self.path, query)
        rows = relations.stored_rows(self.path, query.with_any_effect())
        return grouped(rows, query.effects)

    def ask(
        self, question: str, *, type: "QuestionType | None" = None, decline: bool = True
    ) -> "Reply":
        """Answer a question, with evidence. Without `decline`, answer however poor that is."""
        return self._asker.ask(self, question, type=type, decline=decline)

    def papers(self, query: str = "") -> Papers:
        """List the whole papers with this id, PMID or DOI, or else these words. It is lazy too."""
        return Papers(self.path, query)

    def names(self, prefix: str = "", limit: int = 10) -> list[KnownName]:
        """Complete a name from those in the papers. An exact match is first, then the commonest."""
        with schema.reading(self.path) as connection:
            return mentions.completions(connection, repaired(prefix), limit)

    def linker(self) -> "Linker":
        """Return what reads names as this library does: with its vocabulary, if it has one."""
        with schema.reading(self.path) as connection:
            return linker(connection)

    def summary(self) -> Holdings:
        """Count the papers, and say how far they have been annotated."""
        with schema.reading(self.path) as connection:
            return holdings(connection)

    def get(self, id: str) -> Document | None:
        """Return the whole paper with this id, if there is one."""
        if not is_valid(id):
            return None
        with schema.reading(self.path) as connection:
            row = connection.execute("SELECT number FROM documents WHERE id = ?", (id,)).fetchone()
            return tables.load(connection, row[0]) if row else None

    def close(self) -> None:
        """Free the models that were loaded."""
        self._load.close()
        self.__dict__.pop("_asker", None)

    def __getitem__(self, id: str) -> Document:
        if (found := self.get(id)) is None:
            raise KeyError(id)
        return found

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str) and self.get(id) is not None

    def __iter__(self) -> Iterator[Document]:
        return iter(self.papers())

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


def _own(vocabulary: str | os.PathLike[str] | None) -> OwnNames | None:
    return None if vocabulary is None else OwnNames.read(vocabulary)


def _listed(values: str | Iterable[str] | None) -> list[str]:
    return [values] if isinstance(values, str) else list(values or ())
