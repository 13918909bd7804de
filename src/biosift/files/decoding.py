"""Bytes as text and text as bytes: the one place that knows of encodings and surrogates.

A surrogate is half a character, which UTF-8, SQLite and tokenisers all refuse. It gets into a
string from a byte that its encoding rejects, from a file name or an argument, or from JSON's
`\\ud800`. Input is refused with `require_valid`; what is only shown or written is `repaired`.
"""

import codecs
import io
import os
import re
from collections.abc import Mapping

import webencodings

from biosift.errors import InputError, option

DEFAULT_ENCODING = "utf-8-sig"  # UTF-8, with or without a byte order mark
MARK_BAD_BYTES = "biosift.mark"  # `errors=` on input: a bad byte leaves text that is not `is_valid`
ESCAPE_INVALID = "backslashreplace"  # `errors=` on output: in JSON, the escape reads back the same
_SURROGATE = re.compile("[\ud800-\udfff]")

# Python's own `surrogateescape` gives up on bytes under 128, which UTF-16 and Shift JIS can reject.
codecs.register_error(MARK_BAD_BYTES, lambda error: ("\udcff", error.end))


def codec_for(head: bytes, encoding: str = DEFAULT_ENCODING) -> str:
    """Return the codec for bytes that start with `head`: its byte order mark's, else `encoding`."""
    named = codecs.lookup(encoding)
    if named.name.startswith("utf-32"):  # its mark starts with that of UTF-16
        return encoding
    _, found = webencodings.decode(head[:3], webencodings.Encoding(encoding, named), "ignore")
    return str(found.name)


def decoded(data: bytes, encoding: str = DEFAULT_ENCODING) -> str:
    """Return a whole file's text. Raise InputError, which names no file, if any byte is bad."""
    check_encoding(encoding)
    codec = encoding
    try:
        return data.decode(codec := codec_for(data, encoding)).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(undecodable(codec)) from None


def encoded(text: str) -> bytes:
    """Return any text as UTF-8, for a stream, a hash or a key."""
    return text.encode("utf-8", ESCAPE_INVALID)


def is_valid(value: object) -> bool:
    """Tell whether a string, or every string in nested lists and mappings, has no surrogate."""
    if isinstance(value, str):
        return value.isascii() or not _SURROGATE.search(value)
    if isinstance(value, Mapping):
        return all(map(is_valid, (*value, *value.values())))
    return not isinstance(value, list | tuple) or all(map(is_valid, value))


def require_valid(value: object, what: str) -> None:
    """Raise InputError unless `value` is valid. `what` starts the message: "The question"."""
    if not is_valid(value):
        raise InputError(
            f"{what} is not valid Unicode: it holds half a character (a lone surrogate), or bytes "
            "that are not UTF-8. Type or save it again as UTF-8."
        )


def repaired(text: str, replacement: str = "\ufffd") -> str:
    """Replace each surrogate. With the default replacement, offsets stay as they are."""
    return text if text.isascii() else _SURROGATE.sub(replacement, text)


def printable_path(path: str | os.PathLike[str]) -> str:
    """Return a file's name as valid Unicode, for an id or a message."""
    return repaired(os.fspath(path))


def undecodable(encoding: str) -> str:
    """Return the cause, with its fix, for text that holds bad bytes."""
    return (
        f"it is not valid {encoding.upper().removesuffix('-SIG')} text; save it as UTF-8, "
        f"or name its encoding with {option('encoding')} (such as cp1252 or utf-16)"
    )


def is_encoding(name: str) -> bool:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        return False
    return True


def check_encoding(encoding: str) -> None:
    if not is_encoding(encoding):
        raise InputError(
            f"{option('encoding', encoding)}: no such text encoding. Try utf-8, cp1252 or utf-16."
        )
