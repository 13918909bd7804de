"""Rows of cells as articles: the headings that the usual databases give their columns."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from biosift.errors import BiosiftWarning, InputError
from biosift.files.source import UNDECODED, Columns, Skipped, Source, undecodable
from biosift.files.tables import Row
from biosift.formats.parsing.article import NO_TEXT, Article, abstract_of, parse_doi, parse_pmid
from biosift.text.document import Document

HEADER_REACH = 30  # rows that may stand above the headings

# Best first, in lower case and without spaces or punctuation. Two letters: Web of Science, Ovid.
_HEADINGS = {
    "title": "title articletitle ti documenttitle primarytitle itemtitle papertitle studytitle t1",
    "abstract": "abstract abstracttext abstractnote ab abstracts n2 text fulltext summary "
    "briefsummary sentence",
    "pmid": "pmid pubmedid medlinepmid pubmed pm pmids pubmedids pubmedidentifier",
    "doi": "doi di itemdoi do doilink",
    "id": "id documentid docid recordid articleid paperid identifier",
    "pmcid": "pmcid",
    "date": "year publicationyear py pubyear yr publishedyear publicationdate date",
    "journal": "journal sourcetitle journalbook publicationtitle journaltitle journalname so jn",
    "kind": "documenttype publicationtype dt",
    "extra": "extra",  # where Zotero keeps a PMID
}


@dataclass(frozen=True, slots=True)
class Header:
    """A row of headings, and the column of each field that it has."""

    keys: Sequence[str]
    columns: dict[str, int]
    is_id_named: bool

    @property
    def has_text(self) -> bool:
        return "title" in self.columns or "abstract" in self.columns


def find_header(cells: Sequence[str], named: Columns) -> Header | None:
    """Read a row as headings, if it has the named columns and one that is of any use."""
    keys = [_key(cell) for cell in cells[:2_000]]
    columns = {}
    for field, names in _HEADINGS.items():
        if found := [keys.index(name) for name in names.split() if name in keys]:
            columns[field] = found[0]
    if "ti" in keys:  # Web of Science's ID column holds keywords
        columns.pop("id", None)
    for field, name in (("id", named.id), ("title", named.title), ("abstract", named.abstract)):
        if name is not None:
            if _key(name) not in keys:
                return None
            column = keys.index(_key(name))
            columns = {f: c for f, c in columns.items() if c != column or f in ("pmid", "doi")}
            columns[field] = column
    is_useful = named.id is not None or columns.keys() & {"title", "abstract", "pmid"}
    return Header(keys, columns, named.id is not None) if is_useful else None


def best_header(rows: Iterable[Sequence[str]], named: Columns) -> tuple[int, Header] | None:
    """The first of the rows with most known headings: a caption above may say "Abstracts"."""
    found = [(at, header) for at, row in enumerate(rows) if (header := find_header(row, named))]
    return max(found, key=lambda pair: len(pair[1].columns), default=None)


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading[:200].casefold()) or heading.strip()[:200]


def no_header(rows: Iterable[Sequence[str]], source: Source) -> InputError:
    widest = max(rows, key=lambda row: sum(map(bool, row)), default=[])
    if not any(widest):
        return InputError("it is empty; export it again")
    if UNDECODED.search("".join(widest)) or "\0" in "".join(widest):
        return InputError(undecodable(source.encoding))
    seen = ", ".join(repr(cell[:30]) for cell in widest[:12] if cell)
    named = [n for n in (source.columns.id, source.columns.title, source.columns.abstract) if n]
    if named:
        wanted = " and ".join(map(repr, named))
        return InputError(f"no row has the heading {wanted}; name columns from among {seen}")
    return InputError(
        f"no title or abstract column is among {seen}; "
        "name one with --abstract-column or --title-column"
    )


def documents(
    header: Header, rows: Iterable[Row | Skipped], source: Source
) -> Iterator[Document | Skipped]:
    if "abstract" not in header.columns:
        fix = "name it with --abstract-column"
        if "pmid" in header.columns:
            fix = f'PubMed\'s own CSV has none. To fetch them by PMID, use --pmid "{source.name}"'
        if not header.has_text:
            raise InputError(f"it has no column of titles or abstracts; {fix}")
        message = f"{source.name} has no abstracts column, so only its titles are read; {fix}"
        warnings.warn(message, BiosiftWarning, stacklevel=2)
    unusable, example = 0, ""
    for row in rows:
        if isinstance(row, Skipped):
            yield row
        elif is_data(row.cells, header):
            value = dict.fromkeys(_HEADINGS, "") | fields(row.cells, header)
            if re.search("[1-9]", value["pmid"]) and not parse_pmid(value["pmid"]):
                unusable, example = unusable + 1, example or f"{row.where}: {value['pmid'][:40]!r}"
            yield _document(row.where, value, header)
    if unusable:
        warnings.warn(
            f"{source.name}, {example} is not a PMID, so the row has another id ({unusable:,} in "
            "all); format the column as whole numbers, and export it again",
            BiosiftWarning,
            stacklevel=2,
        )


def is_data(cells: Sequence[str], header: Header) -> bool:
    """False for an empty row, and for the headings again where exports were pasted together."""
    is_repeat = all(
        at < len(cells) and _key(cells[at]) == header.keys[at] for at in header.columns.values()
    )
    return not is_repeat and any(cell.strip() for cell in cells)


def fields(cells: Sequence[str], header: Header) -> dict[str, str]:
    return {field: cells[at].strip() for field, at in header.columns.items() if at < len(cells)}


def _document(where: str, value: dict[str, str], header: Header) -> Document | Skipped:
    noted = re.search(r"\bPMID: *(\d+)", value["extra"])
    pmid = parse_pmid(value["pmid"]) or (noted[1] if noted else "")
    own = re.sub(r"^(\d+)\.0$", r"\1", value["id"])
    is_own_used = header.is_id_named or not (pmid or parse_doi(value["doi"]))
    document = Article(
        title=value["title"],
        abstract=abstract_of(value["abstract"]),
        id=own if is_own_used else "",
        pmid=pmid,
        pmcid=value["pmcid"],
        doi=value["doi"],
        date=value["date"],
        journal=value["journal"],
        retracted="retracted" in value["kind"].lower(),
    ).document(row_id="" if is_own_used else own)
    named = f" ({UNDECODED.sub('?', document.id[:60])})" if document.id else ""
    return document if document.text else Skipped(where + named, NO_TEXT)
