"""A database's record as an article, whether it came as RIS, BibTeX, EndNote XML or a row."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from biosift.files.limits import TOO_LONG
from biosift.files.source import Skipped
from biosift.formats.parsing.article import (
    NO_TEXT,
    Article,
    Section,
    abstract_of,
    parse_doi,
    parse_pmid,
)
from biosift.formats.parsing.dialects import DIALECTS, Dialect, of_database
from biosift.formats.parsing.markup import plain_sections, plain_title
from biosift.formats.parsing.tagged import Tagged
from biosift.text.document import Document

TITLE_TAGS = ("TI", "T1", "CT", "BT")

_MARKED_PMIDS = [rule for dialect in DIALECTS for rule in dialect.marked_pmids]
_MARKED_EDITS = [rule for dialect in DIALECTS for rule in dialect.marked_edits]
_SIGNS = [(dialect.name, dialect.sign) for dialect in DIALECTS if dialect.sign]
_DOI_IN_QUERY = re.compile(r"[?&](?:id=doi:|rft_id=info:doi/|doi=)([^&#\s]+)")  # OpenURL
_LONGEST_NOTE = 2_000


def citation_document(record: Tagged) -> Document | Skipped:
    """Turn a record with RIS's tags into a document."""
    if record.is_too_large:
        return Skipped(record.where, TOO_LONG)
    article, extra = cited_article(record), dict[str, Any]()
    # EndNote files a PMID as the accession number, and may not say whose number that is.
    bare = [number for number in record.all("AN") if re.fullmatch(r"[1-9]\d{0,7}", number)]
    if bare and not article.pmid and not _database(record):
        article, extra = replace(article, pmid=bare[0]), {"pmid_guessed": True}
    document = article.document(**extra)
    return document if document.text else Skipped(record.where, NO_TEXT)


def cited_article(record: Tagged, *, verbatim: bool = False) -> Article:
    """Read the fields as their database means them. `verbatim` leaves the text as it stands."""
    dialect = of_database(_database(record)) or Dialect("")
    title, abstracts = record.first(*TITLE_TAGS), record.all("AB") or record.all("N2")
    cited = _citation(record.first("SO"))
    journal = record.first("JF", "T2", "JO", "JA", "J2")
    if cited and journal in ("", record.first("SO")):
        journal = cited["journal"]
    return Article(
        title=title if verbatim else plain_title(title),
        abstract=abstract_of("\n".join(abstracts)) if verbatim else _abstract(abstracts, dialect),
        pmid=next(filter(None, map(parse_pmid, _pmids(record, dialect))), ""),
        pmcid=re.sub(r"^https?://\S*/(?:PMC)?(\d+)/?$", r"\1", record.first("PMC")),
        doi=next(filter(None, map(parse_doi, _dois(record))), ""),
        date=" ".join([*record.all("PY", "Y1", "DA"), cited["date"] if cited else ""]),
        journal=plain_title(journal),
        retracted=_is_retracted(record),
    )


def _database(record: Tagged) -> str:
    signed = [name for name, (tag, sign) in _SIGNS if re.match(sign, record.first(tag))]
    return " ".join(record.all("DB", "DP") + signed)


def _citation(line: str) -> re.Match[str] | None:
    patterns = (dialect.citation for dialect in DIALECTS if dialect.citation)
    return next(filter(None, (re.match(p, line[:500]) for p in patterns)), None) if line else None


def _abstract(paragraphs: Iterable[str], dialect: Dialect) -> list[Section]:
    sections: list[Section] = []
    for part in (part for paragraph in paragraphs for part in plain_sections(paragraph)):
        text = spaced = part.text.replace("\xa0", " ")
        for pattern, replacement in (*dialect.edits, *_MARKED_EDITS):
            text = re.sub(pattern, replacement, text)
        text = part.text if text == spaced else text  # with no edit, its no-break spaces stay
        sections += [Section(part.title, kept.text) for kept in abstract_of(text)]
    if all(section.title == "Abstract" for section in sections):
        return abstract_of("\n".join(section.text for section in sections))
    return sections


def _pmids(record: Tagged, dialect: Dialect) -> Iterator[str]:
    """Yield what may be the PMID, best first. A bare number is one only where a rule says so."""
    yield from record.all("PMID", "PM")
    for tags, pattern in (*_MARKED_PMIDS, *dialect.pmids):
        for line in record.lines(*tags.split()):
            if found := re.match(pattern, line[:_LONGEST_NOTE]):
                yield found[1]


def _dois(record: Tagged) -> Iterator[str]:
    yield from record.all("DO", "DI", "M3", "L3")
    for link in record.all("UR", "L2", "LK"):
        if found := _DOI_IN_QUERY.search(link):
            yield unquote(found[1])
        elif "doi.org/" in link:
            yield link


def _is_retracted(record: Tagged) -> bool:
    return (
        any("retracted" in kind.lower() for kind in record.all("PT", "M3"))
        or any(n.lower() in ("retracted publication", "retracted") for n in record.lines("N1"))
        or record.first("RETRACTED").lower() in ("true", "yes", "y", "1", "1.0", "retracted")
    )
