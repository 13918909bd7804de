"""`biosift ask`: answer a question from a library, from files, or from PubMed."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from biosift.cli import inputs
from biosift.cli.options import AsJson, Device, Threads, as_usage_error


def command(
    question: Annotated[str, typer.Argument(help="The question, in quotes.", show_default=False)],
    reading: inputs.ReadOptions,
    library: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ask a library that `biosift index` made.")
    ] = None,
    paths: Annotated[
        list[str] | None,
        typer.Option("--in", metavar="INPUT...", help="Ask files or folders, or - for stdin."),
    ] = None,
    pubmed: Annotated[
        bool, typer.Option("--pubmed", help="Ask PubMed. The question's keywords go to NCBI.")
    ] = False,
    type: Annotated[
        Literal["yesno", "factoid", "list", "summary"] | None,
        typer.Option(help="The kind of answer.", show_default="told from the wording"),
    ] = None,
    no_decline: Annotated[
        bool, typer.Option("--no-decline", help="Answer even if no sentence matches well.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Also write it: xlsx, csv, tsv, jsonl or json."
        ),
    ] = None,
    as_json: AsJson = False,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Answer a question, with the sentences that support the answer."""
    if (library is not None) + bool(paths) + pubmed != 1:
        raise typer.BadParameter("Say where to look, with one of --library, --in and --pubmed.")

    from biosift.cli.reply_text import show
    from biosift.files.atomic import check_output
    from biosift.formats.writers.jsonl import dumps
    from biosift.library.asking import check_question
    from biosift.library.library import Library
    from biosift.library.reply_files import choose_format
    from biosift.library.retrieval.gathering import pmids_for
    from biosift.progress import progress

    check_question(question)
    if output:
        with as_usage_error():
            choose_format(output)
        check_output(output, [library, *(paths or ())])
    pmids = pmids_for(question) if pubmed else None
    source = reading.open(paths=paths, pmids=pmids, deletions=True) if paths or pmids else None
    with (
        Library(library, create=False, threads=threads, device=device)
        if library
        else Library.temporary(threads=threads, device=device)
    ) as asked:
        if source:
            with progress("Reading") as advance:
                asked.add(source.documents(), triggers=False, advance=advance)
        reply = asked.ask(question, type=type, decline=not no_decline)
    if output:
        reply.write(output)
    if as_json:
        print(dumps(reply.to_json()))
    else:
        show(reply, sys.stdout)
    if source and paths:
        sys.stdout.flush()
        inputs.finish(source.tally)
