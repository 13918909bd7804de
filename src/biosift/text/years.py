"""A paper's year, and a range of years as people type it."""

import re

from biosift.errors import InputError
from biosift.text.citation import fact
from biosift.text.document import Document

_YEAR = re.compile(r"\s*([12][0-9]{3})(?![0-9])")
_YEARS = re.compile(r"\s*([0-9]{4})?\s*(-|\u2013|:|\.\.|to)?\s*([0-9]{4})?\s*")


def year_of(document: Document) -> int | None:
    found = _YEAR.match(fact(document, "year"))
    return int(found[1]) if found else None


def year_range(spelling: str) -> tuple[int, int]:
    """Return the first and last year of "2020", "2018-2022", "2020-" or "-2020"."""
    found = _YEARS.fullmatch(spelling) if len(spelling) < 40 else None
    if found and (found[2] or not found[3]) and (found[1] or found[3]):
        first, last = int(found[1] or 0), int(found[3] or (9999 if found[2] else found[1]))
        if first <= last:
            return first, last
    raise InputError(f"{spelling[:40]!r} is not a year or a range. Write 2020, 2018-2022 or 2020-.")
