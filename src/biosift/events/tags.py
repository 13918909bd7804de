"""BIO tags. Tag 0 is O; label k has the tags 2k + 1 (B) and 2k + 2 (I).

A label is an event type, or several joined by spaces where one span carries them all.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Tags = NDArray[np.int64]
Run = tuple[int, int, int]  # first word, the word after the last, label


def tag_names(labels: Sequence[str]) -> list[str]:
    return ["O", *(f"{place}-{label}" for label in labels for place in "BI")]


def event_types(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({type for label in labels for type in label.split()}))


def allowed_steps(tags: int) -> NDArray[np.bool_]:
    """[from, to]: an I follows only its own label's B or I. A sentence starts as if after O."""
    allowed = np.ones((tags, tags), dtype=bool)
    inside = np.arange(2, tags, 2)
    allowed[:, inside] = False
    allowed[inside, inside] = allowed[inside - 1, inside] = True
    return allowed


def to_tags(runs: Iterable[Run], words: int) -> Tags:
    tags = np.zeros(words, dtype=np.int64)
    for first, after, label in runs:
        tags[first:after] = 2 * label + 2
        tags[first] = 2 * label + 1
    return tags


def to_runs(tags: Tags) -> list[Run]:
    runs = []
    for first in np.flatnonzero(tags % 2).tolist():
        after = first + 1
        while after < len(tags) and tags[after] == tags[first] + 1:
            after += 1
        runs.append((first, after, int(tags[first]) // 2))
    return runs
