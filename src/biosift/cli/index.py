"""`biosift index`: put papers and their annotations into a library."""

from pathlib import Path
from typing import Annotated

import typer

from biosift.cli import inputs
from biosift.cli.console import note
from biosift.cli.options import Device, LibraryModel, Threads, VocabularyFile

_NAMED = 100  # of the papers whose text was replaced


def command(
    library: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The library. It is made if it does not exist."),
    ],
    reading: inputs.InputOptions,
    annotate: Annotated[
        bool, typer.Option("--annotate", help="Annotate the stored texts, and read no input.")
    ] = False,
    no_triggers: Annotated[
        bool, typer.Option("--no-triggers", help="Index the text alone, which is much faster.")
    ] = False,
    model: LibraryModel = None,
    vocabulary: VocabularyFile = None,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Add papers to a library, for `search`, `relations` and `ask`."""
    from biosift.library.library import Library
    from biosift.progress import progress

    if no_triggers and (model or annotate or vocabulary):
        other = "-m" if model else "--annotate" if annotate else "--vocabulary"
        raise typer.BadParameter(f"--no-triggers runs no model; leave out either it or {other}.")
    library = library.expanduser()
    if annotate:
        if reading.given:
            raise typer.BadParameter("--annotate reads no input. Index that in a run of its own.")
        shelf = Library(library, create=False, threads=threads, device=device)
        with progress("Annotating", len(shelf)) as advance:
            count = shelf.annotate(model, vocabulary=vocabulary, advance=advance)
        note(f"{library}: {count:,} annotated; {len(shelf):,} in all.")
        if (held := shelf.summary()).model and held.unannotated:
            note(f"{held.model.name} finds only triggers. For relations, add -m general.")
        return

    own = [library, *(f"{library.resolve()}-{each}" for each in ("lock", "wal", "shm"))]
    source = reading.open(deletions=True, exclude=[*own, *filter(None, [vocabulary])])
    documents = source.documents()
    shelf = Library(library, threads=threads, device=device)
    with progress("Indexing") as advance:
        changes = shelf.add(
            documents, triggers=not no_triggers, model=model, vocabulary=vocabulary, advance=advance
        )
    note(f"{library}: {changes}; {len(shelf):,} in all.")
    if ids := changes.replaced:
        more = f" and {len(ids) - _NAMED:,} more" if ids[_NAMED:] else ""
        note(f"Replaced the text of: {', '.join(ids[:_NAMED])}{more}.")
    inputs.finish(source.tally)
