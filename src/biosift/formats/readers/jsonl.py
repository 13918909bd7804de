"""JSON Lines: one object a line with `id` and `text`, which is also what biosift writes."""

import json
import math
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
from biosift.text.document import Document, Entity, Span, Trigger
from biosift.text.provenance import Provenance

_OPENING = re.compile(r'\{\s*"[^"\n]*"\s*:')
_ONE_VALUE = re.compile(r'\{\s*\n\s*"|\[\s*\{\s*"(?![^\n]*\]\s*\n\s*\{)')  # indented, or a list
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
            try:
                yield to_document(parse(line))
            except InputError as error:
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


def finite(spelling: str | float) -> float | None:
    return number if math.isfinite(number := float(spelling)) else None


def _check_nesting(record: dict[str, Any]) -> None:
    level: list[Any] = [record]
    for _ in range(MAX_NESTING):
        inner = (value.values() if isinstance(value, dict) else value for value in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise InputError(TOO_DEEP)


def to_document(record: dict[str, Any]) -> Document:
    """Take biosift's own keys from `record`. The others pass through under `meta`."""
    rest = dict(record)
    id = identifier(rest.pop("id", None))
    if id and rest.get("deleted") is True and not rest.get("text"):
        return Document(id, "", deleted=True)
    text = rest.pop("text", None)
    if not isinstance(text, str):
        named = f"record {id[:80]}" if id else "it"
        raise InputError(f'{named} has no "text" that is a string; add one')

    sentences = _take(rest, "sentences", _sentence, text)
    triggers = _take(rest, "triggers", _trigger, text)
    entities = _take(rest, "entities", _entity, text)
    meta = rest.pop("meta") if isinstance(rest.get("meta"), dict) else {}
    return Document(
        id,
        text,
        meta=meta | rest,
        sentences=sentences,
        triggers=triggers,
        entities=entities,
        provenance=Provenance.from_json(meta.get("model")),
    )


def identifier(value: object) -> str:
    if isinstance(value, float) and value.is_integer():  # pandas stores a column with gaps so
        value = int(value)
    if isinstance(value, bool | list | dict):
        raise InputError('its "id" is neither a string nor a number; make it one')
    return "" if value is None else str(value)


def _take(rest: dict[str, Any], key: str, build: Any, text: str) -> tuple[Any, ...]:
    """Remove and return the list under `key`, unless it is another tool's, of another shape."""
    try:
        if isinstance(rest.get(key), list):
            items = tuple(build(item, text) for item in rest[key])
            del rest[key]
            return items
    except (KeyError, TypeError, ValueError, OverflowError):
        pass
    return ()


def _sentence(item: Any, text: str) -> Span:
    start, end = item
    if not (type(start) is type(end) is int and 0 <= start <= end <= len(text)):
        raise ValueError(item)
    return start, end


def _marked(item: Any, text: str) -> tuple[int, int, str, str]:
    start, end = _sentence((item["start"], item["end"]), text)
    if item.get("text", text[start:end]) != text[start:end] or not isinstance(item["type"], str):
        raise ValueError(item)
    return start, end, text[start:end], item["type"]


def _trigger(item: Any, text: str) -> Trigger:
    marked, score = _marked(item, text), item.get("score")
    return Trigger(*marked, None if score is None else finite(score))


def _entity(item: Any, text: str) -> Entity:
    marked, name = _marked(item, text), item.get("identifier")
    return Entity(*marked, None if name is None else str(name))


def with_triggers(record: dict[str, Any]) -> Document:
    """Read a prediction, where a malformed `triggers` is an error and cannot pass through."""
    document = to_document(record)
    if not document.deleted and ("triggers" not in record or "triggers" in document.meta):
        raise InputError(f'"triggers" must be a list of {_ANNOTATION}')
    return document
