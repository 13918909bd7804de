"""BioC XML."""

from collections.abc import Iterator
from typing import Any

from biosift.errors import InputError
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import WRONG_FORMAT
from biosift.formats.parsing.bioc import to_document
from biosift.formats.parsing.xml_records import Element, records, root_name
from biosift.text.document import Document


def recognises(source: Source) -> bool:
    marks = ("<passage", "<document", "<key")
    return root_name(source) == "collection" and any(mark in source.opening for mark in marks)


def read(source: Source) -> Iterator[Document | Skipped]:
    number = 0
    for number, record in enumerate(records(source, ["document"]), 1):
        yield record if isinstance(record, Skipped) else to_document(_node(record), number, source)
    if not number and not recognises(source):
        raise InputError(f"it holds no BioC <document>; {WRONG_FORMAT}")


def _node(element: Element) -> dict[str, Any]:
    node: dict[str, Any] = {"infons": {}, "passages": [], "id": element.get("id")}
    for child in element:
        if child.tag == "infon":
            node["infons"][child.get("key")] = child.text
        elif child.tag in ("location", "node"):
            node.setdefault(f"{child.tag}s", []).append(dict(child.items()))
        elif child.tag in ("passage", "sentence", "annotation", "relation"):
            node.setdefault(f"{child.tag}s", []).append(_node(child))
        elif child.tag in ("id", "offset", "text"):
            node[child.tag] = "".join(map(str, child.itertext()))
    return node
