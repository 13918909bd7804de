"""Retrieved documents and snippets in the official form of BioASQ's Phase A and Phase A+."""

import re
from collections.abc import Iterator
from typing import Any

from biosift.text.citation import fact, link
from biosift.text.document import Document

ADDRESS = "http://www.ncbi.nlm.nih.gov/pubmed/"
MAX_RETRIEVED = 10  # documents, and snippets

_OFFICIAL = re.compile(rf"{re.escape(ADDRESS)}[1-9][0-9]*")
_LINKED_PMID = re.compile(r"https://pubmed\.ncbi\.nlm\.nih\.gov/([0-9]+)/")
_SECTIONS = ("beginSection", "endSection")
_OFFSETS = ("offsetInBeginSection", "offsetInEndSection")


def pubmed_address(paper: Document) -> str | None:
    """Return the paper's address as BioASQ spells it, or None if it has no PMID."""
    found = _LINKED_PMID.fullmatch(link(paper))
    return ADDRESS + found[1] if found else None


def snippet_record(paper: Document, start: int, end: int) -> dict[str, Any]:
    """Describe a stretch of a paper. BioASQ counts the title and the abstract from 0 each."""
    title = fact(paper, "title")
    abstract = len(title) + 1 if title and f"{paper.text}\n".startswith(f"{title}\n") else 0
    section, origin = ("title", 0) if start < abstract else ("abstract", abstract)
    return {
        "document": pubmed_address(paper),
        "text": paper.text[start:end],
        **dict(zip(_OFFSETS, (start - origin, end - origin), strict=True)),
        **dict.fromkeys(_SECTIONS, section),
    }


def retrieval_faults(record: dict[str, Any]) -> Iterator[str]:
    """Say what is wrong with the `documents` and `snippets` of one question of a submission."""
    for key in ("documents", "snippets"):
        if not isinstance(record.get(key), list):
            yield f'"{key}" is missing. Give a list, or [] for none.'
            return
        if len(record[key]) > MAX_RETRIEVED:
            yield f"{len(record[key])} {key}. Keep the best {MAX_RETRIEVED}."
    for number, document in enumerate(record["documents"], 1):
        if not _is_official(document):
            yield f"document {number} is {repr(document)[:60]}. Write it as {ADDRESS}PMID."
        elif document in record["documents"][: number - 1]:
            yield f"document {number} is repeated. List each once."
    for number, snippet in enumerate(record["snippets"], 1):
        if fault := _snippet_fault(snippet):
            yield f"snippet {number} {fault}."


def _is_official(document: object) -> bool:
    return isinstance(document, str) and bool(_OFFICIAL.fullmatch(document))


def _snippet_fault(snippet: Any) -> str | None:
    if not isinstance(snippet, dict) or not isinstance(snippet.get("text"), str):
        return 'has no "text". Write it as {"document": ..., "text": ..., ...}'
    if not _is_official(snippet.get("document")):
        return f'needs a "document", written as {ADDRESS}PMID'
    for key in _SECTIONS:
        if snippet.get(key) not in ("title", "abstract"):
            return f'needs a "{key}": title or abstract'
    for key in _OFFSETS:
        if type(snippet.get(key)) is not int or snippet[key] < 0:
            return f'needs an "{key}": a whole number from 0'
    first, last = (snippet[key] for key in _OFFSETS)
    if snippet["beginSection"] == snippet["endSection"] and first > last:
        return "ends before it begins. Correct its offsets"
    return None
