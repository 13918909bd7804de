"""Rows of relations, as `biosift.write` gives them, turned back into documents to be scored."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from biosift.errors import InputError
from biosift.files import tables
from biosift.files.source import open_source
from biosift.formats.readers import jsonl
from biosift.text.annotations import Effect, Entity, Relation
from biosift.text.document import Document

_TABLES = (".csv", ".tsv", ".xlsx")


class _Cells(BaseModel):
    """The columns that scoring needs."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    agent: str
    agent_type: str
    agent_start: int = Field(ge=0)
    agent_end: int = Field(ge=0)
    effect: Effect
    target: str
    target_type: str
    target_start: int = Field(ge=0)
    target_end: int = Field(ge=0)
    negated: bool = False
    score: float | None = Field(None, ge=0, le=1)

    @field_validator("id")
    @classmethod
    def _as_whole(cls, value: str) -> str:
        """Take 12.0 for 12, as pandas writes a column of numbers."""
        return re.sub(r"^(\d+)\.0$", r"\1", value)

    @field_validator("effect", "score", mode="before")
    @classmethod
    def _as_typed(cls, value: object) -> object:
        """Take capitals, and the decimal comma that some spreadsheets save."""
        return value.lower().replace(",", ".") if isinstance(value, str) else value


def read(path: Path) -> list[Mapping[str, Any]] | None:
    """Return the rows of a table, or of JSON Lines that holds rows. Return None for the rest."""
    if not path.is_file():
        return None
    if path.name.lower().removesuffix(".gz").endswith(_TABLES):
        table = [row for row in tables.rows(path) if any(row)] or [[]]
        top = next((at for at, row in enumerate(table) if "effect" in map(str.lower, row)), 0)
        headings, cells = ["_".join(cell.lower().split()) for cell in table[top]], table[top + 1 :]
        # A spreadsheet's apostrophe keeps a cell from being taken for a formula.
        plain = ((cell.removeprefix("'") for cell in row) for row in cells)
        return [dict(zip(headings, row, strict=False)) for row in plain]
    found: list[Mapping[str, Any]] = []
    number = 0
    try:
        with open_source(path) as source:
            for number, line in enumerate(source.lines(), 1):  # noqa: B007
                if line.strip():
                    if not {"agent", "effect"} <= (row := jsonl.parse(line)).keys() and not found:
                        return None
                    found.append(row)
    except InputError as error:
        if found:
            raise InputError(f"{path}, line {number}: {error}") from None
    return found or None


def documents(rows: Iterable[Mapping[str, Any]], name: str) -> list[Document]:
    """Return a document with no text for each id. Each end of a row becomes an entity."""
    papers: dict[str, tuple[list[Entity], list[Relation]]] = {}
    for number, given in enumerate(rows, 1):
        try:
            row = _Cells.model_validate({k: v for k, v in given.items() if v not in (None, "")})
        except ValidationError as error:
            fault = error.errors()[0]
            cause = f"{name}, row {number:,}, {fault['loc'][0]}: {fault['msg'].lower()}."
            if fault["type"] == "missing":
                cause += " Give the headings and then a row for each relation, and not groups."
            raise InputError(cause) from None
        entities, relations = papers.setdefault(row.id, ([], []))
        agent, target = f"T{2 * number - 1}", f"T{2 * number}"
        entities += (
            Entity(row.agent_start, row.agent_end, row.agent, row.agent_type, id=agent),
            Entity(row.target_start, row.target_end, row.target, row.target_type, id=target),
        )
        relations.append(Relation(agent, row.effect, target, negated=row.negated, score=row.score))
    return [
        Document(id, "", entities=tuple(entities), relations=tuple(relations))
        for id, (entities, relations) in papers.items()
    ]
