"""Documents into and out of the library's tables.

A paper's annotations are stored once, as its JSON record. `triggers`, `mentions` and `relations`
only index them. A paper with nothing but plain triggers needs no record, and version 1 had none:
the triggers are then read from their table, and any entities from a column.
"""

import json
import zlib
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from enum import IntEnum
from sqlite3 import Connection
from typing import Any

from biosift.formats.record import from_record, to_record, written_meta
from biosift.formats.writers.jsonl import dumps
from biosift.library.store import mentions, relation_rows
from biosift.library.store.identity import Keys, handle
from biosift.library.store.terms import words
from biosift.text.annotations import Entity, Trigger
from biosift.text.document import Document
from biosift.text.provenance import Provenance
from biosift.text.years import year_of

_SCORED = ("entities", "triggers", "events", "relations")


class Depth(IntEnum):
    """How far a model has read a paper: the column `tagged`."""

    TEXT = 0
    TRIGGERS = 1
    EVENTS = 2


@dataclass(frozen=True, slots=True)
class StoredModel:
    """The model behind a library's annotations. `location` is what to load it by."""

    name: str
    identity: str
    location: str


def depth(document: Document) -> Depth:
    if not document.provenance:
        return Depth.TEXT
    return Depth.EVENTS if document.provenance.events else Depth.TRIGGERS


def trigger_model(connection: Connection) -> StoredModel | None:
    row = connection.execute("SELECT name, identity, location FROM model").fetchone()
    return StoredModel(*row) if row else None


def set_trigger_model(connection: Connection, model: StoredModel) -> None:
    if trigger_model(connection) != model:
        connection.execute("DELETE FROM model")
        connection.execute("INSERT INTO model VALUES (?, ?, ?)", astuple(model))


def setting(connection: Connection, name: str) -> Any:
    row = connection.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else None


def set_setting(connection: Connection, name: str, value: object) -> None:
    connection.execute("REPLACE INTO settings VALUES (?, ?)", (name, dumps(value)))


def event_types(connection: Connection) -> tuple[str, ...]:
    return tuple(name for (name,) in connection.execute("SELECT name FROM types ORDER BY name"))


def add_event_types(connection: Connection, names: Iterable[str]) -> None:
    connection.executemany("INSERT OR IGNORE INTO types VALUES (?)", ((n,) for n in set(names)))


def packed(document: Document) -> bytes:
    """Return the record of a document's sentences, annotations and provenance, compressed."""
    record = to_record(replace(document, meta={}))
    del record["id"], record["text"]
    for layer in _SCORED:
        for item, each in zip(record.get(layer, ()), getattr(document, layer), strict=True):
            if each.score is not None:
                item["score"] = float(each.score)  # unrounded
    return zlib.compress(json.dumps(record, separators=(",", ":")).encode(), 1)


def unpacked(
    connection: Connection, number: int, data: bytes, *, events: bool = True, entities: bool = True
) -> Document:
    """Return a stored paper with the annotations of a `packed` record."""
    id, text, meta = connection.execute(
        "SELECT id, text, meta FROM documents WHERE number = ?", (number,)
    ).fetchone()
    record = json.loads(zlib.decompress(data)) | {"id": id, "text": text}
    if not events:
        record = {key: value for key, value in record.items() if key not in ("events", "relations")}
        record["meta"].get("model", {}).pop("events", None)
        if not entities:
            record["entities"] = [e for e in record.get("entities", ()) if "score" not in e]
    if any(record.get(layer) for layer in ("events", "relations", "links")):
        document = from_record(record)
    else:  # our own marks need none of the checks that make up most of a search's time
        document = Document(
            id,
            text,
            meta=record["meta"],
            sentences=tuple(map(tuple, record["sentences"])),
            triggers=tuple(Trigger(**_frozen(each)) for each in record["triggers"]),
            entities=tuple(Entity(**_frozen(each)) for each in record.get("entities", ())),
            provenance=Provenance.from_json(record["meta"].get("model")),
        )
    return replace(document, meta=json.loads(meta) | dict(document.meta))


def load(
    connection: Connection, number: int, *, events: bool = True, entities: bool = True
) -> Document:
    """Return a paper. Without `events`, it has predicted entities only if `entities` asks."""
    row = connection.execute("SELECT record FROM annotations WHERE document = ?", (number,))
    if found := row.fetchone():
        return unpacked(connection, number, found[0], events=events, entities=entities)
    id, text, written, given = connection.execute(
        "SELECT id, text, meta, entities FROM documents WHERE number = ?", (number,)
    ).fetchone()
    triggers = connection.execute(
        "SELECT t.start, t.end, type, score FROM sentences s JOIN triggers t "
        "ON sentence = s.number WHERE document = ? ORDER BY 1, 2, 3",
        (number,),
    )
    meta = json.loads(written)
    return Document(
        id,
        text,
        meta=meta,
        sentences=tuple((start, end) for _, start, end in sentences(connection, number)),
        triggers=tuple(Trigger(s, e, text[s:e], type, score) for s, e, type, score in triggers),
        entities=tuple(Entity(*entity) for entity in json.loads(given)),
        provenance=Provenance.from_json(meta.get("model")),
    )


