"""Listing a library's papers, and finding them by id or by words."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection

from biosift.files.decoding import is_valid
from biosift.formats.parsing.article import parse_doi, parse_pmid
from biosift.library.retrieval.results import Hits, Results
from biosift.library.retrieval.word_query import WordQuery
from biosift.library.store import tables
from biosift.text.document import Document


class Papers(Results):
    """Whole papers, in stored order: those that `query` names, or else those with its words."""

    def __init__(self, path: Path, query: str = "") -> None:
        super().__init__(path)
        self._query, self._words = query.strip(), WordQuery.parse(query)

    def _hits(self, connection: Connection) -> Hits:
        if self._query and (numbers := named(connection, self._query)):
            yield from numbers
            return
        if query := self._words.for_index():
            rows = connection.execute(
                "SELECT rowid FROM document_words WHERE document_words MATCH ? ORDER BY rowid",
                (query,),
            )
        else:
            rows = connection.execute("SELECT number FROM documents ORDER BY +number")
        with closing(rows):
            for (number,) in rows:
                if not self._words.is_starred or self._words.confirms(_text(connection, number)):
                    yield number

    def _documents(self, connection: Connection, hits: Iterable[int]) -> Iterator[Document]:
        return (tables.load(connection, number) for number in hits)


def named(connection: Connection, name: str) -> list[int]:
    """Return the paper with this id, or else those with this PMID or DOI."""
    if is_valid(name):
        keys = ("id", name), ("pmid", parse_pmid(name)), ("doi", parse_doi(name).lower())
        for column, value in keys:
            rows = connection.execute(f"SELECT number FROM documents WHERE {column} = ?", (value,))
            if numbers := [number for (number,) in rows]:
                return numbers
    return []


def _text(connection: Connection, number: int) -> str:
    [(text,)] = connection.execute("SELECT text FROM documents WHERE number = ?", (number,))
    return str(text)
