"""The pairs of a sentence's annotations that may be linked, as the `arguments` head's input.

A node is an entity or a trigger. An anchor is a node that edges leave from. For each anchor the
head reads the words around it once, with every node marked, and then scores its edges.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from biosift.events.schema import Schema

Indices = NDArray[np.int64]

_REACH = 48  # words on each side of an anchor
_MOST_EDGES = 40  # of one anchor, nearest first, so that time is linear in a sentence's nodes
_POSITIONS = 1024  # words read in one call; it bounds both the padding and the memory
_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30])
DISTANCES = 2 * len(_STEPS) + 2  # the buckets of a signed distance, and 0 for padding
COUNTS = 8  # of nodes that lie between two others


@dataclass(frozen=True, slots=True)
class Reading:
    """One call of the head. `anchors` is [anchors] and `edges` is [edges, 2], both of nodes."""

    anchors: Indices
    edges: Indices
    inputs: dict[str, Indices]


def bucket(distance: Indices) -> Indices:
    steps = np.searchsorted(_STEPS, np.abs(distance), side="right")
    return np.asarray(1 + len(_STEPS) + np.sign(distance) * steps)


def readings(
    nodes: Indices, lengths: Sequence[int], schema: Schema, agents: NDArray[np.bool_] | None = None
) -> Iterator[Reading]:
    """`nodes` is [nodes, 3]: first word, last word and type. `lengths` divides the words.

    `agents`, [nodes], limits the entities whose effects on others are scored.
    """
    if not len(nodes):
        return
    first, last, types = nodes.T
    bounds = np.array([0, *accumulate(lengths)])
    sentence = np.searchsorted(bounds, first, side="right")
    left = np.maximum(bounds[sentence - 1], first - _REACH)
    right = np.minimum(bounds[sentence], first + _REACH + 1)
    marked = np.zeros(bounds[-1] + 1, dtype=np.int64)  # each word's node type, from 1
    for start, end, type in nodes[np.argsort(first - last, kind="stable")].tolist():
        marked[start : end + 1] = type + 1

    order = np.argsort(first, kind="stable")
    rank = np.argsort(order)
    lows, highs = np.searchsorted(first[order], (left, right)).tolist()
    others: dict[int, Indices] = {}
    for node, (low, high) in enumerate(zip(lows, highs, strict=True)):
        is_trigger = types[node] >= len(schema.entity_types)
        if not is_trigger and agents is not None and not agents[node]:
            continue
        near = order[low:high]
        near = near[schema.linkable[types[node], types[near]] & (near != node)]
        if len(near) > _MOST_EDGES:
            near = near[np.argsort(np.abs(first[near] - first[node]), kind="stable")[:_MOST_EDGES]]
        if is_trigger or len(near):
            others[node] = near

    def ends(of: Indices, anchors: Indices) -> tuple[Indices, Indices]:
        """The columns of nodes' first and last words, in the rows of `anchors`."""
        return first[of] - left[anchors], np.minimum(last[of], right[anchors] - 1) - left[anchors]

    sizes = (right - left + 1).tolist()  # with one position of padding
    for group in _groups(sorted(others, key=sizes.__getitem__), sizes):
        anchors, width = np.array(group), sizes[group[-1]]
        words = left[anchors, None] + np.arange(width)  # [anchors, width]
        is_word = words < right[anchors, None]
        away = words - np.clip(words, first[anchors, None], last[anchors, None])
        words = np.where(is_word, words, bounds[-1])
        row = np.repeat(np.arange(len(group)), [len(others[node]) for node in group])
        a, b = anchors[row], np.concatenate([others[node] for node in group])
        gap = np.where(first[b] > last[a], first[b] - last[a], np.minimum(last[b] - first[a], 0))
        between = np.minimum(np.abs(rank[a] - rank[b]) - 1, COUNTS - 1)
        inputs = {
            "nodes": nodes,
            "context": np.stack([words, marked[words], bucket(away) * is_word], 2),
            "anchors": np.stack([np.arange(len(group)), anchors, *ends(anchors, anchors)], 1),
            "edges": np.stack([row, b, *ends(b, a), bucket(gap), between], 1),
        }
        if not len(row):  # a graph takes no empty input, so this edge is scored and then ignored
            inputs["edges"] = np.zeros((1, 6), dtype=np.int64)
        yield Reading(anchors, np.stack([a, b], 1), inputs)


def _groups(ascending: list[int], sizes: list[int]) -> Iterator[list[int]]:
    group: list[int] = []
    for node in ascending:
        if group and (len(group) + 1) * sizes[node] > _POSITIONS:
            yield group
            group = []
        group.append(node)
    if group:
        yield group


def probabilities(logits: NDArray[np.floating], allowed: NDArray[np.bool_]) -> NDArray[np.float32]:
    """A softmax over the outcomes that the schema allows: [edges, outcomes]."""
    masked = np.where(allowed, logits, -np.inf)
    odds = np.exp(masked - masked.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), dtype=np.float32)
