"""The network for whole events: BioLSL, an entity tagger, and two small heads on the same pass.

events/edges.py and events/frames.py make the heads' inputs.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from biosift.events.edges import COUNTS, DISTANCES
from biosift.events.frames import FRAME_CLUES, MEMBER_CLUES, MOST_ARGUMENTS
from biosift.events.schema import Schema
from biosift.events.tags import tag_names
from biosift.runtime.vocabulary import Vocabulary
from biosift.text.type_names import common_name
from biosift.training.networks.biolsl import BioLSL
from biosift.training.networks.encoded import Head, take_rows
from biosift.training.recipe import EventRecipe

_WORD, _SPAN, _READER, _HIDDEN, _EDGE, _FRAME = 96, 128, 96, 256, 128, 96  # widths


def _embedding(rows: int, width: int) -> nn.Embedding:
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=0.3)
    return table


class Arguments(Head):
    """Reads the words around each anchor, and scores each edge's role."""

    outputs = ("logits", "edge_vectors", "anchor_vectors")

    def __init__(self, schema: Schema, dropout: float) -> None:
        super().__init__()
        types = len(schema.types) + 1  # 0 is a word outside any node
        self.word_types, self.anchor_types = _embedding(types, _WORD), _embedding(types, _WORD)
        self.places = _embedding(DISTANCES, _WORD)
        self.reader = nn.LSTM(_WORD, _READER, batch_first=True, bidirectional=True)
        self.node_types = _embedding(types, _SPAN)
        self.roles = nn.Linear(_SPAN, 2 * _SPAN)  # a node as an anchor, and as an argument
        self.anchor = nn.Linear(4 * _READER + _SPAN, _EDGE)
        self.edge = nn.Linear(2 * _READER + 2 * _SPAN + _EDGE, _HIDDEN)
        self.distances, self.counts = _embedding(DISTANCES, _HIDDEN), _embedding(COUNTS, _HIDDEN)
        self.narrow = nn.Linear(_HIDDEN, _EDGE)
        self.outcome = nn.Linear(_EDGE, len(schema.outcomes))
        self.outcome.bias.data[0] = 2.0  # most pairs are not linked
        self.dropout = nn.Dropout(dropout)

    def forward(
        self, words: Tensor, nodes: Tensor, context: Tensor, anchors: Tensor, edges: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        words = nn.functional.pad(words, (0, 0, 0, 1))  # [words + 1, _WORD + _SPAN]
        kinds = nodes[:, 2] + 1
        spans = (words[nodes[:, 0], _WORD:] + words[nodes[:, 1], _WORD:]) / 2
        spans = spans + self.node_types(kinds)
        as_anchor, as_argument = torch.tanh(self.roles(spans)).chunk(2, 1)  # each [nodes, _SPAN]

        is_word = (context[..., 2:] > 0).float()  # [anchors, width, 1]
        marked = (
            nn.functional.embedding(context[..., 0], words[:, :_WORD])
            + self.word_types(context[..., 1])
            + self.places(context[..., 2])
            + self.anchor_types(kinds[anchors[:, 1]])[:, None]
        )
        read = self.reader(marked * is_word)[0]  # [anchors, width, 2 * _READER]
        whole = (read + 2 * is_word - 2).amax(1)

        def described(rows: Tensor) -> Tensor:
            """Each row starts with an anchor's row, a node, and its first and last columns."""
            at = rows[:, 0]
            return torch.cat(
                [(read[at, rows[:, 2]] + read[at, rows[:, 3]]) / 2, spans[rows[:, 1]]], 1
            )

        anchor = relu(self.anchor(self.dropout(torch.cat([described(anchors), whole], 1))))
        row, other = edges[:, 0], edges[:, 1]
        fit = as_anchor[anchors[:, 1]][row] * as_argument[other]
        hidden = self.edge(self.dropout(torch.cat([described(edges), fit, anchor[row]], 1)))
        hidden = relu(hidden + self.distances(edges[:, 4]) + self.counts(edges[:, 5]))
        edge = relu(self.narrow(self.dropout(hidden)))  # [edges, _EDGE]
        return self.outcome(edge), edge, anchor

    def sample(self, size: int) -> dict[str, Tensor]:
        return {
            "words": torch.randn(size, _WORD + _SPAN),
            "nodes": torch.randint(1, (size + 1, 3)),
            "context": torch.randint(2, (size + 2, size + 3, 3)),
            "anchors": torch.randint(2, (size + 2, 4)),
            "edges": torch.randint(2, (size + 4, 6)),
        }


class Frames(Head):
    """Scores each frame: [frames, 3], for being an event, being negated and being speculated."""

    outputs = ("logits",)

    def __init__(self, schema: Schema, dropout: float) -> None:
        super().__init__()
        # A member has four vectors: inside a frame, outside it, and before and after a neighbour.
        self.member = nn.Linear(_EDGE + MEMBER_CLUES, 4 * _FRAME)
        self.outcomes = _embedding(len(schema.outcomes), 4 * _FRAME)
        self.distances = _embedding(DISTANCES, _FRAME)
        self.frame = nn.Linear(_EDGE + 3 * _FRAME + FRAME_CLUES, _EDGE)
        self.verdict = nn.Linear(_EDGE + FRAME_CLUES, 3)
        self.verdict.bias.data[1:] = -3.0  # few events are negated or speculated
        self.verdict.weight.data[0, _EDGE:] = torch.tensor([1.0, 2.0, -3.0, 0.0])
        self.dropout = nn.Dropout(dropout)

    def forward(
        self,
        edge_vectors: Tensor,
        anchor_vectors: Tensor,
        members: Tensor,
        member_clues: Tensor,
        owners: Tensor,
        inside: Tensor,
        outside: Tensor,
        gaps: Tensor,
        frame_clues: Tensor,
    ) -> Tensor:
        described = self.member(torch.cat([edge_vectors[members[:, 0]], member_clues], 1))
        within, without, before, after = (described + self.outcomes(members[:, 1])).chunk(4, 1)
        is_in, is_out = (inside > 0).float()[..., None], (outside > 0).float()[..., None]
        neighbours = before[inside[:, :-1]] + after[inside[:, 1:]] + self.distances(gaps)
        parts = [
            anchor_vectors[owners],
            (relu(within)[inside] * is_in).sum(1),
            (relu(without)[outside] * is_out).amax(1),
            (relu(neighbours) * is_in[:, 1:]).sum(1),
        ]
        hidden = relu(self.frame(torch.cat([self.dropout(torch.cat(parts, 1)), frame_clues], 1)))
        logits: Tensor = self.verdict(torch.cat([hidden, frame_clues], 1))
        return logits

    def sample(self, size: int) -> dict[str, Tensor]:
        frames = size + 3
        return {
            "edge_vectors": torch.rand(size, _EDGE),
            "anchor_vectors": torch.rand(size + 1, _EDGE),
            "members": torch.randint(2, (size + 2, 2)),
            "member_clues": torch.rand(size + 2, MEMBER_CLUES),
            "owners": torch.randint(2, (frames,)),
            "inside": torch.randint(2, (frames, MOST_ARGUMENTS)),
            "outside": torch.randint(2, (frames, size + 4)),
            "gaps": torch.randint(2, (frames, MOST_ARGUMENTS - 1)),
            "frame_clues": torch.rand(frames, FRAME_CLUES),
        }


class EventNetwork(BioLSL):
    outputs = ("triggers", "entities", "words")

    def __init__(
        self,
        encoder: Any,
        vocabulary: Vocabulary,
        labels: Sequence[str],
        schema: Schema,
        recipe: EventRecipe,
    ) -> None:
        super().__init__(encoder, vocabulary, labels, recipe)
        self.schema = schema
        tags = 2 * len(schema.entity_types) + 1
        self.entities = nn.Linear(self.width, tags)
        self.entities.bias.data[0] = math.log(4 * tags)  # four words in five are O
        self.words = nn.Linear(self.width, _WORD + _SPAN)
        self.arguments = Arguments(schema, recipe.head_dropout)
        self.frames = Frames(schema, recipe.head_dropout)

    def results(self, states: Tensor) -> tuple[Tensor, ...]:
        dropped = self.dropout(states)
        words = nn.functional.layer_norm(self.words(dropped), (_WORD + _SPAN,))
        return self.head(states), self.entities(dropped), words

    @torch.no_grad()
    def inherit_events(self, tensors: Mapping[str, Tensor], parent: Schema) -> None:
        """Take a parent's heads. Rows follow their types and roles, under whichever name."""

        def axes(schema: Schema) -> dict[str, list[str]]:
            types = ["", *map(common_name, schema.types)]
            tags = tag_names([common_name(type) for type in schema.entity_types])
            return {
                **dict.fromkeys(("word_types", "anchor_types", "node_types"), types),
                **dict.fromkeys(("outcome", "outcomes"), schema.outcomes),
                "entities": tags,
            }

        ours, theirs = axes(self.schema), axes(parent)
        for name, weight in self.named_parameters():
            if name.split(".")[0] not in ("entities", "words", "arguments", "frames"):
                continue
            if (layer := name.split(".")[-2]) in ours:
                here, there = take_rows(ours[layer], theirs[layer])
                weight[here] = tensors[name][there]
            elif weight.shape == tensors[name].shape:
                weight.copy_(tensors[name])
