"""Training entities, triggers, arguments and frames together, on corpora that label any of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, softplus

from biosift.errors import InputError
from biosift.events import frames
from biosift.events.assembly import UNFITTED
from biosift.events.edges import Indices, probabilities, readings
from biosift.events.schema import Schema
from biosift.training.batches import Batch, TorchRunner
from biosift.training.encoder import Start
from biosift.training.networks.events import EventNetwork
from biosift.training.recipe import EventRecipe
from biosift.training.tasks.corpora import Annotated, Coverage, derive_schema, read_annotated
from biosift.training.tasks.event_examples import UNKNOWN, ExampleMaker, Gold
from biosift.training.tasks.event_settings import fit_settings
from biosift.training.tasks.labels import TagWriter, find_labels, find_splits, warn_of_lost
from biosift.training.tasks.task import Example, Fit
from biosift.training.tasks.triggers import TaggingTask, by_sentence, make_packer, ordered_labels

_SPURIOUS = 0.1  # the chance from which an unlabelled word is tried as a trigger
_MODIFIER_WEIGHT = 3.0


class EventTask(TaggingTask[Annotated, Gold]):
    unfitted = UNFITTED
    network: EventNetwork

    def __init__(self, recipe: EventRecipe, start: Start, items: Sequence[Annotated]) -> None:
        super().__init__(recipe, start, items)
        documents, parent = [item.document for item in items], start.parent
        inherited = parent and parent.config.schema and Schema.from_json(parent.config.schema)
        self._schema = derive_schema(documents, inherited or None, recipe.pairs)
        self.schema = asdict(self._schema)
        with_triggers = [document for document in documents if document.triggers]
        if with_triggers:
            found = find_labels(with_triggers, recipe.min_joined, recipe.seed)
            self.labels, self.splits = ordered_labels(found, start), find_splits(with_triggers)
        elif parent and inherited:
            self.labels, self.splits = list(parent.labels), parent.config.splits
        else:
            raise InputError(
                "The training documents have no events. To learn entities alone, start from a "
                "model that has events, such as general."
            )
        self.packer = make_packer(self.vocabulary, self.labels, recipe, self.splits)
        self.network = EventNetwork(
            start.encoder, self.vocabulary, self.labels, self._schema, recipe
        )
        if parent and start.heads:
            self.network.inherit(start.heads, parent.labels)
            if inherited:
                self.network.inherit_events(start.heads, inherited)
        # How much likelier a selective corpus is to leave a word unlabelled.
        self.auxiliary = nn.Linear(self.network.width, 1)

        by_corpus = defaultdict(list)
        for item in items:
            by_corpus[item.corpus].append(item.document)
        self.coverage = {name: Coverage.of(by_corpus[name], recipe.use(name)) for name in by_corpus}
        counts = Counter(trigger.type for each in documents for trigger in each.triggers)
        maker = ExampleMaker(self._schema, self.packer, TagWriter(self.labels, counts))
        self._examples = {
            name: [one for each in by_corpus[name] for one in maker.examples(each, coverage)]
            for name, coverage in self.coverage.items()
        }
        warn_of_lost(maker.tag_writer.lost, counts.total(), "triggers")
        warn_of_lost(maker.lost, sum(len(each.events) for each in documents), "events")
        self._states: dict[int, Tensor] = {}  # by example, under a frozen encoder
        self._open_tags = cache(self._find_open_tags)

    @staticmethod
    def read(paths: Sequence[Path], recipe: EventRecipe, encoding: str) -> list[Annotated]:
        return [item for path in paths for item in read_annotated(path, recipe, encoding)]

    @staticmethod
    def identify(item: Annotated) -> tuple[str, str]:
        return item.document.id, item.document.text

    def examples(self, random: Random) -> list[Example[Gold]]:
        return [
            example
            for name, all in self._examples.items()
            for example in random.sample(all, round(self.recipe.use(name).share * len(all)))
        ]

    def _summed_loss(
        self, states: Tensor, outputs: Sequence[Tensor], golds: Sequence[Gold]
    ) -> Tensor:
        emissions, entity_emissions, words = outputs
        possible = torch.from_numpy(np.concatenate([self._possible(gold, 0) for gold in golds]))
        named = torch.from_numpy(np.concatenate([self._possible(gold, 1) for gold in golds]))
        possible, named = possible.to(words.device), named.to(words.device)
        triggers: Tensor = self._trigger_loss(states, emissions, possible, golds)
        allowed = entity_emissions.masked_fill(~named, -torch.inf)
        entities = entity_emissions.logsumexp(1).sum() - allowed.logsumexp(1).sum()
        tags: Tensor = triggers + self.recipe.entity_weight * entities
        wrong = (emissions.detach().softmax(1) * ~possible)[:, 1::2].cpu().numpy()
        return tags.add(self._event_loss(words, wrong, golds), alpha=self.recipe.argument_weight)

    def _forward(
        self, batch: Batch, examples: Sequence[Example[Gold]]
    ) -> tuple[Tensor, list[Tensor]]:
        """A wholly frozen encoder reads each window once, so later epochs cost only the heads."""
        network = self.network
        if self.recipe.label_prefix or any(p.requires_grad for p in network.encoder.parameters()):
            return super()._forward(batch, examples)
        if new := [n for n, each in enumerate(examples) if id(each) not in self._states]:
            network.encoder.eval()
            read = network.encode(batch.ids[new], batch.types[new], batch.mask[new])
            for n, own in zip(new, read, strict=True):
                self._states[id(examples[n])] = own[examples[n].target.positions].half()
        states = torch.cat([self._states[id(each)] for each in examples]).float()
        return states, [each[0] for each in network.results(states[None])]

    def _find_open_tags(self, coverage: Coverage) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The trigger tags and the entity tags that a corpus's unlabelled word may really have."""

        def open_tags(labels: Sequence[str], covered: frozenset[str]) -> NDArray[np.bool_]:
            unknown = [not covered.issuperset(label.split()) for label in labels]
            return np.array([True, *np.repeat(unknown, 2)], dtype=bool)

        return (
            open_tags(self.labels, coverage.event_types),
            open_tags(self._schema.entity_types, coverage.entity_types),
        )

    def _possible(self, gold: Gold, layer: int) -> NDArray[np.bool_]:
        """[words, tags]: what agrees with the annotations, for triggers (0) or entities (1)."""
        tags, open_tags = (
            (gold.tags, gold.entity_tags)[layer],
            self._open_tags(gold.coverage)[layer],
        )
        return np.where(tags[:, None] > 0, tags[:, None] == np.arange(len(open_tags)), open_tags)

    def _trigger_loss(
        self, states: Tensor, emissions: Tensor, possible: Tensor, golds: Sequence[Gold]
    ) -> Tensor:
        sizes = [len(gold.positions) for gold in golds]
        selective = np.repeat([gold.coverage.use.selective for gold in golds], sizes)
        reluctance = softplus(self.auxiliary(states)) * states.new_tensor(selective)[:, None]
        emissions = torch.cat([emissions[:, :1] + reluctance, emissions[:, 1:]], 1)
        rows = np.flatnonzero(np.repeat([bool(gold.coverage.event_types) for gold in golds], sizes))
        if not len(rows):
            return emissions.new_zeros(())
        lengths = [n for gold in golds if gold.coverage.event_types for n in gold.lengths]
        padded, ruled_out, mask = by_sentence(lengths, emissions[rows], ~possible[rows])
        return self.network.crf.partial(padded, ruled_out, mask).sum()

    def _event_loss(self, words: Tensor, wrong: NDArray[Any], golds: Sequence[Gold]) -> Tensor:
        """`wrong` is [words, labels]: the chance of each trigger that the corpus rules out."""
        schema, loss = self._schema, words.new_zeros(())
        nodes, agents, silent, outcomes, events = self._gathered(wrong, golds)
        found = list(readings(nodes, [n for gold in golds for n in gold.lengths], schema, agents))
        if not found:
            return loss
        results = [self.network.arguments(words, **_tensors(r.inputs, words)) for r in found]
        logits, vectors = (
            torch.cat([result[n][: len(r.edges)] for r, result in zip(found, results, strict=True)])
            for n in (0, 1)
        )
        edges = np.concatenate([reading.edges for reading in found])
        allowed = schema.allowed[nodes[edges[:, 0], 2], nodes[edges[:, 1], 2]]
        wanted = np.array(
            [outcomes.get((a, b), UNKNOWN * silent[a]) for a, b in edges.tolist()], dtype=np.int64
        )
        loss = loss + cross_entropy(
            logits.masked_fill(~torch.from_numpy(allowed).to(words.device), -torch.inf),
            torch.from_numpy(wanted).to(words.device),
            ignore_index=UNKNOWN,
            reduction="sum",
        )
        proposed, inputs = frames.propose(
            nodes,
            np.concatenate([reading.anchors for reading in found]),
            edges,
            probabilities(logits.detach().cpu().numpy(), allowed),
            schema,
            forced=wanted[:, None] == np.arange(len(schema.outcomes)),
        )
        if not proposed:
            return loss
        vectors = nn.functional.pad(vectors, (0, 0, 0, 1))  # there may be no edge at all
        anchors = torch.cat([result[2] for result in results])
        verdicts = self.network.frames(vectors, anchors, **_tensors(inputs, words))
        right = [events.get((frame.trigger, frame.arguments)) for frame in proposed]
        targets = words.new_tensor([(True, *each) if each else (False,) * 3 for each in right])
        weights = words.new_tensor([(1, *[_MODIFIER_WEIGHT * bool(each)] * 2) for each in right])
        return loss + binary_cross_entropy_with_logits(verdicts, targets, weights, reduction="sum")

    def _gathered(
        self, wrong: NDArray[Any], golds: Sequence[Gold]
    ) -> tuple[Indices, NDArray[np.bool_], list[bool], dict[tuple[int, int], int], dict[Any, Any]]:
        """Number the batch's nodes, with the network's own spurious triggers among them.

        Also return which entities are agents, and of which the lack of an edge says nothing.
        """
        schema = self._schema
        linked = {type for coverage in self.coverage.values() for type in coverage.agent_types}
        nodes: list[list[int]] = []
        outcomes, events = dict[tuple[int, int], int](), dict[Any, Any]()
        agents, silent, word = [], [], 0
        for gold in golds:
            base, coverage = len(nodes), gold.coverage
            own = gold.nodes.tolist()
            if coverage.event_types and not coverage.use.selective:
                chances = wrong[word : word + len(gold.tags)] * (gold.tags == 0)[:, None]
                own += (
                    [at, at, schema.event_number(type)]
                    for at in np.flatnonzero(chances.max(axis=1) > _SPURIOUS).tolist()
                    for type in self.labels[chances[at].argmax()].split()
                )
            for first, last, type in own:
                name = schema.types[type]
                nodes.append([first + word, last + word, type])
                agents.append(bool(coverage.event_types) or name in coverage.agent_types)
                # Event corpora miss many of the effects that a corpus of links has.
                silent.append(name in linked and name not in coverage.agent_types)
            outcomes |= {(a + base, b + base): outcome for (a, b), outcome in gold.edges.items()}
            events |= {
                (trigger + base, frozenset((role, node + base) for role, node in arguments)): flags
                for (trigger, arguments), flags in gold.frames.items()
            }
            word += len(gold.tags)
        table = np.array(nodes, dtype=np.int64).reshape(-1, 3)
        return table, np.array(agents, dtype=bool), silent, outcomes, events

    def fit(self, runner: TorchRunner, dev: Sequence[Annotated]) -> Fit:
        transitions = self.network.crf.transitions.detach().cpu().numpy()
        return fit_settings(
            runner, dev, self.coverage, self.packer, self.labels, transitions, self._schema
        )


def _tensors(inputs: dict[str, NDArray[Any]], beside: Tensor) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(beside.device) for name, array in inputs.items()}
