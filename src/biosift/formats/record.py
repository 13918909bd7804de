"""A document as its JSON record: the one shape of JSON Lines, the HTTP API and the library."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, get_args

from biosift.errors import InputError
from biosift.formats.references import check_references
from biosift.text.annotations import (
    Annotation,
    Argument,
    Effect,
    Entity,
    Event,
    Link,
    Perturbation,
    Relation,
    Span,
    Trigger,
)
from biosift.text.document import Document
from biosift.text.provenance import Provenance

_T = TypeVar("_T")
_SCORE_DIGITS = 4


def to_record(document: Document) -> dict[str, Any]:
    """Return plain JSON values. An empty layer is left out, unless a model looked for it."""
    if document.deleted:
        return {"id": document.id, "deleted": True}
    record = {
        "id": document.id,
        "text": document.text,
        "sentences": [list(span) for span in document.sentences],
        "meta": written_meta(document),
        "triggers": [_trigger(trigger) for trigger in document.triggers],
    }
    sought = bool(document.provenance and document.provenance.events)
    if sought or document.entities:
        record["entities"] = [_entity(entity) for entity in document.entities]
    if sought or document.events:
        record["events"] = [_event(event) for event in document.events]
    if sought or document.relations:
        record["relations"] = [_relation(relation) for relation in document.relations]
    if document.links:
        record["links"] = [_link(link) for link in document.links]
    return record


def written_meta(document: Document) -> dict[str, Any]:
    """Return `meta` with the provenance under `model`. A user's own `model` is `input_model`."""
    meta = dict(document.meta)
    if document.provenance:
        if "model" in meta and not Provenance.from_json(meta["model"]):
            meta["input_model"] = meta["model"]
        meta["model"] = document.provenance.to_json()
    return meta


def rounded_score(annotation: Annotation) -> float | None:
    """Return the score as every format writes it."""
    return None if annotation.score is None else round(float(annotation.score), _SCORE_DIGITS)


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _mark(mark: Trigger | Entity) -> dict[str, Any]:
    span = {"start": mark.start, "end": mark.end, "text": mark.text, "type": mark.type}
    return _given(id=mark.id) | span | _given(fragments=[list(each) for each in mark.fragments])


def _score(annotation: Annotation) -> dict[str, Any]:
    return {} if annotation.score is None else {"score": rounded_score(annotation)}


def _arguments(arguments: tuple[Argument, ...]) -> list[dict[str, str]]:
    return [{"role": each.role, "to": each.to} for each in arguments]


def _trigger(trigger: Trigger) -> dict[str, Any]:
    linked = _given(identifier=trigger.identifier, name=trigger.name)
    return _mark(trigger) | {"score": rounded_score(trigger)} | linked


def _entity(entity: Entity) -> dict[str, Any]:
    optional = _given(
        identifier=entity.identifier,
        name=entity.name,
        equivalents=list(entity.equivalents),
        site=entity.site,
    )
    return _mark(entity) | _score(entity) | optional


def _event(event: Event) -> dict[str, Any]:
    return {
        "id": event.id,
        "type": event.type,
        "trigger": event.trigger,
        "negated": event.negated,
        "speculated": event.speculated,
        **_score(event),
        "arguments": _arguments(event.arguments),
    }


def _relation(relation: Relation) -> dict[str, Any]:
    return {
        "agent": relation.agent,
        "effect": relation.effect,
        "target": relation.target,
        "aspect": relation.aspect,
        "stated": relation.stated,
        "perturbation": relation.perturbation,
        "negated": relation.negated,
        "speculated": relation.speculated,
        **_score(relation),
        "event": relation.event,
    }


def _link(link: Link) -> dict[str, Any]:
    return _given(id=link.id) | {"type": link.type, "arguments": _arguments(link.arguments)}


def from_record(record: Mapping[str, Any], *, own: bool = False) -> Document:
    """Take biosift's own keys from a record. Another tool's keys pass through under `meta`.

    In a record that is known to be our `own`, scores count and a broken reference is an error.
    """
    rest = dict(record)
    id = record_id(rest.pop("id", None))
    if id and rest.get("deleted") is True and not rest.get("text"):
        return Document(id, "", deleted=True)
    text = rest.pop("text", None)
    if not isinstance(text, str):
        named = f"record {id[:80]}" if id else "it"
        raise InputError(f'{named} has no "text" that is a string; add one')
    meta = rest.pop("meta") if isinstance(rest.get("meta"), dict) else {}
    provenance = Provenance.from_json(meta.get("model"))
    scored = rest.get("entities")
    document = Document(
        id,
        text,
        sentences=_take(rest, "sentences", partial(_read_span, text)),
        triggers=_take(rest, "triggers", partial(_read_trigger, text)),
        entities=_take(rest, "entities", partial(_read_entity, text)),
        provenance=provenance,
    )
    own = own or bool(provenance and provenance.events)
    document = _with_structure(_without_repeated_ids(document), rest, own)
    # Another tool's scores must not make its entities look like predictions, which are dropped.
    is_ours = own or provenance or document.events or document.relations
    if scored and document.entities and is_ours:
        pairs = zip(document.entities, map(_read_score, scored), strict=True)
        document = replace(document, entities=tuple(replace(e, score=s) for e, s in pairs))
    if document.relations or any(entity.equivalents for entity in document.entities):
        document = document.filtered(lambda _: True)  # drops optional references that dangle
    return replace(document, meta=meta | rest)


