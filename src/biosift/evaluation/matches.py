"""Precision, recall and F1 of annotations: what the scores of every kind of them share."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from biosift.text.document import Document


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
    found: int = -1

    def __post_init__(self) -> None:
        if self.found < 0:
            object.__setattr__(self, "found", self.correct)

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


NOTHING = Counts(0, 0, 0)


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


def count_by(
    comparisons: Sequence[Comparison[Other]], name: Callable[[Other], str]
) -> Mapping[str, Counts]:
    """Count the outcomes under each name, in alphabetical order."""
    correct, spurious, found, missed = (
        Counter(name(item) for each in comparisons for item in getattr(each, outcome))
        for outcome in ("correct", "spurious", "found", "missed")
    )
    offered, wanted = correct + spurious, found + missed
    return {
        key: Counts(correct[key], offered[key], wanted[key], found[key])
        for key in sorted(offered | wanted)
    }


def side_by_side(
    gold: Iterable[Document], predicted: Iterable[Document]
) -> list[tuple[Document, Document]]:
    """Give each gold document the prediction with its id, or an empty one."""
    by_id = {document.id: document for document in predicted}
    return [(each, by_id.get(each.id) or Document(each.id, each.text)) for each in gold]
