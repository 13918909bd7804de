"""What commands say on stderr: notes, warnings and errors."""

import logging
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from biosift.cli.flags import with_flags
from biosift.errors import BiosiftWarning
from biosift.text.spans import printable


def note(message: str) -> None:
    print(printable(with_flags(message)), file=sys.stderr, flush=True)


def fail(message: str) -> NoReturn:
    note(f"error: {message}")
    sys.exit(1)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def reporting() -> Iterator[None]:
    """Show the package's log and warnings as plain lines. Equal warnings become one and a count."""
    seen: Counter[str] = Counter()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        seen[str(message)] += 1
        if seen[str(message)] == 1:
            note(f"warning: {message}")

    logger, handler = logging.getLogger("biosift"), _Notes()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", BiosiftWarning)
            warnings.showwarning = show
            yield
    finally:
        logger.removeHandler(handler)
        for message, count in seen.items():
            if count > 1:
                note(f"warning, {count:,} times in all: {message}")
