"""What a record is known by."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from biosift.formats.parsing.article import parse_doi, parse_pmid
from biosift.text.citation import fact
from biosift.text.document import Document

# Shorter bare numbers are more often row numbers.
_PMID_AS_ID = re.compile(r"(?i)pmid[-_: ]?([1-9][0-9]{0,8})|([1-9][0-9]{6,7})")
_UNNAMED = re.compile(r"(?:text|stdin)(?:-[0-9]+)?")  # the ids of typed text and of a pipe
_SEPARATORS = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Keys:
    """`origin` is a record's file, `name` tells it from others there, and `digest` is of its text.

    `pmid` may be a guess: see `stated_pmid`.
    """

    pmid: str | None
    doi: str | None
    name: str
    origin: str | None
    digest: bytes

    @classmethod
    def of(cls, document: Document) -> Self:
        digest = hashlib.sha256(document.text.encode()).digest()[:16]
        pmid = parse_pmid(fact(document, "pmid"))
        if not pmid and (found := _PMID_AS_ID.fullmatch(document.id)):
            pmid = found[1] or found[2]
        doi = parse_doi(fact(document, "doi"))
        if not doi and document.id.startswith("10."):
            doi = parse_doi(document.id)
        source, name = fact(document, "source"), document.id
        is_place = re.fullmatch(f"{re.escape(_stem(document))}-[0-9]+", name)
        if is_place or (not source and _UNNAMED.fullmatch(name)):
            name = fact(document, "title") or digest.hex()  # its place changes with each export
        return cls(pmid or None, doi.lower() or None, name, _origin(source), digest)


def stated_pmid(document: Document) -> str:
    """Return the PMID, if the input called it one. A bare number may belong to any list."""
    if not document.meta.get("pmid_guessed") and (pmid := parse_pmid(fact(document, "pmid"))):
        return pmid
    found = _PMID_AS_ID.fullmatch(document.id)
    return (found and found[1]) or ""


def is_citation(document: Document) -> bool:
    """Whether this is a database's record of a paper, and not a note on it or a part of it."""
    return bool(fact(document, "title") and fact(document, "journal") and stated_pmid(document))


def is_excerpt(document: Document) -> bool:
    """Whether this is a sentence or a row that biosift exported."""
    return "excerpt" in document.meta


def is_whole_file(document: Document) -> bool:
    """Whether the record is all that its file holds, and so is named after it."""
    return document.id == _stem(document)


def handle(id: str) -> str:
    """Return what every output format keeps of an id: its letters and digits, in groups."""
    return _SEPARATORS.sub(" ", id.casefold()).strip() or id


def _stem(document: Document) -> str:
    return Path(fact(document, "source").removesuffix(".gz")).stem


def _origin(source: str) -> str | None:
    """Return the file's whole path. One that is not here cannot be told from its namesakes."""
    try:
        return ascii(str(Path(source).resolve())) if Path(source).is_file() else None
    except (OSError, ValueError):
        return None
