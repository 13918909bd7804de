"""Temporary files and folders. A full temporary folder is reported as such."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from biosift.errors import BiosiftError
from biosift.files.room import NO_ROOM, BlamedFile

_FIX = "Free some space there, or set TMPDIR to another folder."


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield an empty folder, which is removed after the block.

    A full disk during the block is blamed on it, unless the error names a file elsewhere.
    """
    with _blaming_scratch():
        scratch = tempfile.TemporaryDirectory(prefix="biosift-", ignore_cleanup_errors=True)
    with scratch as folder, _blaming_scratch(folder):
        yield Path(folder)


def scratch_file() -> BinaryIO:
    """Open a nameless file to write and read. Only its own writes are blamed on its folder."""
    with _blaming_scratch(), tempfile.TemporaryFile(buffering=0) as file:
        return io.BufferedRandom(BlamedFile(os.dup(file.fileno()), "r+", _blaming_scratch))


@contextmanager
def _blaming_scratch(within: str = "") -> Iterator[None]:
    try:
        folder = tempfile.gettempdir()
    except FileNotFoundError:
        raise BiosiftError(f"The temporary folder is full or read-only. {_FIX}") from None
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM and str(error.filename or within).startswith(within):
            message = f"The temporary folder {folder} is full ({error.strerror}). {_FIX}"
            raise BiosiftError(message) from None
        raise
