"""Training BioLSL on annotations and, beside them, on plain text that teachers label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from biosift.text.document import Document
from biosift.training.batches import Batch
from biosift.training.data import Data
from biosift.training.encoder import Start
from biosift.training.recipe import TriggerRecipe
from biosift.training.tasks.events import EventTask
from biosift.training.tasks.task import Example
from biosift.training.tasks.triggers import TaggingTask, TriggerTask, by_sentence, sentence_edges
from biosift.training.teachers import Teacher, Unlabelled


@dataclass(frozen=True, slots=True)
class Taught:
    positions: NDArray[np.int64]
    words: Unlabelled


class Distillation(TaggingTask[Any, Any]):
    """The target is the mean of the teachers' distributions over paths, so doubt is taught too."""

    def __init__(self, recipe: TriggerRecipe, start: Start, data: Data) -> None:
        super().__init__(recipe, start, data.train)
        threads = torch.get_num_threads()
        self._teachers = [Teacher(folder, self.labels, threads) for folder in data.teachers]
        self._unlabelled = data.unlabelled

    def examples(self, random: Random) -> list[Example[Any]]:
        examples = list(super().examples(random))  # type: ignore[safe-super]  # the next base's
        wanted = self.recipe.unlabelled * sum(len(each.target.positions) for each in examples)
        documents = random.sample(self._unlabelled, len(self._unlabelled))
        for example in (each for document in documents for each in self._windows(document)):
            if wanted <= 0:
                break
            examples.append(example)
            wanted -= len(example.target.positions)
        return examples

    def _windows(self, document: Document) -> Iterator[Example[Taught]]:
        for layout in self._layouts(document):
            for part, edges in sentence_edges(layout):
                sentences = [layout.words[left:right] for left, right in pairwise(edges)]
                words = Unlabelled(document.text, sentences)
                yield Example([part.window], Taught(part.positions, words))

    def loss(self, batch: Batch, examples: Sequence[Example[Any]]) -> Tensor:
        targets = [example.target for example in examples]
        # The text is drawn anew in each epoch, so no task's store of states applies.
        states, outputs = TaggingTask._forward(self, batch, examples)
        sizes = [len(each.positions) for each in targets]
        is_taught = np.repeat([isinstance(each, Taught) for each in targets], sizes)
        losses = []
        if annotated := [each for each in targets if not isinstance(each, Taught)]:
            rows = np.flatnonzero(~is_taught)
            own = [each[rows] for each in outputs]
            losses.append(self._summed_loss(states[rows], own, annotated))
        if texts := [each.words for each in targets if isinstance(each, Taught)]:
            losses.append(self._taught_loss(outputs[0][np.flatnonzero(is_taught)], texts))
        return torch.stack(losses).sum() / len(states)

    def _taught_loss(self, emissions: Tensor, texts: Sequence[Unlabelled]) -> Tensor:
        opinions = zip(*(teacher.expectations(texts) for teacher in self._teachers), strict=True)
        marginals, steps = (emissions.new_tensor(np.mean(each, axis=0)) for each in opinions)
        if not self.recipe.crf:
            return nn.functional.cross_entropy(emissions, marginals, reduction="sum")
        lengths = [len(sentence) for each in texts for sentence in each.sentences]
        emissions, marginals, mask = by_sentence(lengths, emissions, marginals)
        return self.network.crf.cross_entropy(emissions, marginals, steps, mask)


class TaughtTriggers(Distillation, TriggerTask):
    pass


class TaughtEvents(Distillation, EventTask):
    """The teachers give only triggers. Entities and arguments are learned from the annotations."""


TAUGHT: dict[str, type[Distillation]] = {"triggers": TaughtTriggers, "events": TaughtEvents}
