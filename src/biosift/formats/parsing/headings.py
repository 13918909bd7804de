"""A table's row of headings: where it is, and which column holds what."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from biosift.errors import InputError, option
from biosift.files.decoding import is_valid, undecodable
from biosift.files.source import Columns, Source
from biosift.formats.parsing.dialects import KNOWN_HEADINGS, VERBATIM, column_headings, of_table

HEADER_REACH = 30  # rows that may stand above the headings

# Beside `sentence`, any of these shows that biosift wrote the table, even if columns were deleted.
_OWN = frozenset(
    "trigger event agent target theme effect sentencestart startinpaper allpapers".split()
)
# Headings such as "Source" and "Link" are too common to show that a file is a table of papers.
_INCIDENTAL = frozenset(["link", "citation", "database", "accession", "retracted"])
_MOST_LISTED = 40


@dataclass(frozen=True)
class Header:
    """A row of headings as they were written and as keys, and the column of each field."""

    cells: Sequence[str]
    keys: Sequence[str]
    columns: dict[str, int]
    is_id_named: bool

    @property
    def weight(self) -> int:
        """The number of headings that are typical of a table of papers."""
        return len(self.columns.keys() - _INCIDENTAL)

    @property
    def has_text(self) -> bool:
        return "title" in self.columns or "abstract" in self.columns

    @cached_property
    def spill(self) -> int | None:
        """Where a row's surplus cells lie, if its database is known to write such cells."""
        after = (self.columns.get(dialect.spills_after) for dialect in of_table(self.keys))
        return next((column + 1 for column in after if column is not None), None)

    @property
    def is_verbatim(self) -> bool:
        return self._text_key in VERBATIM

    @property
    def is_own(self) -> bool:
        """Whether biosift wrote the table, so that a row is a sentence and not a paper."""
        is_marked = not _OWN.isdisjoint(self.keys) or {"type", "score", "link"} <= set(self.keys)
        return self._text_key == "sentence" and is_marked

    @property
    def _text_key(self) -> str:
        return self.keys[self.columns["abstract"]] if "abstract" in self.columns else ""


def find_header(cells: Sequence[str], named: Columns) -> Header | None:
    """Read a row as headings, if it has the named columns and one that is of any use."""
    keys = [heading_key(cell) for cell in cells[:2_000]]
    columns = {}
    if not KNOWN_HEADINGS.isdisjoint(keys):
        for field, names in column_headings(frozenset(keys)).items():
            if names:
                columns[field] = keys.index(names[0])
    for field, name in (("id", named.id), ("title", named.title), ("abstract", named.abstract)):
        if name is not None:
            if heading_key(name) not in keys:
                return None
            column = keys.index(heading_key(name))
            columns = {f: c for f, c in columns.items() if c != column or f in ("pmid", "doi")}
            columns[field] = column
    is_useful = named.id is not None or columns.keys() & {"title", "abstract", "pmid"}
    return Header(cells, keys, columns, named.id is not None) if is_useful else None


def best_header(rows: Iterable[Sequence[str]], named: Columns) -> tuple[int, Header] | None:
    """Find the first row with most known headings: a caption above may say "Abstracts"."""
    found = [(at, header) for at, row in enumerate(rows) if (header := find_header(row, named))]
    return max(found, key=lambda pair: pair[1].weight, default=None)


def side_header(rows: Sequence[Sequence[str]], named: Columns) -> Header | None:
    """Find headings that run down the first column, as in Embase's "fields by row"."""
    header = find_header([row[0] for row in rows if len(row) > 1 and row[1].strip()], named)
    if not header or header.weight < 2 or "title" not in header.columns:
        return None
    # Under "section, text", the first column may well say Title and Abstract.
    across = best_header(rows, Columns())
    return None if across and any(across[1].columns.values()) else header


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading[:200].casefold()) or heading.strip()[:200]


def listed(headings: Sequence[str]) -> str:
    names = [repr(" ".join(cell[:200].split())[:30]) for cell in headings if cell.strip()]
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def no_header(rows: Iterable[Sequence[str]], source: Source) -> InputError:
    widest = max(rows, key=lambda row: sum(map(bool, row)), default=[])
    if not any(widest):
        return InputError("it is empty; export it again")
    if not is_valid(widest) or "\0" in "".join(widest):
        return InputError(undecodable(source.codec))
    named = [n for n in (source.columns.id, source.columns.title, source.columns.abstract) if n]
    if named:
        wanted = " and ".join(map(repr, named))
        return InputError(
            f"no row has the heading {wanted}; name columns from among {listed(widest)}"
        )
    return InputError(
        f"no title or abstract column is among {listed(widest)}; "
        f"name one with {option('abstract_column')} or {option('title_column')}"
    )
