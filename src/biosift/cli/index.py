"""`biosift index`: put documents and their triggers into a library."""

from pathlib import Path
from typing import Annotated

import typer

from biosift.cli import inputs
from biosift.cli.console import note
from biosift.cli.options import Device, Threads


def command(
    library: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The library. It is made if it does not exist."),
    ],
    reading: inputs.InputOptions,
    no_triggers: Annotated[
        bool, typer.Option("--no-triggers", help="Index the text alone, which is much faster.")
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="The trigger model: a bundled name, a folder or a hub id.",
            show_default="the library's, else cg",
        ),
    ] = None,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Add documents to a library, for `ask` and `search`."""
    from biosift.library.indexing import index
    from biosift.library.library import Library
    from biosift.progress import progress

    if no_triggers and model:
        raise typer.BadParameter("--no-triggers runs no model; leave out one of the two.")
    library = library.expanduser()
    source = reading.open(
        deletions=True,
        exclude=[library, f"{library.resolve()}-lock"],
    )
    documents = source.documents()
    target = Library.open(library, create=True)
    with progress("Indexing") as advance:
        changes = index(
            target,
            documents,
            triggers=not no_triggers,
            model=model,
            threads=threads,
            device=device,
            advance=advance,
        )
    note(f"{library}: {changes}; {target.summary().documents:,} in all.")
    inputs.finish(source.tally)
