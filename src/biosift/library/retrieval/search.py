"""Finding sentences by words, event type, entity and year."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from sqlite3 import Connection

from biosift.errors import InputError, option
from biosift.files.decoding import require_valid
from biosift.library.retrieval import notices
from biosift.library.retrieval.results import Hits, Results
from biosift.library.retrieval.word_query import MAX_QUERY, WordQuery
from biosift.library.store import mentions, schema, tables
from biosift.library.store.holdings import Holdings, holdings
from biosift.library.store.vocabulary import linker
from biosift.names.query import NameQuery
from biosift.text.annotations import Mark, Span, Trigger
from biosift.text.citation import section_at, sections
from biosift.text.document import Document
from biosift.text.selection import Selection
from biosift.text.years import year_range

__all__ = ["MAX_QUERY", "Sentences", "excerpt", "search"]

_YEAR = "(SELECT year FROM documents WHERE number = s.document)"


@dataclass(frozen=True, slots=True)
class _Wanted:
    words: WordQuery
    types: tuple[str, ...]
    names: tuple[NameQuery, ...]
    years: tuple[int, int] | None
    events: bool
    min_score: float
    documents: bool


class Sentences(Results):
    """What a search found, in stored order."""

    def __init__(self, path: Path, wanted: _Wanted, limit: int | None) -> None:
        super().__init__(path, limit)
        self._wanted = wanted

    def matches(self, result: Document) -> list[Span]:
        """Return where a result has the words and the names that were sought, with no overlaps."""
        marks: list[Mark] = [*result.entities, *result.triggers]
        named = ((m.start, m.end) for m in marks if any(name(m) for name in self._wanted.names))
        joined: list[Span] = []
        for start, end in sorted([*self._wanted.words.spans(result.text), *named]):
            if joined and start < joined[-1][1]:
                start, end = joined[-1][0], max(end, joined.pop()[1])
            joined.append((start, end))
        return joined

    def _hits(self, connection: Connection) -> Hits:
        years = self._wanted.years
        dated = [(f"{_YEAR} BETWEEN ? AND ?", years)] if years else []
        with closing(_sentences(connection, self._wanted, dated)) as rows:
            if self._wanted.documents:
                yield from ((number,) for number, _ in groupby(rows, itemgetter(0)))
            else:
                yield from rows

    def _documents(
        self, connection: Connection, hits: Iterable[tuple[int, ...]]
    ) -> Iterator[Document]:
        for number, found in groupby(hits, itemgetter(0)):
            paper = _narrowed(self._load(connection, number), self._wanted)
            if self._wanted.documents:
                yield paper
            else:
                yield from _excerpts(paper, [(hit[1], hit[2]) for hit in found])

    def _load(self, connection: Connection, number: int) -> Document:
        wanted = self._wanted
        return tables.load(connection, number, events=wanted.events, entities=bool(wanted.names))


def search(
    path: Path,
    query: str,
    *,
    types: Sequence[str],
    entity: Sequence[str],
    years: str,
    events: bool,
    min_score: float,
    limit: int | None,
    documents: bool,
) -> Sentences:
    """Check a search, say what it cannot see, and return its results. See `Library.search`."""
    words = WordQuery.parse(query)
    require_valid([*types, *entity], "A name")
    if not 0 <= min_score <= 1:
        raise InputError(f"{option('min_score')} is a probability: give 0 to 1, not {min_score}.")
    if limit is not None and limit < 0:
        raise InputError(f"{option('limit')} cannot be negative.")
    if not all(name.strip() and len(name) <= MAX_QUERY for name in entity):
        raise InputError(f"{option('entity')} needs a name, such as VEGF.")
    span = year_range(years) if years.strip() else None
    with schema.reading(path) as connection:
        held = cache(lambda: holdings(connection))
        chosen = _known_types(path, held(), types) if types else ()
        names = _known_names(path, connection, held(), entity) if entity else ()
        if events and not entity:
            notices.require_events(path, held(), "events")
        wanted = _Wanted(words, chosen, names, span, events, min_score, documents)
        if span and held().undated:
            hidden = _sentences(connection, wanted, [(f"{_YEAR} IS NULL", ())])
            notices.warn_of_undated(len({number for number, _, _ in hidden}))
    return Sentences(path, wanted, limit)


def excerpt(document: Document, start: int, end: int, *, events: bool = False) -> Document:
    """Return a stretch of a paper as a document of its own, with offsets from `start`.

    Of what a model found, it has only the triggers, unless `events` asks for all.
    """
    return next(_excerpts(document if events else _triggers_alone(document), [(start, end)]))


def _excerpts(paper: Document, spans: Sequence[Span]) -> Iterator[Document]:
    parts = sections(paper)
    for (start, end), piece in zip(spans, paper.slices(spans), strict=True):
        meta = {**paper.meta, "excerpt": {"start": start, "end": end}}
        if "sections" in meta:
            title = section_at(parts, start)
            meta["sections"] = [{"title": title, "start": 0, "end": end - start}] if title else []
        yield replace(piece, meta=meta, sentences=((0, end - start),))


def _sentences(
    connection: Connection, wanted: _Wanted, further: Sequence[tuple[str, Sequence[object]]]
) -> Hits:
    """Yield the paper, start and end of each sentence that meets the conditions, years aside."""
    conditions = list(further)
    if query := wanted.words.for_index():
        matching = "SELECT rowid FROM sentence_words WHERE sentence_words MATCH ?"
        conditions.append((f"s.number IN ({matching})", [query]))
    for name in wanted.names:
        naming = f"SELECT sentence FROM mentions WHERE name IN {mentions.AMONG} AND score >= ?"
        numbers = json.dumps(mentions.spellings_of(connection, name))
        conditions.append((f"s.number IN ({naming})", [numbers, wanted.min_score]))
    if wanted.types:
        typed = (
            f"SELECT 1 FROM triggers WHERE sentence = s.number AND +type IN {mentions.AMONG} "
            "AND coalesce(score, 1) >= ?"
        )
        conditions.append((f"EXISTS ({typed})", [json.dumps(wanted.types), wanted.min_score]))
    where = " AND ".join(condition for condition, _ in conditions) or "1"
    rows = connection.execute(
        f"SELECT document, start, end FROM sentences s WHERE {where} ORDER BY number",
        [value for _, values in conditions for value in values],
    )
    with closing(rows):
        if not wanted.words.is_starred:
            yield from rows
            return
        for number, found in groupby(rows, itemgetter(0)):
            [(text,)] = connection.execute("SELECT text FROM documents WHERE number = ?", (number,))
            yield from (row for row in found if wanted.words.confirms(text[row[1] : row[2]]))


def _narrowed(paper: Document, wanted: _Wanted) -> Document:
    if wanted.min_score and paper.provenance:
        narrowed = paper.provenance.narrowed_by(min_score=wanted.min_score)
        paper = paper.filtered(lambda each: each.score is None or each.score >= wanted.min_score)
        paper = replace(paper, provenance=narrowed)
    if wanted.types and not wanted.documents:
        entities = paper.entities
        paper = replace(Selection(wanted.types)(paper), entities=entities)
    return paper


def _triggers_alone(paper: Document) -> Document:
    if not (paper.provenance and paper.provenance.events):
        return paper
    kept = paper.filtered(lambda each: each.score is None or isinstance(each, Trigger))
    return replace(kept, provenance=replace(paper.provenance, events=False))


def _known_types(path: Path, held: Holdings, names: Sequence[str]) -> tuple[str, ...]:
    if not held.types:
        raise InputError(
            f"{path} holds no triggers, so it cannot be searched by type. "
            f"Find them in its texts with: {notices.ANNOTATE}"
        )
    if untagged := held.documents - held.tagged:
        notices.warn(
            f"{untagged:,} of the {held.documents:,} documents were indexed with "
            f"{option('triggers', False)}, so a search by type cannot find them. "
            "Index them again without it."
        )
    return Selection.parse(names, (), known=held.types).types


def _known_names(
    path: Path, connection: Connection, held: Holdings, names: Sequence[str]
) -> tuple[NameQuery, ...]:
    if held.annotated or not connection.execute("SELECT 1 FROM names").fetchone():
        notices.require_events(path, held, "entities")
    else:
        notices.warn(
            "Only the entities that came with the input can be found. "
            f"Find the others with: {notices.ANNOTATE}"
        )
    queries = tuple(linker(connection).query(name.strip()) for name in names)
    notices.spellings(connection, queries)
    return queries
