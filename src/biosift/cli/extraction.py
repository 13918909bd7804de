"""What `triggers` and `events` share: their options, and the run from input to output."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from biosift.cli import inputs, outputs
from biosift.cli.console import note
from biosift.cli.options import Device, MinScore, Threads, panel
from biosift.files.atomic import is_stream
from biosift.jobs.inputs import Inputs
from biosift.progress import progress
from biosift.text.document import Document

if TYPE_CHECKING:
    from biosift.jobs.plan import Pipeline, Plan

_option = panel("Long runs")


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """What a run keeps, where it writes, and where it works."""

    deletions: inputs.Deletions = False
    output: outputs.OutputPath = None
    to: outputs.To = None
    types: outputs.Types = None
    match: outputs.Match = None
    min_score: MinScore = 0.0
    threads: Threads = None
    device: Device = "auto"
    resume: Annotated[
        bool, _option("--resume", help="Continue a run into a .jsonl file that was cut short.")
    ] = False
    cluster: Annotated[
        str | None,
        _option(metavar="local|ADDRESS", help="Run on Dask, into a folder with a file an input."),
    ] = None
    shard: Annotated[
        str | None,
        _option(metavar="I/N", help="Do the I-th of N shares of the files, into the same folder."),
    ] = None


def extract(
    reading: inputs.InputOptions,
    run: RunOptions,
    model: str,
    *,
    events: bool,
    given_entities: bool = False,
    entities: tuple[str, ...] = (),
    vocabulary: str | None = None,
) -> None:
    """Read, annotate, narrow and write."""
    from biosift.events.extractor import open_folder
    from biosift.events.tags import event_types
    from biosift.jobs.plan import Pipeline, Plan

    is_job = run.cluster is not None or run.shard is not None
    target = outputs.Output(run.output, run.to or ("jsonl" if is_job else None))
    path = target.path if target.format == "jsonl" else None
    resumable = path if path and not is_stream(path) else None
    if is_job:
        _check_job_options(reading, run, is_folder=bool(resumable) and not target.names_a_file)
    if run.resume and not resumable:
        raise typer.BadParameter("--resume continues a JSON Lines file: add -o NAME.jsonl.")
    share = _share(run.shard)
    own_names = [vocabulary] if vocabulary else []
    source = reading.open(deletions=run.deletions, exclude=[*target.own, *own_names])

    def plan() -> Plan:
        folder = open_folder(model, events=events)
        selection = outputs.selection(run.types, run.match, known=event_types(folder.labels))
        return Plan.of(
            folder,
            min_score=run.min_score,
            selection=replace(selection, entities=entities),
            read_options=source.read_options,
            events=events,
            vocabulary=vocabulary,
            given_entities=given_entities,
        )

    if is_job and resumable:
        _run_job(source, resumable, plan, run, share)
        return
    target.check([*source.protected, *own_names])
    documents = source.documents()
    pipeline = Pipeline(plan(), run.threads, run.device)
    with progress_for(target) as advance:
        if resumable:
            from biosift.jobs.resume import write_resumably

            write_resumably(documents, pipeline, resumable, resume=run.resume, advance=advance)
        else:
            _write(documents, pipeline, target, advance)
    inputs.finish(source.tally)


def _check_job_options(reading: inputs.InputOptions, run: RunOptions, *, is_folder: bool) -> None:
    if reading.texts or reading.pmids or reading.query or not (reading.paths and is_folder):
        raise typer.BadParameter(
            "--cluster and --shard read files, and write JSON Lines into a folder: "
            "give FILES... -o FOLDER, without --text, --pmid, --query or --to."
        )
    if run.cluster == "":
        raise typer.BadParameter("--cluster needs `local` or a scheduler's address.")


def _share(shard: str | None) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", "0/1" if shard is None else shard.strip())
    if not found or int(found[1]) > int(found[2]) or not int(found[2]):
        raise typer.BadParameter(
            f"--shard {shard}: give I/N, such as 3/10, and run each I from 1 to N, or 0 to N-1."
        )
    return int(found[1]), int(found[2])


def progress_for(target: outputs.Output) -> AbstractContextManager[Callable[[int], None]]:
    """Show a progress bar, unless results go to the terminal, where the two would mix."""
    if target.path is None and sys.stderr.isatty():
        return nullcontext(lambda _: None)
    return progress("Records")


def _write(
    documents: Iterable[Document],
    pipeline: "Pipeline",
    target: outputs.Output,
    advance: Callable[[int], None],
) -> None:
    plan, found = pipeline.plan, 0

    def counted() -> Iterator[Document]:
        nonlocal found
        for document in pipeline(documents):
            found += len(document.triggers) + len(document.relations)
            advance(1)
            yield document

    target.write(counted(), narrowed=bool(plan.selection))
    if plan.selection and not found:
        note(
            "No event is left after --type, --match and --entity."
            if plan.events
            else "No trigger is left after --type and --match."
        )


def _run_job(
    source: Inputs,
    folder: Path,
    plan: Callable[[], "Plan"],
    run: RunOptions,
    shard: tuple[int, int],
) -> None:
    from biosift.jobs.manifest import check_job
    from biosift.jobs.run import run_job

    check_job(folder, source.files)
    try:
        standing = run_job(
            source.files,
            folder,
            plan(),
            cluster=run.cluster,
            shard=shard,
            threads=run.threads,
            device=run.device,
        )
    except (KeyboardInterrupt, SystemExit):
        note("Stopped, so the set is incomplete. The same command continues from here.")
        raise
    note(f"{standing.tally}.")
    note(str(standing))
    if standing.failed or (standing.tally.skipped and not standing.tally.read):
        raise typer.Exit(1)
    if standing.tally.skipped:
        raise typer.Exit(inputs.SKIPPED_STATUS)
