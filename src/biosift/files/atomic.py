"""Output files that are checked before the work starts, and appear whole or not at all."""

import errno
import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, Literal, TextIO, overload

from biosift.errors import InputError
from biosift.files.decoding import ESCAPE_INVALID

StrPath = str | os.PathLike[str]

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_output(path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    """Raise InputError unless a file can be written at `path` and is none of the `inputs`.

    Links and other spellings of one file count as that file. The input `-` is standard input.
    """
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the output a file name, such as {path / 'out'}")
    if is_stream(path):
        return
    if path.exists():
        if any(_is_same_file(path, source) for source in inputs):
            raise InputError(f"{path} is an input too, and would be lost. Choose another output.")
        if not os.access(path, os.W_OK):
            raise InputError(f"{path} is read-only, or open elsewhere. Choose another output.")
    folder = path.resolve().parent
    if not folder.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}. Create it first.")
    check_writable(folder)


def check_writable(folder: Path) -> None:
    """Raise InputError unless files can be created in `folder`."""
    try:
        tempfile.TemporaryFile(dir=folder, prefix=".").close()
    except OSError as error:
        raise InputError(
            f"Cannot write in {folder}: {error.strerror}. Choose another output."
        ) from None


def is_stream(path: Path) -> bool:
    """Tell a device or a pipe, which is written to and must never be replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _is_same_file(path: Path, source: StrPath) -> bool:
    try:
        status = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
    except (OSError, ValueError):
        return False
    return os.path.samestat(path.stat(), status)


@overload
def atomic_file(
    path: StrPath, *, text: Literal[False] = False, sync: bool = True
) -> AbstractContextManager[BinaryIO]: ...
@overload
def atomic_file(
    path: StrPath, *, text: Literal[True], sync: bool = True
) -> AbstractContextManager[TextIO]: ...
@contextmanager
def atomic_file(path: StrPath, *, text: bool = False, sync: bool = True) -> Iterator[Any]:
    """Yield a hidden file that becomes `path` when the block ends, and is removed if it fails.

    The file is binary, or with `text` UTF-8 with untranslated newlines. `sync` waits for the disk.
    """
    path = Path(path)
    if is_stream(path):
        with _open(path, text) as file:
            yield file
        return
    target = path.resolve()  # a link keeps pointing at the result
    draft = target.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with naming(path), _open(draft, text) as file:
            yield file
            file.flush()
            if sync:
                os.fsync(file.fileno())
        publish(draft, target)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def publish(draft: Path, target: Path) -> None:
    """Put a finished file in place. A file that it replaces passes on its permissions."""
    with suppress(OSError):
        shutil.copymode(target, draft)
    draft.replace(target)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Add the file's name to a full disk's error, which comes without one."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM and not error.filename:
            error.filename = str(path)
        raise


def _open(path: Path, text: bool) -> IO[Any]:
    if text:
        return path.open("w", encoding="utf-8", errors=ESCAPE_INVALID, newline="")
    return path.open("wb")
