"""Plain text, one record a file. What no other format recognises ends here."""

from collections.abc import Iterator

from biosift.errors import InputError
from biosift.files.decoding import is_valid, undecodable
from biosift.files.source import Skipped, Source
from biosift.text.document import Document


def recognises(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[Document | Skipped]:
    if not is_valid(text := source.text()):
        raise InputError(undecodable(source.codec))
    if text.strip():
        yield Document(source.stem, text)
