"""Precision, recall and F1 of annotations: what the scores of every kind of them share."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

import numpy as np

from biosift.statistics.bootstrap import Array, Sample, ratio
from biosift.text.annotations import Mark
from biosift.text.document import Document
from biosift.text.type_names import common_name


class Scored(Protocol):
    @property
    def type(self) -> str: ...

    @property
    def score(self) -> float | None: ...


Item = TypeVar("Item", bound=Scored, covariant=True)
Other = TypeVar("Other", bound=Scored)


@dataclass(frozen=True, slots=True)
class Counts:
    """Numbers of annotations. A measure with nothing to divide by is 0.

    `correct` counts the predictions that match, and `found` the gold annotations that are matched.
    They differ where matching is approximate, so that one annotation can match two.
    """

    correct: int
    predicted: int
    gold: int
    found: int

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct,
            self.predicted + other.predicted,
            self.gold + other.gold,
            self.found + other.found,
        )

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.found / max(self.gold, 1)

    @property
    def f1(self) -> float:
        weight = self.correct * self.gold + self.found * self.predicted
        return 2 * self.correct * self.found / max(weight, 1)


NOTHING = Counts(0, 0, 0, 0)


@dataclass(frozen=True, slots=True)
class Comparison(Generic[Item]):
    """A gold document and its prediction, with their annotations sorted by outcome."""

    document: Document
    prediction: Document
    correct: tuple[Item, ...]  # as predicted, so with their scores
    spurious: tuple[Item, ...]
    found: tuple[Item, ...]  # the gold annotations that are matched
    missed: tuple[Item, ...]
    pairs: tuple[tuple[Item, Item], ...]  # each (predicted, gold) match

    @property
    def counts(self) -> Counts:
        correct, found = len(self.correct), len(self.found)
        return Counts(correct, correct + len(self.spurious), found + len(self.missed), found)


@dataclass(frozen=True, slots=True)
class Scores(Counts, Generic[Item]):
    """The totals, and in each tuple a member for each gold document, in order.

    `counted` is all that the totals count: `comparisons`, with any modifiers of events added.
    `parts` are further measures, such as linking, and `figures` those with no counts behind them.
    """

    by_type: Mapping[str, Counts]
    comparisons: tuple[Comparison[Item], ...]
    counted: tuple[Comparison[Item], ...]
    label: Callable[[Scored], str]  # an annotation's row in `by_type`
    parts: Mapping[str, tuple[Counts, ...]] = field(default_factory=dict)
    figures: Mapping[str, float | None] = field(default_factory=dict)


def compare(
    document: Document,
    prediction: Document,
    wanted: Sequence[Other],
    offered: Sequence[Other],
    matches: Iterable[tuple[int, int]],
) -> Comparison[Other]:
    """Sort annotations by outcome. A match is a position in `offered`, and one in `wanted`."""
    matches = list(matches)
    right, found = {said for said, _ in matches}, {gold for _, gold in matches}
    return Comparison(
        document,
        prediction,
        correct=tuple(each for n, each in enumerate(offered) if n in right),
        spurious=tuple(each for n, each in enumerate(offered) if n not in right),
        found=tuple(each for n, each in enumerate(wanted) if n in found),
        missed=tuple(each for n, each in enumerate(wanted) if n not in found),
        pairs=tuple((offered[said], wanted[gold]) for said, gold in matches),
    )


def compare_exactly(
    document: Document,
    prediction: Document,
    wanted: Iterable[Other],
    offered: Iterable[Other],
    key: Callable[[Other], tuple[int, int, str]],
) -> Comparison[Other]:
    """Match the annotations that have the same key, in its order. A repeat counts once."""
    gold, said = (distinct(sorted(each, key=key), key) for each in (wanted, offered))
    places = {key(each): n for n, each in enumerate(gold)}
    matches = ((n, places[key(each)]) for n, each in enumerate(said) if key(each) in places)
    return compare(document, prediction, gold, said, matches)


def distinct(annotations: Iterable[Other], key: Callable[[Other], Hashable]) -> list[Other]:
    """Keep the best scored of the annotations that share a key."""
    best: dict[Hashable, Other] = {}
    for each in annotations:
        if (each.score or 0) > (best.setdefault(place := key(each), each).score or 0):
            best[place] = each
    return list(best.values())


def summed(
    comparisons: Sequence[Comparison[Other]],
    *,
    counted: Sequence[Comparison[Other]] | None = None,
    label: Callable[[Scored], str] = lambda each: each.type,
    parts: Mapping[str, Iterable[Counts]] | None = None,
    figures: Mapping[str, float | None] | None = None,
) -> Scores[Other]:
    """Add up the comparisons, in all and by type."""
    counted = comparisons if counted is None else counted
    correct, spurious, found, missed = (
        Counter(label(item) for each in counted for item in getattr(each, outcome))
        for outcome in ("correct", "spurious", "found", "missed")
    )
    offered, wanted = correct + spurious, found + missed
    by_type = {
        name: Counts(correct[name], offered[name], wanted[name], found[name])
        for name in sorted(offered | wanted)
    }
    return Scores(
        correct.total(),
        offered.total(),
        wanted.total(),
        found.total(),
        by_type,
        tuple(comparisons),
        tuple(counted),
        label,
        {name: tuple(counts) for name, counts in (parts or {}).items()},
        figures or {},
    )


def common_type(annotation: Scored) -> str:
    """Return the name under which corpora's differing names for a type are compared."""
    return common_name(annotation.type, getattr(annotation, "text", ""))


def gold_spelling(gold: Iterable[Scored]) -> Callable[[Scored], str]:
    """Return a function that names a type as the gold data does, if that has one name for it."""
    names: dict[str, set[str]] = {}
    for each in gold:
        names.setdefault(common_type(each), set()).add(each.type)
    spelt = {common: min(own) if len(own) == 1 else common for common, own in names.items()}
    return lambda each: spelt.get(common_type(each), common_type(each))


def overlap(first: Mark, second: Mark) -> bool:
    return first.start < second.end and second.start < first.end


def sample(counts: Mapping[str, Counts]) -> Sample:
    """Make a row of each document, because the annotations of one are not independent."""
    rows = {id: (n.correct, n.predicted, n.gold, n.found) for id, n in counts.items()}
    return Sample(("precision", "recall", "f1"), rows, _measures)


def _measures(means: Array) -> Array:
    correct, predicted, gold, found = means.T
    precision, recall = ratio(correct, predicted), ratio(found, gold)
    return np.stack([precision, recall, ratio(2 * precision * recall, precision + recall)], axis=1)


def side_by_side(
    gold: Iterable[Document], predicted: Iterable[Document]
) -> list[tuple[Document, Document]]:
    """Give each gold document the prediction with its id, or an empty one."""
    by_id = {document.id: document for document in predicted}
    return [(each, by_id.get(each.id) or Document(each.id, each.text)) for each in gold]
