"""RIS, as Zotero, EndNote, Mendeley, Embase, Ovid and Scopus write it."""

import re
from collections.abc import Iterator

from biosift.errors import InputError
from biosift.files.limits import TOO_LONG
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import (
    CUT_SHORT,
    NO_TEXT,
    Article,
    abstract_of,
    parse_doi,
    parse_pmid,
)
from biosift.formats.parsing.tagged import Tagged
from biosift.text.document import Document

# Text pasted from a web page or a word processor has no-break spaces and en dashes.
_FIELD = re.compile(r"([A-Z][A-Z0-9]|PMID)(?:[ \xa0]{2}[-\u2013]| -(?=\s|$)|\t-|(?<=PMID)-)")
_OPENING = re.compile(r"(?m)^TY\s{1,2}[-\u2013][ \xa0]*\w*\s*^[A-Z][A-Z0-9]\s{1,2}[-\u2013]")


def recognises(source: Source) -> bool:
    return bool(_OPENING.search(source.opening))


def read(source: Source) -> Iterator[Document | Skipped]:
    record: Tagged | None = None
    line, has_endings = "", False
    for number, line in enumerate(source.lines(), 1):
        field = _FIELD.match(line)
        tag = field[1] if field else None
        if record and tag in ("TY", "ER"):
            yield _document(record)
            record, has_endings = None, has_endings or tag == "ER"
        if record is None and tag not in (None, "ER"):
            record = Tagged(number)
        if record:
            record.add(tag, line[field.end() if field else 0 :])
    if record and (has_endings or not line.endswith(("\n", "\r"))):
        yield Skipped(record.where, CUT_SHORT)
    elif record:
        yield _document(record)
    elif not has_endings:
        raise InputError("it has no RIS fields such as 'TY  - '; leave out --from")


def _document(record: Tagged) -> Document | Skipped:
    if record.is_too_large:
        return Skipped(record.where, TOO_LONG)
    links = [link for link in record.all("UR", "L2", "LK") if "doi.org/" in link]
    notes = record.lines("N1", "M3", "PT")
    document = Article(
        title=record.first("TI", "T1", "CT", "BT"),
        abstract=abstract_of("\n".join(record.all("AB") or record.all("N2"))),
        pmid=next(filter(None, map(parse_pmid, _pmid_candidates(record))), ""),
        doi=next(filter(None, map(parse_doi, record.all("DO", "DI", "M3", "L3") + links)), ""),
        date=" ".join(record.all("PY", "Y1", "DA")),
        journal=record.first("JF", "T2", "JO", "JA", "J2"),
        retracted=any(note.lower() in ("retracted publication", "retracted") for note in notes),
    ).document()
    return document if document.text else Skipped(record.where, NO_TEXT)


def _pmid_candidates(record: Tagged) -> Iterator[str]:
    """RIS has no PMID field. A bare number is one only where its database puts one."""
    yield from (value.split()[0] for value in record.all("PMID", "PM"))
    for line in record.lines("AN", "N1", "M2", "C2", "C5", "U1", "U2", "UR", "L2", "LK"):
        if re.match(r"(?i)pmid|pubmed|medline:|https?://[\w./]*pubmed", line):
            yield line
    database = " ".join(record.all("DB", "DP")).lower()
    if "embase" in database or record.first("U2").startswith("L"):
        yield from record.all("C5", "C2")
    elif "scopus" in database:
        yield from record.all("C2")
    elif "ovid medline" in database:
        yield from record.all("AN", "ID")
    elif not database or re.search(r"nlm|medline|pubmed(?! central)", database):
        yield from (number for number in record.all("AN") if re.fullmatch(r"[1-9]\d{0,7}", number))
