"""The evaluation of a BioASQ submission."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biosift.answers.bioasq.questions import read_question_files
from biosift.answers.bioasq.submission import Response, read_submission
from biosift.answers.question import Question
from biosift.errors import BiosiftWarning, InputError
from biosift.evaluation import score_tables
from biosift.evaluation.answer_scores import AnswerScores, score_answers
from biosift.evaluation.result import Draws, Evaluation
from biosift.evaluation.score_tables import ScoreTable
from biosift.evaluation.trained_on import warn_of_questions
from biosift.runtime.folder import ModelName
from biosift.statistics.estimate import digest


@dataclass(frozen=True, kw_only=True, repr=False)
class AnswerEvaluation(Evaluation):
    """`pairs` holds every gold question, with None where the submission omits it."""

    gold: str
    pairs: tuple[tuple[Question, Response | None], ...]
    scores: AnswerScores

    def to_json(self) -> dict[str, Any]:
        groups = self.estimates.items()
        result: dict[str, Any] = {"gold": self.gold}
        result |= {group: dict(each.figures) for group, each in groups}
        result["questions"] = {group: each.items for group, each in groups}
        result["omitted"] = [question.id for question, response in self.pairs if not response]
        result["intervals"] = {group: dict(each.intervals) for group, each in groups}
        if paired := {group: each.paired_json() for group, each in groups if each.paired}:
            result["paired"] = paired
        return result | {"signature": self.signature}

    def tables(self) -> list[ScoreTable]:
        sizes = {group: each.items for group, each in self.estimates.items()}
        scores = score_tables.grouped("Scores", self.estimates, ("answers", "questions"), sizes)
        return [scores, *score_tables.paired(self.estimates, "questions")]


def evaluate_answers(
    gold: Sequence[Path],
    submissions: Sequence[Path],
    draws: Draws,
    *,
    models: Sequence[ModelName],
    encoding: str,
) -> AnswerEvaluation:
    """Score the first submission, and compare it with the second if there is one."""
    named = ", ".join(map(str, gold))
    read = read_question_files(gold, encoding=encoding)
    questions = [each for each in read if _has_answer(each)]
    if not questions:
        raise InputError(
            f"{named}: no question has a gold answer. Name the golden file, not the test set."
        )
    bare = [each.id for each in read if not _has_answer(each)]
    _warn(named, bare, "no gold answer, so not scored")
    systems = [_score(read, questions, path, encoding) for path in submissions]
    responses, scores = systems[0]
    estimates = draws.estimates([each.samples for _, each in systems])
    if submissions[1:] and not any(each.paired for each in estimates.values()):
        raise InputError(
            f"{submissions[0]} and {submissions[1]} have no scored answer in common. "
            "Compare two submissions for the same questions."
        )
    scored = [each for each in questions if each.id in responses]
    fields = {
        "task": "answers",
        "gold": digest((q.id, q.type, q.yes, q.entries, q.ideal_answers) for q in scored),
        "questions": len(scored),
        "exact": "bioasq-9",
        "rouge": "1.5.5-unstemmed",
    }
    names = ", ".join(path.resolve().name for path in gold)
    other = f", and paired with {submissions[1]}" if submissions[1:] else ""
    return AnswerEvaluation(
        estimates=estimates,
        signature=draws.signature(fields, len(submissions)),
        subject=f"{submissions[0]} against {names}{other}",
        cautions=warn_of_questions(scored, models),
        gold=names,
        pairs=tuple((each, responses.get(each.id)) for each in questions),
        scores=scores,
    )


def _has_answer(question: Question) -> bool:
    return question.yes is not None or bool(question.entries or question.ideal_answers)


def _score(
    read: Sequence[Question], questions: Sequence[Question], path: Path, encoding: str
) -> tuple[dict[str, Response], AnswerScores]:
    responses = {each.id: each for each in read_submission(path, encoding=encoding)}
    omitted = [each.id for each in questions if each.id not in responses]
    if len(omitted) == len(questions):
        raise InputError(
            f"{path}: it answers none of the gold questions. "
            "Name the golden file of the same batch first, and the submission last."
        )
    scores = score_answers(questions, responses.values())
    if not scores.samples:
        raise InputError(
            f'{path}: it has no "exact_answer" or "ideal_answer" to score. '
            "Name the golden file first, and the submission last."
        )
    known = {each.id for each in read}
    _warn(path, omitted, "omitted, and left out of the means as in the official evaluator")
    _warn(path, [id for id in responses if id not in known], "not in the gold data, so not scored")
    for group, sample in scores.samples.items():
        if group in ("yesno", "factoid", "list"):
            blank = [id for id in sample.rows if responses[id].exact is None]
            _warn(path, blank, 'no "exact_answer", which scores 0')
    return responses, scores


def _warn(where: object, ids: Sequence[str], message: str) -> None:
    if ids:
        which = f"{len(ids):,} questions, such as {ids[0]}" if ids[1:] else f"question {ids[0]}"
        warnings.warn(f"{where}, {which}: {message}.", BiosiftWarning, stacklevel=2)
