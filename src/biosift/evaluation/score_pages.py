"""The pages of `evaluate --html`: the HTML report, with scores and gold answers added."""

import io
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from biosift.answers.bioasq.submission import Response
from biosift.answers.question import Question
from biosift.evaluation.answer_scores import judge_entries, said_yes, submitted_entries
from biosift.evaluation.answers import AnswerEvaluation
from biosift.evaluation.score_tables import Table
from biosift.evaluation.triggers import TriggerEvaluation
from biosift.files.atomic import atomic_file
from biosift.formats.writers.report import write_comparison
from biosift.statistics.bootstrap import Sample
from biosift.text.spans import without_controls

_EXAMPLES = 3  # words shown for each confusion

Judged = list[tuple[str, str]]  # (text, correct | spurious | missed), as in the trigger report


@dataclass(frozen=True, slots=True)
class _Card:
    """A question beside its gold answer. `verdict` is on the exact answer."""

    question: Question
    response: Response | None
    verdict: str
    submitted: Judged
    gold: Judged
    figures: str


def write_trigger_page(
    path: Path,
    subject: str,
    result: TriggerEvaluation,
    tables: Sequence[Table],
    cautions: Sequence[str],
) -> None:
    report = io.StringIO()
    write_comparison(result.scores.comparisons, report, notes=[subject])
    *headline, by_type = tables
    scores = _render(
        "scores.html",
        tables=headline,
        folded=[table for table in (by_type, _confusions(result)) if table.rows],
        cautions=cautions,
        signature=result.signature,
    )
    # The report escapes all text, so the first such tag is its own.
    above, below = report.getvalue().split("</header>", 1)
    with atomic_file(path, text=True) as file:
        file.writelines([above, scores, "</header>", below])


def write_answer_page(
    path: Path,
    subject: str,
    result: AnswerEvaluation,
    tables: Sequence[Table],
    cautions: Sequence[str],
) -> None:
    style = resources.files("biosift.formats.writers") / "templates" / "report.css"
    page = _render(
        "answers.html",
        style=Markup(style.read_text(encoding="utf-8")),
        subject=subject,
        tables=[],
        folded=tables,
        cautions=cautions,
        signature=result.signature,
        cards=[_card(*pair, result.scores.samples) for pair in result.pairs],
    )
    with atomic_file(path, text=True) as file:
        file.write(page)


def _render(template: str, **values: Any) -> str:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: without_controls(value) if type(value) is str else value,
    )
    return templates.get_template(template).render(values)


def _confusions(result: TriggerEvaluation) -> Table:
    words: dict[tuple[str, str], Counter[str]] = {}
    for each in result.scores.comparisons:
        for gold, said in each.confused():
            words.setdefault((gold.type, said.type), Counter())[gold.text] += 1
    rows = [
        (gold, said, ", ".join(dict(words[gold, said].most_common(_EXAMPLES))), f"{count:,}")
        for gold, said, count in result.confusions
    ]
    return Table("Confusions between types", ("gold", "predicted", "words", "count"), rows, 3)


def _card(question: Question, response: Response | None, samples: Mapping[str, Sample]) -> _Card:
    said = response or Response(question.id, None)
    if question.yes is None:
        names = [" | ".join(entry) for entry in question.entries]
        right, missed = judge_entries(question, said)
    else:
        names, is_right = ["yes" if question.yes else "no"], said_yes(said) == question.yes
        right, missed = [is_right] * len(submitted_entries(said)), [not is_right]

    if question.type not in samples or question.id not in samples[question.type].rows:
        verdict = "not judged" if response else "omitted"
        submitted, gold = [(text, "") for text in submitted_entries(said)], [(n, "") for n in names]
    else:
        is_whole = all(right) and not any(missed) if question.type == "list" else any(right[:1])
        verdict = "wrong" if not any(right) else "right" if is_whole else "partly right"
        submitted = [
            (text, "correct" if mark else "spurious")
            for text, mark in zip(submitted_entries(said), right, strict=True)
        ]
        gold = [(n, "missed" if mark else "correct") for n, mark in zip(names, missed, strict=True)]
    return _Card(
        question, response, verdict, submitted, gold, ", ".join(_figures(question.id, samples))
    )


def _figures(id: str, samples: Mapping[str, Sample]) -> Iterator[str]:
    for group, measure, label in (
        ("factoid", "mrr", "reciprocal rank"),
        ("list", "f1", "list F1"),
        ("ideal", "su4_f1", "ROUGE-SU4 F1"),
    ):
        if (sample := samples.get(group)) and id in sample.rows:
            yield f"{label} {sample.rows[id][sample.names.index(measure)]:.2f}"
