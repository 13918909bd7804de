"""The small JSON files in which a run keeps its state, and the locks that guard them."""

import hashlib
import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from biosift.errors import InputError
from biosift.files.atomic import atomic_file
from biosift.files.decoding import encoded
from biosift.files.output_folder import safe_name

VERSION = 1

_log = logging.getLogger(__name__)


def save(path: Path, values: Mapping[str, Any]) -> None:
    with atomic_file(path, text=True) as file:
        file.write(json.dumps({"version": VERSION, **values}, indent=1) + "\n")


def load(path: Path) -> dict[str, Any] | None:
    """Return None for a file that is absent or damaged. The work that it stood for is redone."""
    try:
        values: dict[str, Any] = json.loads(path.read_bytes())
        if values["version"] > VERSION:
            raise InputError(f"{path} is from a newer biosift. Upgrade, or choose another output.")
        model, options = values["model"], values["options"]
        return values if model.keys() >= {"name", "identity"} and options.keys() else None
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return None


def short_hash(text: str) -> str:
    return hashlib.sha256(encoded(text)).hexdigest()[:12]


def beside(path: Path, suffix: str) -> Path:
    """Name a hidden file that belongs to `path`."""
    name = safe_name(path.name)
    tag = "" if name == path.name else f"-{short_hash(path.name)}"
    return path.with_name(f".{name}{tag}{suffix}")


@contextmanager
def locked(path: Path, *, wait: bool) -> Iterator[None]:
    """Be the only writer of `path`. The system frees the lock of a process that dies."""
    file = beside(path.resolve(), ".lock")
    lock = FileLock(file)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if not wait:
            raise InputError(
                f"Another run is writing {path}. Wait for it, or choose another output."
            ) from None
        _log.info("Waiting for another run that is writing %s.", path)
        lock.acquire()
    try:
        yield
    finally:
        # Unix must remove the file while it is held, and Windows can do so only afterwards.
        try:
            file.unlink(missing_ok=True)
        except OSError:
            lock.release()
            with suppress(OSError):
                file.unlink()
        lock.release()
