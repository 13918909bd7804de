"""Relation rows and groups, as tables, pages and graphs.

A format is a module with `write(findings, file)`, and a row of `FORMATS`.
"""

import importlib
from collections.abc import Iterable
from itertools import chain, islice
from typing import IO, Any

from biosift.files.atomic import StrPath
from biosift.formats import writers
from biosift.formats.relation_groups import RelationGroup
from biosift.formats.relation_rows import RelationRow
from biosift.formats.writers import Format
from biosift.formats.writers.relations.findings import Findings

FORMATS = {
    "text": Format("terminal.write", (".txt",)),
    "jsonl": Format("tables.write_jsonl", (".jsonl", ".ndjson")),
    "html": Format("page.write", (".html", ".htm")),
    "xlsx": Format("workbook.write", (".xlsx",), "binary"),
    "csv": Format("tables.write_csv", (".csv",)),
    "tsv": Format("tables.write_tsv", (".tsv",)),
    "graphml": Format("graphs.write_graphml", (".graphml",)),
    "sif": Format("graphs.write_sif", (".sif",)),
}


def write(
    found: Iterable[RelationRow] | Iterable[RelationGroup],
    destination: StrPath | IO[Any],
    format: str | None = None,
    *,
    groups: bool = False,
) -> None:
    """Write rows or groups. `groups` gives an empty result the headings of groups."""
    chosen = FORMATS[choose_format(destination, format)]
    module, function = chosen.writer.split(".")
    writer = getattr(importlib.import_module(f"{__name__}.{module}"), function)
    with writers.opened(destination, chosen.kind) as stream:
        rest: Any = iter(found)
        first = list(islice(rest, 1))
        are_groups = isinstance(first[0], RelationGroup) if first else groups
        writer(Findings(chain(first, rest), are_groups), stream)


def choose_format(destination: StrPath | IO[Any], format: str | None = None) -> str:
    return writers.choose_format(destination, format, FORMATS)
