"""A BioC document, whether it came as XML or JSON, in the shape that BioC JSON gives it."""

import warnings
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from biosift.errors import BiosiftWarning
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import Article, Section
from biosift.formats.record import finite
from biosift.text.document import Document, Entity, Trigger

Node = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class _Piece:
    """A passage or sentence: where BioC says that it starts, and where it does in our text."""

    offset: int
    start: int
    text: str


def to_document(node: Node, number: int, source: Source) -> Document | Skipped:
    try:
        return _document(node, source)
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
        return Skipped(
            f"record {number:,} ({str(node.get('id', 'no id'))[:60]})",
            "it is not a BioC document; give each passage a whole-number offset and a text",
        )


def _document(node: Node, source: Source) -> Document:
    infons: dict[str, str] = {}
    annotations = list(node.get("annotations") or ())
    pieces: list[_Piece] = []
    passages: list[tuple[Node, str]] = []
    start = 0
    for passage in node["passages"]:
        infons = _infons(passage) | infons
        sentences = passage.get("sentences") or ()
        annotations += [a for part in (passage, *sentences) for a in part.get("annotations") or ()]
        parts = [p for p in ([passage] if passage.get("text") else sentences) if p.get("text")]
        for part in parts:
            pieces.append(_Piece(int(part.get("offset") or 0), start, part["text"]))
            start += len(part["text"]) + 1
        if parts:
            passages.append((passage, " ".join(part["text"] for part in parts)))
    infons |= _infons(node)

    id = "" if node.get("id") is None else str(node["id"]).strip()
    pmid = infons.get("article-id_pmid") or infons.get("pmid") or str(node.get("pmid") or "")
    if not pmid and "article-id_pmc" not in infons and id.isdecimal():
        pmid = id
    article = replace(
        _layout(passages),
        id=pmid or id,
        pmid=pmid,
        pmcid=infons.get("article-id_pmc", ""),
        doi=infons.get("article-id_doi") or infons.get("doi", ""),
        date=infons.get("year", ""),
        journal=infons.get("journal", "").partition(";")[0],
        retracted=infons.get("retracted", "").lower() == "true",
    )
    pieces.sort(key=lambda piece: piece.offset)
    placed = [list(_spans(annotation, pieces)) for annotation in annotations]
    if not all(placed):
        warnings.warn(
            f"{source.name}: left out annotations that do not match a document's text; "
            "export the file with its text, or correct their offsets",
            BiosiftWarning,
            stacklevel=2,
        )
    spans = [span for spans in placed for span in spans]
    document = article.document(entities=(span for span in spans if isinstance(span, Entity)))
    return replace(document, triggers=tuple(span for span in spans if isinstance(span, Trigger)))


def _infons(node: Node) -> dict[str, str]:
    return {key: str(value) for key, value in (node.get("infons") or {}).items() if value}


def _layout(passages: Sequence[tuple[Node, str]]) -> Article:
    """Every passage stays, in its order. Those of one section are listed together."""
    title, has_abstract = "", False
    groups: list[tuple[str, list[str]]] = []
    for number, (passage, text) in enumerate(passages):
        infons = _infons(passage)
        kind = infons.get("type", "").lower()
        if not number and kind in ("title", "front"):
            title = text
            continue
        has_abstract = has_abstract or kind.startswith("abstract") or "section_type" not in infons
        name = infons.get("section") or (infons.get("section_type") or kind or "text").capitalize()
        if not groups or groups[-1][0] != name:
            groups.append((name, []))
        groups[-1][1].append(text)
    sections = [Section(name, "\n".join(texts)) for name, texts in groups]
    if has_abstract:
        return Article(title=title, abstract=sections)
    return Article(title=title, body=sections)


def _spans(annotation: Node, pieces: Sequence[_Piece]) -> Iterator[Entity | Trigger]:
    infons = _infons(annotation)
    names = (infons.get(key) for key in ("identifier", "Identifier", "concept_id", "MESH"))
    identifier = next(filter(None, names), None)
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
            start += piece.start
            marked = start, start + len(text), text, infons.get("type", "Entity")
            if infons.get("role") == "trigger":  # as biosift writes one
                yield Trigger(*marked, finite(infons["score"]) if "score" in infons else None)
            else:
                yield Entity(*marked, identifier)
