"""The library file: its tables, its version, and connections whose errors say what to do."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from biosift.errors import InputError
from biosift.library.store.terms import TOKENIZER

VERSION = 1
APPLICATION_ID = int.from_bytes(b"BSFT")

_WAIT_SECONDS = 10  # for a checkpoint or a recovery; a writer never blocks a reader

# The word indexes share the row numbers of `documents` and `sentences`, and keep no text.
_TABLES = f"""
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
PRAGMA user_version = {VERSION}
"""

_NOT_A_LIBRARY = "it is not a biosift library. Name one that `biosift index` made, or a new file."
_BUSY = "another program is writing to this library. Wait for it to finish, and try again."
_CAUSES = {
    sqlite3.SQLITE_NOTADB: _NOT_A_LIBRARY,
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_CORRUPT: (
        "the library is damaged. Copy it again while nothing has it open, or index the inputs "
        "into a new file."
    ),
    sqlite3.SQLITE_FULL: "the disk is full. Free some space, and run the same command again.",
    sqlite3.SQLITE_READONLY: "the library is read-only. Check its permissions and its folder's.",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check its permissions and its folder's.",
    sqlite3.SQLITE_IOERR: "the disk refused. Check that it has room and is not a network drive.",
}


class LibraryError(InputError):
    """A library file that cannot be used."""


class LibraryBusyError(LibraryError):
    """Another writer holds the library."""


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield a connection that sees the library as it is now, whatever is written meanwhile."""
    if not path.is_file():
        cause = "it is a folder, not a library file" if path.is_dir() else "no such library"
        raise LibraryError(f"{path}: {cause}. Make one with `biosift index INPUT --library FILE`.")
    real = path.resolve()
    # A reader of a write-ahead log makes files beside it, which needs the right to write.
    is_writable = os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)
    mode = "mode=rw" if is_writable or Path(f"{real}-wal").exists() else "immutable=1"
    with _connected(path, mode) as connection:
        connection.execute("PRAGMA query_only = ON")
        connection.execute("BEGIN")
        if _is_blank(connection, path):
            raise LibraryError(f"{path}: the library is empty. Fill it with `biosift index`.")
        yield connection


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield the library's only writer, creating the file if there is none. Use `transaction`."""
    from filelock import FileLock, Timeout

    from biosift.files.atomic import check_output

    if path.exists() and not path.is_file():
        raise LibraryError(f"{path}: a library is a file. Give a name such as {path / 'my.db'}")
    check_output(path)
    # SQLite's own lock lapses between transactions. This one ends with the run, or its process.
    lock = FileLock(f"{path.resolve()}-lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise LibraryBusyError(f"{path}: {_BUSY}") from None
    try:
        with _connected(path, "mode=rwc") as connection:
            is_blank = _is_blank(connection, path)
            for setting in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
                connection.execute(f"PRAGMA {setting}")
            if is_blank:
                with transaction(connection):
                    for statement in _TABLES.split(";"):
                        connection.execute(statement)
            yield connection
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


@contextmanager
def _connected(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    # With an empty authority before it, a Windows share (//host/folder) stays a path.
    address = path.resolve().as_uri().removeprefix("file://")
    address = address if address.startswith("/") else f"//{address}"
    try:
        with closing(
            sqlite3.connect(
                f"file://{address}?{mode}",
                _WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,  # a server may resume a search on another thread
                uri=True,
            )
        ) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if "no such module: fts5" in str(error):
            raise LibraryError(
                "This Python's SQLite has no FTS5. Use a Python from python.org, uv or conda."
            ) from None
        if code not in _CAUSES:
            raise
        kind = LibraryBusyError if code == sqlite3.SQLITE_BUSY else LibraryError
        raise kind(f"{path}: {_CAUSES[code]}") from None


def _is_blank(connection: sqlite3.Connection, path: Path) -> bool:
    """True for a file with nothing in it yet. Raise unless it is that, or a library we can read."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables) and path.stat().st_size % 512 == 0:
        return True
    if application != APPLICATION_ID:
        raise LibraryError(f"{path}: {_NOT_A_LIBRARY}")
    if version != VERSION:
        raise LibraryError(
            f"{path}: the library has format version {version}, and this biosift reads version "
            f"{VERSION}. Upgrade biosift."
        )
    return False
