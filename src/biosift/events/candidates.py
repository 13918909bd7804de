"""Everything that the heads make of one passage, before any of it is accepted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from biosift.events import frames
from biosift.events.edges import probabilities, readings
from biosift.events.frames import Frame
from biosift.events.schema import SIGNS, Schema
from biosift.events.tagger import Tagger
from biosift.events.windows import Layout
from biosift.runtime.folder import Settings
from biosift.runtime.model import HeadRunner
from biosift.runtime.weights import Floats
from biosift.statistics.calibration import sigmoid
from biosift.text.annotations import Effect, Entity, Mark, Trigger

# Takes the predicted entities and the other marks, and returns better entities.
Mend = Callable[[Sequence[Entity], Sequence[Mark]], list[Entity]]

_LEAST_FRAME, _LEAST_PAIR = 0.03, 0.1  # chances below which nothing is worth keeping


@dataclass(frozen=True, slots=True)
class Verdict:
    """The chances that a frame is an event, and that the event is negated or speculated."""

    frame: Frame
    chance: float
    negated: float
    speculated: float


@dataclass(frozen=True, slots=True)
class Candidates:
    """Frames and `pairs` refer to places in `marks`. A `doubtful` mark stays only if it is used."""

    marks: Sequence[Mark]
    doubtful: frozenset[int]
    verdicts: Sequence[Verdict]
    pairs: Sequence[tuple[int, Effect, int, float]]


class Proposer:
    """Tags a passage's entities and triggers, and scores their edges and frames."""

    def __init__(
        self, runner: HeadRunner, triggers: Tagger, schema: Schema, settings: Settings
    ) -> None:
        self._runner, self._triggers, self._schema = runner, triggers, schema
        tags = 2 * len(schema.entity_types) + 1
        no_transitions = np.zeros((tags, tags), dtype=np.float32)
        self._entities = Tagger(schema.entity_types, no_transitions, settings["entities"])

    def __call__(
        self,
        text: str,
        layout: Layout,
        outputs: Mapping[str, Floats],
        known: Sequence[Entity] = (),
        *,
        given: bool = False,
        mend: Mend | None = None,
    ) -> Candidates:
        """`outputs` has a row for each word.

        `known` entities displace the predicted ones that they overlap, or if `given`, all.
        """
        if not layout.parts:
            return Candidates((), frozenset(), (), ())
        schema = self._schema
        found = [
            Entity(each.start, each.end, each.text, each.type, score=each.score, site=given)
            for each in self._entities.tag(text, layout, outputs["entities"])[0]
            if (each.type in schema.sites if given else not _overlaps(each, known))
        ]
        sure, unsure = self._triggers.tag(text, layout, outputs["triggers"], doubtful=True)
        if mend:
            found = mend(found, [*known, *sure])
        marks: list[Mark] = [*known, *found, *sure, *unsure]
        doubtful = {*range(len(marks) - len(unsure), len(marks))}
        if given:
            doubtful.update(range(len(known), len(known) + len(found)))
        rows = {n: row for n, mark in enumerate(marks) if (row := self._node(mark, layout))}
        # The marks that are no nodes go last, so that a node's number is its mark's.
        order = [*rows, *(n for n in range(len(marks)) if n not in rows)]
        nodes = np.array(list(rows.values()), dtype=np.int64).reshape(-1, 3)
        return Candidates(
            [marks[n] for n in order],
            frozenset(place for place, n in enumerate(order) if n in doubtful),
            *self._scored(outputs["words"], nodes, layout.lengths),
        )

    def _node(self, mark: Mark, layout: Layout) -> tuple[int, int, int] | None:
        if isinstance(mark, Trigger):
            type: int | None = self._schema.event_number(mark.type)
        else:
            type = self._schema.entity_number(mark.type, mark.text)
        words = layout.covering(mark.start, mark.end)
        return (*words, type) if words and type is not None else None

    def _scored(
        self, words: Floats, nodes: Any, lengths: Sequence[int]
    ) -> tuple[list[Verdict], list[tuple[int, Effect, int, float]]]:
        schema, verdicts, pairs = self._schema, list[Verdict](), []
        # An entity's effect on its own kind is learned from regulations, so it needs one nearby.
        sentence = np.searchsorted(np.cumsum(lengths), nodes[:, 0], side="right")
        is_regulated = np.isin(sentence, sentence[schema.nests[nodes[:, 2]]])
        agents = is_regulated | schema.crosses[nodes[:, 2]]
        for reading in readings(nodes, lengths, schema, agents):
            edges = reading.edges
            logits, vectors, anchors = self._runner.head(
                "arguments", {"words": words, **reading.inputs}
            )
            allowed = schema.allowed[nodes[edges[:, 0], 2], nodes[edges[:, 1], 2]]
            chances = probabilities(logits[: len(edges)], allowed)
            effects = chances[:, -len(SIGNS) :]
            for edge, sign in np.argwhere(effects > _LEAST_PAIR).tolist():
                agent, target = edges[edge].tolist()
                pairs.append((agent, SIGNS[sign], target, float(effects[edge, sign])))
            proposed, inputs = frames.propose(nodes, reading.anchors, edges, chances, schema)
            if proposed:
                inputs |= {"edge_vectors": vectors, "anchor_vectors": anchors}
                scores = sigmoid(self._runner.head("frames", inputs)[0]).tolist()
                verdicts += (
                    Verdict(frame, *row)
                    for frame, row in zip(proposed, scores, strict=True)
                    if row[0] > _LEAST_FRAME
                )
        return verdicts, pairs


def _overlaps(mark: Mark, others: Sequence[Entity]) -> bool:
    return any(other.start < mark.end and mark.start < other.end for other in others)
