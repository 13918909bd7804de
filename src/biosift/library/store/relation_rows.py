"""A paper's relations as finished rows.

Building them means reading the whole paper, for its species among other things. That is done once,
when the paper is stored, so that a query need not load it.
"""

import json
import zlib
from sqlite3 import Connection

from biosift.formats.relation_rows import RelationRow
from biosift.library.store import vocabulary
from biosift.text.document import Document


def save(connection: Connection, number: int, document: Document) -> None:
    if document.relations:
        from biosift.events.relations.rows import rows  # it would slow the start of every search

        table = [RelationRow._fields, *rows(document, vocabulary.linker(connection))]
        packed = zlib.compress(json.dumps(table).encode(), 1)
        connection.execute("REPLACE INTO relation_rows VALUES (?, ?)", (number, packed))


def load(connection: Connection, number: int, positions: list[int]) -> list[RelationRow]:
    """Return the rows of the relations at these positions in a paper."""
    [(packed,)] = connection.execute("SELECT rows FROM relation_rows WHERE document = ?", (number,))
    headings, *table = json.loads(zlib.decompress(packed))
    return [RelationRow(**dict(zip(headings, table[at], strict=True))) for at in positions]
