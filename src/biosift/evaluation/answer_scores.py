"""BioASQ Phase B measures, as the official evaluator and ROUGE-1.5.5 compute them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from biosift.answers.bioasq.submission import Response
from biosift.answers.question import Question
from biosift.answers.rouge import bigram_units, overlap, su4_units
from biosift.statistics.bootstrap import Array, Sample, ratio

_ROUGE = ("rouge2_recall", "rouge2_f1", "su4_recall", "su4_f1")
MEASURES = {
    "yesno": ("accuracy", "macro_f1", "f1_yes", "f1_no"),
    "factoid": ("strict", "lenient", "mrr"),
    "list": ("precision", "recall", "f1"),
    "ideal": _ROUGE,
    "ideal_first_reference": _ROUGE,
}

Row = tuple[float, ...]


@dataclass(frozen=True, slots=True)
class AnswerScores:
    """`samples` has the groups of MEASURES in which a question was scored, a row a question."""

    samples: Mapping[str, Sample]

    @property
    def figures(self) -> dict[str, dict[str, float]]:
        return {group: sample.figures() for group, sample in self.samples.items()}


def score_answers(gold: Sequence[Question], responses: Iterable[Response]) -> AnswerScores:
    """Score the questions that have both a gold answer and a response.

    A missing exact or ideal answer scores 0, unless no response has one: the submission then takes
    no part in that half of the task, and has no figures for it.
    """
    by_id = {response.id: response for response in reversed(list(responses))}
    pairs = [(question, by_id[question.id]) for question in gold if question.id in by_id]
    rows: dict[str, dict[str, Row]] = {group: {} for group in MEASURES}
    if any(response.exact is not None for _, response in pairs):
        for question, response in pairs:
            if question.yes is not None:
                rows["yesno"][question.id] = _yesno(question.yes, response)
            elif question.entries:
                judge = _factoid if question.type == "factoid" else _list
                rows[question.type][question.id] = judge(question, response)
    if any(response.ideal for _, response in pairs):
        for question, response in pairs:
            if references := question.ideal_answers:
                rows["ideal"][question.id] = _rouge(response.ideal, references)
                rows["ideal_first_reference"][question.id] = _rouge(response.ideal, references[:1])
    return AnswerScores(
        {
            group: Sample(names, rows[group], _yesno_measures if group == "yesno" else None)
            for group, names in MEASURES.items()
            if rows[group]
        }
    )


def said_yes(response: Response) -> bool | None:
    """Read a yes or a no as the official evaluator does.

    It looks for "yes", then for "no", anywhere in the text, so "unknown" is a no.
    """
    text = " ".join(submitted_entries(response)).lower()
    return True if "yes" in text else False if "no" in text else None


def submitted_entries(response: Response) -> tuple[str, ...]:
    return (response.exact,) if isinstance(response.exact, str) else response.exact or ()


def judge_entries(question: Question, response: Response) -> tuple[list[bool], list[bool]]:
    """Whether each submitted entry is right, and whether each gold entry is missed.

    A gold entry can be matched only once. Where two share a synonym, the evaluator credits the
    first and does not count the second as missed.
    """
    submitted = [entry.lower() for entry in submitted_entries(response)]
    gold = [{name.lower() for name in entry} for entry in question.entries]
    missed = [True] * len(gold)
    right = []
    for entry in submitted:
        match = next((n for n, names in enumerate(gold) if missed[n] and entry in names), None)
        right.append(match is not None)
        if match is not None:
            missed[match] = False
    for n, names in enumerate(gold):
        if missed[n] and (excuse := next((entry for entry in submitted if entry in names), None)):
            submitted.remove(excuse)
            missed[n] = False
    return right, missed


def _yesno(yes: bool, response: Response) -> Row:
    right = said_yes(response) == yes
    return float(right and yes), float(right and not yes), float(not right)


def _yesno_measures(means: Array) -> Array:
    # Every wrong answer is a false positive of one class and a false negative of the other.
    right_yes, right_no, wrong = means.T
    f1_yes = ratio(2 * right_yes, 2 * right_yes + wrong)
    f1_no = ratio(2 * right_no, 2 * right_no + wrong)
    return np.stack([right_yes + right_no, (f1_yes + f1_no) / 2, f1_yes, f1_no], axis=1)


def _factoid(question: Question, response: Response) -> Row:
    verdicts, _ = judge_entries(question, response)
    if not any(verdicts):
        return 0.0, 0.0, 0.0
    return float(verdicts[0]), 1.0, 1 / (verdicts.index(True) + 1)


def _list(question: Question, response: Response) -> Row:
    verdicts, missed = judge_entries(question, response)
    right, offered, wanted = sum(verdicts), len(verdicts), sum(verdicts) + sum(missed)
    return right / max(offered, 1), right / wanted, 2 * right / (offered + wanted)


def _rouge(answer: str, references: Sequence[str]) -> Row:
    two, su4 = (
        overlap(units(answer), [units(reference) for reference in references])
        for units in (bigram_units, su4_units)
    )
    return two.recall, two.f1, su4.recall, su4.f1
