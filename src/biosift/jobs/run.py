"""A run over many files into a folder, which does only what is not yet done."""

import logging
import warnings
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from biosift.errors import BiosiftWarning
from biosift.formats.tally import Tally
from biosift.jobs.manifest import OUTPUT, Item, open_job, output_names
from biosift.jobs.plan import Plan
from biosift.jobs.worker import COUNTS, Outcome, process
from biosift.progress import progress
from biosift.runtime.hardware import Device

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Standing:
    """How far a job has got. `tally` counts this run's share of it, earlier runs included."""

    inputs: int
    missing: tuple[str, ...]  # of all the inputs, whichever shard has them
    failed: int  # of this run's share, for a reason other than the input's content
    tally: Tally

    def __str__(self) -> str:
        finished = f"{self.inputs - len(self.missing):,} of {self.inputs:,} inputs finished"
        if not self.missing:
            return f"The set is complete: {finished}."
        more = f" and {len(self.missing) - 3:,} more" if self.missing[3:] else ""
        return f"The set is incomplete: {finished}. Missing: {', '.join(self.missing[:3])}{more}."


def run_job(
    files: Sequence[Path],
    folder: Path,
    plan: Plan,
    *,
    cluster: str | None = None,
    shard: tuple[int, int] = (0, 1),
    threads: int | None = None,
    device: Device = "auto",
) -> Standing:
    """Do the files that are not yet done: in this process, or on a Dask `cluster`."""
    items = open_job(folder, files, plan)
    ours = [item for item in items if item.is_in_shard(*shard)]
    todo = [item for item in ours if not item.finished(plan, verify=True)]
    _log.info("Inputs: %s to do, %s already finished.", len(todo), len(ours) - len(todo))
    failed, unreadable = set[Item](), set[Item]()
    with (
        progress("Files", len(todo)) as advance,
        closing(_outcomes(todo, cluster, plan, threads, device)) as outcomes,
    ):
        for item, outcome in outcomes:
            for message in outcome.warnings:
                _warn(message)
            if outcome.unreadable:
                _warn(f"skipped {outcome.unreadable}")
                unreadable.add(item)
            elif outcome.failure:
                _warn(f"failed on {item.source}: {outcome.failure}")
                failed.add(item)
            advance(1)

    manifests = {item: item.finished(plan, verify=False) for item in items}
    manifests |= dict.fromkeys(failed | unreadable)
    counts = Counter(skipped=len(unreadable))
    for manifest in filter(None, map(manifests.get, ours)):
        counts.update(manifest["counts"])
    if others := sorted(set(output_names(folder)) - {item.name for item in items}):
        _log.info(
            "%s also holds %s outputs of other inputs, such as %s.",
            *(folder, f"{len(others):,}", others[0] + OUTPUT),
        )
    tally = Tally(**{name: counts[name] for name in COUNTS})
    missing = tuple(item.source for item, manifest in manifests.items() if not manifest)
    unfinished = sum(not manifests[item] for item in ours) - len(unreadable)
    return Standing(len(items), missing, unfinished, tally)


def _outcomes(
    items: Sequence[Item],
    cluster: str | None,
    plan: Plan,
    threads: int | None,
    device: Device,
) -> Generator[tuple[Item, Outcome], None, None]:
    if cluster and items:
        from biosift.jobs.cluster import outcomes

        yield from outcomes(items, cluster, plan, threads, device)
    else:
        yield from ((item, process(item, plan, threads, device)) for item in items)


def _warn(message: str) -> None:
    warnings.warn(message, BiosiftWarning, stacklevel=3)
