"""Documents into and out of the library's tables."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from sqlite3 import Connection

from biosift.formats.writers.jsonl import dumps
from biosift.library.store.identity import Keys, year
from biosift.library.store.terms import words
from biosift.text.document import Document, Entity, Trigger


@dataclass(frozen=True, slots=True)
class TriggerModel:
    """The model behind a library's triggers. `location` is what to load it by."""

    name: str
    identity: str
    location: str


def trigger_model(connection: Connection) -> TriggerModel | None:
    row = connection.execute("SELECT name, identity, location FROM model").fetchone()
    return TriggerModel(*row) if row else None


def set_trigger_model(connection: Connection, model: TriggerModel) -> None:
    if trigger_model(connection) != model:
        connection.execute("DELETE FROM model")
        connection.execute("INSERT INTO model VALUES (?, ?, ?)", astuple(model))


def event_types(connection: Connection) -> tuple[str, ...]:
    return tuple(name for (name,) in connection.execute("SELECT name FROM types ORDER BY name"))


def add_event_types(connection: Connection, names: Iterable[str]) -> None:
    connection.executemany("INSERT OR IGNORE INTO types VALUES (?)", ((n,) for n in set(names)))


def load(connection: Connection, number: int) -> Document:
    id, text, meta, entities = connection.execute(
        "SELECT id, text, meta, entities FROM documents WHERE number = ?", (number,)
    ).fetchone()
    triggers = connection.execute(
        "SELECT t.start, t.end, type, score FROM sentences s JOIN triggers t "
        "ON sentence = s.number WHERE document = ? ORDER BY 1, 2, 3",
        (number,),
    )
    return Document(
        id,
        text,
        meta=json.loads(meta),
        sentences=tuple((start, end) for _, start, end in sentences(connection, number)),
        triggers=tuple(Trigger(s, e, text[s:e], type, score) for s, e, type, score in triggers),
        entities=tuple(Entity(*entity) for entity in json.loads(entities)),
    )


def sentences(connection: Connection, document: int) -> list[tuple[int, int, int]]:
    """Return each sentence's number, start and end. A document's numbers are consecutive."""
    return connection.execute(
        "SELECT number, start, end FROM sentences WHERE document = ? ORDER BY number", (document,)
    ).fetchall()


def insert(connection: Connection, document: Document, keys: Keys) -> int:
    """Store a document that has its sentences, under an id that is free. Return its number."""
    row = (document.id, *astuple(keys), *_description(document), document.text)
    number = connection.execute(
        "INSERT INTO documents (id, pmid, doi, name, origin, digest, year, tagged, meta, entities, "
        "text) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        row,
    ).lastrowid
    assert number is not None
    connection.executemany(
        "INSERT INTO sentences (document, start, end) VALUES (?, ?, ?)",
        ((number, *span) for span in document.sentences),
    )
    _index_words(connection, number, document.text, forget=False)
    _insert_triggers(connection, number, document.triggers)
    return number


def retag(connection: Connection, number: int, document: Document) -> None:
    """Replace the triggers and the metadata of a document whose text stays."""
    connection.execute(
        "DELETE FROM triggers WHERE sentence IN (SELECT number FROM sentences WHERE document = ?)",
        (number,),
    )
    meta = dumps(dict(document.meta))
    connection.execute("UPDATE documents SET meta = ? WHERE number = ?", (meta, number))
    _insert_triggers(connection, number, document.triggers)


def describe(connection: Connection, number: int, document: Document, keys: Keys) -> None:
    """Change what is known about a document whose text and triggers stay."""
    connection.execute(
        "UPDATE documents SET id = ?, pmid = ?, doi = ?, name = ?, origin = ?, digest = ?, "
        "year = ?, tagged = ?, meta = ?, entities = ? WHERE number = ?",
        (document.id, *astuple(keys), *_description(document), number),
    )


def remove(connection: Connection, number: int) -> None:
    [(text,)] = connection.execute("SELECT text FROM documents WHERE number = ?", (number,))
    _index_words(connection, number, text, forget=True)
    connection.execute("DELETE FROM documents WHERE number = ?", (number,))


def _description(document: Document) -> tuple[int | None, bool, str, str]:
    entities = [astuple(entity)[:5] for entity in document.entities]
    return year(document), "model" in document.meta, dumps(dict(document.meta)), dumps(entities)


def _index_words(connection: Connection, document: int, text: str, *, forget: bool) -> None:
    rows = [
        (number, " ".join(words(text[start:end])))
        for number, start, end in sentences(connection, document)
    ]
    whole = [(document, " ".join(line for _, line in rows))]
    for table, values in (("sentence_words", rows), ("document_words", whole)):
        connection.executemany(
            f"INSERT INTO {table} ({table}, rowid, words) VALUES (?, ?, ?)",
            (("delete" if forget else None, *value) for value in values),
        )


def _insert_triggers(connection: Connection, document: int, triggers: Sequence[Trigger]) -> None:
    if not triggers:
        return
    rows = sentences(connection, document)

    def sentence_at(offset: int) -> int:
        return rows[max(bisect_right(rows, offset, key=lambda row: row[1]) - 1, 0)][0]

    connection.executemany(
        "INSERT OR IGNORE INTO triggers VALUES (?, ?, ?, ?, ?)",
        ((sentence_at(t.start), t.start, t.end, t.type, t.score) for t in triggers),
    )
