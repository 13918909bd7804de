"""Training span extraction, on factoid and list questions or on SQuAD."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn

from biosift.answers.bioasq.submission import Response
from biosift.answers.models.mentions import is_edge
from biosift.answers.models.passages import Pair, chunks
from biosift.answers.models.spans import UNFITTED, MentionPool
from biosift.answers.question import Question
from biosift.errors import BiosiftWarning
from biosift.runtime.folder import Settings
from biosift.runtime.model import Runner
from biosift.statistics.calibration import Logistic
from biosift.text.document import Span
from biosift.training.batches import Batch
from biosift.training.encoder import Start
from biosift.training.networks.pairs import SpanScorer
from biosift.training.recipe import SpanRecipe
from biosift.training.tasks.questions import QuestionTask, figure, read_questions_with
from biosift.training.tasks.task import Example, Fit

_MEASURES = {"factoid": "mrr", "list": "f1"}


@dataclass(frozen=True, slots=True)
class Answers:
    """For each gold entry in a window, the first and last position of each of its mentions."""

    text: range  # the passage's positions
    entries: list[list[Span]]


class SpanTask(QuestionTask[Answers]):
    unfitted = UNFITTED
    network: SpanScorer

    def __init__(self, recipe: SpanRecipe, start: Start, items: Sequence[Question]) -> None:
        super().__init__(recipe, start, items)
        self.network = SpanScorer(start.encoder, start.layers)
        self.inherit_heads()
        found = [list(self._examples(question)) for question in items]
        self._questions = [each for each in found if any(e.target.entries for e in each)]
        if lost := len(found) - len(self._questions):
            warnings.warn(
                f"{lost:,} of {len(found):,} questions cannot be learned, because no snippet holds "
                "their answer word for word.",
                BiosiftWarning,
                stacklevel=2,
            )

    @staticmethod
    def read(paths: Sequence[Path], recipe: SpanRecipe, encoding: str) -> list[Question]:
        return read_questions_with(paths, encoding, lambda q: q.type in recipe.types and q.entries)

    def _examples(self, question: Question) -> Iterator[Example[Answers]]:
        texts = [passage.text for passage in chunks(question)]
        patterns = [_pattern(names) for names in question.entries]
        for pair in self.pairs(question, texts):
            entries = [list(_located(pattern, texts[pair.passage], pair)) for pattern in patterns]
            text = range(pair.window.second, pair.window.second + len(pair.pieces.ids))
            yield Example([pair.window], Answers(text, [entry for entry in entries if entry]))

    def examples(self, random: Random) -> list[Example[Answers]]:
        drawn = []
        for examples in self._questions:
            answered = self.draw([each for each in examples if each.target.entries], random)
            others = [each for each in examples if not each.target.entries]
            count = int(self.recipe.unanswerable * len(answered) + random.random())
            drawn += answered + random.sample(others, min(count, len(others)))
        return drawn

    def loss(self, batch: Batch, examples: Sequence[Example[Answers]]) -> Tensor:
        outputs = self.network(batch.ids, batch.types, batch.mask)  # [windows, positions, 3]
        is_text, inside = torch.zeros(2, *outputs.shape[:2], dtype=torch.bool)
        for row, example in enumerate(examples):
            is_text[row, example.target.text.start : example.target.text.stop] = True
            for first, last in (span for entry in example.target.entries for span in entry):
                inside[row, first : last + 1] = True
        is_text, inside = is_text.to(outputs.device), inside.to(outputs.device)
        allowed = is_text.clone()
        allowed[:, 0] = True  # no answer
        ends = outputs[..., :2].masked_fill(~allowed[..., None], -torch.inf).log_softmax(1)

        losses = []
        for row, example in enumerate(examples):
            entries = example.target.entries or [[(0, 0)]]
            for entry in entries:  # any one mention of an entry will do
                firsts, lasts = map(list, zip(*entry, strict=True))
                mentions = ends[row, firsts, 0] + ends[row, lasts, 1]
                losses.append(-mentions.logsumexp(0) / (2 * len(entries)))
        tagging = nn.functional.binary_cross_entropy_with_logits(
            outputs[..., 2][is_text], inside[is_text].float(), reduction="sum"
        ) / is_text.sum().clamp(min=1)
        loss: Tensor = torch.stack(losses).sum() / len(examples)
        return loss.add(tagging, alpha=self.recipe.tagging_weight)

    def fit(self, runner: Runner, dev: Sequence[Question]) -> Fit:
        network = self.predictor(runner)
        pools = [MentionPool.collect(network, question) for question in dev]
        settings = fit_pooling(pools) if self.recipe.learned_pooling else UNFITTED
        responses = [
            Response(pool.question.id, None, tuple(each.text for each in pool.answer(settings)))
            for pool in pools
        ]
        types = sorted({question.type for question in dev})
        figures = [figure(dev, responses, type, _MEASURES[type]) for type in types]
        return Fit(sum(figures) / len(figures), settings)


def fit_pooling(pools: Sequence[MentionPool]) -> Settings:
    settings = dict(UNFITTED)
    for type in _MEASURES:
        rows, right = [], list[bool]()
        for pool in (pool for pool in pools if pool.question.type == type):
            names = {name.lower() for entry in pool.question.entries for name in entry}
            rows += pool.features
            right += (entry.text.lower() in names for entry in pool.entries)
        settings[type] = Logistic.fit(rows, right, l2=2, prior=UNFITTED[type]).weights
    return settings


def _pattern(names: Sequence[str]) -> re.Pattern[str]:
    """Any synonym, the longest first, in any case and with or without hyphens."""
    cores = (re.sub(r"^(?:[Tt]he|an?) ", "", name.strip().rstrip(".")) for name in names)
    forms = [
        r"[\s-]?".join(map(re.escape, parts))
        for core in sorted(cores, key=len, reverse=True)
        if (parts := core.replace("-", " ").split())
    ]
    return re.compile(rf"(?:{'|'.join(forms) or '(?!)'})s?(?![^\W_])", re.IGNORECASE)


def _located(pattern: re.Pattern[str], text: str, pair: Pair) -> Iterator[Span]:
    offsets = pair.pieces.offsets
    for start, end in (match.span() for match in pattern.finditer(text)):
        held = [n for n, (first, after) in enumerate(offsets) if first < end and after > start]
        if held and is_edge(text, start) and offsets[0][0] <= start and end <= offsets[-1][1]:
            yield pair.window.second + held[0], pair.window.second + held[-1]
