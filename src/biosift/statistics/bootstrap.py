"""Percentile bootstrap intervals, and a paired test between two systems."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Interval = tuple[float, float]

LEVEL = 0.95
_CELLS = 1_000_000  # random numbers drawn at a time, which bounds the memory
_TIE = 1e-12  # differences closer than this are rounding


@dataclass(frozen=True, slots=True)
class Sample:
    """A row of numbers for each independent item, such as a document or a question.

    `measure` turns column means (draws x columns) into the figures in `names` (draws x names).
    Without it, the means are the figures.
    """

    names: tuple[str, ...]
    rows: Mapping[str, Sequence[float]]
    measure: Callable[[Array], Array] | None = None

    def figures(self) -> dict[str, float]:
        means = _matrix(self, sorted(self.rows)).mean(axis=0, keepdims=True)
        return dict(zip(self.names, _measure(self, means)[0].tolist(), strict=True))


@dataclass(frozen=True, slots=True)
class Difference:
    """Two systems' figures on the items that both were scored on. `interval` is of the gap."""

    first: float
    second: float
    interval: Interval
    p_value: float
    items: int


def ratio(above: Array, below: Array) -> Array:
    """Divide, with 0 where there is nothing to divide by."""
    result: Array = np.divide(above, below, out=np.zeros_like(above), where=below > 0)
    return result


def intervals(sample: Sample, *, resamples: int, seed: int) -> dict[str, Interval]:
    """Resample the items with replacement. Their order in the files has no effect."""
    rows = _matrix(sample, sorted(sample.rows))
    draws = [_measure(sample, weights @ rows) for weights in _resamples(len(rows), resamples, seed)]
    return dict(zip(sample.names, _percentiles(draws), strict=True))


def compare(first: Sample, second: Sample, *, resamples: int, seed: int) -> dict[str, Difference]:
    """Compare on the shared items; with none, the result is empty.

    The interval is a paired bootstrap. The two-sided p-value is by approximate randomisation
    (Noreen, 1989), which swaps the systems' rows at random, and stays valid on few items.
    """
    shared = sorted(first.rows.keys() & second.rows.keys())
    if not shared:
        return {}
    a, b, items = _matrix(first, shared), _matrix(second, shared), len(shared)
    mean_a, mean_b = a.mean(axis=0, keepdims=True), b.mean(axis=0, keepdims=True)
    figures_a, figures_b = _measure(first, mean_a)[0], _measure(first, mean_b)[0]
    gaps = [
        _measure(first, weights @ a) - _measure(first, weights @ b)
        for weights in _resamples(items, resamples, seed)
    ]
    random, as_large = np.random.default_rng(seed), np.zeros(len(first.names))
    for size in _blocks(items, resamples):
        moved = random.integers(2, size=(size, items)) @ (b - a) / items  # draws x columns
        gap = _measure(first, mean_a + moved) - _measure(first, mean_b - moved)
        as_large += (np.abs(gap) >= np.abs(figures_a - figures_b) - _TIE).sum(axis=0)
    p_values = (as_large + 1) / (resamples + 1)
    return {
        name: Difference(float(x), float(y), interval, float(p), items)
        for name, x, y, interval, p in zip(
            first.names, figures_a, figures_b, _percentiles(gaps), p_values, strict=True
        )
    }


def _matrix(sample: Sample, ids: Sequence[str]) -> Array:
    return np.array([sample.rows[id] for id in ids], dtype=np.float64)


def _measure(sample: Sample, means: Array) -> Array:
    # Rounding can leave a hair where a count is 0, and a ratio of two hairs can be anything.
    return sample.measure(np.where(abs(means) < _TIE, 0.0, means)) if sample.measure else means


def _blocks(items: int, resamples: int) -> Iterator[int]:
    step = max(1, _CELLS // items)
    return (min(step, resamples - done) for done in range(0, resamples, step))


def _resamples(items: int, resamples: int, seed: int) -> Iterator[Array]:
    """Blocks of weights (draws x items), each row summing to 1."""
    random = np.random.default_rng(seed)
    for size in _blocks(items, resamples):
        yield random.multinomial(items, np.full(items, 1 / items), size=size) / items


def _percentiles(draws: Sequence[Array]) -> list[Interval]:
    low, high = np.quantile(np.concatenate(draws), [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    return list(zip(low.round(12).tolist(), high.round(12).tolist(), strict=True))
