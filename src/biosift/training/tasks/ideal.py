"""Training the regression of a sentence's ROUGE-SU4 F1: section 3 of the NCU-IISR paper."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn

from biosift.answers.answer import ExactAnswer
from biosift.answers.bioasq.submission import Response
from biosift.answers.models.ideal import UNFITTED, ScoredSentences
from biosift.answers.models.passages import readable, sentences
from biosift.answers.question import Question
from biosift.answers.rouge import Units, overlap, su4_units
from biosift.runtime.folder import Settings
from biosift.runtime.model import Runner
from biosift.statistics.calibration import Features, Logistic
from biosift.training.batches import Batch
from biosift.training.encoder import Start
from biosift.training.networks.pairs import PairScorer
from biosift.training.recipe import IdealRecipe
from biosift.training.tasks.questions import QuestionTask, figure, read_questions_with
from biosift.training.tasks.task import Example, Fit

# For each activation: the factor on a pretrained output layer, and the bias at the start. A ReLU
# whose input starts below zero never learns.
_STARTS = {"relu": (0.01, 0.15), "sigmoid": (0.1, -1.7), "identity": (1.0, 0.0)}
_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu,
    "sigmoid": torch.sigmoid,
    "identity": nn.Identity(),
}
_NEAR_BEST = 0.8  # of the question's best F1: the positive class of `classification`
_TEMPERATURE = 0.1  # of the `ranking` loss's target
_CAUTION = 1.4  # the margin that a further sentence must clear; cross-validated on BioASQ 8b

Scores = list[float]  # one for each window


class IdealTask(QuestionTask[Scores]):
    unfitted = UNFITTED
    network: PairScorer

    def __init__(self, recipe: IdealRecipe, start: Start, items: Sequence[Question]) -> None:
        super().__init__(recipe, start, items)
        self.network = PairScorer(start.encoder, start.layers, pooler=recipe.pooler)
        factor, bias = _STARTS[recipe.activation]
        dense, pretrained = self.network.dense, self.network.pretrained
        dense.bias.data += bias
        if pretrained and len(pretrained[0]) == 1:
            dense.weight.data = factor * pretrained[0]
            dense.bias.data += factor * pretrained[1]
        self.inherit_heads()
        self._questions = [self._scored(question) for question in items]

    @staticmethod
    def read(paths: Sequence[Path], recipe: IdealRecipe, encoding: str) -> list[Question]:
        return read_questions_with(paths, encoding, lambda question: question.ideal_answers)

    def _scored(self, question: Question) -> list[Example[Scores]]:
        texts = [readable(passage.text) for passage in sentences(question)]
        references = _references(question)
        scores = [overlap(su4_units(text), references).f1 for text in texts]
        if self.recipe.loss == "classification":
            scores = [float(score > _NEAR_BEST * max(scores)) for score in scores]
        return [Example([p.window], [scores[p.passage]]) for p in self.pairs(question, texts)]

    def examples(self, random: Random) -> list[Example[Scores]]:
        drawn = [self.draw(examples, random) for examples in self._questions]
        if self.recipe.loss != "ranking":
            return [example for examples in drawn for example in examples]
        return [
            Example([each.windows[0] for each in examples], [each.target[0] for each in examples])
            for examples in drawn
            if len(examples) > 1
        ]

    def loss(self, batch: Batch, examples: Sequence[Example[Scores]]) -> Tensor:
        scores = self.network(batch.ids, batch.types, batch.mask).flatten()
        wanted = scores.new_tensor([score for example in examples for score in example.target])
        if self.recipe.loss == "mse":
            return nn.functional.mse_loss(_ACTIVATIONS[self.recipe.activation](scores), wanted)
        if self.recipe.loss == "classification":
            return nn.functional.binary_cross_entropy_with_logits(scores, wanted)
        sizes = [len(example.windows) for example in examples]
        losses = [
            nn.functional.cross_entropy(ours, (theirs / _TEMPERATURE).softmax(0))
            for ours, theirs in zip(scores.split(sizes), wanted.split(sizes), strict=True)
        ]
        return torch.stack(losses).mean()

    def fit(self, runner: Runner, dev: Sequence[Question]) -> Fit:
        network = self.predictor(runner)
        found = [ScoredSentences.collect(network, question) for question in dev]
        settings = fit_selection(found) if self.recipe.learned_pooling else UNFITTED
        responses = (
            Response(each.question.id, None, ideal=each.answer(settings, "auto").text)
            for each in found
        )
        return Fit(figure(dev, responses, "ideal", "su4_f1"), settings)


def fit_selection(found: Sequence[ScoredSentences]) -> Settings:
    found = [replace(each, exact=_gold_entries(each)) for each in found if each.passages]
    references = [_references(each.question) for each in found]
    ranking = Logistic.fit(
        [row for each in found for row in each.features],
        [
            overlap(units, wanted).f1
            for each, wanted in zip(found, references, strict=True)
            for units in each.units
        ],
        l2=0.1,
        prior=UNFITTED["ranking"],
        importance=[len(each.units) ** -0.5 for each in found for _ in each.units],
    )
    rows: list[Features] = []
    precisions = []
    for each, wanted in zip(found, references, strict=True):
        order, ranks = each.choose({"ranking": ranking.weights}, 3)
        for chosen in (order[:length] for length in range(1, len(order) + 1)):
            have = sum((each.units[n] for n in chosen), Units())
            for n, row in each.extensions(chosen, ranks).items():
                gained = _hits(have + each.units[n], wanted) - _hits(have, wanted)
                rows.append(row)
                precisions.append(gained / max(each.units[n].total(), 1))
    extension = Logistic.fit(rows, precisions, l2=0.3, prior=UNFITTED["extension"])
    return {"ranking": ranking.weights, "extension": extension.weights, "caution": _CAUTION}


def _gold_entries(candidates: ScoredSentences) -> list[ExactAnswer]:
    """Return the experts' exact answers, to stand in for the spans model's during training."""
    text = " ".join(candidates.texts).lower()
    return [
        ExactAnswer(max(synonyms, key=lambda each: text.count(each.lower())), 1.0)
        for synonyms in candidates.question.entries
        if synonyms
    ]


def _references(question: Question) -> list[Units]:
    return [su4_units(text) for text in question.ideal_answers]


def _hits(units: Units, references: Sequence[Units]) -> float:
    return overlap(units, references).precision * units.total()
