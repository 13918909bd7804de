"""The index of names: each spelling once, where it is mentioned, and the relations between them."""

import difflib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from biosift.names import spelling
from biosift.names.query import NameQuery
from biosift.text.annotations import Mark
from biosift.text.document import Document

AMONG = "(SELECT value FROM json_each(?))"  # takes a JSON list, however long
_COMPARED = 20_000  # of the commonest spellings, when a name is unknown
_LAST = chr(0x10FFFF)


@dataclass(frozen=True, slots=True)
class KnownName:
    """A thing that a library mentions: its standard name if it has one, else its words."""

    name: str
    identifier: str | None
    type: str
    papers: int


def insert(
    connection: Connection, number: int, document: Document, sentence_at: Callable[[int], int]
) -> None:
    """Index a paper's entities, the triggers that name a process, and its relations."""
    ends = {id for relation in document.relations for id in relation.needs}
    processes = (each for each in document.triggers if each.identifier or each.id in ends)
    known: dict[tuple[str, ...], int] = {}
    named: dict[str, int] = {}
    scores: dict[tuple[int, int], float] = {}
    marks: list[Mark] = [*document.entities, *processes]
    for mark in marks:
        described = mark.text, mark.identifier or "", mark.name or "", mark.type
        if described not in known:
            known[described] = _number_of(connection, *described)
        name = named[mark.id] = known[described]
        place = name, sentence_at(mark.start)
        scores[place] = max(scores.get(place, 0.0), _sure(mark.score))
    connection.executemany(
        "INSERT INTO mentions VALUES (?, ?, ?, ?)",
        ((name, number, sentence, score) for (name, sentence), score in scores.items()),
    )
    connection.executemany(
        "INSERT INTO relations VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (number, position, named[each.agent], named[each.target], each.effect, each.aspect,
             not (each.negated or each.speculated), _sure(each.score))
            for position, each in enumerate(document.relations)
        ),
    )  # fmt: skip


def spellings_of(connection: Connection, query: NameQuery) -> list[int]:
    """Return the rows of `names` that a user's name stands for."""
    condition = f"identifier IN {AMONG} OR text_key = ?"
    values = [json.dumps([*query.identifiers, query.name]), query.key]
    if not query.identifiers and (parts := spelling.words(query.name)):
        condition += " OR instr(text_key, ?)"
        values.append(max(parts, key=len).removesuffix("y"))  # its plural may end in "ies"
    rows = connection.execute(
        f"SELECT number, text, identifier FROM names WHERE {condition}", values
    )
    return [number for number, text, identifier in rows if query.accepts(text, identifier or None)]


def documents_with(connection: Connection, names: Iterable[int]) -> list[int]:
    """Return the papers that mention any of these rows of `names`."""
    rows = connection.execute(
        f"SELECT DISTINCT document FROM mentions WHERE name IN {AMONG} ORDER BY 1",
        (json.dumps(list(names)),),
    )
    return [number for (number,) in rows]


def nearest(connection: Connection, name: str, most: int = 5) -> list[str]:
    """Return the names in the library that are spelled most like this one."""
    key = spelling.key(name)
    shown: dict[str, str] = {}
    for column, text in (("name_key", "name"), ("text_key", "text")):
        for each, written in connection.execute(
            f"SELECT {column}, {text} FROM names WHERE length({column}) BETWEEN ? AND ? "
            f"ORDER BY uses DESC LIMIT {_COMPARED}",
            (len(key) // 2 + 1, 2 * len(key)),
        ):
            shown.setdefault(each, written)
    return [shown[each] for each in difflib.get_close_matches(key, shown, most)]


def completions(connection: Connection, prefix: str, limit: int) -> list[KnownName]:
    """Return the most mentioned things that have a name or a spelling which starts so."""
    key = spelling.key(prefix)
    # SQLite takes the bare columns from the row that holds the maximum.
    things = connection.execute(
        "SELECT identifier, text_key, coalesce(nullif(name, ''), text), type, max(uses) FROM names "
        "WHERE text_key BETWEEN :low AND :high OR name_key BETWEEN :low AND :high "
        "GROUP BY coalesce(nullif(identifier, ''), text_key) "
        "ORDER BY total(text_key = :low OR name_key = :low AND :low != '') > 0 DESC, "
        "sum(uses) DESC, 3 LIMIT :limit",
        {"low": key, "high": key + _LAST, "limit": limit},
    ).fetchall()
    found = []
    for identifier, text_key, name, type, _ in things:
        same = "identifier = ?" if identifier else "text_key = ? AND +identifier = ''"
        [(papers,)] = connection.execute(
            "SELECT count(DISTINCT document) FROM mentions WHERE name IN "
            f"(SELECT number FROM names WHERE {same})",
            (identifier or text_key,),
        )
        found.append(KnownName(name, identifier or None, type, papers))
    return found


def _number_of(connection: Connection, text: str, identifier: str, name: str, type: str) -> int:
    values = spelling.key(text), text, identifier, name, type
    row = connection.execute(
        "SELECT number FROM names INDEXED BY names_text "
        "WHERE text_key = ? AND text = ? AND identifier = ? AND name = ? AND type = ?",
        values,
    ).fetchone()
    if row:
        return int(row[0])
    number = connection.execute(
        "INSERT INTO names (text_key, text, identifier, name, type, name_key) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (*values, spelling.key(name)),
    ).lastrowid
    assert number is not None
    return number


def _sure(score: float | None) -> float:
    """Return a score, or 1 for an annotation of the input, which so passes any threshold."""
    return 1.0 if score is None else score
