"""PubMed XML: baseline and update files, and what EFetch returns."""

from collections.abc import Iterator

from biosift.errors import InputError
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import WRONG_FORMAT, Article, Section, abstract_of, parse_pmid
from biosift.formats.parsing.xml_records import Element, inline_text, records, root_name
from biosift.text.document import Document

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation", "DeleteDocument")
# Under these roots, the records come without the wrapper that holds PubMed's own data.
_BARE = {"BookDocumentSet": "BookDocument", "MedlineCitationSet": "MedlineCitation"}
_ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet", *_BARE, *_RECORDS)
_NO_ABSTRACT_HERE = "Abstract available from the publisher"


def recognises(source: Source) -> bool:
    return root_name(source) in _ROOTS


def read(source: Source) -> Iterator[Document | Skipped]:
    number, bare = 0, _BARE.get(root_name(source))
    for number, record in enumerate(
        records(source, (bare, *_RECORDS[2:]) if bare else _RECORDS), 1
    ):
        if isinstance(record, Skipped):
            yield record
        elif record.tag in ("DeleteCitation", "DeleteDocument"):
            pmids = (parse_pmid(pmid.text or "") for pmid in record.iter("PMID"))
            yield from (Document(pmid, "", deleted=True) for pmid in pmids if pmid)
        elif (document := _document(record)).id or document.text:
            yield document
        else:
            yield Skipped(f"record {number:,}", "it has no PMID and no text; export it again")
    if not number and not recognises(source):
        raise InputError(f"it holds no <PubmedArticle>; {WRONG_FORMAT}")


def _document(record: Element) -> Document:
    citation = _first(record, "MedlineCitation", "BookDocument")
    article = _first(citation, "Article")
    book = inline_text(article.find("Book/BookTitle"))
    title = inline_text(article.find("ArticleTitle"))
    if title in ("", "[Not Available]."):
        title = inline_text(article.find("VernacularTitle")) or title or book
    # Not every ArticleId in the record: those under ReferenceList belong to other articles.
    listed = record.findall("ArticleIdList/*") + record.findall("*/ArticleIdList/ArticleId")
    ids = {id.get("IdType"): id.text for id in listed}
    date = _text(article, "Journal/JournalIssue/PubDate", "ContributionDate", "Book/PubDate")
    types = [kind.text for kind in article.iterfind("PublicationTypeList/PublicationType")]
    notices = [notice.get("RefType") for notice in citation.iterfind("CommentsCorrectionsList/*")]
    return Article(
        title=title,
        abstract=_abstract(article.find("Abstract")) or _other_abstract(citation),
        pmid=citation.findtext("PMID") or ids.get("pubmed") or "",
        pmcid=ids.get("pmc") or "",
        doi=ids.get("doi") or _text(article, "ELocationID[@EIdType='doi']"),
        date=date,
        journal=_text(article, "Journal/Title", "Journal/ISOAbbreviation") or book,
        retracted="Retracted Publication" in types or "RetractionIn" in notices,
    ).document()


def _first(parent: Element, *tags: str) -> Element:
    return next(parent.iterchildren(*tags), parent)


def _text(parent: Element, *paths: str) -> str:
    """The first of `paths` that is there. A date's parts come with spaces between them."""
    for path in paths:
        if (found := parent.find(path)) is not None:
            return " ".join(" ".join(map(str, found.itertext())).split())
    return ""


def _abstract(abstract: "Element | None") -> list[Section]:
    sections = []
    for part in () if abstract is None else abstract.iterchildren("AbstractText"):
        label = part.get("Label", "").strip()
        if (text := inline_text(part)) and not text.startswith(_NO_ABSTRACT_HERE):
            is_labelled = label and label.upper() not in ("UNLABELLED", "UNASSIGNED")
            sections += [Section(label, text)] if is_labelled else abstract_of(text)
    return sections


def _other_abstract(citation: Element) -> list[Section]:
    """Return an abstract from another source or in another language, English first."""
    others = sorted(
        citation.iterchildren("OtherAbstract"), key=lambda o: o.get("Language", "eng") != "eng"
    )
    return next(filter(None, map(_abstract, others)), [])
