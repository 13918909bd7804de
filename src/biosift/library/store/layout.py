"""The tables of a library, version by version. docs/library.md describes them."""

from sqlite3 import Connection

from biosift.library.store import tables
from biosift.library.store.identity import handle
from biosift.library.store.terms import TOKENIZER

VERSION = 2
APPLICATION_ID = int.from_bytes(b"BSFT")

# The word indexes share the row numbers of `documents` and `sentences`, and keep no text.
_VERSION_1 = f"""
CREATE TABLE model (name TEXT NOT NULL, identity TEXT NOT NULL, location TEXT NOT NULL);
CREATE TABLE types (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    pmid TEXT UNIQUE,
    doi TEXT,
    name TEXT NOT NULL,
    origin TEXT,
    digest BLOB NOT NULL,
    year INTEGER,
    tagged INTEGER NOT NULL,
    meta TEXT NOT NULL,
    entities TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX documents_doi ON documents (doi);
CREATE INDEX documents_origin ON documents (name, origin);
CREATE INDEX documents_digest ON documents (digest);
CREATE INDEX documents_year ON documents (year, tagged);
CREATE TABLE sentences (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL
);
CREATE INDEX sentences_document ON sentences (document);
CREATE TABLE triggers (
    sentence INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type TEXT NOT NULL,
    score REAL,
    PRIMARY KEY (sentence, start, end, type)
) WITHOUT ROWID;
CREATE INDEX triggers_type ON triggers (type, sentence);
CREATE VIRTUAL TABLE document_words USING fts5(words, content='', tokenize='{TOKENIZER}');
CREATE VIRTUAL TABLE sentence_words USING fts5(words, content='', tokenize='{TOKENIZER}');
PRAGMA application_id = {APPLICATION_ID};
"""

_OF_A_DOCUMENT = "REFERENCES documents ON DELETE CASCADE"
_NEW_TABLES = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE annotations (document INTEGER PRIMARY KEY {_OF_A_DOCUMENT}, record BLOB NOT NULL);
CREATE TABLE pending (document INTEGER PRIMARY KEY {_OF_A_DOCUMENT}, record BLOB NOT NULL);
CREATE TABLE relation_rows (document INTEGER PRIMARY KEY {_OF_A_DOCUMENT}, rows BLOB NOT NULL);
CREATE TABLE names (
    number INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    identifier TEXT NOT NULL,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    text_key TEXT NOT NULL,
    name_key TEXT NOT NULL,
    uses INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE mentions (
    name INTEGER NOT NULL,
    document INTEGER NOT NULL {_OF_A_DOCUMENT},
    sentence INTEGER NOT NULL,
    score REAL NOT NULL,
    PRIMARY KEY (name, document, sentence)
) WITHOUT ROWID;
CREATE TABLE relations (
    document INTEGER NOT NULL {_OF_A_DOCUMENT},
    position INTEGER NOT NULL,
    agent INTEGER NOT NULL,
    target INTEGER NOT NULL,
    effect TEXT NOT NULL,
    aspect TEXT,
    asserted INTEGER NOT NULL,
    score REAL NOT NULL,
    PRIMARY KEY (document, position)
) WITHOUT ROWID;
"""

_VERSION_2 = f"""{_NEW_TABLES}
CREATE UNIQUE INDEX names_text ON names (text_key, text, identifier, name, type);
CREATE INDEX names_identifier ON names (identifier);
CREATE INDEX names_name ON names (name_key);
CREATE INDEX mentions_document ON mentions (document);
CREATE INDEX relations_agent ON relations (agent);
CREATE INDEX relations_target ON relations (target);
CREATE TRIGGER mentioned AFTER INSERT ON mentions BEGIN
    UPDATE names SET uses = uses + 1 WHERE number = new.name; END;
CREATE TRIGGER unmentioned AFTER DELETE ON mentions BEGIN
    UPDATE names SET uses = uses - 1 WHERE number = old.name; DELETE FROM names
    WHERE number = old.name AND uses = 0; END;
ALTER TABLE documents ADD COLUMN handle TEXT;
UPDATE documents SET handle = handle_of(id);
CREATE INDEX documents_handle ON documents (handle);
DROP INDEX documents_digest;
CREATE INDEX documents_digest ON documents (digest, name);
PRAGMA user_version = 2;
"""


def version(connection: Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def bring_up_to_date(connection: Connection) -> None:
    """Make the tables of a blank file, or migrate those of an older one. Use a transaction."""
    if version(connection) < 1:
        _run(connection, _VERSION_1)
    if version(connection) < 2:
        connection.create_function("handle_of", 1, handle)
        _run(connection, _VERSION_2)
        holders = connection.execute("SELECT number FROM documents WHERE entities != '[]'")
        for (number,) in holders.fetchall():
            tables.set_annotations(connection, number, tables.load(connection, number))


def read_as_current(connection: Connection) -> None:
    """Let an older library be read as it is. What it lacks is there, empty and in memory."""
    if version(connection) < 2:
        connection.execute("PRAGMA temp_store = MEMORY")
        _run(connection, _NEW_TABLES.replace("CREATE TABLE", "CREATE TEMP TABLE"))


def _run(connection: Connection, script: str) -> None:
    """Run the statements one by one, because `executescript` would end the transaction."""
    for statement in script.split(";\n"):
        connection.execute(statement)
