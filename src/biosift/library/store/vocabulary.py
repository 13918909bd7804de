"""The lab's own names that a library keeps."""

import json
from sqlite3 import Connection
from typing import TYPE_CHECKING

from biosift.names.own import OwnNames

if TYPE_CHECKING:
    from biosift.names.linker import Linker

# A large vocabulary takes seconds to index, and is asked for with each paper and each query.
_latest: dict[str, "Linker"] = {}


def linker(connection: Connection) -> "Linker":
    """Return what links names for this library."""
    from biosift.names.linker import Linker

    digest = _value(connection, "vocabulary digest")
    if not (found := _latest.get(digest)):
        found = Linker.load(own_names(connection))
        _latest.clear()
        _latest[digest] = found
    return found


def own_names(connection: Connection) -> OwnNames:
    stored = _value(connection, "vocabulary")
    return OwnNames.from_json(json.loads(stored)) if stored else OwnNames()


def keep(connection: Connection, own: OwnNames) -> None:
    if own.digest != _value(connection, "vocabulary digest"):
        values = {"vocabulary": json.dumps(own.to_json()), "vocabulary digest": own.digest}
        connection.executemany("REPLACE INTO settings VALUES (?, ?)", values.items())


def _value(connection: Connection, name: str) -> str:
    row = connection.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else ""
