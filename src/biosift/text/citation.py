"""Where a document came from, as a spreadsheet or a report shows it."""

import re
from bisect import bisect_right
from typing import Any
from urllib.parse import quote

from biosift.text.document import Document, Span

_PMID = re.compile(r"[1-9][0-9]{0,8}")
# Shorter bare numbers are more often row numbers, and a wrong link is worse than none.
_PMID_AS_ID = re.compile(r"(?i)pmid[-_: ]?([1-9][0-9]{0,8})|([1-9][0-9]{6,7})")
_DOI = re.compile(r"10\.[0-9]{4,9}/\S{1,200}")


def fact(document: Document, key: str) -> str:
    """Return a value of `meta` as text. JSON Lines input may have put anything there."""
    value = document.meta.get(key)
    return "" if value is None or isinstance(value, dict | list) else str(value)


def link(document: Document) -> str:
    """Return the article's address at PubMed, else its DOI's, else nothing."""
    pmid = fact(document, "pmid")
    if not _PMID.fullmatch(pmid):
        found = _PMID_AS_ID.fullmatch(document.id)
        pmid = found[1] or found[2] if found else ""
    if pmid:
        return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"
    for doi in (fact(document, "doi"), document.id):
        if _DOI.fullmatch(doi):
            return f"https://doi.org/{quote(doi, errors='replace')}"
    return ""


def sections(document: Document) -> list[tuple[int, int, str]]:
    """Return (start, end, title) for the entries of `meta.sections` that have that shape."""
    listed: Any = document.meta.get("sections")
    return sorted(
        (section["start"], section["end"], str(section.get("title") or ""))
        for section in (listed if isinstance(listed, list | tuple) else ())
        if isinstance(section, dict)
        and type(section.get("start")) is type(section.get("end")) is int
    )


def section_at(sections: list[tuple[int, int, str]], offset: int) -> str:
    """Return the title of the innermost section that holds `offset`."""
    begun = reversed(range(bisect_right(sections, offset, key=lambda section: section[0])))
    return next((sections[n][2] for n in begun if offset < sections[n][1]), "")


def excerpt_span(document: Document) -> Span | None:
    """Return where an excerpt lies in its paper, if it is one and says so."""
    match document.meta.get("excerpt"):
        case {"start": int(start), "end": int(end)}:
            return start, end
    return None
