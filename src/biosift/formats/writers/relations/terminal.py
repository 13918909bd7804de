"""A table for people. The words say everything, so colour is never needed."""

from itertools import count, islice
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from biosift.formats.relation_groups import RelationGroup
from biosift.formats.relation_rows import RelationRow
from biosift.formats.writers.relations.findings import Findings, pieces, remarks
from biosift.formats.writers.rows import cell

_COLOURS = {"increases": "green", "decreases": "red", "regulates": "yellow", "binds": "blue"}
_FILE_WIDTH = 160
_PAGE = 200  # rows that are laid out together, so that memory stays flat


def write(findings: Findings, file: TextIO) -> None:
    console = Console(file=file, width=None if file.isatty() else _FILE_WIDTH)
    items, name = iter(findings.items), max(console.width // 8, 12)
    for number in count():
        if not (page := list(islice(items, _PAGE))):
            return
        table = Table(
            box=box.SIMPLE_HEAD,
            show_header=not number,
            show_edge=False,
            pad_edge=False,
            padding=(0, 0, 0, 0 if console.width < 100 else 1),
            expand=True,
        )
        table.add_column("Agent", width=name, overflow="fold")
        table.add_column("Effect", width=11)
        table.add_column("Target", width=max(name, 15), overflow="fold")
        if findings.are_groups:
            table.add_column("Papers", width=9)
        else:
            table.add_column("Score", width=5)
        table.add_column(
            "Best sentence" if findings.are_groups else "Sentence", ratio=1, overflow="fold"
        )
        for item in page:
            table.add_row(*(_group(item) if findings.are_groups else _row(item)))
        console.print(table)


def _row(row: RelationRow) -> list[Text]:
    return [
        Text(cell(row.agent_name or row.agent)),
        _noted(
            row.effect,
            _COLOURS[row.effect],
            [each.removesuffix(" of function") for each in remarks(row)],
        ),
        _target(row.target_name or row.target, row.aspect),
        Text("" if row.score is None else f"{row.score:.2f}"),
        _sentence(row),
    ]


def _group(group: RelationGroup) -> list[Text]:
    others = {
        "against": group.papers_against,
        "maybe": group.papers_speculating,
        "retracted": len(group.ids_retracted),
    }
    return [
        Text(cell(group.agent)),
        _noted(group.effect, _COLOURS[group.effect], ["disputed"] * group.disputed),
        _target(group.target, group.aspect),
        _noted(f"{group.papers_for} for", "", [f"{n} {how}" for how, n in others.items() if n]),
        _sentence(group.best),
    ]


def _noted(words: str, style: str, notes: list[str]) -> Text:
    return Text.assemble((words, style), *((f"\n{note}", "italic") for note in notes))


def _target(name: str, aspect: str | None) -> Text:
    return _noted(cell(name), "", [cell(aspect).replace("_", " ").lower()] if aspect else [])


def _sentence(row: RelationRow) -> Text:
    words = ((cell(text), "bold" if side else "") for text, side in pieces(row))
    return Text.assemble(*words, (f" [{cell(row.id)}]", "dim"))
