"""The pages of errors: the scores, and under them every prediction beside the gold data."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import PackageLoader
from markupsafe import Markup

from biosift.evaluation.annotations import AnnotationEvaluation
from biosift.evaluation.answer_cards import card, filter_counts
from biosift.evaluation.answers import AnswerEvaluation
from biosift.evaluation.matches import Comparison
from biosift.evaluation.score_tables import ScoreTable
from biosift.files.atomic import atomic_file
from biosift.formats.writers.report import asset, templates
from biosift.text.spans import cut, groups, sentences_of

_EXAMPLES = 3  # words shown for each confusion


@dataclass(frozen=True, slots=True)
class _Verdict:
    """An annotation on the page.

    A gold one that was matched is `found`, and has the best `score` of its matches: a higher
    threshold makes it missed. `confusion` is its row in that table.
    """

    start: int
    end: int
    text: str
    type: str
    outcome: str
    score: float | None
    detail: str
    confusion: int | None


_Stretch = tuple[str, tuple[_Verdict, ...]]


def write_page(path: Path, result: AnnotationEvaluation | AnswerEvaluation) -> None:
    loader = PackageLoader("biosift.evaluation")
    environment = templates().overlay(loader=loader)  # the reports share the original
    values: dict[str, Any] = {"result": result}
    if isinstance(result, AnswerEvaluation):
        template = "answers.html"
        values["cards"] = [card(*pair, result.scores.samples) for pair in result.pairs]
        values["counts"] = filter_counts(values["cards"])
    else:
        template = "annotations.html"
        script = asset("matching.js") + Markup(loader.get_source(environment, "annotations.js")[0])
        rows = {
            id(each): row
            for row, examples in enumerate(result.confusions.values())
            for gold, said, _ in examples
            for each in (gold, said)
        }
        predictions = (each.prediction for each in result.scores.counted)
        values |= {
            "documents": ((c.document, _sentences(result, c, rows)) for c in result.scores.counted),
            "models": sorted({each.provenance.name for each in predictions if each.provenance}),
            "confusions": _confusions(result),
            "script": script,
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        }
    with atomic_file(path, text=True) as file:
        file.writelines(environment.get_template(template).generate(values))


def _confusions(result: AnnotationEvaluation) -> ScoreTable:
    rows = []
    for types, examples in result.confusions.items():
        commonest = Counter(words for _, _, words in examples).most_common(_EXAMPLES)
        rows.append((*types, ", ".join(dict(commonest)), f"{len(examples):,}"))
    return ScoreTable("Confusions between types", ("gold", "predicted", "words", "count"), rows, 3)


def _verdicts(
    result: AnnotationEvaluation, comparison: Comparison[Any], confusions: Mapping[int, int]
) -> Iterator[_Verdict]:
    scores: dict[object, list[float]] = {}
    for said, gold in comparison.pairs:
        scores.setdefault(gold, []).append(1 if said.score is None else said.score)
    for side, outcomes in (
        (comparison.prediction, ("correct", "spurious")),
        (comparison.document, ("missed", "found")),
    ):
        index = side.by_id()
        for outcome in outcomes:
            for each in getattr(comparison, outcome):
                shown = result.layer.show(each, index)
                score = max(scores[each]) if outcome == "found" else each.score
                yield _Verdict(
                    shown.mark.start,
                    shown.mark.end,
                    shown.mark.text,
                    result.scores.label(each),
                    outcome,
                    None if outcome == "missed" else score,
                    shown.detail,
                    confusions.get(id(each)),
                )


def _sentences(
    result: AnnotationEvaluation, comparison: Comparison[Any], confusions: Mapping[int, int]
) -> Iterator[list[_Stretch]]:
    """Cut the whole text into sentences, and each of those into plain and marked stretches."""
    text, marks = comparison.document.text, groups(_verdicts(result, comparison, confusions))
    starts = [start for start, _ in sentences_of(comparison.document)]
    waiting = marks[::-1]
    for done, end in cut(len(text), starts[1:], marks):
        stretches: list[_Stretch] = []
        while waiting and waiting[-1].start < end:
            mark = waiting.pop()
            stretches += (text[done : mark.start], ()), (text[mark.start : mark.end], mark.members)
            done = mark.end
        yield [*stretches, (text[done:end], ())]
