"""BioC's annotations and relations, as the layers of a record."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from biosift.formats.record import finite
from biosift.text.annotations import Span

Node = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Piece:
    """A passage or sentence: where BioC says that it starts, and where it does in our text."""

    offset: int
    start: int
    text: str


def infons_of(node: Node) -> dict[str, str]:
    return {key: str(value) for key, value in (node.get("infons") or {}).items() if value}


def layers(holders: Sequence[Node], pieces: Sequence[Piece]) -> tuple[dict[str, list[Any]], bool]:
    """Return the layers that are not empty, and whether each annotation matched the text.

    `holders` are a document with its passages and sentences. The infon `role` tells biosift's
    triggers, events and relations from the entities and links of any other file.
    """
    found: dict[str, list[Any]] = {}
    is_whole = True
    for annotation in (each for holder in holders for each in holder.get("annotations") or ()):
        if spans := sorted(_spans(annotation, pieces)):
            layer = "triggers" if infons_of(annotation).get("role") == "trigger" else "entities"
            found.setdefault(layer, []).append(_mark(annotation, spans, layer))
        is_whole = is_whole and bool(spans)
    listed = (each for holder in holders for each in holder.get("relations") or ())
    relations = [each for each in listed if isinstance(each, Mapping)]
    events = [each for each in relations if infons_of(each).get("role") == "event"]
    uses = Counter(_id(each) for each in (*events, *(m for ms in found.values() for m in ms)))
    taken = set(uses)
    for relation in relations:
        infons = infons_of(relation)
        pairs = [(str(n.get("role") or ""), _id(n, "refid")) for n in relation.get("nodes") or ()]
        if infons.get("role") == "event":
            found.setdefault("events", []).append(_event(_id(relation), infons, pairs))
        elif infons.get("role") == "relation":
            found.setdefault("relations", []).append(_relation(infons, dict(pairs)))
        # PubTator 3's relations hold between concepts, and their nodes are no annotations' ids.
        elif pairs and "role1" not in infons and all(id and uses[id] == 1 for _, id in pairs):
            id = "" if _id(relation) in taken else _id(relation)
            taken.add(id)
            type = infons.get("type") or infons.get("relation") or "Relation"
            link = {"id": id, "type": type, "arguments": _arguments(pairs)}
            found.setdefault("links", []).append(link)
    return found, is_whole


def _id(node: Node, key: str = "id") -> str:
    return "" if node.get(key) is None else str(node[key])


def _mark(annotation: Node, spans: Sequence[Span], layer: str) -> dict[str, Any]:
    infons = infons_of(annotation)
    names = (infons.get(key) for key in ("identifier", "Identifier", "concept_id", "MESH"))
    score = infons.get("score")  # on an entity it may be any tool's, and need not be a number
    return {
        "id": _id(annotation),
        "start": spans[0][0],
        "end": max(end for _, end in spans),
        "type": infons.get("type", "Entity"),
        "fragments": list(spans) if spans[1:] else [],
        "identifier": next(filter(None, names), None),
        "name": infons.get("standard_name"),
        "score": finite(score) if score and layer == "triggers" else score,
        "equivalents": infons.get("equivalents", "").split(),
        "site": infons.get("site") == "true",
    }


def _certainty(infons: Mapping[str, str]) -> dict[str, Any]:
    flags = {key: infons.get(key, "").lower() == "true" for key in ("negated", "speculated")}
    return {**flags, "score": infons.get("score")}


def _event(id: str, infons: Mapping[str, str], pairs: Sequence[tuple[str, str]]) -> dict[str, Any]:
    arguments = _arguments([pair for pair in pairs if pair[0] != "trigger"])
    event = {"id": id, "type": infons.get("type"), "trigger": dict(pairs).get("trigger")}
    return {**event, "arguments": arguments, **_certainty(infons)}


def _relation(infons: Mapping[str, str], nodes: Mapping[str, str]) -> dict[str, Any]:
    return {**infons, **nodes, "effect": infons.get("type"), **_certainty(infons)}


def _arguments(pairs: Sequence[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"role": role or f"Arg{n}", "to": id} for n, (role, id) in enumerate(pairs, 1)]


def _spans(annotation: Node, pieces: Sequence[Piece]) -> Iterator[Span]:
    locations = annotation.get("locations") or ()
    quoted = annotation.get("text") if len(locations) == 1 else None
    for location in locations:
        offset, length = int(location["offset"]), int(location["length"])
        at = bisect_right(pieces, offset, key=lambda piece: piece.offset) - 1
        if at < 0 or length <= 0:
            continue
        piece = pieces[at]
        start = offset - piece.offset
        text = piece.text[start : start + length]
        if quoted and text.split() != quoted.split():  # BioC allows offsets in UTF-8 bytes too
            start, text = len(piece.text.encode()[:start].decode(errors="ignore")), quoted
        elif len(text) != length:
            continue
        if piece.text.startswith(text, start):
            yield piece.start + start, piece.start + start + len(text)
