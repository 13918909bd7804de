"""The table of commands, and the turning of errors and signals into exit statuses."""

import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import biosift
from biosift.cli.console import fail, reporting
from biosift.cli.options import ListOptionsCommand, with_groups
from biosift.errors import BiosiftError
from biosift.files.decoding import ESCAPE_INVALID

# Each names a module of this package whose `command` is a function or a Typer group.
COMMANDS = (
    "demo", "triggers", "events", "relations", "answer", "ask", "index", "search", "remove",
    "serve", "mcp", "check", "evaluate", "train", "tune", "models",
)  # fmt: skip


def _show_version(asked: bool) -> None:
    if asked:
        print(f"biosift {biosift.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find events and relations in biomedical literature, and answer questions from it."""


def _build(names: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    for name in names:
        command = importlib.import_module(f"biosift.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, cls=ListOptionsCommand)(with_groups(command))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line. It always ends by raising SystemExit."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=ESCAPE_INVALID, newline="\n")
    # SIGTERM unwinds like Ctrl-C, so that unfinished files are closed or removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    asked = [name for name in arguments[:1] if name in COMMANDS]  # importing one starts sooner
    try:
        with reporting():
            try:
                _build(asked or COMMANDS)(arguments, prog_name="biosift")
            except SystemExit as stop:
                if isinstance(stop.__context__, BrokenPipeError):  # Typer makes it status 1
                    raise stop.__context__ from None
                raise
            finally:
                sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
    except KeyboardInterrupt:
        sys.exit(130)
    except BiosiftError as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
