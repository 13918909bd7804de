"""`biosift remove`: take papers out of a library."""

from pathlib import Path
from typing import Annotated

import typer

from biosift.cli.console import note


def command(
    ids: Annotated[
        list[str],
        typer.Argument(
            metavar="ID...", help="Ids as `search` shows them, PMIDs or DOIs.", show_default=False
        ),
    ],
    library: Annotated[
        Path, typer.Option(metavar="FILE", help="A library that `biosift index` made.")
    ],
) -> None:
    """Take papers out of a library."""
    from biosift.library.library import Library

    shelf = Library.open(library)
    note(f"{shelf.path}: {shelf.remove(*ids):,} removed; {len(shelf):,} in all.")
