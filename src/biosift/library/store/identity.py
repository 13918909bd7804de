"""When two records are one paper, and what is kept of each."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from biosift.formats.parsing.article import parse_doi, parse_pmid
from biosift.text.citation import fact
from biosift.text.document import Document

# Shorter bare numbers are more often row numbers, and a wrong merge would lose a document.
_PMID_AS_ID = re.compile(r"(?i)pmid[-_: ]?([1-9][0-9]{0,8})|([1-9][0-9]{6,7})")
_UNNAMED = re.compile(r"(?:text|stdin)(?:-[0-9]+)?")  # the ids of --text and of a pipe
_YEAR = re.compile(r"\s*([12][0-9]{3})(?![0-9])")
_ABSTRACT_CHARACTERS = 6_000  # a longer text has a body
_OF_THE_TEXT = ("sections", "has_abstract", "pages", "source", "title", "model")


@dataclass(frozen=True, slots=True)
class Keys:
    """What a record is known by. `origin` is its file, and `name` tells it from others there."""

    pmid: str | None
    doi: str | None
    name: str
    origin: str | None
    digest: bytes

    @classmethod
    def of(cls, document: Document) -> Self:
        digest = hashlib.sha256(document.text.encode()).digest()[:16]
        if "excerpt" in document.meta:  # a sentence from `search` must not replace its paper
            return cls(None, None, document.id, None, digest)
        pmid = parse_pmid(fact(document, "pmid"))
        if not pmid and (found := _PMID_AS_ID.fullmatch(document.id)):
            pmid = found[1] or found[2]
        doi = parse_doi(fact(document, "doi"))
        if not doi and document.id.startswith("10."):
            doi = parse_doi(document.id)
        source, name = fact(document, "source"), document.id
        stem = re.escape(Path(source.removesuffix(".gz")).stem)
        if re.fullmatch(f"{stem}-[0-9]+", name) or (not source and _UNNAMED.fullmatch(name)):
            name = fact(document, "title") or digest.hex()  # its place changes with each export
        return cls(pmid or None, doi.lower() or None, name, _origin(source), digest)


def _origin(source: str) -> str | None:
    """Only a file that is here can be told from another of the same name."""
    try:
        return ascii(str(Path(source).resolve())) if Path(source).is_file() else None
    except (OSError, ValueError):
        return None


def year(document: Document) -> int | None:
    found = _YEAR.match(fact(document, "year"))
    return int(found[1]) if found else None


def is_abridged(new: Document, old: Document) -> bool:
    """True where `new` is a title beside an abstract, or an abstract beside the full text."""
    if len(old.text) > max(_ABSTRACT_CHARACTERS, 2 * len(new.text)):
        return len(new.text) <= _ABSTRACT_CHARACTERS
    if not new.text.strip():
        return True
    lost_abstract = new.meta.get("has_abstract") is False is not old.meta.get("has_abstract")
    return lost_abstract and len(new.text) < len(old.text)


def merged_meta(kept: Document, other: Document) -> Mapping[str, Any]:
    """`other` fills the gaps of `kept`. Few exports can say retracted, so one mark is enough."""
    meta = {key: value for key, value in other.meta.items() if key not in _OF_THE_TEXT}
    meta |= {key: value for key, value in kept.meta.items() if value is not None or key not in meta}
    if "title" in other.meta and not meta.get("title"):
        meta["title"] = other.meta["title"]
    if other.meta.get("retracted") is True:
        meta["retracted"] = True
    return meta
