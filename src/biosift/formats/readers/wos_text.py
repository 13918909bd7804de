"""Web of Science's "Plain text file", usually saved as savedrecs.txt."""

import re
from collections.abc import Iterator

from biosift.errors import InputError
from biosift.files.limits import MAX_OVERRUN, MAX_RECORD, TOO_LONG, grown
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import CUT_SHORT, WRONG_FORMAT
from biosift.formats.parsing.citations import citation_document
from biosift.formats.parsing.tagged import Tagged
from biosift.text.document import Document

_OPENING = re.compile(r"FN [^\n]*\n\s*VR \d|PT [A-Z] *\n\s*[A-Z][A-Z0-9] \w")
# A new line in an abstract is a new paragraph, but older exports also wrap within a sentence.
_WRAP = re.compile(r"(?<![.?!])\n|\n(?=[a-z])")
# Its tags, and RIS's for them. Its DA is the day of the export, and EA that of early access.
_TAGS = {
    "TI": "TI", "AB": "AB", "SO": "JF", "PY": "PY", "EA": "DA", "DI": "DO", "PM": "PM",
    "DT": "PT", "UT": "N1",
}  # fmt: skip


def recognises(source: Source) -> bool:
    return bool(_OPENING.match(source.opening))


def read(source: Source) -> Iterator[Document | Skipped]:
    lines: list[str] = []
    start = size = 0
    for number, line in enumerate(source.lines(), 1):
        line = line.replace("\xa0", " ") if "\xa0" in line[:3] else line
        if line.startswith("PT "):
            if lines:
                yield Skipped(f"line {start:,}", "it has no ER line; export it again")
            lines, start, size = [line], number, 0
        elif lines and line.rstrip() == "ER":
            where = f"line {start:,}"
            yield Skipped(where, TOO_LONG) if size > MAX_RECORD else _document(lines, where)
            lines = []
        elif lines and line.strip():
            if (size := grown(size, line)) > MAX_OVERRUN:
                raise InputError(TOO_LONG)
            if size <= MAX_RECORD:
                lines.append(line)
    if lines:
        yield Skipped(f"line {start:,}", CUT_SHORT)
    elif not start and not recognises(source):
        raise InputError(f"it has no Web of Science fields such as 'PT J'; {WRONG_FORMAT}")


def _document(lines: list[str], where: str) -> Document | Skipped:
    """Parse one record. Given a whole file, rispy would hold it all and drop a cut record."""
    from rispy import WokParser

    mapping = {tag: tag for tag in ("PT", *_TAGS)}
    parser = WokParser(mapping=mapping, list_tags=list(_TAGS), skip_unknown_tags=True)
    [fields] = parser.parse_lines(iter([*lines, "ER"]))
    joined = {ris: " ".join(fields.get(tag, ())) for tag, ris in _TAGS.items()}
    joined["AB"] = _WRAP.sub(" ", "\n".join(fields.get("AB", ())))
    return citation_document(Tagged.of(where, joined.items()))
