"""`biosift serve`: the web page and its API."""

from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from biosift.cli.console import note
from biosift.cli.options import Device, LibraryModel, Threads, as_usage_error
from biosift.errors import MissingExtraError


def command(
    library: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The library to ask, search and add to. It is made if it does not exist.",
            show_default="a temporary one",
        ),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Beyond loopback, set a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    token: Annotated[
        str | None,
        typer.Option(
            metavar="SECRET", envvar="BIOSIFT_TOKEN", help="Answer only those who send this."
        ),
    ] = None,
    model: LibraryModel = None,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Find events and relations, ask and search in a web page, and offer the same as an API."""
    from biosift.web import address

    with as_usage_error():
        address.check_access(host, token)
    for module in ("fastapi", "uvicorn", "python_multipart"):
        if find_spec(module) is None:
            raise MissingExtraError("web", module)

    from biosift.library.library import Library
    from biosift.web.app import create_app, serve
    from biosift.web.site import Site

    with ExitStack() as stack:
        listener = stack.enter_context(address.listen(host, port))
        if library is None:
            served = stack.enter_context(Library.temporary(threads=threads, device=device))
            note("The library is temporary. To keep what you add, start with --library FILE.")
        else:
            served = stack.enter_context(Library(library, threads=threads, device=device))
            count = len(served)
            note(f"{library}: {count:,} document{'' if count == 1 else 's'}.")
        site = Site(served, temporary=library is None, model=model, threads=threads, device=device)
        app = create_app(site, token)
        if not address.is_loopback(host):
            note(
                f"Other computers can connect to {host}. Nothing is encrypted, not even the token."
            )
        note(f"Open {address.url(listener)} in a browser. Ctrl-C stops the server.")
        serve(app, listener)
