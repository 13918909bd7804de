"""Training BioLSL on standoff corpora."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from biosift.errors import InputError
from biosift.evaluation.trigger_scores import TriggerScores, score_triggers
from biosift.events.tagger import UNFITTED, Tagger, score_features
from biosift.events.tags import Tags
from biosift.events.windows import Layout, Packer, Part, passages
from biosift.formats.readers.standoff import read_corpus
from biosift.runtime.folder import Settings
from biosift.runtime.model import Runner
from biosift.runtime.vocabulary import Vocabulary
from biosift.statistics.calibration import Logistic
from biosift.text.document import Document
from biosift.text.sentences import split_sentences
from biosift.training.batches import Batch
from biosift.training.encoder import Start
from biosift.training.networks.biolsl import BioLSL
from biosift.training.recipe import TriggerRecipe, set_to
from biosift.training.tasks.labels import (
    TagWriter,
    find_labels,
    find_splits,
    types_by_span,
    warn_of_lost,
)
from biosift.training.tasks.task import Example, Fit, Item, Target, Task

_BIASES = np.linspace(-3, 3, 7)
_LEAST_ROOM = 32  # positions for text: twice the longest word


@dataclass(frozen=True, slots=True)
class Words:
    """The words that one window tags. `lengths` divides them into sentences."""

    positions: NDArray[np.int64]
    lengths: list[int]
    tags: Tags
    entity_tags: Tags | None  # None in a document with no entities, which may be unannotated


def sentence_edges(layout: Layout) -> Iterator[tuple[Part, list[int]]]:
    """Yield each part, with the word numbers at which it starts, changes sentence and ends."""
    ends = list(accumulate(layout.lengths))
    for part in layout.parts:
        first, after = part.first, part.first + len(part.positions)
        yield part, [first, *(end for end in ends if first < end < after), after]


def by_sentence(lengths: Sequence[int], *tensors: Tensor) -> list[Tensor]:
    """Pad each [words, ...] tensor to [sentences, words, ...], and add the mask."""
    mask = torch.ones(len(tensors[0]), dtype=torch.bool, device=tensors[0].device)
    return [pad_sequence(list(t.split(list(lengths))), batch_first=True) for t in (*tensors, mask)]


def own_tags(tags: Tags, first: int, after: int) -> Tags:
    """Return a window's share of the tags. Where it starts inside a trigger, that starts anew."""
    own = tags[first:after].copy()
    own[0] -= own[0] > 0 and own[0] % 2 == 0
    return own


def ordered_labels(labels: list[str], start: Start) -> list[str]:
    """Put the labels that the parent has first, in its order."""
    kept = [each for each in start.parent.labels if each in labels] if start.parent else []
    return kept + [label for label in labels if label not in kept]


def make_packer(
    vocabulary: Vocabulary, labels: list[str], recipe: TriggerRecipe, splits: dict[str, list[int]]
) -> Packer:
    packer = Packer.of(vocabulary, labels, recipe.values(), splits)
    if packer.room < _LEAST_ROOM:
        raise InputError(
            f"A window of {recipe.window} leaves no room for text beside {len(labels)} "
            f"labels. Use {set_to('window', len(labels) + 128)}."
        )
    return packer


class TaggingTask(Task[Item, Target]):
    """A task whose network tags triggers, in its first output."""

    network: BioLSL
    packer: Packer

    def _layouts(self, document: Document) -> list[Layout]:
        groups = passages(document.text, split_sentences(document.text))
        return [self.packer.lay_out(document.text, sentences) for sentences in groups]

    def loss(self, batch: Batch, examples: Sequence[Example[Any]]) -> Tensor:
        states, outputs = self._forward(batch, examples)
        return self._summed_loss(states, outputs, [each.target for each in examples]) / len(states)

    def _forward(
        self, batch: Batch, examples: Sequence[Example[Any]]
    ) -> tuple[Tensor, list[Tensor]]:
        """Return the words' states, [words, width], and each of the network's outputs for them."""
        ids, positions = batch.ids, [each.target.positions for each in examples]
        rows = np.repeat(np.arange(len(positions)), [len(each) for each in positions])
        columns = np.concatenate(positions)
        if self.recipe.word_dropout:
            hidden = torch.rand(len(rows)).numpy() < self.recipe.word_dropout
            ids[rows[hidden], columns[hidden]] = self.vocabulary.unknown
        states = self.network.encode(ids, batch.types, batch.mask)
        return states[rows, columns], [each[rows, columns] for each in self.network.results(states)]

    @abstractmethod
    def _summed_loss(
        self, states: Tensor, outputs: Sequence[Tensor], targets: Sequence[Target]
    ) -> Tensor: ...


