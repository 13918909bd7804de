"""The CRF at prediction: Viterbi (equation 11) and the marginal probability of a span.

All the sentences of a passage advance together, one word position at a time.
"""

from collections.abc import Sequence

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
        order = np.argsort(-sizes, kind="stable")
        starts, active = starts[order], (sizes[:, None] > np.arange(sizes.max(initial=0))).sum(0)
        # The words at each position, longest sentence first.
        self._columns = [starts[:count] + position for position, count in enumerate(active)]

        scores = (emissions - emissions.max(axis=1, keepdims=True)).astype(np.float64)
        self._scores = np.maximum(scores, _FLOOR)
        self._scores[np.ix_(starts, ~allowed[0])] = -np.inf
        self._transitions = np.where(allowed, transitions.astype(np.float64), -np.inf)
        self._emit, self._step = np.exp(self._scores), np.exp(self._transitions)
        self._forward, self._backward = np.empty_like(scores), np.ones_like(scores)
        self._scale = np.empty((len(scores), 1))
        self._sum_paths()

    def _sum_paths(self) -> None:
        """Forward-backward, scaled so that forward * backward is a tag's marginal."""
        reach = np.ones((len(self._last), 1))
        for words in self._columns:
            here = reach[: len(words)] * self._emit[words]
            self._scale[words] = total = here.sum(axis=1, keepdims=True)
            self._forward[words] = here = here / total
            reach = here @ self._step
        ahead = self._emit / self._scale
        for words in reversed(self._columns[1:]):
            self._backward[words - 1] = (ahead[words] * self._backward[words]) @ self._step.T

    def expectations(self) -> tuple[Array, Array]:
        """Each word's marginals, [words, tags], and the expected count of each step, [from, to]."""
        words = np.flatnonzero(~self._last)
        onward = (self._emit / self._scale * self._backward)[words + 1]
        return self._forward * self._backward, self._forward[words].T @ onward * self._step

    def best_path(self) -> Tags:
        marginals = self._forward * self._backward
        likeliest: Tags = marginals.argmax(axis=1)
        if not self._columns:
            return likeliest
        # Each tag on the best path has a marginal no lower than the probability of any one path.
        # So the path of likeliest tags rules out nearly all others, and the search stays exact.
        words = np.arange(len(likeliest))
        gains = self._scores[words, likeliest] - np.log(self._scale[:, 0])
        gains[:-1] += np.where(self._last[:-1], 0, self._transitions[likeliest[:-1], likeliest[1:]])
        starts = np.sort(self._columns[0])
        bounds = np.exp(np.add.reduceat(gains, starts)) * (1 - 1e-6)
        possible = (np.maximum.reduceat(marginals, starts) >= bounds[:, None]).any(axis=0)
        tags = np.flatnonzero(possible)
        return tags[self._viterbi(self._scores[:, tags], self._transitions[np.ix_(tags, tags)])]

    def _viterbi(self, scores: Array, transitions: Array) -> Tags:
        best = scores.copy()  # [words, tags]: the score of the best path that ends there
        for words in self._columns[1:]:
            best[words] += (best[words - 1, :, None] + transitions).max(axis=1)
        path: Tags = best.argmax(axis=1)
        for words in reversed(self._columns[1:]):
            path[words - 1] = (best[words - 1] + transitions.T[path[words]]).argmax(axis=1)
        return path

    def runners_up(self, path: Tags, least: float) -> list[Run]:
        """The words outside `path`'s spans that start one with a probability over `least`."""
        starts = (self._forward * self._backward)[:, 1::2]  # [words, labels]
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
