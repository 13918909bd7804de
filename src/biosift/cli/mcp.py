"""`biosift mcp`: serve a library to an assistant."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

import biosift
from biosift.cli.console import note
from biosift.cli.flags import with_flags
from biosift.cli.options import Device, Threads
from biosift.errors import MissingExtraError, option, reworded


def command(
    library: Annotated[
        Path, typer.Option(metavar="FILE", help="The library to serve.", show_default=False)
    ],
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Let an assistant search and ask a library, over the Model Context Protocol on stdio."""
    if find_spec("mcp") is None:
        raise MissingExtraError("mcp", "mcp")
    from biosift.mcp.server import LibraryServer

    with biosift.Library(library, create=False, threads=threads, device=device) as served:
        if sys.stdin.isatty():
            note("Waiting for an MCP client on stdin. Add this command to an assistant's servers.")
        LibraryServer(served, lambda message: reworded(message, _advice)).run("stdio")


def _advice(name: str, value: str | None) -> str | None:
    """Word as a command what only the user can do. The tools' own parameters keep their names."""
    of, _, parameter = name.rpartition(".")
    return with_flags(option(parameter, value, of=of)) if of == "annotate" else None
