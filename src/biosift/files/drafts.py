"""Hidden drafts of an output, which a later run removes if their own run was killed."""

import os
import re
import shutil
import socket
import sys
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_NAME = re.compile(r"\.[0-9a-f]{32}\.draft")
# A network drive may not share locks, so another machine's draft is judged by its age alone.
_HOST = f".{zlib.crc32(socket.gethostname().encode()):08x}"
_ABANDONED_AFTER = 7 * 86_400  # seconds without a write


@contextmanager
def draft_in(folder: Path, *, is_folder: bool = False) -> Iterator[Path]:
    """Yield a new empty file or folder. It is locked during the block, and removed after it."""
    with ExitStack() as stack:
        while True:
            draft = folder / f"{_HOST}{uuid.uuid4().hex[:24]}.draft"
            stack.callback(_remove, draft)
            (draft.mkdir if is_folder else draft.touch)()
            with suppress(OSError):
                _lock(draft, stack, wait=True)
            if draft.exists():  # a sweep can come between its making and its lock
                break
        yield draft


def sweep(folder: Path) -> None:
    """Remove the drafts in `folder` that no living run is writing."""
    with suppress(OSError):
        for name in filter(_NAME.fullmatch, os.listdir(folder)):  # noqa: PTH208
            with suppress(OSError), ExitStack() as stack:
                is_ours = _lock(folder / name, stack, wait=False) and name.startswith(_HOST)
                if is_ours or time.time() - (folder / name).stat().st_mtime > _ABANDONED_AFTER:
                    _remove(folder / name)


def _lock(draft: Path, stack: ExitStack, *, wait: bool) -> bool:
    """Lock a draft until `stack` closes or the process dies. Return False where there are no locks.

    Without `wait`, BlockingIOError says that its run is alive.
    """
    if sys.platform == "win32":
        return False
    import fcntl

    descriptor = os.open(draft, os.O_RDONLY if draft.is_dir() else os.O_RDWR)
    stack.callback(os.close, descriptor)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        raise
    except OSError:
        return False
    return True


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    else:
        with suppress(OSError):
            draft.unlink()
