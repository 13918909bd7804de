"""How much a library holds, and how far it has been annotated."""

from dataclasses import dataclass
from sqlite3 import Connection

from biosift.library.store import tables
from biosift.library.store.tables import Depth, StoredModel


@dataclass(frozen=True, slots=True)
class Holdings:
    """`tagged` counts the papers that have been through `model`, whose event types are `types`.

    `annotated` counts those in which it sought entities, events and relations too.
    """

    documents: int
    tagged: int
    annotated: int
    undated: int
    years: tuple[int, int] | None
    model: StoredModel | None
    types: tuple[str, ...]

    @property
    def has_relations(self) -> bool:
        """Whether relations were sought in any paper."""
        return self.annotated > 0

    @property
    def unannotated(self) -> int:
        """The number of papers in which they were not."""
        return self.documents - self.annotated


def holdings(connection: Connection) -> Holdings:
    counts = connection.execute(
        "SELECT year, tagged, count(*) FROM documents GROUP BY year, tagged"
    ).fetchall()
    years = [year for year, _, _ in counts if year is not None]
    return Holdings(
        documents=sum(count for *_, count in counts),
        tagged=sum(count for _, depth, count in counts if depth >= Depth.TRIGGERS),
        annotated=sum(count for _, depth, count in counts if depth == Depth.EVENTS),
        undated=sum(count for year, _, count in counts if year is None),
        years=(min(years), max(years)) if years else None,
        model=tables.trigger_model(connection),
        types=tables.event_types(connection),
    )
