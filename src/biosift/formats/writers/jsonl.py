"""JSON Lines: one record a document, with everything that biosift knows about it."""

import json
import re
from collections.abc import Iterable
from typing import Any, TextIO

from biosift.files.decoding import encoded, is_valid
from biosift.formats.record import to_record
from biosift.text.document import Document

# JSON allows these raw, but str.splitlines ends a line at them, and a terminal obeys some.
_FRAGILE = re.compile("[\x7f-\x9f\u2028\u2029]")


def write(documents: Iterable[Document], file: TextIO) -> None:
    for document in documents:
        file.write(line(document))


def line(document: Document) -> str:
    return dumps(to_record(document)) + "\n"


def dumps(value: Any) -> str:
    """Return strict JSON on one line. NaN and infinity become null."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except ValueError:
        return dumps(json.loads(json.dumps(value, default=str), parse_constant=lambda _: None))
    text = text if is_valid(text) else encoded(text).decode()
    return _FRAGILE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
