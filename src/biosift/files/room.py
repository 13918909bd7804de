"""Whether there is room to write, and which file to blame when there is not."""

import errno
import io
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from biosift.errors import InputError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_writable(folder: Path) -> None:
    """Raise InputError unless files can be created in `folder`."""
    try:
        tempfile.TemporaryFile(dir=folder, prefix=".").close()
    except OSError as error:
        raise InputError(
            f"Cannot write in {folder}: {error.strerror}. Choose another output."
        ) from None


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Add the file's name to a full disk's error, which comes without one."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM and not error.filename:
            error.filename = str(path)
        raise


class BlamedFile(io.FileIO):
    """A file whose writes run inside `blame`, for work that writes to two disks by turns."""

    def __init__(
        self, file: Path | int, mode: str, blame: Callable[[], AbstractContextManager[None]]
    ) -> None:
        super().__init__(file, mode)
        self._blame = blame

    def write(self, data: Any) -> int:
        with self._blame():
            return super().write(data)
