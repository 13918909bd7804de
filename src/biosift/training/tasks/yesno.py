"""Training the yes/no classifier, on BioASQ questions or on NLI pairs."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn

from biosift.answers.bioasq.submission import Response
from biosift.answers.models.passages import chunks
from biosift.answers.models.yesno import UNFITTED, Votes
from biosift.answers.question import Question
from biosift.errors import InputError
from biosift.runtime.model import Runner
from biosift.statistics.calibration import Logistic
from biosift.training.batches import Batch
from biosift.training.encoder import Start
from biosift.training.networks.pairs import PairScorer
from biosift.training.recipe import YesNoRecipe
from biosift.training.tasks.questions import QuestionTask, figure, read_questions_with
from biosift.training.tasks.task import Example, Fit

_NLI_SCALE = 0.4  # an NLI model is far surer of a statement than it should be of a question


class Stance(NamedTuple):
    """The targets of the network's two outputs. None leaves an output untrained."""

    yes: bool | None
    stated: bool | None


class YesNoTask(QuestionTask[Stance]):
    unfitted = UNFITTED
    network: PairScorer

    def __init__(self, recipe: YesNoRecipe, start: Start, items: Sequence[Question]) -> None:
        super().__init__(recipe, start, items)
        if len(answers := {question.yes for question in items}) < 2:
            word = "yes" if True in answers else "no"
            raise InputError(f"Every training answer is {word}. Add questions of the other kind.")
        self.network = PairScorer(start.encoder, start.layers, pooler=recipe.pooler)
        rows = {name.lower(): int(n) for n, name in start.encoder.config.id2label.items()}
        if self.network.pretrained and {"entailment", "contradiction"} <= rows.keys():
            dense = self.network.dense
            for ours, theirs in zip(dense.parameters(), self.network.pretrained, strict=True):
                ours.data[0] = _NLI_SCALE * (
                    theirs[rows["entailment"]] - theirs[rows["contradiction"]]
                )
        self._prepare_head(recipe)
        self._questions = [
            [
                Example([pair.window], self._verdict(question))
                for pair in self.pairs(question, [passage.text for passage in chunks(question)])
            ]
            for question in items
        ]

    def _prepare_head(self, recipe: YesNoRecipe) -> None:
        """Take over the parent's head. Its third class stays, and a new one starts undecided."""
        network, inherited = self.network, self.start.heads
        rows = {
            name: inherited.get(f"dense.{name}", own.data)
            for name, own in network.dense.named_parameters()
        }
        network.dense = nn.Linear(network.width, len(rows["bias"]))
        self.inherit_heads()
        network.dense = nn.Linear(network.width, 2 if recipe.third_class else len(rows["bias"]))
        for name, own in network.dense.named_parameters():
            own.data.zero_()[: len(rows[name])] = rows[name]
        if recipe.lora_rank and network.pooler:  # the adapters' learning rate would wreck it
            network.pooler.requires_grad_(False)

    def _verdict(self, question: Question) -> Stance:
        if not self.recipe.third_class:
            return Stance(bool(question.yes), None)
        return Stance(None if question.stated is False else question.yes, question.stated)

    @staticmethod
    def read(paths: Sequence[Path], recipe: YesNoRecipe, encoding: str) -> list[Question]:
        return read_questions_with(paths, encoding, lambda question: question.yes is not None)

    def examples(self, random: Random) -> list[Example[Stance]]:
        """As many of yes as of no, and all that say neither. Questions are thinned evenly."""
        sides: dict[bool | None, list[tuple[int, float, Example[Stance]]]]
        sides = {True: [], False: [], None: []}
        for examples in self._questions:
            for turn, example in enumerate(self.draw(examples, random)):
                sides[example.target.yes].append((turn, random.random(), example))
        unsaid = [each[2] for each in sides.pop(None)]
        size = min(map(len, sides.values()))
        return [each[2] for side in sides.values() for each in sorted(side)[:size]] + unsaid

    def loss(self, batch: Batch, examples: Sequence[Example[Stance]]) -> Tensor:
        logits = self.network(batch.ids, batch.types, batch.mask)[:, 0]  # [examples, outputs]
        targets = [example.target[: logits.shape[1]] for example in examples]
        wanted = logits.new_tensor([[bool(value) for value in row] for row in targets])
        known = logits.new_tensor([[value is not None for value in row] for row in targets])
        losses = nn.functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
        return torch.mean((losses * known).sum(1))

    def fit(self, runner: Runner, dev: Sequence[Question]) -> Fit:
        network = self.predictor(runner)
        found = [votes for each in dev if (votes := Votes.collect(network, each)).passages]
        settings = UNFITTED
        if self.recipe.learned_pooling:
            rows, wanted = [each.features() for each in found], [e.question.yes for e in found]
            pooling = Logistic.fit(rows, list(map(bool, wanted)), l2=3, prior=UNFITTED["pooling"])
            settings = {"pooling": pooling.weights}
        responses = (Response(e.question.id, None, e.answer(settings)[0].text) for e in found)
        return Fit(figure(dev, responses, "yesno", "macro_f1"), settings)
