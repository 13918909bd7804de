"""The tables of `evaluate`, which the terminal and the HTML page both show."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from biosift.evaluation.matches import Counts
from biosift.evaluation.relation_scores import COVERAGE
from biosift.statistics.bootstrap import LEVEL
from biosift.statistics.estimate import Estimate
from biosift.text.spans import printable

_INTERVAL = f"{LEVEL:.0%} interval"
_GROUPS = {
    "yesno": "Yes/no",
    "ideal_first_reference": "Ideal, first reference",
    "negation": "Negation, in the events found",
    "speculation": "Speculation, in the events found",
    "sign": "Sign, in the pairs found",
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
    "calibration_error": "calibration error",
    "best_rows_precision": f"precision of the best rows that find {COVERAGE:.0%}",
    "best_rows_min_score": "lowest score of those rows",
}

Row = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ScoreTable:
    """The first `labels` columns hold words, and the others numbers."""

    title: str
    header: Row
    rows: Sequence[Row]
    labels: int = 1


def overall(estimate: Estimate, figures: Mapping[str, float | None]) -> ScoreTable:
    """Tabulate the main measures, and those further `figures` that could be computed."""
    further = [(_MEASURES[name], f"{n:.4f}", "") for name, n in figures.items() if n is not None]
    title = f"Overall (documents: {estimate.items:,})"
    return ScoreTable(title, ("measure", "score", _INTERVAL), [*_figures(estimate), *further])


def by_type(types: Mapping[str, Counts], total: Counts) -> ScoreTable:
    """Tabulate each type's scores. `found` has a column only where it differs from `correct`."""
    numbers = ["correct", "predicted", "gold"]
    numbers += ["found"] if any(each.found != each.correct for each in types.values()) else []
    rows = [
        (
            name,
            *(f"{figure:.4f}" for figure in (counts.precision, counts.recall, counts.f1)),
            *(f"{getattr(counts, number):,}" for number in numbers),
        )
        for name, counts in [*types.items(), ("all", total)]
    ]
    return ScoreTable("By type", ("type", "precision", "recall", "F1", *numbers), rows)


def grouped(
    title: str, groups: Mapping[str, Estimate], ends: tuple[str, str], sizes: Mapping[str, int]
) -> ScoreTable:
    """Tabulate each group's measures. `ends` are the headings of the names and of the `sizes`."""
    rows = [
        ("" if n else _title(group), *row, "" if n else f"{sizes[group]:,}")
        for group, each in groups.items()
        for n, row in enumerate(_figures(each))
    ]
    return ScoreTable(title, (ends[0], "measure", "score", _INTERVAL, ends[1]), rows, 2)


def _title(group: str) -> str:
    return _GROUPS.get(group) or group.replace("_", ", ").capitalize()


def _figures(estimate: Estimate) -> Iterator[Row]:
    for name, figure in estimate.figures.items():
        interval = estimate.intervals.get(name)
        spread = "{:.3f} to {:.3f}".format(*interval) if interval else ""
        yield _MEASURES.get(name, name), f"{figure:.4f}", spread


def paired(groups: Mapping[str, Estimate], items: str) -> list[ScoreTable]:
    """Return the table of the paired test, or none if there was no second system."""
    rows = [
        (
            "" if n else _title(group),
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
    return [ScoreTable("Paired test", header, rows, 2)] if rows else []


def as_text(tables: Iterable[ScoreTable], signature: str) -> str:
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
