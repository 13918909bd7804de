"""Telling the user what a query cannot see, so that an empty result is never a riddle."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from sqlite3 import Connection

from biosift.errors import BiosiftWarning, InputError, option
from biosift.library.store import mentions
from biosift.library.store.holdings import Holdings
from biosift.names.query import NameQuery

ANNOTATE = option("model", "general", of="annotate")


def require_events(path: Path, held: Holdings, wanted: str) -> None:
    """Raise InputError if no paper was annotated in full, and warn if only some were."""
    if held.documents and not held.annotated:
        raise InputError(f"{path} holds no {wanted} yet. Find them in its texts with: {ANNOTATE}")
    if held.unannotated:
        warn(
            f"{held.unannotated:,} of the {held.documents:,} documents have not been searched for "
            f"{wanted}. To include them: {option('model', _name(held), of='annotate')}"
        )


def spellings(connection: Connection, queries: Iterable[NameQuery]) -> list[int]:
    """Return the rows of `names` for any of these names. An unknown one gets the nearest."""
    found = []
    for query in queries:
        found += (numbers := mentions.spellings_of(connection, query))
        if not numbers:
            near = mentions.nearest(connection, query.name)
            advice = f" The nearest names are: {', '.join(near)}." if near else ""
            warn(f"No paper in the library mentions {query.name[:80]!r}.{advice}")
    return found


def warn_of_undated(count: int) -> None:
    if count:
        papers = "1 paper that has" if count == 1 else f"{count:,} papers that have"
        warn(f"{option('years')} hides {papers} no year, and would otherwise match.")


def warn(message: str) -> None:
    warnings.warn(message, BiosiftWarning, stacklevel=4)


def _name(held: Holdings) -> str:
    return held.model.location if held.model else "general"
