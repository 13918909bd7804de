"""The CRF at prediction: Viterbi (equation 11) and the marginal probability of a span.

All the sentences of a passage advance together, one word position at a time.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from biosift.events.tags import Run, Tags, allowed_steps

Array = NDArray[np.float64]

_FLOOR = -200.0  # an emission's distance below the word's best, beyond which products underflow


class Lattice:
    """`emissions` is [words, tags] and `transitions` [from, to]; `lengths` divides the words."""

    def __init__(
        self,
        emissions: NDArray[np.floating],
        transitions: NDArray[np.floating],
        lengths: Sequence[int],
    ) -> None:
        allowed = allowed_steps(len(transitions))
        sizes = np.array([length for length in lengths if length], dtype=np.int64)
        starts = np.cumsum(sizes) - sizes
        self._last = np.zeros(len(emissions), dtype=bool)
        self._last[starts + sizes - 1] = True
        self._starts, self._sizes = starts, sizes

        scores = (emissions - emissions.max(axis=1, keepdims=True)).astype(np.float64)
        self._scores = np.maximum(scores, _FLOOR, out=scores)
        self._scores[np.ix_(starts, ~allowed[0])] = -np.inf
        self._transitions = np.where(allowed, transitions.astype(np.float64), -np.inf)
        self._emit, self._step = np.exp(self._scores), np.exp(self._transitions)
        self._forward, self._backward, self._scale = self._sum_paths()
        self._marginals = self._forward * self._backward

    def _sum_paths(self) -> tuple[Array, Array, Array]:
        """Forward-backward, scaled so that forward * backward is a tag's marginal."""
        words, columns = _by_position(self._starts, self._sizes)
        emit = self._emit[words]
        forward, backward, scale = emit.copy(), np.ones_like(emit), np.empty((len(emit), 1))
        for here, before in columns:
            if before:
                forward[here] *= forward[before] @ self._step
            forward[here] /= np.add.reduce(forward[here], axis=1, keepdims=True, out=scale[here])
        emit /= scale
        back = self._step.T.copy()
        for here, before in columns[:0:-1]:
            np.matmul(emit[here] * backward[here], back, out=backward[before])
        places = np.argsort(words)
        return forward[places], backward[places], scale[places]

    def expectations(self) -> tuple[Array, Array]:
        """Each word's marginals, [words, tags], and the expected count of each step, [from, to]."""
        words = np.flatnonzero(~self._last)
        onward = (self._emit / self._scale * self._backward)[words + 1]
        return self._marginals, self._forward[words].T @ onward * self._step

    def best_path(self) -> Tags:
        path: Tags = self._marginals.argmax(axis=1)
        if not len(path):
            return path
        # Each tag on the best path has a marginal no lower than the probability of any one path.
        # So the path of likeliest tags settles nearly every word, and the search stays exact.
        gains = self._scores[np.arange(len(path)), path] - np.log(self._scale[:, 0])
        gains[:-1] += np.where(self._last[:-1], 0, self._transitions[path[:-1], path[1:]])
        bounds = np.exp(np.add.reduceat(gains, self._starts)) * (1 - 1e-6)
        possible = self._marginals >= np.repeat(bounds, self._sizes)[:, None]
        is_open = np.count_nonzero(possible, axis=1) > 1
        if not is_open.any():
            return path
        # Search each stretch of open words, with the settled word on either side of it.
        joins = ~self._last & (is_open | np.roll(is_open, -1))  # a word, to the next
        words = np.flatnonzero(is_open | joins | np.roll(joins, 1))
        starts = np.flatnonzero(~np.roll(joins, 1)[words])
        tags = np.flatnonzero(possible[words].any(axis=0))
        cells = np.ix_(words, tags)
        scores = np.where(possible[cells], self._scores[cells], -np.inf)
        path[words] = tags[_viterbi(scores, self._transitions[np.ix_(tags, tags)], starts)]
        return path

    def runners_up(self, path: Tags, least: float) -> list[Run]:
        """The words outside `path`'s spans that start one with a probability over `least`."""
        starts = self._marginals[:, 1::2]  # [words, labels]
        words = np.flatnonzero((path == 0) & (starts.max(axis=1) > least)).tolist()
        return [(word, word + 1, int(starts[word].argmax())) for word in words]

    def probability(self, run: Run) -> float:
        """The summed probability of the paths that hold exactly this span."""
        first, after, label = run
        tag, inside = 2 * label + 1, 2 * label + 2
        mass = self._forward[first, tag]
        for word in range(first + 1, after):
            mass *= self._step[tag, inside] * self._emit[word, inside] / self._scale[word, 0]
            tag = inside
        onward = self._backward[after - 1, tag]
        if not self._last[after - 1]:  # less the paths on which the span goes on
            longer = self._step[tag, inside] * self._emit[after, inside] / self._scale[after, 0]
            onward -= longer * self._backward[after, inside]
        return float(min(max(mass * onward, 0.0), 1.0))


def _by_position(starts: Tags, sizes: Tags) -> tuple[Tags, list[tuple[slice, slice | None]]]:
    """Order the words by their position in their sentences, so that each step reads one slice.

    Also return, for each position, its slice and that of the words just before them.
    """
    starts = starts[np.argsort(-sizes, kind="stable")]
    positions = np.arange(sizes.max(initial=0))[:, None]
    is_word = positions < np.sort(sizes)[::-1]  # [positions, sentences]
    edges = [0, *is_word.sum(axis=1).cumsum().tolist()]
    columns = [
        (slice(start, end), slice(edges[n - 1], edges[n - 1] + end - start) if n else None)
        for n, (start, end) in enumerate(pairwise(edges))
    ]
    return (starts + positions)[is_word], columns


def _viterbi(scores: Array, transitions: Array, starts: Tags) -> Tags:
    words, columns = _by_position(starts, np.diff(starts, append=len(scores)))
    best = scores[words]  # [words, tags]: the score of the best path that ends there
    for here, before in columns[1:]:
        best[here] += (best[before][:, :, None] + transitions).max(axis=1)
    path: Tags = best.argmax(axis=1)
    for here, before in columns[:0:-1]:
        path[before] = (best[before] + transitions.T[path[here]]).argmax(axis=1)
    return path[np.argsort(words)]
