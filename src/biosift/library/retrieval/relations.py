"""Finding a library's relations. The index picks them, and their rows lie ready."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from sqlite3 import Connection, Cursor

from biosift.events.relations.query import RelationQuery
from biosift.formats.relation_rows import RelationRow
from biosift.library.retrieval import notices
from biosift.library.store import mentions, relation_rows, schema
from biosift.library.store.holdings import holdings
from biosift.library.store.mentions import AMONG
from biosift.names.query import NameQuery
from biosift.text.annotations import Entity

_YEAR = "(SELECT year FROM documents WHERE number = document)"
_OTHER_END = {
    one + part: other + part
    for one, other in (("agent", "target"), ("target", "agent"))
    for part in ("", "_name", "_id", "_type", "_start", "_end")
}
_Condition = tuple[str, Sequence[object]]


def check(path: Path, query: RelationQuery) -> None:
    """Raise InputError if the library has no relations, and say what the query cannot see."""
    with schema.reading(path) as connection:
        notices.require_events(path, held := holdings(connection), "relations")
        notices.spellings(connection, (*query.agents, *query.targets, *query.entities))
        if query.years and held.undated:
            hidden = _picked(connection, query, [(f"{_YEAR} IS NULL", ())])
            notices.warn_of_undated(len({number for number, _ in hidden}))


def stored_rows(path: Path, query: RelationQuery) -> Iterator[RelationRow]:
    """Yield the rows that a query wants, paper by paper in stored order."""
    dated = [(f"{_YEAR} BETWEEN ? AND ?", query.years)] if query.years else []
    with schema.reading(path) as connection, closing(_picked(connection, query, dated)) as found:
        for number, places in groupby(found, itemgetter(0)):
            for row in relation_rows.load(connection, number, [at for _, at in places]):
                if not query.species or query.species & set((row.species or "").split("; ")):
                    yield from _fitted(row, query)


def _fitted(row: RelationRow, query: RelationQuery) -> list[RelationRow]:
    """Return the row if it has the names that are wanted. A binding is turned to fit them."""
    agent = Entity(row.agent_start, row.agent_end, row.agent, row.agent_type, row.agent_id)
    target = Entity(row.target_start, row.target_end, row.target, row.target_type, row.target_id)
    if query.accepts_ends(agent, target):
        return [row]
    if row.effect == "binds" and query.accepts_ends(target, agent):
        return [row._replace(**{key: getattr(row, other) for key, other in _OTHER_END.items()})]
    return []


def _picked(connection: Connection, query: RelationQuery, further: Sequence[_Condition]) -> Cursor:
    """Select the paper and position of each relation that the query may want."""

    def numbers(names: Sequence[NameQuery]) -> list[str]:
        return [json.dumps([n for name in names for n in mentions.spellings_of(connection, name)])]

    conditions = [*further, ("score >= ? AND asserted >= ?", (query.min_score, query.asserted))]
    for names, side, other in (
        (query.agents, "agent", "target"),
        (query.targets, "target", "agent"),
    ):
        if names:  # a binding has no direction
            either = f"({side} IN {AMONG} OR {other} IN {AMONG} AND effect = 'binds')"
            conditions.append((either, numbers(names) * 2))
    if query.entities:
        conditions.append((f"(agent IN {AMONG} OR target IN {AMONG})", numbers(query.entities) * 2))
    for column, values in (("effect", query.effects), ("aspect", query.aspects)):
        if values:
            conditions.append((f"{column} IN {AMONG}", [json.dumps(sorted(values))]))
    # With a name, its index and a sort beat a walk through every relation in order.
    order = "+document" if query.agents or query.targets or query.entities else "document"
    return connection.execute(
        f"SELECT document, position FROM relations WHERE "
        f"{' AND '.join(condition for condition, _ in conditions)} ORDER BY {order}, position",
        [value for _, values in conditions for value in values],
    )
