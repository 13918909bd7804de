"""MEDLINE, which PubMed saves as its "PubMed" format and as `.nbib`."""

import re
from collections.abc import Iterator

from biosift.errors import InputError
from biosift.files.limits import TOO_LONG
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import CUT_SHORT, NO_TEXT, WRONG_FORMAT, Article, abstract_of
from biosift.formats.parsing.tagged import Tagged
from biosift.text.document import Document

# The dash stands in the fifth column, which tells "AB  - " from a wrapped "DNA - ".
# Word processors turn it into an en dash.
_FIELD = re.compile(
    r"(?=.{4}[-\u2013]|(?:PMID|TI|AB)\s*-)([A-Z][A-Z0-9]{1,3})\s{0,3}[-\u2013](?:\s|$)"
)
_OPENING = re.compile(
    r"(?m)^(?:PMID ?-[ \xa0]*\d*|PMC\s[-\u2013]\sPMC\d+)\s*^[A-Z]{2,4}\s{0,3}[-\u2013]\s"
)
_FIRST_TAGS = ("PMID", "OWN", "STAT", "TI")


def recognises(source: Source) -> bool:
    return bool(_OPENING.search(source.opening))


def read(source: Source) -> Iterator[Document | Skipped]:
    record: Tagged | None = None
    line, after_blank, has_endings = "", False, False
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            after_blank = True
            continue
        field = _FIELD.match(line)
        if field and (record is None or _starts_another(field[1], record, after_blank)):
            if record:
                has_endings = "SO" in record
                yield _document(record)
            record = Tagged(f"line {number:,}")
        if record:
            record.add(field[1] if field else None, line[field.end() if field else 0 :])
        after_blank = False
    if record is None:
        raise InputError(f"it has no MEDLINE fields such as 'PMID- '; {WRONG_FORMAT}")
    # Nothing marks a record's end, but PubMed writes SO last, and ends every line.
    signs = has_endings + ("OWN" in record) + (not line.endswith(("\n", "\r")))
    if signs > 1 and "SO" not in record and "BTI" not in record:
        yield Skipped(record.where, CUT_SHORT)
    else:
        yield _document(record)


def _starts_another(tag: str, record: Tagged, after_blank: bool) -> bool:
    if tag == "PMID" and "PMID" in record:
        return True
    if not after_blank:
        return False
    is_titled = "TI" in record or "BTI" in record
    return "SO" in record or (tag in _FIRST_TAGS and is_titled) or (tag == "PMC" and tag in record)


def _document(record: Tagged) -> Document | Skipped:
    where = record.where + (f" ({record.first('PMID')[:20]})" if "PMID" in record else "")
    if record.is_too_large:
        return Skipped(where, TOO_LONG)
    others = [text for text in record.all("OAB") if "available from the publisher" not in text]
    document = Article(
        title=record.first("TI", "TT", "BTI"),
        abstract=abstract_of(" ".join(record.all("AB") or others[:1])),
        pmid=record.first("PMID"),
        pmcid=record.first("PMC"),
        doi=next((id for id in record.all("AID", "LID") if id.endswith("[doi]")), ""),
        date=record.first("DP"),
        journal=record.first("JT", "TA", "BTI"),
        retracted="Retracted Publication" in record.all("PT") or "RIN" in record,
    ).document()
    return document if document.text else Skipped(where, NO_TEXT)
