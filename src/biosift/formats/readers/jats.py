"""JATS, the XML of PubMed Central: the title, abstracts, body and captions, by section."""

from collections.abc import Iterator

from biosift.errors import InputError
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import NO_TEXT, Article, Section
from biosift.formats.parsing.xml_records import (
    Element,
    gather,
    inline_text,
    local_name,
    one_line,
    records,
    root_name,
)
from biosift.text.document import Document

_BLOCKS = frozenset(
    "boxed-text caption def def-item def-list disp-quote fig fig-group fn list list-item p sec "
    "speech statement supplementary-material table-wrap table-wrap-foot table-wrap-group term "
    "title".split()
)
_FLOATS = frozenset("boxed-text fig fig-group fn supplementary-material table-wrap".split())
_NOT_PROSE = frozenset(
    "alt-text array graphic kwd-group label long-desc media object-id permissions ref-list "
    "sec-meta table".split()
)


def recognises(source: Source) -> bool:
    root = root_name(source)
    return root == "pmc-articleset" or (
        root in ("article", "OAI-PMH") and any(t in source.opening for t in ("<front", "<body"))
    )


def read(source: Source) -> Iterator[Document | Skipped]:
    number = 0
    for number, record in enumerate(records(source, ["article"]), 1):
        if isinstance(record, Skipped):
            yield record
        else:
            document = _document(record)
            yield document if document.text else Skipped(f"record {number:,}", NO_TEXT)
    if not number:
        raise InputError("it holds no <article>; check the file, or download it again")


def _document(article: Element) -> Document:
    meta = "front/article-meta"
    ids = {id.get("pub-id-type"): inline_text(id) for id in article.iterfind(f"{meta}/article-id")}
    titles = (article.find(f"{meta}/title-group/{tag}") for tag in ("article-title", "subtitle"))
    # The main abstract has no type; author summaries and highlights follow it.
    abstracts = sorted(
        article.findall(f"{meta}/abstract"), key=lambda a: "abstract-type" in a.attrib
    )
    related = (link.get("related-article-type") for link in article.iterfind(f"{meta}/*"))
    body = [("Body", part) for part in article.iterfind("body")]
    body += [("Appendix", part) for part in article.iterfind("back/app-group/app")]
    body += [("Figures and tables", part) for part in article.iterfind("floats-group")]
    return Article(
        title=": ".join(filter(None, map(inline_text, titles))),
        abstract=[s for part in abstracts for s in _sections(part, "Abstract", headings=False)],
        body=[s for name, part in body for s in _sections(part, name, headings=True)],
        pmid=ids.get("pmid", ""),
        pmcid=ids.get("pmcid") or ids.get("pmc", ""),
        doi=ids.get("doi", ""),
        date=_year(article.findall(f"{meta}/pub-date")),
        journal=inline_text(article.find("front/journal-meta//journal-title")),
        retracted="retraction-forward" in related,
    ).document()


def _year(dates: list[Element]) -> str:
    """Return the issue's year, as PubMed does. An article is often online in the year before."""

    def rank(date: Element) -> int:
        kinds = {date.get(name) for name in ("pub-type", "date-type", "publication-format")}
        if kinds & {"pmc-release", "nihms-submitted", "preprint", "corrected", "retracted"}:
            return 3
        return 0 if kinds & {"ppub", "epub-ppub", "print"} else 1 if "collection" in kinds else 2

    years = [(rank(date), year) for date in dates if (year := inline_text(date.find("year")))]
    return min(years, default=(0, ""))[1]


def _sections(part: Element, name: str, *, headings: bool) -> Iterator[Section]:
    """Yield a part's sections. Each runs up to its first subsection.

    With `headings`, these are part of the text, since in a body they often state a finding.
    """
    heading = inline_text(part.find("title"))
    lines = [heading] if headings and heading else []
    for child in part:
        if child.tag == "sec":
            if lines:
                yield Section(heading or name, "\n".join(lines))
            lines = []
            yield from _sections(child, heading or name, headings=headings)
        elif child.tag != "title":
            lines += _paragraphs(child)
    if lines or (loose := one_line([part.text or ""])):
        yield Section(heading or name, "\n".join(lines) if lines else loose)


def _paragraphs(block: Element) -> Iterator[str]:
    """Yield a block's paragraphs. A figure within one comes after it, so no sentence is cut."""
    if block.tag in _NOT_PROSE:
        return
    parts, floats = [block.text or ""], []
    if block.tag not in _BLOCKS:
        parts = []
        gather(block, parts)
    for child in block if block.tag in _BLOCKS else ():
        if child.tag in _FLOATS and block.tag == "p":
            floats.append(child)
        elif child.tag in _BLOCKS:
            yield from filter(None, [one_line(parts), *_paragraphs(child)])
            parts = []
        elif child.tag == "disp-formula":
            parts.append(f" {inline_text(child)} ")
        elif local_name(child) not in _NOT_PROSE and child.find("table") is None:
            gather(child, parts)
        if child.tail:
            parts.append(child.tail)
    yield from filter(None, [one_line(parts)])
    for child in floats:
        yield from _paragraphs(child)
