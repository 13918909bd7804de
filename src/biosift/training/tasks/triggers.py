"""Training BioLSL on standoff corpora."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from biosift.errors import BiosiftWarning, InputError
from biosift.evaluation.trigger_scores import TriggerScores, score_triggers
from biosift.events.tagger import UNFITTED, Tagger, score_features
from biosift.events.tags import Tags
from biosift.events.windows import Layout, Packer, Part, passages
from biosift.formats.readers.standoff import read_corpus
from biosift.runtime.model import Runner
from biosift.statistics.calibration import Logistic
from biosift.text.document import Document
from biosift.text.sentences import split_sentences
from biosift.training.batches import Batch
from biosift.training.encoder import Start
from biosift.training.networks.biolsl import BioLSL
from biosift.training.recipe import TriggerRecipe
from biosift.training.tasks.labels import Tagging, find_labels, find_splits, types_by_span
from biosift.training.tasks.task import Example, Fit, Task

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


class TriggerTask(Task[Document, Words]):
    measure = "F1"
    unfitted = UNFITTED
    network: BioLSL

    def __init__(self, recipe: TriggerRecipe, start: Start, items: Sequence[Document]) -> None:
        super().__init__(recipe, start, items)
        self.labels = find_labels(items, recipe.min_joined, recipe.seed)
        if not self.labels:
            raise InputError(
                "The training documents have no triggers. A trigger is a T line that an E line "
                "uses, or whose type is under [events] in brat's annotation.conf."
            )
        if start.parent and start.heads:  # the parent's labels keep their order
            kept = [label for label in start.parent.labels if label in self.labels]
            self.labels = kept + [label for label in self.labels if label not in kept]
        self.splits = find_splits(items)
        self.packer = Packer.of(self.vocabulary, self.labels, recipe.values(), self.splits)
        if self.packer.room < _LEAST_ROOM:
            raise InputError(
                f"A window of {recipe.window} leaves no room for text beside {len(self.labels)} "
                f"labels. Use --set window={len(self.labels) + 128}."
            )
        self.network = BioLSL(start.encoder, self.vocabulary, self.labels, recipe)
        if start.parent and start.heads:
            self.network.inherit(start.heads, start.parent.labels)

        triggers = Counter(trigger.type for each in items for trigger in each.triggers)
        entities = Counter(entity.type for each in items for entity in each.entities)
        tagging, entity_tagging = (
            Tagging(self.labels, triggers),
            Tagging(sorted(entities), entities),
        )
        self.auxiliary = nn.Linear(self.network.width, 2 * len(entities) + 1)
        self._examples = [
            example for each in items for example in self._tag(each, tagging, entity_tagging)
        ]
        for cause, places in tagging.lost.items():
            warnings.warn(
                f"{len(places):,} of {triggers.total():,} triggers cannot be learned, because they "
                f"{cause}: {', '.join(places[:3])}{', ...' if places[3:] else ''}",
                BiosiftWarning,
                stacklevel=2,
            )

    @staticmethod
    def read(paths: Sequence[Path], recipe: TriggerRecipe, encoding: str) -> list[Document]:
        return [document for path in paths for document in read_corpus(path, encoding=encoding)]

    @staticmethod
    def identify(item: Document) -> tuple[str, str]:
        return item.id, item.text

    def _layouts(self, document: Document) -> list[Layout]:
        groups = passages(document.text, split_sentences(document.text))
        return [self.packer.lay_out(document.text, sentences) for sentences in groups]

    def _tag(
        self, document: Document, tagging: Tagging, entity_tagging: Tagging
    ) -> Iterator[Example[Words]]:
        triggers, entities = types_by_span(document.triggers), types_by_span(document.entities)
        for layout in self._layouts(document):
            tags = tagging.tags(document.id, triggers, layout)
            entity_tags = entity_tagging.tags(document.id, entities, layout)
            for part, edges in sentence_edges(layout):
                first, after = edges[0], edges[-1]
                own = tags[first:after].copy()
                own[0] -= own[0] > 0 and own[0] % 2 == 0  # a long sentence was cut in a trigger
                lengths = [right - left for left, right in pairwise(edges)]
                named = entity_tags[first:after] if entities else None
                yield Example([part.window], Words(part.positions, lengths, own, named))

    def examples(self, random: Random) -> list[Example[Words]]:
        return self._examples

    def loss(self, batch: Batch, examples: Sequence[Example[Words]]) -> Tensor:
        targets = [example.target for example in examples]
        states, emissions = self._forward(batch, [each.positions for each in targets])
        return self._annotated_loss(states, emissions, targets) / len(states)

    def _forward(
        self, batch: Batch, positions: Sequence[NDArray[np.int64]]
    ) -> tuple[Tensor, Tensor]:
        """The words' states, [words, width], and their emissions, [words, tags]."""
        ids = batch.ids
        rows = np.repeat(np.arange(len(positions)), [len(each) for each in positions])
        columns = np.concatenate(positions)
        if self.recipe.word_dropout:
            hidden = torch.rand(len(rows)).numpy() < self.recipe.word_dropout
            ids[rows[hidden], columns[hidden]] = self.vocabulary.unknown
        states = self.network.encode(ids, batch.types, batch.mask)
        return states[rows, columns], self.network.head(states)[rows, columns]

    def _annotated_loss(
        self, states: Tensor, emissions: Tensor, targets: Sequence[Words]
    ) -> Tensor:
        device = states.device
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

        def score(bias: float) -> TriggerScores:
            tagger = Tagger(self.labels, transitions, UNFITTED | {"outside_bias": bias})
            predicted = (
                replace(each, triggers=tuple(tagger.triggers(each.text, layout, output)))
                for (each, layout), output in zip(layouts, outputs, strict=True)
            )
            return score_triggers(gold, predicted)

        # The top of a parabola, because on a small set the best single value is mostly noise.
        curve = np.polynomial.Polynomial.fit(_BIASES, [score(bias).f1 for bias in _BIASES], 2)
        bias = max(np.linspace(-2, 2, 17).tolist(), key=lambda x: (curve(x), -abs(x)))
        scores = score(bias)
        right = [trigger.score or 0 for each in scores.comparisons for trigger in each.correct]
        wrong = [trigger.score or 0 for each in scores.comparisons for trigger in each.spurious]
        calibration = Logistic.fit(
            score_features(right + wrong),
            [1] * len(right) + [0] * len(wrong),
            prior=UNFITTED["calibration"],
        )
        return Fit(scores.f1, {"outside_bias": bias, "calibration": calibration.weights})
