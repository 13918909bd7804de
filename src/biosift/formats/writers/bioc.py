"""BioC XML and JSON, a document at a time. A passage is a line of the text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from lxml import etree

from biosift.formats.record import rounded_score, written_meta
from biosift.formats.references import with_standoff_ids
from biosift.formats.writers.jsonl import dumps
from biosift.text.annotations import Annotation, Entity, Event, Mark, Relation, Trigger
from biosift.text.citation import fact, section_at, sections
from biosift.text.document import Document, unused_ids
from biosift.text.spans import cut, groups, without_controls

_COLLECTION = {"source": "biosift", "date": "", "key": ""}  # no date: a rerun gives equal bytes


def write_json(documents: Iterable[Document], file: TextIO) -> None:
    file.write(dumps(_COLLECTION | {"infons": {}})[:-1] + ', "documents": [')
    for number, document in enumerate(documents):
        file.write((",\n" if number else "\n") + dumps(_document(document)))
    file.write("\n]}\n")


def write_xml(documents: Iterable[Document], file: TextIO) -> None:
    heading = "".join(f"<{tag}>{text}</{tag}>" for tag, text in _COLLECTION.items())
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n')
    file.write(f"<collection>{heading}\n")
    for document in documents:
        file.write(etree.tostring(_element(_document(document)), encoding="unicode") + "\n")
    file.write("</collection>\n")


def _document(document: Document) -> dict[str, Any]:
    infons = {
        key: value if isinstance(value, str) else dumps(value)
        for key, value in written_meta(document).items()
        if value is not None and key != "sections"
    }
    document = with_standoff_ids(document, _in_order(document))
    passages = list(_passages(document))
    return {
        "id": document.id, "infons": infons, "passages": passages,
        "annotations": [], "relations": list(_relations(document)),
    }  # fmt: skip


def _in_order(document: Document) -> list[Mark]:
    marks: list[Mark] = [*document.entities, *document.triggers]
    return sorted(marks, key=lambda mark: (mark.start, mark.end))


def _passages(document: Document) -> Iterator[dict[str, Any]]:
    """Divide the text into passages, one a line.

    Lines that an annotation joins stay in one passage, since it cannot lie in two.
    """
    text, parts = document.text, sections(document)
    spans = _in_order(document)
    ends = {span.end for span in spans}
    breaks = (found.end() for found in re.finditer(r"(?<=\S)\n(?=\S)", text))
    pieces = cut(len(text), (at for at in breaks if at not in ends), groups(spans))
    first = 0
    for start, end in pieces:
        is_last = end == len(text)
        last = len(spans) if is_last else bisect_left(spans, end, key=lambda span: span.start)
        passage = text[start : end if is_last else end - 1]
        is_title = not start and passage == fact(document, "title")
        infons = {"type": "title" if is_title else "paragraph"}
        if not is_title and (section := section_at(parts, start)):
            infons["section"] = section
        yield {
            "offset": start,
            "infons": infons,
            "text": passage,
            "sentences": [],
            "annotations": [_annotation(mark) for mark in spans[first:last]],
            "relations": [],
        }
        first = last


def _annotation(mark: Mark) -> dict[str, Any]:
    infons = _infons(mark, mark.type, "trigger" if isinstance(mark, Trigger) else None)
    infons |= _given(identifier=mark.identifier, standard_name=mark.name)
    if isinstance(mark, Entity):
        infons |= _given(equivalents=" ".join(mark.equivalents), site=mark.site)
    spans = mark.fragments or [(mark.start, mark.end)]
    locations = [{"offset": start, "length": end - start} for start, end in spans]
    return {"id": mark.id, "infons": infons, "text": mark.text, "locations": locations}


def _relations(document: Document) -> Iterator[dict[str, Any]]:
    """Write events, relations and links as BioC relations, told apart by the infon `role`."""
    for event in document.events:
        nodes = [("trigger", event.trigger), *((a.role, a.to) for a in event.arguments)]
        yield _relation(event.id, _infons(event, event.type, "event"), nodes)
    ids = unused_ids("R", (link.id for link in document.links))
    for each in document.relations:
        infons = _infons(each, each.effect, "relation")
        infons |= _given(aspect=each.aspect, stated=each.stated, perturbation=each.perturbation)
        roles = _given(agent=each.agent, target=each.target, event=each.event)
        yield _relation(next(ids), infons, roles.items())
    for link in document.links:
        yield _relation(link.id, {"type": link.type}, ((a.role, a.to) for a in link.arguments))


def _relation(id: str, infons: dict[str, str], nodes: Iterable[tuple[str, str]]) -> dict[str, Any]:
    return {
        "id": id,
        "infons": infons,
        "nodes": [{"refid": to, "role": role} for role, to in nodes],
    }


def _infons(annotation: Annotation, type: str, role: str | None) -> dict[str, str]:
    infons = {"type": type} | _given(role=role)
    if isinstance(annotation, Event | Relation):
        infons |= {"negated": dumps(annotation.negated), "speculated": dumps(annotation.speculated)}
    return infons | ({} if annotation.score is None else {"score": str(rounded_score(annotation))})


def _given(**values: str | bool | None) -> dict[str, str]:
    return {key: "true" if value is True else value for key, value in values.items() if value}


def _element(document: dict[str, Any]) -> Any:
    """Return a node as XML, with its children in the order of BioC.dtd."""
    root = etree.Element("document")
    _add(root, "id", document["id"])
    _add_infons(root, document)
    for passage in document["passages"]:
        parent = _add(root, "passage")
        _add_infons(parent, passage)
        _add(parent, "offset", str(passage["offset"]))
        _add(parent, "text", passage["text"])
        for annotation in passage["annotations"]:
            child = _add(parent, "annotation", id=annotation["id"])
            _add_infons(child, annotation)
            for location in annotation["locations"]:
                _add(child, "location", **{key: str(value) for key, value in location.items()})
            _add(child, "text", annotation["text"])
    for relation in document["relations"]:
        parent = _add(root, "relation", id=relation["id"])
        _add_infons(parent, relation)
        for node in relation["nodes"]:
            _add(parent, "node", refid=node["refid"], role=without_controls(node["role"]))
    return root


def _add_infons(parent: Any, owner: dict[str, Any]) -> None:
    for key, value in owner["infons"].items():
        _add(parent, "infon", value, key=without_controls(key))


def _add(parent: Any, tag: str, text: str | None = None, **attributes: str) -> Any:
    child = etree.SubElement(parent, tag, attributes)
    child.text = text and without_controls(text)
    return child
