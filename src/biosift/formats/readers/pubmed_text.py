"""PubMed's "Abstract (text)" export: wrapped paragraphs, which only their order tells apart."""

import re
from collections.abc import Iterator

from biosift.errors import InputError
from biosift.files.limits import MAX_RECORD, TOO_LONG, line_size
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import CUT_SHORT, NO_TEXT, WRONG_FORMAT, Article, Section
from biosift.text.document import Document

_PMID_LINE = re.compile(r"(?m)^PMID: *(\d+)(?: +\[[^\]\n]*\])?[ \t\r]*$")
_NUMBER = re.compile(r"\d{1,6}\. ")
_CITATION = re.compile(r"(?:\d+\. )?(.{2,200}?)\.? ((?:1[6-9]|20)\d\d)(?:[;:.(]| [A-Z][a-z]{2})")
_ID_LINE = re.compile(r"(DOI|PMCID|PMID): *(\S+)")
_RETRACTED = re.compile("RETRACTED ARTICLE|Retraction in")
_APPARATUS = re.compile(
    r"""(?x) Author\ information: | (?:Collaborators|Investigators): | \[Article\ in\ .*\]$
    | Conflict\ of\ interest\ statement: | Publisher:
    | (?:Copyright|©|\([Cc]\)\ ?\d{4}|Published\ by\ ) | This\ article\ is\ protected\ by"""
)
# The other ways in which a publisher's line reads. It is short, and ends the abstract.
_RIGHTS = re.compile(
    r"(?i)copyright:? (?:©|\(c\)|\d{4})|(?:^|\s)(?:©|\(c\) ?\d{4})|all rights reserved|"
    r"u\.?s\.? government work|in the public domain in|creative commons|^this is an open.access"
)
_LINK = re.compile(  # a heading on a line of its own, above citations
    r"(?:Comment|Erratum|Update|Retraction|Republished|Reprint|Expression of [Cc]oncern|Dataset|"
    r"Corrected and republished|Retracted and republished|Summary for patients|Original report)"
    r"[a-z ]{0,12} (?:in|on|of|for|from)"
)


def recognises(source: Source) -> bool:
    opening = source.opening
    first = " ".join(opening[:600].removeprefix("RETRACTED ARTICLE").split())
    has_citation = _NUMBER.match(first) or _CITATION.match(first)
    # A consortium's affiliations can push the first PMID out of the head.
    has_parts = _PMID_LINE.search(opening) or "\nAuthor information:" in opening
    return bool(has_citation and has_parts and re.search(r"\n\s*\n", opening[:1000]))


def read(source: Source) -> Iterator[Document | Skipped]:
    paragraphs: list[list[str]] = [[]]
    size = start = found = 0
    for number, line in enumerate(source.lines(), 1):
        if (size := size + line_size(line)) > MAX_RECORD:
            raise InputError(TOO_LONG)
        if not (line := line.strip()):
            paragraphs += [[]] if paragraphs[-1] else []
            continue
        start = start or number
        paragraphs[-1].append(line)
        if _PMID_LINE.match(line):
            found += 1
            yield from _documents(paragraphs, f"line {number:,}")
            paragraphs, size, start = [[]], 0, 0
    if any(lines and _is_numbered_citation(lines) for lines in paragraphs):
        yield Skipped(f"line {start:,}", CUT_SHORT)
    elif not found:
        raise InputError(f"it has no line such as 'PMID: 123'; {WRONG_FORMAT}")


def _is_numbered_citation(lines: list[str]) -> bool:
    return bool(_NUMBER.match(lines[0]) and _CITATION.match(" ".join(lines)[:400]))


def _documents(paragraphs: list[list[str]], where: str) -> Iterator[Document | Skipped]:
    ids = {found[1]: found[2] for line in paragraphs[-1] if (found := _ID_LINE.match(line))}
    paragraphs[-1] = [line for line in paragraphs[-1] if not _ID_LINE.match(line)]
    paragraphs = [lines for lines in paragraphs if lines]
    # The record before may have left its conflict of interest statement, which follows its PMID.
    numbered = [at for at, lines in enumerate(paragraphs) if _NUMBER.match(lines[0])]
    citations = [at for at in numbered if _is_numbered_citation(paragraphs[at])]
    if len(citations) > 1 and citations[-1] + 2 < len(paragraphs):
        yield Skipped(f"the record before {where}", "it has no PMID line; export it again")
        citations = citations[-1:]
    first = next(iter(citations + numbered), 0)
    is_retracted = any(_RETRACTED.fullmatch(lines[0]) for lines in paragraphs)
    unmarked = (lines for lines in paragraphs[first:] if lines != ["RETRACTED ARTICLE"])
    texts = [
        "\n".join(lines)
        for at, lines in enumerate(unmarked)
        # The citation and the title come first, and a title may start with "Copyright".
        if at < 2 or not (_APPARATUS.match(lines[0]) or _LINK.fullmatch(lines[0]))
    ]
    if len(texts) < 2:
        yield Skipped(f"{where} ({ids['PMID']})", NO_TEXT)
        return
    citation, title, *rest = (text.replace("\n", " ") for text in texts)
    if book := next((text for text in (title, *rest[:1]) if text.startswith("In: ")), None):
        # A chapter opens with its title; its authors and its book follow.
        title, rest = _NUMBER.sub("", citation, count=1), rest[1:] if book != title else rest
        journal, date = "", book
    else:
        rest = rest[1:] if rest and _is_byline(rest[0]) else rest
        parts = _CITATION.match(citation)
        journal, date = (parts[1], parts[2]) if parts else ("", "")
    if rest and _is_rights_line(rest[-1], follows_abstract=len(rest) > 1):
        rest = rest[:-1]
    yield Article(
        title=title,
        abstract=[Section("Abstract", "\n".join(rest))],
        pmid=ids["PMID"],
        pmcid=ids.get("PMCID", ""),
        doi=ids.get("DOI", "") or citation.partition(" doi: ")[2],
        date=date,
        journal=journal,
        retracted=is_retracted,
    ).document()


def _is_rights_line(text: str, *, follows_abstract: bool) -> bool:
    """Tell a publisher's line from a short abstract, which may end in "© 2020" too."""
    found = _RIGHTS.search(text) if len(text) < 500 else None
    is_labelled = re.match("[A-Z ]{4,}: ", text)
    return bool(found and not is_labelled and (follows_abstract or found.start() < 15))


def _is_byline(text: str) -> bool:
    """Tell a list of authors, which is mostly capitalised words, from an abstract."""
    words = text[:400].split()
    capitalised = sum(not word[0].islower() for word in words)
    return text == "[No authors listed]" or capitalised > 0.55 * len(words)
