"""EndNote's XML, which Zotero, Mendeley and screening tools write too."""

import re
from collections.abc import Iterator

from biosift.errors import InputError
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import WRONG_FORMAT, is_exponent
from biosift.formats.parsing.citations import citation_document
from biosift.formats.parsing.tagged import Tagged
from biosift.formats.parsing.xml_records import Element, records, root_name
from biosift.text.document import Document

# Its elements, and RIS's tags for them.
_TAGS = {
    "titles/title": "TI",
    "abstract": "AB",
    "periodical/full-title": "JF",
    "titles/secondary-title": "T2",
    "titles/alt-title": "J2",
    "dates/year": "PY",
    "dates/pub-dates/date": "DA",
    "electronic-resource-num": "DO",
    "accession-num": "AN",
    "remote-database-name": "DB",
    "remote-database-provider": "DP",
    "urls/*/url": "UR",
    "notes": "N1",
    "work-type": "M3",
} | {f"custom{number}": f"C{number}" for number in range(1, 9)}

# The Symbol font draws these Latin letters as Greek ones.
_SYMBOL_FONT = str.maketrans(
    "abgdezhqiklmnxoprstufcywGDQLXPSFYW", "αβγδεζηθικλμνξοπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
)


def recognises(source: Source) -> bool:
    root = root_name(source)
    return (root == "xml" and "<records" in source.opening) or (
        root == "records" and "<ref-type" in source.opening
    )


def read(source: Source) -> Iterator[Document | Skipped]:
    number = 0
    for number, record in enumerate(records(source, ["record"]), 1):
        if isinstance(record, Skipped):
            yield record
        else:
            fields = ((tag, _text(e)) for path, tag in _TAGS.items() for e in record.iterfind(path))
            yield citation_document(Tagged.of(f"record {number:,}", fields))
    if not number and not recognises(source):
        raise InputError(f"it holds no EndNote <record>; {WRONG_FORMAT}")


def _text(field: Element) -> str:
    """Join a field's runs of one style. EndNote ends a paragraph with a carriage return."""
    parts = [field.text or ""]
    for run in field:
        text = "".join(map(str, run.itertext()))
        if run.get("font") == "Symbol":
            text = text.translate(_SYMBOL_FONT)
        before = next((part for part in reversed(parts) if part), "")
        if "superscript" in run.get("face", "") and before[-1:].isdigit() and is_exponent(text):
            text = f"^{text}"
        tail = run.tail or ""
        parts += filter(None, (text, "" if tail.isspace() and "\n" in tail else tail))
    lines = (line.strip() for line in re.split(r"[\r\n]+", "".join(parts)))
    return (" " if field.tag == "title" else "\n").join(filter(None, lines))
