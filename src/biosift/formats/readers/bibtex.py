"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from biosift.errors import InputError
from biosift.files.limits import MAX_LATEX, MAX_OVERRUN, MAX_RECORD, TOO_LONG, grown
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import CUT_SHORT, WRONG_FORMAT
from biosift.formats.parsing.citations import citation_document
from biosift.formats.parsing.latex import latex_text
from biosift.formats.parsing.tagged import Tagged
from biosift.text.document import Document

_BLOCK = re.compile(r"(?m)^[ \t]*@\w+[ \t]*[{(]")
_ENTRY = re.compile(r"(?m)^[ \t]*@\w+[ \t]*[{(](?:[^,={}]{0,200},)?\s*+[\w-]+\s*=")
_KEYLESS = re.compile(r"\A(?!\s*@(?i:string))(\s*@\w+[ \t]*\{)(?=\s*[\w-]+\s*=)")  # from EndNote
_PIECE = r'(?:"([^"]*)"|\{([^{}]*)\}|([\w.:-]+))'
_JOINED = re.compile(rf"{_PIECE}(?:\s*#\s*{_PIECE})*+")
# Its fields, and RIS's tags for them. Only the first group holds LaTeX.
_PROSE = {
    "title": "TI", "abstract": "AB", "abstractnote": "N2", "journal": "JF", "journaltitle": "JF",
    "booktitle": "T2", "shortjournal": "J2",
}  # fmt: skip
_FACTS = {
    "year": "PY", "date": "DA", "doi": "DO", "pmid": "PM", "pubmed_id": "PM", "pubmed-id": "PM",
    "pubmed": "PM", "pmcid": "PMC", "pmc": "PMC", "url": "UR", "note": "N1", "annote": "N1",
    "unique-id": "N1", "type": "PT", "document_type": "PT", "publication_type": "PT",
}  # fmt: skip

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # a fault is reported below


def recognises(source: Source) -> bool:
    """Tell BibTeX, which may have a banner above it, from prose that quotes an entry."""
    if not (_ENTRY.search(source.opening) and (first := _BLOCK.search(source.opening))):
        return False
    above = re.sub(r"(?m)^[ \t]*%.*", "", source.opening[: first.start()]).strip()
    is_banner = len(above) < 200 and not re.search(r"(?m)[.:!?`]\s*$", above)
    return is_banner or source.suffix in (".bib", ".bibtex")


def read(source: Source) -> Iterator[Document | Skipped]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock, String

    strings: dict[str, str] = {}
    where = ""
    for where, text, is_last in _blocks(source):
        if text is None:
            yield Skipped(where, TOO_LONG)
            continue
        for block in parse_string(_KEYLESS.sub(r"\1key,", text), []).blocks:
            if isinstance(block, ParsingFailedBlock):
                block = block.ignore_error_block or block  # a repeated field or key does no harm
            if isinstance(block, String):
                strings[block.key.lower()] = _value(block.value, strings)
            elif isinstance(block, Entry):
                yield _document(block, strings, where)
            elif isinstance(block, ParsingFailedBlock):
                is_cut = is_last and text.count("{") > text.count("}")
                fault = "its braces, quotes or commas do not fit; mend it, or export it again"
                yield Skipped(where, CUT_SHORT if is_cut else fault)
    if not where:
        raise InputError(f"it has no BibTeX entries such as '@article{{'; {WRONG_FORMAT}")


def _blocks(source: Source) -> Iterator[tuple[str, str | None, bool]]:
    """Yield (place, text or None if too large, whether last), so that memory stays flat."""
    lines: list[str] = []
    where, size = "", 0
    for number, line in enumerate(source.lines(), 1):
        if _BLOCK.match(line):
            if where:
                yield where, "\n".join(lines) if size <= MAX_RECORD else None, False
            lines, where, size = [], f"line {number:,}", 0
        if (size := grown(size, line)) > MAX_OVERRUN:
            raise InputError(TOO_LONG)
        if size <= MAX_RECORD and not re.match(r"\s*%\s*(?:@|[\w-]+\s*=|\}\s*$)", line):
            lines.append(line.rstrip("\r\n"))
    if where:
        yield where, "\n".join(lines) if size <= MAX_RECORD else None, True


def _value(raw: str, strings: dict[str, str]) -> str:
    """Take off a value's braces or quotes, and put in the @string names that it is made of."""
    if _JOINED.fullmatch(raw := raw.strip()):
        pieces = re.findall(_PIECE, raw)[:100]
        text = "".join(a or b or strings.get(name.lower(), name) for a, b, name in pieces)
        return text[: max(len(raw), MAX_LATEX + 1)]  # names made of names could grow without end
    return raw[1:-1] if raw[:1] + raw[-1:] in ("{}", '""') else raw


def _document(entry: Any, strings: dict[str, str], where: str) -> Document | Skipped:
    values = {f.key.lower(): _value(f.value, strings) for f in reversed(entry.fields)}
    if any(len(values.get(name, "")) > MAX_LATEX for name in _PROSE):
        return Skipped(where, f"a field is over the limit of {MAX_LATEX:,} characters; split it")
    if values.get("subtitle") and values.get("title"):
        values["title"] += f": {values['subtitle'][:MAX_LATEX]}"
    if values.get("eprinttype", "").lower() in ("pubmed", "pmid"):
        values.setdefault("pmid", values.get("eprint", ""))
    fields = [(tag, latex_text(values[name])) for name, tag in _PROSE.items() if name in values]
    for name, tag in _FACTS.items():
        fact = values.get(name, "").replace("\\textunderscore", "_")
        fields.append((tag, re.sub(r"[\\{}]", "", fact)))
    return citation_document(Tagged.of(where, fields))
