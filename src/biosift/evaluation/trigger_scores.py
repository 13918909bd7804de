"""Micro precision, recall and F1 over distinct (document, start, end, type)."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from biosift.statistics.bootstrap import Array, Sample, ratio
from biosift.text.document import Document, Span, Trigger

# The MLEE types that papers report, of the 29 that the corpus has.
MLEE_19 = frozenset(
    """Binding Blood_vessel_development Breakdown Catabolism Cell_proliferation Death
    Dephosphorylation Development Gene_expression Growth Localization Negative_regulation
    Phosphorylation Planned_process Positive_regulation Regulation Remodeling Synthesis
    Transcription""".split()
)


@dataclass(frozen=True, slots=True)
class Counts:
    """Numbers of triggers. A measure with nothing to divide by is 0."""

    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.predicted + self.gold, 1)


@dataclass(frozen=True, slots=True)
class Comparison:
    """A gold document, and the triggers of the scored types sorted by outcome."""

    document: Document
    correct: tuple[Trigger, ...]  # as predicted, so with their scores
    spurious: tuple[Trigger, ...]
    missed: tuple[Trigger, ...]

    def confused(self) -> list[tuple[Trigger, Trigger]]:
        """Pairs of a missed and a spurious trigger on one span. None is in two pairs."""
        waiting: dict[Span, list[Trigger]] = {}
        for said in self.spurious:
            waiting.setdefault((said.start, said.end), []).append(said)
        return [
            (gold, others.pop(0))
            for gold in self.missed
            if (others := waiting.get((gold.start, gold.end)))
        ]


@dataclass(frozen=True, slots=True)
class TriggerScores(Counts):
    by_type: Mapping[str, Counts]
    comparisons: tuple[Comparison, ...]  # one for each gold document, in order


def score_triggers(
    gold: Iterable[Document], predicted: Iterable[Document], *, types: Collection[str] | None = None
) -> TriggerScores:
    """Match documents by id. `types` limits both sides to those types.

    A gold document with no prediction has all its triggers missed. A predicted document that is
    not in the gold data cannot be judged, and is left out.
    """
    found: dict[str, list[Trigger]] = {}
    for document in predicted:
        found.setdefault(document.id, []).extend(document.triggers)
    comparisons = tuple(_compare(document, found.get(document.id, ()), types) for document in gold)
    correct = Counter(trigger.type for each in comparisons for trigger in each.correct)
    offered = correct + Counter(trigger.type for each in comparisons for trigger in each.spurious)
    wanted = correct + Counter(trigger.type for each in comparisons for trigger in each.missed)
    by_type = {
        name: Counts(correct[name], offered[name], wanted[name])
        for name in sorted(offered | wanted)
    }
    return TriggerScores(correct.total(), offered.total(), wanted.total(), by_type, comparisons)


def sample(scores: TriggerScores) -> Sample:
    """A row a document, because the triggers of one document are not independent."""
    rows = {
        each.document.id: (len(each.correct), len(each.spurious), len(each.missed))
        for each in scores.comparisons
    }
    return Sample(("precision", "recall", "f1"), rows, _measures)


def _measures(means: Array) -> Array:
    correct, spurious, missed = means.T
    predicted, gold = correct + spurious, correct + missed
    f1 = ratio(2 * correct, predicted + gold)
    return np.stack([ratio(correct, predicted), ratio(correct, gold), f1], axis=1)


def _compare(
    document: Document, predicted: Iterable[Trigger], types: Collection[str] | None
) -> Comparison:
    wanted, offered = (
        {(t.start, t.end, t.type): t for t in triggers if types is None or t.type in types}
        for triggers in (document.triggers, predicted)
    )
    return Comparison(
        document,
        correct=tuple(offered[key] for key in sorted(offered.keys() & wanted.keys())),
        spurious=tuple(offered[key] for key in sorted(offered.keys() - wanted.keys())),
        missed=tuple(wanted[key] for key in sorted(wanted.keys() - offered.keys())),
    )
