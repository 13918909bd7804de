"""What the scores of every task have in common: intervals, a paired test and a signature."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from biosift.evaluation.score_tables import ScoreTable, as_text
from biosift.statistics.bootstrap import Sample
from biosift.statistics.estimate import Estimate, estimate, signature


@dataclass(frozen=True, slots=True)
class Draws:
    """The random draws behind intervals and paired tests."""

    resamples: int
    seed: int

    def estimates(self, systems: Sequence[Mapping[str, Sample]]) -> dict[str, Estimate]:
        """Estimate each group of the first system's measures, against any second system."""
        others = systems[1] if systems[1:] else {}
        return {
            group: estimate(sample, others.get(group), resamples=self.resamples, seed=self.seed)
            for group, sample in systems[0].items()
        }

    def signature(self, fields: Mapping[str, object], systems: int) -> str:
        return signature(fields, resamples=self.resamples, seed=self.seed, paired=systems > 1)


@dataclass(frozen=True, kw_only=True, repr=False)
class Evaluation(ABC):
    """A system's scores. `print` shows them as tables.

    `estimates` holds each group of measures, with its `figures`, `intervals` and `paired` test.
    `subject` says what was compared, and `cautions` why the scores may be too high.
    """

    estimates: Mapping[str, Estimate]
    signature: str
    subject: str
    cautions: Sequence[str]

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """Return every figure as plain JSON values."""

    @abstractmethod
    def tables(self) -> list[ScoreTable]: ...

    def __str__(self) -> str:
        return as_text(self.tables(), self.signature)

    def __repr__(self) -> str:
        return str(self)
