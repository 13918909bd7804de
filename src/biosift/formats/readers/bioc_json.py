"""BioC JSON, streamed: a collection, a list of them, PubTator's wrapper, or a document a line."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from biosift.errors import InputError
from biosift.files.decoding import repaired, undecodable
from biosift.files.limits import (
    MAX_NESTING,
    MAX_PARTS,
    MAX_RECORD,
    TOO_DEEP,
    TOO_DENSE,
    TOO_LARGE,
)
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import WRONG_FORMAT
from biosift.formats.parsing.bioc import to_document
from biosift.formats.readers import jsonl
from biosift.text.document import Document

_PASSAGES = re.compile(r'"passages"\s*:\s*\[')
_EMPTY = re.compile(r'"documents"\s*:\s*\[\s*\]')
_BAD_BYTE = "\uffff"  # a noncharacter, which carries a bad byte through the parser


def recognises(source: Source) -> bool:
    opening = source.opening
    if not opening.startswith(("{", "[")):
        return False
    if _PASSAGES.search(opening):
        with suppress(InputError):  # JSON Lines may carry another tool's "passages"
            return "text" not in jsonl.parse(opening.partition("\n")[0])
        return True
    return bool(_EMPTY.search(opening) and '"key"' in opening and '"text"' not in opening)


def read(source: Source) -> Iterator[Document | Skipped]:
    stack: list[tuple[Any, str]] = []  # each open container, and its key in the one above
    key, number, size, parts, is_damaged = "", 0, 0, 0, False
    for characters, events in _events(source):
        if (size := size + characters) > MAX_RECORD:
            raise InputError(TOO_LARGE)
        for event, value in events:
            if event == "map_key":
                key = value
                continue
            if event.startswith("start"):
                if len(stack) == MAX_NESTING:
                    raise InputError(TOO_DEEP)
                if (parts := parts + 1) > MAX_PARTS:
                    raise InputError(TOO_DENSE)
                stack.append(({} if event == "start_map" else [], key))
                continue
            if event.startswith("end"):
                value, key = stack.pop()
            elif event == "string":
                is_damaged = is_damaged or _BAD_BYTE in value
            if event == "end_map" and (type(value.get("passages")) is list or _is_listed(stack)):
                number, size, parts = number + 1, 0, 0
                fault = Skipped(f"record {number:,}", undecodable(source.codec))
                yield fault if is_damaged else to_document(value, number, source)
                is_damaged = False
            elif stack and isinstance(parent := stack[-1][0], dict):
                parent[key] = value
            elif stack:
                stack[-1][0].append(value)
    if not number and not recognises(source):
        raise InputError(f'it holds no BioC document with "passages"; {WRONG_FORMAT}')


def _is_listed(stack: list[tuple[Any, str]]) -> bool:
    return bool(stack) and isinstance(stack[-1][0], list) and stack[-1][1] == "documents"


def _events(source: Source) -> Iterator[tuple[int, list[tuple[str, Any]]]]:
    """Yield the size of each chunk, and the parser's events in it."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True, use_float=True)
    try:
        for chunk in source.chunks():
            parser.send(repaired(chunk, _BAD_BYTE).encode())
            yield len(chunk), events
            events.clear()
        parser.close()
    except (ijson.JSONError, UnicodeError) as error:
        yield 0, events
        cause = str(error).partition("\n")[0][:100]
        raise InputError(f"the JSON is cut short or damaged ({cause}); export it again") from None
    finally:
        with suppress(ijson.JSONError):  # or an abandoned parser complains when it is collected
            parser.close()
    yield 0, events
