"""JSON Lines, CSV and TSV, with the same keys in each."""

from typing import TextIO

from biosift.formats.writers.jsonl import dumps
from biosift.formats.writers.relations.findings import Findings, cells, columns
from biosift.formats.writers.rows import write_table


def write_jsonl(findings: Findings, file: TextIO) -> None:
    for item in findings.items:
        file.write(dumps(columns(item)) + "\n")
        file.flush()  # the next program in a pipe gets it before we wait for more input


def write_csv(findings: Findings, file: TextIO) -> None:
    write_table(findings.headings, map(cells, findings.items), file, "excel")


def write_tsv(findings: Findings, file: TextIO) -> None:
    write_table(findings.headings, map(cells, findings.items), file, "excel-tab")
