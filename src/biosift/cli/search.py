"""`biosift search`: find a library's sentences by words, event type, entity and year."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from biosift.cli import outputs
from biosift.cli.console import note
from biosift.cli.options import MinScore, as_usage_error
from biosift.text.document import Document


def command(
    library: Annotated[
        Path, typer.Option(metavar="FILE", help="A library that `biosift index` made.")
    ],
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WORDS]...", help="A sentence must hold them all.", show_default=False
        ),
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type", metavar="TYPE", help="It must hold an event of this type. May be repeated."
        ),
    ] = None,
    entity: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="It must mention this, under any of its names. May be repeated."
        ),
    ] = None,
    year: Annotated[
        str,
        typer.Option(metavar="YEARS", help="As in 2020, 2018-2022 or 2020-.", show_default=False),
    ] = "",
    events: Annotated[
        bool, typer.Option("--events", help="Write the entities, events and relations too.")
    ] = False,
    min_score: MinScore = 0.0,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=2**31 - 1, help="Stop after N results.")
    ] = None,
    documents: Annotated[
        bool, typer.Option("--documents", help="Write the whole documents, not the sentences.")
    ] = False,
    output: outputs.OutputPath = None,
    to: outputs.To = None,
) -> None:
    """Find sentences in a library by words, event type, entity and year."""
    from biosift.library.library import Library

    target, source = outputs.Output(output, to), Library.open(library)
    target.check([source.path])
    query, count = " ".join(words or ()), 0
    with as_usage_error():
        found = source.search(
            query,
            types=types,
            entity=entity,
            years=year,
            events=events,
            min_score=min_score,
            limit=limit,
            documents=documents,
        )

    def counted() -> Iterator[Document]:
        nonlocal count
        for document in found:
            count += 1
            yield document

    target.write(counted())
    note(f"{count:,} {'document' if documents else 'sentence'}{'' if count == 1 else 's'} found.")
