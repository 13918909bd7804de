"""The table of relations for some annotated documents."""

import os
from collections.abc import Iterable, Iterator
from typing import Literal, TypedDict, Unpack, overload

from biosift.errors import InputError
from biosift.events.relations.query import OneOrMore, RelationQuery
from biosift.events.relations.rows import rows
from biosift.formats.relation_groups import RelationGroup, grouped
from biosift.formats.relation_rows import RelationRow
from biosift.names.linker import Linker
from biosift.text.document import Document

_Path = str | os.PathLike[str] | None


class Wanted(TypedDict, total=False):
    """The keywords of `RelationQuery.parse`."""

    agent: OneOrMore
    target: OneOrMore
    entity: OneOrMore
    effect: OneOrMore
    aspect: OneOrMore
    species: OneOrMore
    years: str | int | None
    asserted: bool
    min_score: float


@overload
def relations(
    documents: Iterable[Document],
    *,
    group: Literal[False] = False,
    vocabulary: _Path = None,
    **wanted: Unpack[Wanted],
) -> Iterator[RelationRow]: ...
@overload
def relations(
    documents: Iterable[Document],
    *,
    group: Literal[True],
    vocabulary: _Path = None,
    **wanted: Unpack[Wanted],
) -> list[RelationGroup]: ...
@overload
def relations(
    documents: Iterable[Document],
    *,
    group: bool,
    vocabulary: _Path = None,
    **wanted: Unpack[Wanted],
) -> Iterator[RelationRow] | list[RelationGroup]: ...
def relations(
    documents: Iterable[Document],
    *,
    group: bool = False,
    vocabulary: _Path = None,
    **wanted: Unpack[Wanted],
) -> Iterator[RelationRow] | list[RelationGroup]:
    """Yield a flat row for each relation of documents that an `Extractor` has read.

    `agent`, `target`, `entity` (either of them), `effect`, `aspect`, `species`, `years`,
    `asserted` and `min_score` narrow the rows. With `group`, return a list of groups instead.
    """
    linker = Linker.load(vocabulary)
    query = RelationQuery.parse(linker, **wanted)
    sought = query.with_any_effect() if group else query
    found = (row for each in documents for row in rows(_annotated(each), linker, sought))
    return grouped(found, query.effects) if group else found


def _annotated(document: Document) -> Document:
    if (
        document.relations
        or document.deleted
        or (document.provenance and document.provenance.events)
    ):
        return document
    raise InputError(
        f"No relations have been sought in {document.id}. "
        "Pass the documents through Extractor.load().pipe first."
    )
