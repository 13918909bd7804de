"""A BioC document, whether it came as XML or JSON, in the shape that BioC JSON gives it."""

import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from biosift.errors import BiosiftWarning, InputError
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import Article, Section, parse_pmid
from biosift.formats.parsing.bioc_annotations import Node, Piece, infons_of, layers
from biosift.formats.record import from_record
from biosift.formats.references import with_standoff_ids
from biosift.text.document import Document
from biosift.text.provenance import Provenance
from biosift.text.spans import sentences_of

_LEAST_PMID = 1_000  # a smaller id is far more often a document's place in its file
# PubTator's `journal` is a citation, such as "Nat Cell Biol. 2021 Mar;23(3):268".
_AFTER_JOURNAL = re.compile(r"[.;]\s*(?:1[89]|20)\d\d\b|;\s*(?:\d|$)")


def guessed_pmid(id: str) -> str:
    """Return the PMID that the id of a PubTator or BioC document probably is, or nothing."""
    pmid = parse_pmid(id)
    return pmid if pmid and int(pmid) >= _LEAST_PMID else ""


def to_document(node: Node, number: int, source: Source) -> Document | Skipped:
    try:
        return _document(node, source)
    except InputError as error:
        cause = str(error)
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
        cause = "it is not a BioC document; give each passage a whole-number offset and a text"
    id = node.get("id")
    return Skipped(f"record {number:,} ({str('no id' if id is None else id)[:60]})", cause)


def _document(node: Node, source: Source) -> Document:
    infons: dict[str, str] = {}
    holders = [node]
    pieces: list[Piece] = []
    passages: list[tuple[Node, str]] = []
    start = 0
    for passage in node["passages"]:
        infons = infons_of(passage) | infons
        sentences = passage.get("sentences") or ()
        holders += [passage, *sentences]
        parts = [p for p in ([passage] if passage.get("text") else sentences) if p.get("text")]
        for part in parts:
            pieces.append(Piece(int(part.get("offset") or 0), start, part["text"]))
            start += len(part["text"]) + 1
        if parts:
            passages.append((passage, " ".join(part["text"] for part in parts)))
    infons |= infons_of(node)
    document = _cited(_layout(passages), node, infons)

    # Only whole events bring their provenance back: other input is annotated afresh.
    model = _json(infons.get("model"))
    provenance = Provenance.from_json(model)
    meta = {"model": model} if provenance and provenance.events else {}
    found, is_whole = layers(holders, sorted(pieces, key=lambda piece: piece.offset))
    marked = from_record({"id": document.id, "text": document.text, "meta": meta, **found})
    if not is_whole or marked.meta.keys() - meta.keys():
        warnings.warn(
            f"{source.name}: left out annotations that do not match a document's text; "
            "export the file with its text, or correct their offsets",
            BiosiftWarning,
            stacklevel=2,
        )
    marked = with_standoff_ids(marked, [*marked.entities, *marked.triggers])
    sentences = tuple(sentences_of(marked)) if marked.provenance else ()
    return replace(marked, meta={**document.meta, **meta}, sentences=sentences)


def _cited(article: Article, node: Node, infons: dict[str, str]) -> Document:
    """Add what the infons say of the paper. PubTator 3 has some of it in keys of its own."""
    id = "" if node.get("id") is None else str(node["id"]).strip()
    pmid = infons.get("article-id_pmid") or infons.get("pmid") or str(node.get("pmid") or "")
    is_guess = infons.get("pmid_guessed") == "true"
    if not pmid and "article-id_pmc" not in infons and id.isdecimal():
        pmid = guessed_pmid(id)
        is_guess = bool(pmid)
    journal, date = (node[key] if type(node.get(key)) is str else "" for key in ("journal", "date"))
    document = replace(
        article,
        id=pmid or id,
        pmid=pmid,
        pmcid=infons.get("article-id_pmc", ""),
        doi=infons.get("article-id_doi") or infons.get("doi", ""),
        date=infons.get("year") or date,
        journal=_AFTER_JOURNAL.split(journal or infons.get("journal", ""), 1)[0],
        retracted=infons.get("retracted", "").lower() == "true",
    ).document(pmid_guessed=is_guess)
    if "excerpt" not in infons:
        return document
    excerpt = _json(infons["excerpt"])
    meta = {**document.meta, "excerpt": excerpt if isinstance(excerpt, dict) else {}}
    return replace(document, id=id or document.id, meta=meta)


def _json(infon: str | None) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(infon or "", parse_constant=lambda _: None)
    return None


def _layout(passages: Sequence[tuple[Node, str]]) -> Article:
    """Make an article of the passages, in their order. Those of one section are joined."""
    title, has_abstract = "", False
    groups: list[tuple[str, list[str]]] = []
    for number, (passage, text) in enumerate(passages):
        infons = infons_of(passage)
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
