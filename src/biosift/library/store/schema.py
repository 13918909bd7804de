"""Connections to a library file, whose errors say what to do."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from biosift.errors import InputError
from biosift.library.store import layout

_WAIT_SECONDS = 10  # for a checkpoint or a recovery; a writer never blocks a reader

_NOT_A_LIBRARY = "it is not a biosift library. Name one that biosift made, or a new file."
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
        raise LibraryError(f"{path}: {cause}. Check the name, or make one by indexing papers.")
    real = path.resolve()
    # A reader of a write-ahead log makes files beside it, which needs the right to write.
    is_writable = os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)
    mode = "mode=rw" if is_writable or Path(f"{real}-wal").exists() else "immutable=1"
    with _connected(path, mode) as connection:
        connection.execute("BEGIN")
        if _is_blank(connection, path):
            raise LibraryError(f"{path}: the library is empty. Add papers to it first.")
        layout.read_as_current(connection)
        connection.execute("PRAGMA query_only = ON")
        yield connection


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield the library's only writer, creating the file if there is none.

    Call `migrate` once nothing stands in the way of the work, and write within a `transaction`.
    """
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
                migrate(connection)
            yield connection
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


def migrate(connection: sqlite3.Connection) -> None:
    """Bring the tables to the current version. A kill leaves them as they were."""
    if layout.version(connection) < layout.VERSION:
        with transaction(connection):
            layout.bring_up_to_date(connection)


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
    """Tell whether the file is empty. Raise LibraryError if it is neither that nor a library."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables) and path.stat().st_size % 512 == 0:
        return True
    if application != layout.APPLICATION_ID:
        raise LibraryError(f"{path}: {_NOT_A_LIBRARY}")
    if version > layout.VERSION:
        raise LibraryError(
            f"{path}: the library has format version {version}, and this biosift reads up to "
            f"version {layout.VERSION}. Upgrade biosift."
        )
    return False
