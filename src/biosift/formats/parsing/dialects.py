"""What each database does differently in its exports. A new database is one row of `DIALECTS`.

Records of every citation format reach this table under RIS's tags, so a row holds for a
database's RIS, tables and BibTeX alike, and for its records after a trip through EndNote.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

# The columns of a table: the tag that each stands for, and its usual headings, best first.
# Headings are in lower case, without spaces or punctuation.
COLUMNS = {
    "title": ("TI", "title articletitle ti documenttitle primarytitle itemtitle papertitle "
              "studytitle t1"),
    "abstract": ("AB", "abstract abstracttext abstractnote ab abstracts n2 text fulltext summary "
                 "briefsummary sentence"),
    "pmid": ("PM", "pmid pubmedid medlinepmid pubmed pm pmids pubmedids pubmedidentifier"),
    "doi": ("DO", "doi di itemdoi do doilink"),
    "id": ("", "id documentid docid recordid articleid paperid identifier"),
    "pmcid": ("PMC", "pmcid"),
    "date": ("PY", "year publicationyear py pubyear yr publishedyear publicationdate date"),
    "journal": ("JF", "journal sourcetitle journalbook publicationtitle journaltitle journalname "
                "jn"),
    "kind": ("PT", "documenttype publicationtype dt"),
    "extra": ("EXTRA", "extra"),
    "link": ("UR", "url link"),
    "citation": ("SO", "so source"),
    "database": ("DB", "database db"),
    "accession": ("AN", "accessionnumber an"),
    "retracted": ("RETRACTED", "retracted isretracted"),
}  # fmt: skip
# Columns of these headings hold the user's own text, which is read as it stands.
VERBATIM = frozenset(["text", "fulltext", "sentence"])

_NOTES = "AN N1 M1 M2 C1 C2 C3 C4 C5 C6 C7 C8 U1 U2 U3 U4 U5"
_LINKS = "UR L2 LK"
_WHOLE = r"(.+)"


@dataclass(frozen=True, slots=True)
class Dialect:
    """One database's habits. Each is optional.

    `known_by`: its tables have one of these headings. With none, any table may be its own.
    `headings`: further headings for the `COLUMNS`. With a leading "-", one that misleads.
    `database`: what a record's DB or DP says of it. Only the first row that matches applies.
    `sign`: (a tag, a pattern) by which its records are known where they do not name it.
    `pmids`: (tags, a pattern whose group is the PMID), for a record of that database.
    `marked_pmids`: the same for any record, since the pattern cannot be mistaken.
    `edits`, `marked_edits`: (pattern, replacement) for an abstract, in the same two kinds. A
        pattern that starts with plain characters is many times faster.
    `citation`: a pattern for the `journal` and `date` within one line of citation.
    `spills_after`: the column after which its rows may have more cells than there are headings.
    """

    name: str
    known_by: str = ""
    headings: Mapping[str, str] = field(default_factory=dict)
    database: str = ""
    sign: tuple[str, str] | None = None
    pmids: Sequence[tuple[str, str]] = ()
    marked_pmids: Sequence[tuple[str, str]] = ()
    edits: Sequence[tuple[str, str]] = ()
    marked_edits: Sequence[tuple[str, str]] = ()
    citation: str = ""
    spills_after: str = ""


# Ovid joins an abstract's paragraphs with a comma: "in fibrosis., METHODS: We".
_OVID_COMMA = (
    r", (?<=[.?!], )(?<!\.[A-Za-z]\., )(?<! al\., )"
    r"(?=[A-Z][\w/&()'-]+(?:,? [\w/&()'-]+){0,6}: |Copyright\b)",
    " ",
)
_OVID_LINK = r"https?://\S*ovidweb\.cgi\S*?"

DIALECTS = (
    Dialect(
        "Cochrane",
        known_by="centralid cochranereviewid",
        headings={"journal": "source"},
        marked_pmids=[(_NOTES, r"(?:[A-Z]+ \w+[,;] ?)*PUBMED:? (\d+)\b")],
    ),
    Dialect("CORD-19", headings={"date": "publishtime"}),
    Dialect(
        "Dimensions",
        headings={"journal": "sourcetitleanthologytitle"},
        marked_pmids=[(_NOTES, r"(\d+) *\[(?i:pmid)\]")],
    ),
    Dialect(
        "EBSCO",
        headings={"kind": "doctype doctypes", "link": "plink", "database": "longdbname"},
        marked_edits=[
            (r"(?s)Copyright of (?<![a-z,] Copyright of ).{1,300}? is the property of .*", ""),
            (r"\[(?:ABSTRACT FROM [A-Z]+|Copyright &y& Elsevier|Extracted from the \w+)\] ?", ""),
        ],
    ),
    Dialect("EBSCO, since 2024", known_by="longdbname", headings={"journal": "source"}),
    Dialect(
        "Embase",
        headings={"date": "dateofpublication", "link": "openurllink fulltextlink"},
        database="embase",
        sign=("U2", "L"),
        pmids=[("C5 C2", _WHOLE)],
        citation=r"(?P<journal>.+?) \((?P<date>\d{4})\)(?: \d|[ .]*$|.*Date of Publication)",
    ),
    Dialect(
        "Europe PMC",
        known_by="externalid",
        headings={"accession": "externalid", "database": "source"},
        database="^med$",
        pmids=[("AN", _WHOLE)],
    ),
    Dialect("Lens", headings={"date": "datepublished"}),
    Dialect(
        "OpenAlex",
        known_by="idspmid idsopenalex isretracted publicationyear abstract doi",
        headings={
            "title": "displayname",
            "pmid": "idspmid",
            "pmcid": "idspmcid",
            "doi": "idsdoi",
            "journal": "primarylocationsourcedisplayname primarylocationdisplayname "
            "hostvenuedisplayname sourcedisplayname",
        },
    ),
    Dialect(
        "Ovid MEDLINE",
        headings={"accession": "ui uniqueidentifier"},
        database="ovid medline|medline.* ovid",
        pmids=[(_LINKS, _OVID_LINK + r"&AN=(\d+)\b"), ("AN ID", _WHOLE)],
        marked_pmids=[
            ("PM", r"(\d+) +[\[(]"),
            (_LINKS, _OVID_LINK + r"&D=(?:me[ds]|prem)\w*&\S*?\bAN=(\d+)\b"),
        ],
        edits=[_OVID_COMMA],
        marked_edits=[(r", (?<=[.?!], )(?=(?:METHOD|RESULT|CONCLUSION)[A-Z ,]{0,40}: )", " ")],
        citation=r"(?P<journal>.+?)\. +\d[^ ]*:[^ ]*, (?P<date>\d{4})\b",
    ),
    Dialect(
        "ProQuest",
        headings={"journal": "pubtitle", "date": "pubdate", "doi": "digitalobjectidentifier"},
        marked_edits=[(r"\[PUBLICATION ABSTRACT\] ?", "")],
    ),
    Dialect(
        "PsycInfo",
        marked_edits=[(r"\(Psyc(?i:info) Database Record \(c\) \d{4} APA[^()]{0,40}\)\.?", "")],
    ),
    Dialect(
        "RefWorks",
        headings={"title": "titleprimary", "journal": "periodicalfull periodicalabbrev"},
    ),
    Dialect(
        "Scopus",
        known_by="eid sourcetitle",
        database="scopus",
        pmids=[("C2", _WHOLE)],
        spills_after="abstract",  # "Funding Text" cells with no heading
    ),
    # Its ID column holds keywords.
    Dialect("Web of Science", known_by="ti", headings={"id": "-id"}),
    Dialect("Web of Science, and bibliometrix", headings={"journal": "so"}),
    Dialect("Zotero", marked_pmids=[("EXTRA", r".*?\bPMID: *(\d+)")]),
    Dialect(
        "PubMed, and the managers that fetch from it",
        database=r"nlm|medline|pubmed(?! central)",
        pmids=[("AN", r"([1-9]\d{0,7})$")],
        marked_pmids=[
            (f"{_NOTES} {_LINKS}", r"(?i)((?:pmid|pubmed|medline:|https?://[\w./]*pubmed).*)"),
            (_LINKS, r"\S*[?&](?:id=pmid:|rft_id=info:pmid/)(\d+)\b"),
        ],
    ),
)


def of_database(name: str) -> Dialect | None:
    """Return the dialect of the database that a record names."""
    return next((d for d in DIALECTS if d.database and re.search(d.database, name.lower())), None)


def of_table(keys: Iterable[str]) -> list[Dialect]:
    """Return the dialects that may hold in a table whose headings are `keys`."""
    present = set(keys)
    return [d for d in DIALECTS if not d.known_by or present.intersection(d.known_by.split())]


def column_headings(keys: frozenset[str]) -> dict[str, list[str]]:
    """Return each column's possible headings, best first, in a table whose headings are `keys`."""
    found = {column: headings.split() for column, (_, headings) in COLUMNS.items()}
    for dialect in of_table(keys):
        for column, headings in dialect.headings.items():
            found[column] += headings.split()
    return {
        column: [name for name in names if name in keys and f"-{name}" not in names]
        for column, names in found.items()
    }


KNOWN_HEADINGS = frozenset(
    " ".join(
        [headings for _, headings in COLUMNS.values()]
        + [headings for dialect in DIALECTS for headings in dialect.headings.values()]
    ).split()
)
