"""Figures with their uncertainty, and the signature that says how they were computed."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any

from biosift.statistics.bootstrap import LEVEL, Difference, Interval, Sample, compare, intervals


@dataclass(frozen=True, slots=True)
class Estimate:
    """One item shows no spread, so it has no `intervals`. `paired` is against a second system."""

    figures: Mapping[str, float]
    items: int
    intervals: Mapping[str, Interval]
    paired: Mapping[str, Difference]

    def paired_json(self) -> dict[str, dict[str, Any]]:
        return {
            name: {"difference": gap.first - gap.second} | asdict(gap)
            for name, gap in self.paired.items()
        }


def estimate(sample: Sample, other: Sample | None, *, resamples: int, seed: int) -> Estimate:
    return Estimate(
        sample.figures(),
        len(sample.rows),
        intervals(sample, resamples=resamples, seed=seed) if len(sample.rows) > 1 else {},
        compare(sample, other, resamples=resamples, seed=seed) if other else {},
    )


def digest(items: Iterable[Any]) -> str:
    """A short hash of JSON values, in any order."""
    lines = sorted(json.dumps(item) for item in items)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:8]


def signature(fields: Mapping[str, object], *, resamples: int, seed: int, paired: bool) -> str:
    """Two results can be compared if their signatures agree up to `interval`."""
    method = {"interval": f"bootstrap-{LEVEL:.0%}"} | ({"test": "randomisation"} if paired else {})
    run = {"resamples": resamples, "seed": seed, "biosift": version("biosift")}
    return "|".join(f"{key}:{value}" for key, value in {**fields, **method, **run}.items())
