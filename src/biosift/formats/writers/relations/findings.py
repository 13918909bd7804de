"""What the writers of relations are given, and the wording that they share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from biosift.formats.relation_groups import GROUP_COLUMNS, RelationGroup
from biosift.formats.relation_rows import RelationRow
from biosift.formats.writers.rows import cell


@dataclass(frozen=True, slots=True)
class Findings:
    """Rows, or else groups. They can be read once."""

    items: Iterable[Any]
    are_groups: bool

    @property
    def headings(self) -> tuple[str, ...]:
        return GROUP_COLUMNS if self.are_groups else RelationRow._fields


def columns(item: RelationRow | RelationGroup) -> dict[str, Any]:
    return item.columns() if isinstance(item, RelationGroup) else item._asdict()


def cells(item: RelationRow | RelationGroup) -> list[object]:
    """Return the values as a spreadsheet shows them: a flag is "yes" or empty."""
    return [_cell(value) for value in columns(item).values()]


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, tuple):
        value = "; ".join(value)
    return cell(value) if isinstance(value, str) else value


def remarks(row: RelationRow) -> list[str]:
    """Return what a reader must know before taking a row at its word."""
    said = {
        "negated": row.negated,
        "speculated": row.speculated,
        f"by {row.perturbation} of function": row.perturbation,
        "retracted": row.retracted,
    }
    return [remark for remark, holds in said.items() if holds]


def pieces(row: RelationRow) -> Iterator[tuple[str, str]]:
    """Cut a row's sentence into (words, "agent" or "target" or nothing)."""
    done = 0
    for (start, end), side in sorted(zip(row.spans, ("agent", "target"), strict=True)):
        if end > done:
            yield row.sentence[done:start], ""
            yield row.sentence[max(start, done) : end], side
            done = end
    yield row.sentence[done:], ""
