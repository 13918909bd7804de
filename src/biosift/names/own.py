"""A lab's own names, which win over the lexicon's."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from biosift.errors import InputError
from biosift.files.decoding import encoded, printable_path
from biosift.files.tables import rows
from biosift.names import spelling
from biosift.names.identifiers import TYPES, entity_type, normal_identifier
from biosift.names.matching import LONGEST

FORMAT = 1
OWN_PREFIX = "own:"
MOST_NAMES = 200_000
# The headings of each column, without case, spaces or a final number.
_HEADINGS = {
    "name": "name names standardname preferredname term label symbol",
    "synonyms": "synonym synonyms alias aliases othernames alternativenames spellings "
    "abbreviation abbreviations",
    "type": "type kind entitytype category class",
    "identifier": "identifier id curie",
}
_COLUMNS = {heading: column for column, all in _HEADINGS.items() for heading in all.split()}
# A comma parts synonyms only before a space, which spares 2,4-dinitrophenol.
_SEPARATOR = re.compile(r"[|;\n]|,\s")


@dataclass(frozen=True, slots=True)
class OwnName:
    """One thing of a lab's table. `type` and `identifier` are empty where the table gives none."""

    name: str
    synonyms: tuple[str, ...] = ()
    type: str = ""
    identifier: str = ""


@dataclass(frozen=True)
class OwnNames:
    """A lab's table of names. It is false when empty."""

    things: tuple[OwnName, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.things)

    @cached_property
    def digest(self) -> str:
        """A hash of the content, whatever the file's format and order. Empty for no names."""
        content = sorted((t.name, sorted(t.synonyms), t.type, t.identifier) for t in self.things)
        return hashlib.sha256(encoded(json.dumps(content))).hexdigest()[:16] if self else ""

    def to_json(self) -> dict[str, Any]:
        names = [
            {"name": t.name, "synonyms": [*t.synonyms], "type": t.type, "identifier": t.identifier}
            for t in self.things
        ]
        return {"format": FORMAT, "names": names}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        try:
            if value["format"] != FORMAT:
                raise InputError("The stored vocabulary is from a newer biosift. Upgrade biosift.")
            things = (
                OwnName(each["name"], tuple(each["synonyms"]), each["type"], each["identifier"])
                for each in value["names"]
            )
            return cls(tuple(things))
        except (KeyError, TypeError):
            raise InputError("The stored vocabulary is damaged. Give its table again.") from None

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Read a CSV, TSV or xlsx table with a `name` column, or a plain list of names."""
        table = ((number, row) for number, row in enumerate(rows(Path(path)), 1) if any(row))
        try:
            things = _merged(_things(table))
        except _TableError as error:
            raise InputError(f"{printable_path(Path(path))}: {error}") from None
        except InputError as error:  # that option is for the papers, and not for this table
            raise InputError(str(error).partition(", or name its encoding")[0]) from None
        return cls(tuple(sorted(things, key=lambda thing: thing.name)))


class _TableError(Exception):
    """A fault in the table's content. Its message lacks the file's name."""


def _things(table: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, OwnName]]:
    above = []
    for number, row in table:
        columns = [_COLUMNS.get(re.sub(r"[\W_]|\d+$", "", cell.lower())) for cell in row]
        if "name" in columns:
            break
        above.append((number, row))
        if len(above) > MOST_NAMES:
            raise _TableError(f"it is over the limit of {MOST_NAMES:,} names.")
    else:
        if any(any(row[1:]) for _, row in above):
            raise _TableError(
                "no column is headed 'name'. Give it a first row of headings: name, and any of "
                "synonyms, type and identifier. In a plain list, quote a name that holds a comma."
            )
        columns, table = ["name"], iter(above)
    for number, row in table:
        if any(row[len(columns) :]):
            raise _TableError(
                f"row {number} has more cells than there are headings. Put | between synonyms, "
                "and quotes around a name that holds a comma."
            )
        cells: dict[str | None, list[str]] = {column: [] for column in _HEADINGS}
        for column, cell in zip(columns, row, strict=False):
            cells.setdefault(column, []).extend(filter(None, [cell]))
        yield number, _thing(number, cells)


def _thing(number: int, cells: Mapping[str | None, list[str]]) -> OwnName:
    if not cells["name"]:
        raise _TableError(f"row {number} has no name.")
    others = (part for cell in cells["synonyms"] for part in _SEPARATOR.split(cell))
    name, *synonyms = (" ".join(each.split()) for each in (*cells["name"], *others) if each.strip())
    for each in (name, *synonyms):
        if len(each) > LONGEST:
            raise _TableError(f"row {number} has a name of more than {LONGEST} characters.")
        if re.search(r"[\x00-\x1f]", each):
            raise _TableError(f"row {number}: the name {each!r} holds a control character.")
    if not spelling.key(name):
        raise _TableError(f"row {number}: the name {name!r} has no letter or digit.")
    type = entity_type(cells["type"][0]) if cells["type"] else ""
    if type is None:
        raise _TableError(
            f"row {number}: {cells['type'][0]!r} is no type. Use {', '.join(TYPES)}, or an entity "
            "type such as Cell."
        )
    identifier = normal_identifier(cells["identifier"][0]) if cells["identifier"] else ""
    if re.fullmatch(r"\d+|[CD]\d{6,}", identifier):  # it may be a database's, or the lab's
        raise _TableError(
            f"row {number}: the identifier {identifier!r} has no prefix. Start it with ncbigene:, "
            f"mesh: or ncbitaxon:, or with {OWN_PREFIX} if it is your own."
        )
    if identifier and ":" not in identifier:
        identifier = OWN_PREFIX + identifier
    identifier = "_".join(identifier.split())
    return OwnName(name, tuple(filter(spelling.key, synonyms)), type, identifier)


def _merged(numbered: Iterable[tuple[int, OwnName]]) -> list[OwnName]:
    """Join the rows that share a name, and refuse a spelling that would mean two things."""
    things: dict[str, OwnName] = {}
    synonyms: dict[str, list[str]] = {}
    owners: dict[str, tuple[int, str]] = {}
    for number, row in numbered:
        known = things.get(row.name, row)
        type, identifier = known.type or row.type, known.identifier or row.identifier
        if row.type not in ("", type) or row.identifier not in ("", identifier):
            raise _TableError(f"row {number} gives {row.name!r} a second type or identifier.")
        things[row.name] = OwnName(row.name, (), type, identifier)
        for each in (row.name, *row.synonyms):
            first, owner = owners.setdefault(each, (number, row.name))
            if owner != row.name:
                raise _TableError(
                    f"{each!r} stands for {owner!r} in row {first} and for {row.name!r} in row "
                    f"{number}. Keep it in one of them."
                )
        synonyms.setdefault(row.name, []).extend(row.synonyms)
        if len(owners) > MOST_NAMES:
            raise _TableError(f"it is over the limit of {MOST_NAMES:,} names.")
    if not things:
        raise _TableError("it has no names.")
    return [
        replace(thing, synonyms=tuple(sorted(set(synonyms[name]) - {name})))
        for name, thing in things.items()
    ]
