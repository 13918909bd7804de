"""What the three answer tasks share: their files, and the drawing of snippets."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from biosift.answers.bioasq.submission import Response
from biosift.answers.bioasq.transfer import read_training_questions
from biosift.answers.models.network import Network
from biosift.answers.models.passages import Pair, pairs
from biosift.answers.question import Question
from biosift.evaluation.answer_scores import score_answers
from biosift.runtime.model import Runner
from biosift.training.tasks.task import Target, Task

T = TypeVar("T")


class QuestionTask(Task[Question, Target]):
    @staticmethod
    def identify(item: Question) -> tuple[str, str]:
        return "", item.body  # an id of digits would be taken for a PMID

    def pairs(self, question: Question, texts: Sequence[str]) -> list[Pair]:
        first, size = self.recipe.task == "yesno", self.recipe.window
        return list(pairs(self.vocabulary, question.body, texts, size, passage_first=first))

    def draw(self, items: Sequence[T], random: Random) -> list[T]:
        return random.sample(items, min(self.recipe.snippets or len(items), len(items)))

    def predictor(self, runner: Runner) -> Network:
        return Network(runner, self.recipe.values(), self.unfitted)


def read_questions_with(
    paths: Sequence[Path], encoding: str, has_gold: Callable[[Question], Any]
) -> list[Question]:
    questions = read_training_questions(paths, encoding)
    return [question for question in questions if question.snippets and has_gold(question)]


def figure(dev: Sequence[Question], responses: Iterable[Response], group: str, name: str) -> float:
    return score_answers(dev, responses).figures.get(group, {}).get(name, 0.0)
