"""Plain text, one record a file. What no other format recognises ends here."""

import warnings
from collections.abc import Iterator

from biosift.errors import BiosiftWarning, InputError
from biosift.files.source import UNDECODED, Skipped, Source, undecodable
from biosift.text.document import Document


def recognises(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[Document | Skipped]:
    text = source.text()
    if UNDECODED.search(text):
        raise InputError(undecodable(source.encoding))
    if source.path and not text:
        warnings.warn(f"{source.name} is empty", BiosiftWarning, stacklevel=2)
    if text or source.path:
        yield Document(source.stem, text)