class TriggerTask(TaggingTask[Document, Words]):
    unfitted = UNFITTED

    def __init__(self, recipe: TriggerRecipe, start: Start, items: Sequence[Document]) -> None:
        super().__init__(recipe, start, items)
        self.labels = find_labels(items, recipe.min_joined, recipe.seed)
        if not self.labels:
            raise InputError(
                "The training documents have no triggers. A trigger is a T line that an E line "
                "uses, or whose type is under [events] in brat's annotation.conf."
            )
        self.labels, self.splits = ordered_labels(self.labels, start), find_splits(items)
        self.packer = make_packer(self.vocabulary, self.labels, recipe, self.splits)
        self.network = BioLSL(start.encoder, self.vocabulary, self.labels, recipe)
        if start.parent and start.heads:
            self.network.inherit(start.heads, start.parent.labels)

        triggers = Counter(trigger.type for each in items for trigger in each.triggers)
        entities = Counter(entity.type for each in items for entity in each.entities)
        tagging, entity_tagging = (
            TagWriter(self.labels, triggers),
            TagWriter(sorted(entities), entities),
        )
        self.auxiliary = nn.Linear(self.network.width, 2 * len(entities) + 1)
        self._examples = [
            example for each in items for example in self._tag(each, tagging, entity_tagging)
        ]
        warn_of_lost(tagging.lost, triggers.total(), "triggers")

    @staticmethod
    def read(paths: Sequence[Path], recipe: TriggerRecipe, encoding: str) -> list[Document]:
        return [document for path in paths for document in read_corpus(path, encoding=encoding)]

    @staticmethod
    def identify(item: Document) -> tuple[str, str]:
        return item.id, item.text

    def _tag(
        self, document: Document, tagging: TagWriter, entity_tagging: TagWriter
    ) -> Iterator[Example[Words]]:
        triggers, entities = types_by_span(document.triggers), types_by_span(document.entities)
        for layout in self._layouts(document):
            tags = tagging.tags(document.id, triggers, layout)
            entity_tags = entity_tagging.tags(document.id, entities, layout)
            for part, edges in sentence_edges(layout):
                first, after = edges[0], edges[-1]
                own = own_tags(tags, first, after)
                lengths = [right - left for left, right in pairwise(edges)]
                named = entity_tags[first:after] if entities else None
                yield Example([part.window], Words(part.positions, lengths, own, named))

    def examples(self, random: Random) -> list[Example[Words]]:
        return self._examples

    def _summed_loss(
        self, states: Tensor, outputs: Sequence[Tensor], targets: Sequence[Words]
    ) -> Tensor:
        emissions, device = outputs[0], states.device
        tags = torch.from_numpy(np.concatenate([each.tags for each in targets])).to(device)
        if self.recipe.crf:
            lengths = [length for each in targets for length in each.lengths]
            loss: Tensor = self.network.crf(*by_sentence(lengths, emissions, tags)).sum()
        else:
            loss = nn.functional.cross_entropy(emissions, tags, reduction="sum")
        if self.recipe.entity_weight:
            wanted = np.concatenate(
                [
                    np.full_like(t.tags, -1) if t.entity_tags is None else t.entity_tags
                    for t in targets
                ]
            )
            loss = loss + self.recipe.entity_weight * nn.functional.cross_entropy(
                self.auxiliary(states),
                torch.from_numpy(wanted).to(device),
                ignore_index=-1,
                reduction="sum",
            )
        return loss

    def fit(self, runner: Runner, dev: Sequence[Document]) -> Fit:
        gold = [replace(document, id=str(n)) for n, document in enumerate(dev)]
        layouts = [(each, layout) for each in gold for layout in self._layouts(each)]
        flat = iter(runner.run([part.window for _, layout in layouts for part in layout.parts]))
        outputs = [list(islice(flat, len(layout.parts))) for _, layout in layouts]
        transitions = self.network.crf.transitions.detach().cpu().numpy()

        def score(settings: Settings) -> tuple[float, list[float], list[float]]:
            tagger = Tagger(self.labels, transitions, settings)
            predicted = (
                replace(each, triggers=tuple(tagger.triggers(each.text, layout, output)))
                for (each, layout), output in zip(layouts, outputs, strict=True)
            )
            return outcome(score_triggers(gold, predicted))

        return fit_tagger(score)


def outcome(scores: TriggerScores) -> tuple[float, list[float], list[float]]:
    """Return the F1, and the scores of the right and of the wrong predictions."""
    right = [trigger.score or 0 for each in scores.comparisons for trigger in each.correct]
    wrong = [trigger.score or 0 for each in scores.comparisons for trigger in each.spurious]
    return scores.f1, right, wrong


def best_of(score: Callable[[float], float], tried: ArrayLike, allowed: ArrayLike) -> float:
    """Return the allowed value that is highest on a parabola through the scores.

    On a small set, the best single value is mostly noise.
    """
    values, choices = np.asarray(tried).tolist(), np.asarray(allowed).tolist()
    curve = np.polynomial.Polynomial.fit(values, [score(value) for value in values], 2)
    middle = choices[len(choices) // 2]
    return float(max(choices, key=lambda x: (curve(x), -abs(x - middle))))


def fit_tagger(score: Callable[[Settings], tuple[float, list[float], list[float]]]) -> Fit:
    """Choose a tagger's bias for the best F1, and then calibrate its scores."""
    bias = best_of(
        lambda value: score(UNFITTED | {"outside_bias": value})[0], _BIASES, np.linspace(-2, 2, 17)
    )
    f1, right, wrong = score(UNFITTED | {"outside_bias": bias})
    calibration = Logistic.fit(
        score_features(right + wrong),
        [1] * len(right) + [0] * len(wrong),
        prior=UNFITTED["calibration"],
    )
    return Fit(f1, {"outside_bias": bias, "calibration": calibration.weights})
