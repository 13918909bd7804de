"""RIS, as reference managers and most databases write it."""

import re
from collections.abc import Iterator

from biosift.errors import InputError
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import CUT_SHORT, WRONG_FORMAT
from biosift.formats.parsing.citations import TITLE_TAGS, citation_document
from biosift.formats.parsing.tagged import Tagged
from biosift.text.document import Document

# Text pasted from a web page or a word processor has no-break spaces and en dashes.
_FIELD = re.compile(r"([A-Z][A-Z0-9]|PMID)(?:[ \xa0]{2}[-\u2013]| -(?=\s|$)|\t-|(?<=PMID)-)")
# Where tags have their two spaces, "AD - a disease" within an abstract is a line of its text.
_WORDS, _ABSTRACT_TAGS = re.compile(r"(?!ER|DO|PY|TI)\w\w - "), ("AB", "N2")
_OPENING = re.compile(r"(?m)^TY\s{1,2}[-\u2013][\w \xa0]*+\s*^[A-Z][A-Z0-9]\s{1,2}[-\u2013]")


def recognises(source: Source) -> bool:
    return bool(_OPENING.search(source.opening))


def read(source: Source) -> Iterator[Document | Skipped]:
    record: Tagged | None = None
    line, has_endings, is_spaced, open_tag = "", False, False, ""
    for number, line in enumerate(source.lines(), 1):
        field = _FIELD.match(line)
        if field and field[1] == "TY":
            is_spaced = line.startswith("TY  ")
        elif field and is_spaced and open_tag in _ABSTRACT_TAGS and _WORDS.match(line):
            field = None
        tag = field[1] if field else None
        open_tag = tag or open_tag
        if record and tag in ("TY", "ER"):
            if tag == "ER" or _is_record(record):
                yield citation_document(record)
            record, has_endings = None, has_endings or tag == "ER"
        if record is None and tag not in (None, "ER"):
            record = Tagged(f"line {number:,}")
        if record:
            record.add(tag, line[field.end() if field else 0 :])
    if record and _is_record(record):
        is_cut = has_endings or not line.endswith(("\n", "\r"))
        yield Skipped(record.where, CUT_SHORT) if is_cut else citation_document(record)
    elif not has_endings:
        raise InputError(f"it has no RIS fields such as 'TY  - '; {WRONG_FORMAT}")


def _is_record(fields: Tagged) -> bool:
    """Tell a record from the stray fields that Ovid leaves between two."""
    return any(tag in fields for tag in ("TY", "AB", "N2", *TITLE_TAGS))
