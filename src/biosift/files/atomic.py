"""Outputs that are checked before the work starts, and files that appear whole or not at all."""

import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, BinaryIO, Literal, TextIO, overload

from biosift.errors import InputError
from biosift.files.decoding import ESCAPE_INVALID
from biosift.files.drafts import draft_in, sweep
from biosift.files.folders import ANNOTATION_SUFFIXES, STDIN, annotation_files, expand_inputs
from biosift.files.output_folder import check_replaceable
from biosift.files.room import BlamedFile, check_writable, naming

StrPath = str | os.PathLike[str]

_sweep_once = lru_cache(maxsize=1_000)(sweep)


def check_output(
    path: StrPath, inputs: Iterable[StrPath | None] = (), *, folder: bool = False
) -> None:
    """Raise InputError unless a file, or a `folder`, can be written at `path` and loses no input.

    `inputs` are as the user gave them: files, folders, wildcards, and `-` for standard input.
    Links and other spellings of one file count as that file.
    """
    path, given = Path(path), [each for each in inputs if each is not None]
    if folder:
        for source in _files(given) if path.is_dir() else ():
            is_file = source is not STDIN and os.path.exists(source)  # noqa: PTH110
            if is_file and source.resolve().is_relative_to(path.resolve()):
                raise InputError(
                    f"{path} holds the input {source}, which would be lost. Choose another output."
                )
        check_replaceable(path)
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the output a file name, such as {path / 'out'}")
    if is_stream(path):
        return
    if path.exists():
        sources = list(_files(given))
        if path.resolve().suffix.lower() in ANNOTATION_SUFFIXES:
            sources += [file for text in sources if text.name for file in annotation_files(text)]
        if any(_is_same_file(path, source) for source in sources):
            raise InputError(f"{path} is an input too, and would be lost. Choose another output.")
        if not os.access(path, os.W_OK):
            raise InputError(f"{path} is read-only, or open elsewhere. Choose another output.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}. Create it first.")
    check_writable(path.resolve().parent)


def _files(inputs: Iterable[StrPath]) -> Iterator[Path]:
    for given in inputs:
        if os.fspath(given) != "-":
            yield Path(given)  # a standoff file expands to its text alone
        with suppress(InputError):  # what is missing cannot be lost, and its reader will say so
            yield from expand_inputs([given])


def is_stream(path: Path) -> bool:
    """Tell a device or a pipe, which is written to and must never be replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _is_same_file(path: Path, source: Path) -> bool:
    try:
        status = os.fstat(sys.stdin.fileno()) if source is STDIN else source.stat()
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

    The file is binary, or with `text` UTF-8 with untranslated newlines. `sync` waits for the disk:
    turn it off for a cache of many small files.
    """
    path = Path(path)
    if is_stream(path):
        with _open(path, path, text) as file:
            yield file
        return
    target = path.resolve()  # a link keeps pointing at the result
    (sweep if sync else _sweep_once)(target.parent)
    try:
        with draft_in(target.parent) as draft:
            with naming(path), _open(draft, path, text) as file:
                yield file
                file.flush()
                if sync:
                    os.fsync(file.fileno())
            publish(draft, target)
    except OSError as error:
        if str(error.filename).endswith(".draft"):
            error.filename = str(path)
        raise


def publish(draft: Path, target: Path) -> None:
    """Put a finished file in place. A file that it replaces passes on its permissions."""
    with suppress(OSError):
        shutil.copymode(target, draft)
    draft.replace(target)


def _open(path: Path, name: Path, text: bool) -> IO[Any]:
    file = io.BufferedWriter(BlamedFile(path, "w", partial(naming, name)), 65_536)
    return io.TextIOWrapper(file, "utf-8", ESCAPE_INVALID, newline="") if text else file
