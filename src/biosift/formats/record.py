"""A document as its JSON record: the one shape of JSON Lines, the HTTP API and the library."""

from typing import Any

from biosift.text.annotations import Annotation, Argument, Entity, Event, Link, Relation, Trigger
from biosift.text.document import Document
from biosift.text.provenance import Provenance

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
