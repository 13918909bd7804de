"""An article as one document, put together in the same way whichever format it came in."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from biosift.errors import option
from biosift.text.document import Document, Entity

NO_TEXT = "it has neither a title nor an abstract; add one, or remove the record"
CUT_SHORT = "the file ends in the middle of it; export or download the file again"
WRONG_FORMAT = f"leave out {option('format')}, or check the file"

_PMID = re.compile(
    r"""(?ix) '? (?: (?:pmid|pubmed(?:\ id)?|medline)\s*:?\s* | \S*pubmed(?:\.ncbi[.a-z]*)?/ )?
    0*([1-9]\d{0,8} | [1-9]\d{0,2}(?:[,\s]\d{3}){1,2} | [1-9]\d?(?:[.']\d{3}){2})
    (?:[.,]0{1,2})? /?""",
    re.ASCII,
)
_EXPONENT = re.compile(r"([1-9])[.,]([0-9]{1,8})[eE]\+?0?([1-8])")
_DOI = re.compile(r"\b10\.\d{1,9}(?:\.\d+)*/\S+")
# Also in "Mar2021" and "20210314", but not in the page "e2019".
_YEAR = re.compile(r"(?:(?<![^\W_])|(?<=[A-Za-z]{3}))(?:1[6-9]|20)\d\d(?=(?:[01]\d[0-3]\d)?(?!\d))")
_POWER = re.compile(r"\s*[-+\u2010-\u2013\u2212]?\s?\d+(?:\.\d+)?\s*")
_PLACEHOLDER = re.compile(
    r"(?i)\[?(?:no abstract(?: is)?(?: available)?|abstract not available|#?n/?a|nan|null|none|-)"
    r"\.?\]?\.?"
)
_RETRACTED_TITLE = re.compile(r"(?i)\[?retracted(?: article)?\]?\s*:|.*\(retracted article\. see")
_LABEL = re.compile(r"(?:^|(?<=[.?!)\]][ \xa0])|(?<=\n))([A-Z][A-Z \xa0,&/'()-]{2,60}):[ \xa0]")


@dataclass(frozen=True, slots=True)
class Section:
    """A stretch of text, and the heading under which `meta.sections` lists it."""

    title: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Article:
    """What a reader found, spelled as its file had it. `id` overrides the PMID and the DOI."""

    title: str = ""
    abstract: Sequence[Section] = ()
    body: Sequence[Section] = ()
    id: str = ""
    pmid: str = ""
    pmcid: str = ""
    doi: str = ""
    date: str = ""
    journal: str = ""
    retracted: bool = False

    def document(self, *, entities: Iterable[Entity] = (), **extra: Any) -> Document:
        """Join the title, abstract and body by newlines. `extra` goes under `meta`."""
        parts = [Section("Title", self.title), *self.abstract, *self.body]
        parts = [part for part in parts if part.text]
        pmid, doi, year = parse_pmid(self.pmid), parse_doi(self.doi), _YEAR.search(self.date)
        known = {
            "title": self.title,
            "year": int(year[0]) if year else None,
            "journal": self.journal,
            "pmid": pmid,
            "pmcid": f"PMC{self.pmcid}" if self.pmcid.isdecimal() else self.pmcid,
            "doi": doi,
            **extra,
        }
        meta = {key: value for key, value in known.items() if value} | {
            "retracted": self.retracted or bool(_RETRACTED_TITLE.match(self.title)),
            "has_abstract": any(part.text.strip() for part in self.abstract),
            "sections": list(_sections(parts)),
        }
        text = "\n".join(part.text for part in parts)
        return Document(self.id or pmid or doi, text, meta=meta, entities=tuple(entities))


def abstract_of(text: str) -> list[Section]:
    """Return an abstract as one section, or none for a placeholder such as "N/A"."""
    text = text.strip()
    return [Section("Abstract", text)] if text and not _PLACEHOLDER.fullmatch(text) else []


def parse_pmid(spelling: str) -> str:
    """Return "12345" for 12345.0, PMID:12345 or a PubMed link, and "" for anything else."""
    spelling = unicodedata.normalize("NFKC", spelling).strip() if len(spelling) < 200 else ""
    if found := _PMID.fullmatch(spelling):
        return re.sub(r"\D", "", found[1])
    # Excel writes 3.1452104E+07, but in a narrow column 3.15E+07, which has lost its digits.
    found = _EXPONENT.fullmatch(spelling)
    return found[1] + found[2] if found and len(found[2]) == int(found[3]) else ""


def parse_doi(spelling: str) -> str:
    found = _DOI.search(unquote(spelling) if "doi.org/" in spelling else spelling)
    doi = found[0].rstrip(".,;") if found else ""
    is_bracketed = doi.endswith((")", "]")) and doi.count(doi[-1]) > doi.count("(["[doi[-1] == "]"])
    return doi[:-1].rstrip(".,;") if is_bracketed else doi


def is_exponent(superscript: str) -> bool:
    """Tell whether a superscript after a digit needs a "^", lest 10<sup>5</sup> read as 105."""
    return bool(_POWER.fullmatch(superscript))


def _sections(parts: Iterable[Section]) -> Iterator[dict[str, Any]]:
    start = 0
    for part in parts:
        # Formats without markup spell a structured abstract "BACKGROUND: ... METHODS: ...".
        if part.title == "Abstract" and _LABEL.match(part.text):
            labels = list(_LABEL.finditer(part.text))
            ends = [label.start() - 1 for label in labels[1:]] + [len(part.text)]
            for label, end in zip(labels, ends, strict=True):
                yield {"title": label[1], "start": start + label.start(), "end": start + end}
        else:
            yield {"title": part.title, "start": start, "end": start + len(part.text)}
        start += len(part.text) + 1
