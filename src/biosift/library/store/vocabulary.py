"""The lab's own names that a library keeps."""

import json
from sqlite3 import Connection

from biosift.names.linker import Linker
from biosift.names.own import OwnNames

# A large vocabulary takes seconds to index, and is asked for with each paper and each query.
_latest: dict[str, Linker] = {}


def linker(connection: Connection) -> Linker:
    """Return what links names for this library. Its `own` is the vocabulary."""
    digest = _value(connection, "vocabulary digest")
    if not (found := _latest.get(digest)):
        stored = _value(connection, "vocabulary")
        found = Linker.load(OwnNames.from_json(json.loads(stored)) if stored else None)
        _latest.clear()
        _latest[digest] = found
    return found


def keep(connection: Connection, own: OwnNames) -> None:
    if own.digest != _value(connection, "vocabulary digest"):
        values = {"vocabulary": json.dumps(own.to_json()), "vocabulary digest": own.digest}
        connection.executemany("REPLACE INTO settings VALUES (?, ?)", values.items())


def _value(connection: Connection, name: str) -> str:
    row = connection.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else ""