def sentences(connection: Connection, document: int) -> list[tuple[int, int, int]]:
    """Return each sentence's number, start and end. A document's numbers are consecutive."""
    return connection.execute(
        "SELECT number, start, end FROM sentences WHERE document = ? ORDER BY number", (document,)
    ).fetchall()


def insert(connection: Connection, document: Document, keys: Keys) -> int:
    """Store a document that has its sentences, under an id that is free. Return its number."""
    number = connection.execute(
        "INSERT INTO documents (id, handle, pmid, doi, name, origin, digest, year, tagged, meta, "
        "entities, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '[]', ?)",
        (*_description(document, keys), document.text),
    ).lastrowid
    assert number is not None
    _insert_sentences(connection, number, document)
    _insert_annotations(connection, number, document)
    return number


def describe(connection: Connection, number: int, document: Document, keys: Keys) -> None:
    """Update a document's id, keys and `meta`. Its text and annotations stay."""
    connection.execute(
        "UPDATE documents SET id = ?, handle = ?, pmid = ?, doi = ?, name = ?, origin = ?, "
        "digest = ?, year = ?, tagged = ?, meta = ? WHERE number = ?",
        (*_description(document, keys), number),
    )
    relation_rows.save(connection, number, document)  # they hold its citation


def set_annotations(connection: Connection, number: int, document: Document) -> None:
    """Replace the annotations and the provenance of a document whose text stays."""
    connection.execute(
        "DELETE FROM triggers WHERE sentence IN (SELECT number FROM sentences WHERE document = ?)",
        (number,),
    )
    for table in ("annotations", "pending", "relations", "relation_rows", "mentions"):
        connection.execute(f"DELETE FROM {table} WHERE document = ?", (number,))
    if document.sentences != tuple(row[1:] for row in sentences(connection, number)):
        _index_words(connection, number, document.text, forget=True)
        connection.execute("DELETE FROM sentences WHERE document = ?", (number,))
        _insert_sentences(connection, number, document)
    connection.execute(
        "UPDATE documents SET tagged = ?, meta = ?, entities = '[]' WHERE number = ?",
        (depth(document), dumps(written_meta(document)), number),
    )
    _insert_annotations(connection, number, document)


def remove(connection: Connection, number: int) -> None:
    [(text,)] = connection.execute("SELECT text FROM documents WHERE number = ?", (number,))
    _index_words(connection, number, text, forget=True)
    connection.execute("DELETE FROM documents WHERE number = ?", (number,))


def _frozen(mark: dict[str, Any]) -> dict[str, Any]:
    if "fragments" in mark:
        mark["fragments"] = tuple(map(tuple, mark["fragments"]))
    if "equivalents" in mark:
        mark["equivalents"] = tuple(mark["equivalents"])
    return mark


def _description(document: Document, keys: Keys) -> tuple[object, ...]:
    known = (keys.pmid, keys.doi, keys.name, keys.origin, keys.digest)
    meta = dumps(written_meta(document))
    return document.id, handle(document.id), *known, year_of(document), depth(document), meta


def _insert_sentences(connection: Connection, number: int, document: Document) -> None:
    connection.executemany(
        "INSERT INTO sentences (document, start, end) VALUES (?, ?, ?)",
        ((number, *span) for span in document.sentences),
    )
    _index_words(connection, number, document.text, forget=False)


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


def _insert_annotations(connection: Connection, number: int, document: Document) -> None:
    is_plain = not any(each.id or each.fragments or each.identifier for each in document.triggers)
    if document.entities or depth(document) == Depth.EVENTS or not is_plain:
        connection.execute("INSERT INTO annotations VALUES (?, ?)", (number, packed(document)))
    if not (any(document.annotations()) and (rows := sentences(connection, number))):
        return
    starts = [start for _, start, _ in rows]

    def sentence_at(offset: int) -> int:
        return rows[max(bisect_right(starts, offset) - 1, 0)][0]

    connection.executemany(
        "INSERT OR IGNORE INTO triggers VALUES (?, ?, ?, ?, ?)",
        ((sentence_at(t.start), t.start, t.end, t.type, t.score) for t in document.triggers),
    )
    mentions.insert(connection, number, document, sentence_at)
    relation_rows.save(connection, number, document)
