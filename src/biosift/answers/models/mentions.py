"""The spans of one window that could be a factoid's answer or a list's entry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from biosift.answers.bioasq.submission import MAX_ENTRY_CHARACTERS
from biosift.answers.models.passages import Pair
from biosift.runtime.weights import Floats
from biosift.statistics.calibration import sigmoid
from biosift.text.document import Span

_LONGEST = 30  # pieces
_PROPOSED = 12  # spans of a window, by start and end
_TAGGED = (0.15, 0.5)  # a run of pieces above either is proposed too
_SEPARATOR = re.compile(r"[,;] (?:and |or )?| (?:and/or|and|or|as well as|plus) | ?\(|\)")
_PADDING = re.compile(r"""(?:[\s.,;:"'\u201c\u201d-]|(?:[Tt]he|an?|and|or) )*+""")
_BRACKETS = {")": "(", "]": "[", "}": "{"}


@dataclass(frozen=True, slots=True)
class AnswerSpan:
    """`pointed` is the probability of this start and end, and `tagged` that of these tags."""

    passage: int
    span: Span
    pointed: float
    tagged: float
    inside: float  # the mean probability that its pieces lie in an answer
    coordinated: float  # `pointed` of the best span that was split to give this one


def log_softmax(logits: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.asarray(logits - np.logaddexp.reduce(logits), dtype=np.float64)


def find_mentions(text: str, pair: Pair, output: Floats) -> Iterator[AnswerSpan]:
    """Find the spans that may be answers.

    `output` is [positions, 3]. Its first position stands for "no answer here".
    """
    if not pair.pieces.ids:
        return
    starts, ends = np.array(pair.pieces.offsets).T
    own = slice(pair.window.second, pair.window.second + len(starts))
    first, last = (np.exp(log_softmax(np.r_[output[0, n], output[own, n]])[1:]) for n in (0, 1))
    inside = sigmoid(output[own, 2])
    opens = np.array([is_edge(text, start) for start in starts.tolist()])
    closes = np.array([is_edge(text, end) for end in ends.tolist()])

    joint = np.tril(np.triu(np.outer(first * opens, last * closes)), _LONGEST)  # [start, end]
    best = np.unravel_index(np.argsort(-joint, axis=None, kind="stable")[:_PROPOSED], joint.shape)
    proposed = [(a, b) for a, b in zip(*best, strict=True) if joint[a, b] > 1e-4]
    for level in _TAGGED:
        for is_in, run in groupby(range(len(inside)), (inside > level).__getitem__):
            if is_in and (members := list(run)):
                proposed.append((members[0], members[-1]))

    pointed: dict[Span, float] = {}
    coordinated: dict[Span, float] = {}
    for a, b in dict.fromkeys(proposed):
        whole = _trimmed(text, int(starts[a]), int(ends[b]))
        pointed[whole] = pointed.get(whole, 0.0) + joint[a, b]
        if len(parts := _parts(text, *whole)) > 1:
            for part in parts:
                coordinated[part] = max(coordinated.get(part, 0.0), joint[a, b])
    outside = np.r_[1.0, 1 - inside, 1.0]
    for start, end in pointed | coordinated:
        if _is_well_formed(text, start, end):
            a, b = np.searchsorted(ends, start, "right"), np.searchsorted(starts, end) - 1
            if a <= b:
                tags = inside[a : b + 1]
                yield AnswerSpan(
                    pair.passage,
                    (start, end),
                    float(max(pointed.get((start, end), 0.0), first[a] * last[b])),
                    float(tags.min() * outside[a] * outside[b + 2]),
                    float(tags.mean()),
                    float(coordinated.get((start, end), 0.0)),
                )


def is_edge(text: str, at: int) -> bool:
    """Tell whether a span may start or end at `at`: anywhere but inside a word."""
    return at in (0, len(text)) or not text[at - 1 : at + 1].isalnum()


def is_coordination(text: str) -> bool:
    return bool(re.search(r"[,;] | (?:and|or) ", text))


def _trimmed(text: str, start: int, end: int) -> Span:
    if padding := _PADDING.match(text, start, end):
        start = padding.end()
    return start, start + len(text[start:end].rstrip(' \t\r\n.,;:"\u201d'))


def _parts(text: str, start: int, end: int) -> list[Span]:
    """Split a coordination, and a name from the abbreviation in brackets after it."""
    cuts = [edge for match in _SEPARATOR.finditer(text, start, end) for edge in match.span()]
    edges = [start, *cuts, end]
    parts = (_trimmed(text, *part) for part in zip(edges[::2], edges[1::2], strict=True))
    return [(first, after) for first, after in parts if first < after]


def _is_well_formed(text: str, start: int, end: int) -> bool:
    entry = text[start:end]
    if len(entry) > MAX_ENTRY_CHARACTERS or not any(map(str.isalnum, entry)):
        return False
    opened = []
    for character in entry:
        if character in _BRACKETS.values():
            opened.append(character)
        elif character in _BRACKETS and (not opened or opened.pop() != _BRACKETS[character]):
            return False
    return not opened and is_edge(text, start) and is_edge(text, end)
