"""Files that people may well give and biosift does not read, each with what to do about it."""

import re

from biosift.errors import option
from biosift.files.decoding import undecodable
from biosift.files.folders import ANNOTATION_SUFFIXES
from biosift.files.source import Source
from biosift.formats.parsing.xml_records import root_name

_AS_RIS = "export the records as RIS or CSV"
_AS_TEXT = f"or read it as plain text with {option('format', 'text')}"
_FETCH = f"to fetch the papers, give the file to {option('pmid')}"
_SIGNATURES = (
    (rb"\xd0\xcf\x11\xe0", "it is an old or encrypted Office file; save it as .xlsx or as text"),
    (rb"PK\x03\x04.*word/", "it is a Word document; save it as plain text or PDF"),
    (rb"PK\x03\x04.*opendocument", "it is an OpenDocument file; save it as .xlsx or as text"),
    (
        rb"PK\x03\x04|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]",
        "it is an archive; unpack it, and give the folder",
    ),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*",
        "it is a picture; give text, or leave it out",
    ),
    (rb"SQLite format 3\0", f"it is a database; {_AS_RIS}, or leave it out"),
    (rb"\{\\rtf", "it is rich text; save it as plain text"),
)
_OPENINGS = (
    (r"(?i)<!doctype html|<html", "it is a web page; save the article as PDF or plain text"),
    (  # highlighted text, the table of relations, and SIF
        r".* \((?:no triggers\)\n|(?:no|\d+) (?:trigger|event)s?[\w, ]*\)\n(?s:.*?)\|[A-Z]\w+\])|"
        r"Agent +Effect +Target +(?:Score|Papers)\b|"
        r"[^\t\n]+\t(?:increases|decreases|regulates|binds)\w*\t[^\t\n]+(?:\n|\Z)",
        f"it is biosift's output, and no paper; leave it out, {_AS_TEXT}",
    ),
    (r"%0 \w.*\n%\w ", "it is EndNote's tagged format; export the records as RIS or XML"),
    (r"RT [A-Z].*\n(?:SR|ID|A1|T1) ", f"it is RefWorks' tagged format; {_AS_RIS}"),
    (r"Record #1 of \d+\nID: ", f"it is Cochrane's plain text; {_AS_RIS}"),
    (r"RECORD 1\s+TITLE\n", f"it is Embase's plain text; {_AS_RIS}"),
    (r"<1>\n(?:[A-Z]{2}  ?- |Unique Identifier|Accession)", f"it is Ovid's plain text; {_AS_RIS}"),
    (
        r"(?i)(?:pmids?\n)?(?:(?:pmid:? ?)?\d{4,9}(?:\.0)?[,;\s]++){2,}+\d*\Z|"
        r"(?:(?:pmid:? ?)?\d{4,9}\s++)\d{4,9}\Z",
        f"it is a list of PMIDs; {_FETCH}",
    ),
    (
        r"1: (?:.+\n){0,20}.*\bPMID:\s\d+[.;]",
        f"it is PubMed's summary, which has no abstracts; {_FETCH}",
    ),
    (
        r'\{\s*"questions"\s*:\s*\[',
        "it holds BioASQ questions, not papers; the command `biosift answer` takes it",
    ),
    (
        r'\[\s*\{\s*"|\{\s*\n\s*"',
        'it is JSON, but not JSON Lines or BioC; write {"id": ..., "text": ...} on each line',
    ),
)
_NEVER_PLAIN = {
    ".pdf": "a PDF", ".xlsx": "a workbook", ".xml": "XML", ".nxml": "XML", ".ris": "RIS",
    ".nbib": "MEDLINE", ".bib": "BibTeX", ".json": "JSON Lines or BioC",
}  # fmt: skip


def refusal(source: Source) -> str | None:
    """Say why an input that no format recognised is not plain text either, if it is not."""
    for signature, cause in _SIGNATURES:
        if re.match(signature, source.head, re.DOTALL):
            return cause
    if source.opening.count("\0") > len(source.opening) / 50:
        return f"{undecodable(source.codec)}, unless it is not text at all"
    for opening, cause in _OPENINGS:
        if re.match(opening, source.opening):
            return cause
    if source.suffix in ANNOTATION_SUFFIXES:
        return f"it holds annotations, but {source.stem}.txt is not beside it; add that file"
    root = root_name(source)
    if root and (source.opening.startswith("<?xml") or source.suffix in _NEVER_PLAIN):
        return (
            f"it is XML (<{root}>), but not PubMed, JATS, BioC or EndNote; convert it, {_AS_TEXT}"
        )
    if source.suffix in _NEVER_PLAIN:
        state = f"not {_NEVER_PLAIN[source.suffix]}" if source.opening else "empty"
        return f"it is {state}; export or download it again, {_AS_TEXT}"
    return None
