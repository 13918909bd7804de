"""An Excel workbook: a sheet of relations, or one of groups and one of their sentences."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from biosift.formats.relation_groups import RelationGroup
from biosift.formats.relation_rows import RelationRow
from biosift.formats.writers import xlsx
from biosift.formats.writers.relations.findings import Findings, cells
from biosift.text.annotations import Span

_WIDTHS = {
    "agent": 22, "target": 22, "aspect": 18, "sentence": 90, "link": 42, "title": 50,
    "journal": 24, "doi": 24, "context": 24, "species": 18, "agent_type": 22, "target_type": 22,
    "agent_id": 17, "target_id": 17, "agent_name": 18, "target_name": 18, "source": 24,
}  # fmt: skip

_Line = tuple[list[object], Sequence[Span]]


def write(findings: Findings, file: BinaryIO) -> None:
    with xlsx.workbook(file) as book:
        if not findings.are_groups:
            lines = ((cells(row), row.spans) for row in findings.items)
            _add(book, "Relations", findings.headings, lines)
            return
        groups: list[RelationGroup] = list(findings.items)
        numbered = (([*cells(g), n], g.best.spans) for n, g in enumerate(groups, 1))
        _add(book, "Groups", (*findings.headings, "group"), numbered)
        _add(book, "Sentences", (*RelationRow._fields, "group", "stance"), _sentences(groups))


def _sentences(groups: Sequence[RelationGroup]) -> Iterator[_Line]:
    """Yield each row once, under its own group, or else under the first that it counts against."""
    own = {id(row) for group in groups for row in group.evidence if row.effect == group.effect}
    for number, group in enumerate(groups, 1):
        for row in group.evidence:
            if row.effect == group.effect or id(row) not in own:
                own.add(id(row))
                yield [*cells(row), number, group.stance(row)], row.spans


def _add(book: Any, name: str, headings: Sequence[str], lines: Iterable[_Line]) -> None:
    widths = {heading: _WIDTHS.get(heading, max(len(heading) + 4, 11)) for heading in headings}
    sheets = [xlsx.Sheet(book, name, widths)]
    for values, bold in lines:
        if sheets[-1].rows == xlsx.MAX_ROWS:
            sheets.append(xlsx.Sheet(book, f"{name} {len(sheets) + 1}", widths))
        sheets[-1].add(values, bold=bold)
    for sheet in sheets:
        sheet.finish()
