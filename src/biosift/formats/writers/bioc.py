"""BioC XML and JSON, a document at a time. A passage is a line of the text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from lxml import etree

from biosift.formats.record import rounded_score
from biosift.formats.writers.jsonl import dumps
from biosift.text.citation import fact, section_at, sections
from biosift.text.document import Document, Entity, Trigger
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
        for key, value in document.meta.items()
        if value is not None and key != "sections"
    }
    passages = list(_passages(document))
    return {
        "id": document.id, "infons": infons, "passages": passages,
        "annotations": [], "relations": [],
    }  # fmt: skip


def _passages(document: Document) -> Iterator[dict[str, Any]]:
    """Lines that an annotation joins stay in one passage, since it cannot lie in two."""
    text, parts = document.text, sections(document)
    spans: list[Trigger | Entity] = [*document.entities, *document.triggers]
    spans.sort(key=lambda span: (span.start, span.end))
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
            "annotations": [_annotation(n + 1, spans[n]) for n in range(first, last)],
            "relations": [],
        }
        first = last


def _annotation(number: int, span: Trigger | Entity) -> dict[str, Any]:
    infons = {"type": span.type}
    if isinstance(span, Trigger):
        infons["role"] = "trigger"
        if span.score is not None:
            infons["score"] = str(rounded_score(span))
    elif span.identifier:
        infons["identifier"] = span.identifier
    location = {"offset": span.start, "length": span.end - span.start}
    return {"id": f"T{number}", "infons": infons, "text": span.text, "locations": [location]}


def _element(document: dict[str, Any]) -> Any:
    """Children follow the order of BioC.dtd."""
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
    return root


def _add_infons(parent: Any, owner: dict[str, Any]) -> None:
    for key, value in owner["infons"].items():
        _add(parent, "infon", value, key=without_controls(key))


def _add(parent: Any, tag: str, text: str | None = None, **attributes: str) -> Any:
    child = etree.SubElement(parent, tag, attributes)
    child.text = text and without_controls(text)
    return child