def record_id(value: object) -> str:
    if isinstance(value, float) and value.is_integer():  # pandas stores a column with gaps so
        value = int(value)
    if isinstance(value, bool | list | dict):
        raise InputError('its "id" is neither a string nor a number; make it one')
    return "" if value is None else str(value)


def finite(spelling: str | float) -> float | None:
    """Return a number, or None for NaN and infinity, which JSON cannot hold."""
    return number if math.isfinite(number := float(spelling)) else None


def _with_structure(document: Document, rest: dict[str, Any], own: bool) -> Document:
    """Move the events, relations and links from `rest`, if they are ours and their ids hold."""
    readers: dict[str, Any] = {
        "events": _read_event,
        "relations": _read_relation,
        "links": _read_link,
    }
    for key, read in readers.items():
        if key not in rest or not (rest[key] or own or document.events):
            continue
        trial = {key: rest[key]}
        layer: dict[str, Any] = {key: _take(trial, key, read)}
        if trial:
            continue
        try:
            check_references(fuller := replace(document, **layer))
        except InputError:
            if own:
                raise
        else:
            document = fuller
            del rest[key]
    return document


def _without_repeated_ids(document: Document) -> Document:
    """Clear the ids that repeat. Another tool may put a concept's id on each of its mentions."""
    counts = Counter(each.id for each in document.annotations() if each.id)
    if counts.total() == len(counts):
        return document
    return replace(
        document,
        entities=tuple(replace(e, id="") if counts[e.id] > 1 else e for e in document.entities),
        triggers=tuple(replace(t, id="") if counts[t.id] > 1 else t for t in document.triggers),
    )


def _take(rest: dict[str, Any], key: str, build: Callable[[Any], _T]) -> tuple[_T, ...]:
    """Remove and return the list under `key`, unless it is another tool's, of another shape."""
    try:
        if isinstance(rest.get(key), list):
            items = tuple(map(build, rest[key]))
            del rest[key]
            return items
    except (KeyError, TypeError, ValueError, OverflowError):
        pass
    return ()


def _of(kind: type[_T], value: object) -> _T:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value


def _among(choices: Any, value: Any) -> Any:
    if value is not None and value not in get_args(choices):
        raise ValueError(value)
    return value


def _optional(item: Any, key: str) -> str | None:
    return value if isinstance(value := item.get(key), str) and value else None


def _read_span(text: str, item: Any) -> Span:
    start, end = item
    if not (type(start) is type(end) is int and 0 <= start <= end <= len(text)):
        raise ValueError(item)
    return start, end


def _read_score(item: Any) -> float | None:
    try:
        return finite(item["score"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None


def _read_mark(text: str, item: Any) -> dict[str, Any]:
    start, end = _read_span(text, (item["start"], item["end"]))
    if item.get("text", text[start:end]) != text[start:end]:
        raise ValueError(item)
    fragments = _take(dict(item), "fragments", partial(_read_span, text))
    edges = [edge for fragment in fragments for edge in fragment]
    fits = edges[:1] + edges[-1:] == [start, end] and edges == sorted(edges)
    return {
        "start": start,
        "end": end,
        "text": text[start:end],
        "type": _of(str, item["type"]),
        "id": _optional(item, "id") or "",
        "fragments": fragments if fits else (),
        "identifier": None if item.get("identifier") is None else str(item["identifier"]),
        "name": _optional(item, "name"),
    }


def _read_trigger(text: str, item: Any) -> Trigger:
    mark, score = _read_mark(text, item), item.get("score")
    return Trigger(**mark, score=None if score is None else finite(score))


def _read_entity(text: str, item: Any) -> Entity:
    mark, equivalents = _read_mark(text, item), _take(dict(item), "equivalents", partial(_of, str))
    return Entity(**mark, equivalents=equivalents, site=item.get("site") is True)


def _read_arguments(items: Any) -> tuple[Argument, ...]:
    return tuple(
        Argument(_of(str, each["role"]), _of(str, each["to"])) for each in _of(list, items)
    )


def _read_certainty(item: Any) -> dict[str, Any]:
    flags = {key: _of(bool, item.get(key) or False) for key in ("negated", "speculated")}
    return flags | {"score": _read_score(item)}


def _read_event(item: Any) -> Event:
    id, type, trigger = (_of(str, item[key]) for key in ("id", "type", "trigger"))
    arguments = _read_arguments(item.get("arguments", []))
    return Event(id, type, trigger, arguments, **_read_certainty(item))


def _read_relation(item: Any) -> Relation:
    return Relation(
        _of(str, item["agent"]),
        _among(Effect, _of(str, item["effect"])),
        _of(str, item["target"]),
        _optional(item, "aspect"),
        _among(Effect, item.get("stated")),
        _among(Perturbation, item.get("perturbation")),
        event=_optional(item, "event"),
        **_read_certainty(item),
    )


def _read_link(item: Any) -> Link:
    arguments = _read_arguments(item["arguments"])
    if not arguments:
        raise ValueError(item)
    return Link(_of(str, item["type"]), arguments, _optional(item, "id") or "")
