"""`biosift events`: find entities and whole events."""

from typing import Annotated

import typer

from biosift.cli.extraction import RunOptions, extract
from biosift.cli.inputs import InputOptions
from biosift.cli.options import ModelOption, VocabularyFile, panel


def command(
    reading: InputOptions,
    run: RunOptions,
    model: ModelOption = "general",
    given_entities: Annotated[
        bool,
        typer.Option("--given-entities", help="Use the input's entities, and predict no others."),
    ] = False,
    entities: Annotated[
        list[str] | None,
        panel("Output")(
            "--entity",
            metavar="NAME",
            help="Keep only events in which this takes part, by any synonym. May be repeated.",
        ),
    ] = None,
    vocabulary: VocabularyFile = None,
) -> None:
    """Find who does what to whom: entities, events, negation and speculation."""
    names = sorted({" ".join(name.split()) for name in entities or ()})
    if "" in names:
        raise typer.BadParameter("--entity needs a name, such as VEGF.")
    extract(
        reading,
        run,
        model,
        events=True,
        vocabulary=vocabulary,
        given_entities=given_entities,
        entities=tuple(names),
    )
