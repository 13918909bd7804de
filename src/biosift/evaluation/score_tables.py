"""The tables of `evaluate`, which the terminal and the HTML page both show."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from biosift.statistics.bootstrap import LEVEL
from biosift.statistics.estimate import Estimate
from biosift.text.spans import printable

if TYPE_CHECKING:
    from biosift.evaluation.answers import AnswerEvaluation
    from biosift.evaluation.triggers import TriggerEvaluation

_INTERVAL = f"{LEVEL:.0%} interval"
_GROUPS = {
    "yesno": "Yes/no",
    "factoid": "Factoid",
    "list": "List",
    "ideal": "Ideal",
    "ideal_first_reference": "Ideal, first reference",
}
_MEASURES = {
    "f1": "F1",
    "macro_f1": "macro F1",
    "f1_yes": "F1 of yes",
    "f1_no": "F1 of no",
    "strict": "strict accuracy",
    "lenient": "lenient accuracy",
    "mrr": "MRR",
    "rouge2_recall": "ROUGE-2 recall",
    "rouge2_f1": "ROUGE-2 F1",
    "su4_recall": "ROUGE-SU4 recall",
    "su4_f1": "ROUGE-SU4 F1",
}

Row = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """The first `labels` columns hold words, and the others numbers."""

    title: str
    header: Row
    rows: Sequence[Row]
    labels: int = 1


def of_triggers(result: "TriggerEvaluation") -> list[Table]:
    overall = list(_figures(result.estimate))
    if result.calibration_error is not None:
        overall.append(("calibration error", f"{result.calibration_error:.4f}", ""))
    title = f"Overall (documents: {result.estimate.items:,})"
    tables = [Table(title, ("measure", "score", _INTERVAL), overall)]
    if result.estimate.paired:
        tables.append(_paired({"Triggers": result.estimate}, "documents"))
    by_type = [
        (
            name,
            *(f"{figure:.4f}" for figure in (counts.precision, counts.recall, counts.f1)),
            *(f"{count:,}" for count in (counts.correct, counts.predicted, counts.gold)),
        )
        for name, counts in [*result.scores.by_type.items(), ("all", result.scores)]
    ]
    header = ("type", "precision", "recall", "F1", "correct", "predicted", "gold")
    return [*tables, Table("By type", header, by_type)]


def of_answers(result: "AnswerEvaluation") -> list[Table]:
    groups = {_GROUPS[group]: each for group, each in result.estimates.items()}
    rows = [
        ("" if n else name, *row, "" if n else f"{each.items:,}")
        for name, each in groups.items()
        for n, row in enumerate(_figures(each))
    ]
    tables = [Table("Scores", ("answers", "measure", "score", _INTERVAL, "questions"), rows, 2)]
    if any(each.paired for each in groups.values()):
        tables.append(_paired(groups, "questions"))
    return tables


def _figures(estimate: Estimate) -> Iterator[Row]:
    for name, figure in estimate.figures.items():
        interval = estimate.intervals.get(name)
        spread = "{:.3f} to {:.3f}".format(*interval) if interval else ""
        yield _MEASURES.get(name, name), f"{figure:.4f}", spread


def _paired(groups: Mapping[str, Estimate], items: str) -> Table:
    rows = [
        (
            "" if n else group,
            _MEASURES.get(name, name),
            f"{gap.first:.4f}",
            f"{gap.second:.4f}",
            f"{gap.first - gap.second:+.4f}",
            "{:+.3f} to {:+.3f}".format(*gap.interval) if gap.items > 1 else "",
            f"{gap.p_value:.2g}",
            "" if n else f"{gap.items:,}",
        )
        for group, each in groups.items()
        for n, (name, gap) in enumerate(each.paired.items())
    ]
    header = ("", "measure", "this", "other", "difference", _INTERVAL, "p", items)
    return Table("Paired test", header, rows, 2)


def as_text(tables: Iterable[Table], signature: str) -> str:
    lines = []
    for table in tables:
        rows = [table.header, *table.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines.append(table.title)
        for row in rows:
            cells = (
                cell.ljust(width) if n < table.labels else cell.rjust(width)
                for n, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            lines.append(f"  {'  '.join(cells)}".rstrip())
        lines.append("")
    return printable("\n".join([*lines, f"Signature: {signature}"]))
