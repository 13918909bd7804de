"""JSON Lines: one object a line with `id` and `text`, which is also what biosift writes."""

import json
import re
from collections.abc import Iterator
from typing import Any

from biosift.errors import InputError
from biosift.files.limits import (
    MAX_NESTING,
    MAX_PARTS,
    MAX_RECORD,
    TOO_DEEP,
    TOO_DENSE,
    TOO_LARGE,
)
from biosift.files.source import Skipped, Source
from biosift.formats.record import finite, from_record
from biosift.text.document import Document

_OPENING = re.compile(r'\{\s*"[^"\n]*"\s*:')
_ONE_VALUE = re.compile(r'\{\s*\n\s*"|\[\s*\{\s*"(?![^\n]*\]\s*\n\s*\{)')  # indented, or a list
_RELATION_KEYS = frozenset(["agent", "effect", "target"])
_ANNOTATION = "objects with start, end and type, whose text is text[start:end]"


def recognises(source: Source) -> bool:
    """Look at a few lines, because the first may be the damaged one."""
    if _ONE_VALUE.match(source.opening):
        return False
    lines = source.opening.split("\n", 3)[:3]
    return bool(
        source.suffix in (".jsonl", ".ndjson")
        or (_OPENING.match(lines[0]) and not lines[0].startswith('{"questions"'))
        or any(_OPENING.match(line) and '"text"' in line for line in lines)
    )


def read(source: Source) -> Iterator[Document | Skipped]:
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            record: dict[str, Any] = {}
            try:
                yield from_record(record := parse(line))
            except InputError as error:
                if "text" not in record and record.keys() >= _RELATION_KEYS:
                    raise InputError(
                        "it is a table of relations, not papers; leave it out"
                    ) from None
                yield Skipped(f"line {number:,}", str(error))


def parse(line: str) -> dict[str, Any]:
    if len(line) > MAX_RECORD:
        raise InputError(TOO_LARGE)
    if (parts := line.count("[") + line.count("{")) > MAX_PARTS:
        raise InputError(TOO_DENSE)
    try:
        # NaN is how Python writes a missing value. It is not JSON, so it must not pass through.
        record = json.loads(line, strict=False, parse_constant=finite, parse_float=finite)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "a number is too long"
        raise InputError(f"it is not JSON ({cause}); write one whole object a line") from None
    if not isinstance(record, dict):
        raise InputError('it is not an object; write {"id": ..., "text": ...} on each line')
    if parts > MAX_NESTING:
        _check_nesting(record)
    return record


def _check_nesting(record: dict[str, Any]) -> None:
    level: list[Any] = [record]
    for _ in range(MAX_NESTING):
        inner = (value.values() if isinstance(value, dict) else value for value in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise InputError(TOO_DEEP)


def with_triggers(record: dict[str, Any]) -> Document:
    """Read a prediction, where a malformed `triggers` is an error and cannot pass through."""
    document = from_record(record)
    if not document.deleted and ("triggers" not in record or "triggers" in document.meta):
        raise InputError(f'"triggers" must be a list of {_ANNOTATION}')
    return document
