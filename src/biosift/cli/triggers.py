"""`biosift triggers`: find the words that signal biological events."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from biosift.cli import inputs, outputs
from biosift.cli.console import note
from biosift.cli.options import Device, Threads
from biosift.files.atomic import is_stream
from biosift.progress import progress
from biosift.text.document import Document

if TYPE_CHECKING:
    from biosift.jobs.tagging import Settings, Tagging


def _long_run(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(
        name, metavar=metavar, help=help, show_default=False, rich_help_panel="Long runs"
    )


Model = Annotated[
    str,
    typer.Option("--model", "-m", metavar="MODEL", help="A bundled name, a folder or a hub id."),
]
MinScore = Annotated[
    float, typer.Option(metavar="P", help="Drop triggers whose score, from 0 to 1, is below this.")
]
Resume = Annotated[
    bool, _long_run("--resume", None, "Continue a run into a .jsonl file that was cut short.")
]
Cluster = Annotated[
    str | None,
    _long_run("--cluster", "local|ADDRESS", "Run on Dask, into a folder with a file an input."),
]
Shard = Annotated[
    str | None,
    _long_run("--shard", "I/N", "Do the I-th of N shares of the files, into the same folder."),
]


def command(
    reading: inputs.InputOptions,
    deletions: inputs.Deletions = False,
    output: outputs.OutputPath = None,
    to: outputs.To = None,
    types: outputs.Types = None,
    match: outputs.Match = None,
    model: Model = "cg",
    min_score: MinScore = 0.0,
    threads: Threads = None,
    device: Device = "auto",
    resume: Resume = False,
    cluster: Cluster = None,
    shard: Shard = None,
) -> None:
    """Find the words that signal biological events, and give each its type."""
    from biosift.events.tags import event_types
    from biosift.jobs.tagging import Settings, Tagging
    from biosift.runtime.folder import ModelFolder

    is_job = cluster is not None or shard is not None
    target = outputs.Output(output, to or ("jsonl" if is_job else None))
    is_resumable = target.format == "jsonl" and target.path and not is_stream(target.path)
    if not 0 <= min_score <= 1:
        raise typer.BadParameter(f"--min-score is a probability: give 0 to 1, not {min_score}.")
    if is_job and (
        reading.texts
        or reading.pmids
        or reading.query
        or not (reading.paths and is_resumable)
        or target.names_a_file
    ):
        raise typer.BadParameter(
            "--cluster and --shard read files, and write JSON Lines into a folder: "
            "give FILES... -o FOLDER, without --text, --pmid, --query or --to."
        )
    if cluster == "":
        raise typer.BadParameter("--cluster needs `local` or a scheduler's address.")
    if resume and not is_resumable:
        raise typer.BadParameter("--resume continues a JSON Lines file: add -o NAME.jsonl.")
    share = _share(shard)
    source = reading.open(
        deletions=deletions,
        exclude=target.own,
    )

    def settings() -> Settings:
        folder = ModelFolder.open(model, "triggers")
        selection = outputs.selection(types, match, known=event_types(folder.labels))
        return Settings.of(
            folder, min_score=min_score, selection=selection, read_options=source.read_options
        )

    if is_job and target.path:
        where = {"cluster": cluster, "shard": share, "threads": threads, "device": device}
        _run_job(source, target.path, settings, **where)
        return
    target.check(source.protected)
    documents = source.documents()
    tagging = Tagging(settings(), threads, device)
    with _progress(target) as advance:
        if is_resumable and target.path:
            from biosift.jobs.resume import write_resumably

            write_resumably(documents, tagging, target.path, resume=resume, advance=advance)
        else:
            _write(documents, tagging, target, advance)
    inputs.finish(source.tally)


def _share(shard: str | None) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", "0/1" if shard is None else shard.strip())
    if not found or int(found[1]) > int(found[2]) or not int(found[2]):
        raise typer.BadParameter(
            f"--shard {shard}: give I/N, such as 3/10, and run each I from 1 to N, or 0 to N-1."
        )
    return int(found[1]), int(found[2])


def _progress(target: outputs.Output) -> AbstractContextManager[Callable[[int], None]]:
    """A bar would run into results that reach the terminal, if only at the end of a pipe."""
    if target.path is None and sys.stderr.isatty():
        return nullcontext(lambda _: None)
    return progress("Records")


def _write(
    documents: Iterable[Document],
    tagging: "Tagging",
    target: outputs.Output,
    advance: Callable[[int], None],
) -> None:
    narrowed, triggers = bool(tagging.settings.selection), 0

    def counted() -> Iterator[Document]:
        nonlocal triggers
        for document in tagging(documents):
            triggers += len(document.triggers)
            advance(1)
            yield document

    target.write(counted(), narrowed=narrowed)
    if narrowed and not triggers:
        note("No trigger is left after --type and --match.")


def _run_job(
    source: inputs.Inputs, folder: Path, settings: Callable[[], "Settings"], **where: Any
) -> None:
    from biosift.jobs.manifest import check_job
    from biosift.jobs.run import run_job

    check_job(folder, source.files)
    try:
        summary = run_job(source.files, folder, settings(), **where)
    except (KeyboardInterrupt, SystemExit):
        note("Stopped, so the set is incomplete. The same command continues from here.")
        raise
    note(f"{summary.tally}.")
    note(str(summary))
    if summary.failed or (summary.tally.skipped and not summary.tally.read):
        raise typer.Exit(1)
    if summary.tally.skipped:
        raise typer.Exit(inputs.SKIPPED_STATUS)
