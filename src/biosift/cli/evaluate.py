"""`biosift evaluate`: score a system's output against gold annotations."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import biosift
from biosift.cli.options import AsJson, with_groups
from biosift.files.decoding import DEFAULT_ENCODING

command = typer.Typer(
    help="Score triggers, entities, events, relations or answers against gold data.",
    no_args_is_help=True,
)

Gold = Annotated[
    Path,
    typer.Argument(metavar="GOLD", help="A BioNLP or brat folder, JSON Lines, PubTator or BioC."),
]
Predicted = Annotated[
    Path, typer.Argument(metavar="PREDICTED", help="A system's output, in any of those formats.")
]
Types = Annotated[
    list[str] | None,
    typer.Option(
        metavar="A,B",
        help="Score only these types. gold is those that the gold data uses, and mlee19 the 19 "
        "event types that papers on MLEE report.",
        show_default="all",
    ),
]


@dataclass(frozen=True, kw_only=True)
class ScoreOptions:
    against: Annotated[
        Path | None,
        typer.Option(metavar="OTHER", help="A second system's output, for a paired test."),
    ] = None
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="A model behind the output, to warn if it was trained on the gold data. "
            "Repeatable.",
        ),
    ] = None
    as_json: AsJson = False
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page for error analysis.")
    ] = None
    resamples: Annotated[
        int, typer.Option(min=100, max=100_000, help="Draws for the intervals and the paired test.")
    ] = 2000
    seed: Annotated[int, typer.Option(min=0, help="Of those draws.")] = 0
    encoding: Annotated[str, typer.Option(help="Of the gold files, and of submitted answers.")] = (
        DEFAULT_ENCODING
    )

    def score(self, task: Any, gold: Any, predicted: Path, **own: Any) -> None:
        shared = {name: value for name, value in vars(self).items() if name != "as_json"}
        result = biosift.evaluate(task, gold, predicted, **shared, **own)
        print(
            json.dumps(result.to_json(), ensure_ascii=False, indent=2) if self.as_json else result
        )


@command.command()
@with_groups
def triggers(gold: Gold, predicted: Predicted, options: ScoreOptions, types: Types = None) -> None:
    """Precision, recall and F1 of triggers, overall and by type."""
    options.score("triggers", gold, predicted, types=types)


@command.command()
@with_groups
def entities(gold: Gold, predicted: Predicted, options: ScoreOptions, types: Types = None) -> None:
    """The same for entities, and for their identifiers if the gold data has any."""
    options.score("entities", gold, predicted, types=types)


@command.command()
@with_groups
def events(
    gold: Gold,
    predicted: Predicted,
    options: ScoreOptions,
    types: Types = None,
    roles: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B",
            help="Count only these arguments. Papers on GENIA take Theme,Cause.",
            show_default="all",
        ),
    ] = None,
    modifiers: Annotated[
        bool,
        typer.Option(
            help="Count each negation and speculation as one more event. "
            "Papers on MLEE and GENIA do not."
        ),
    ] = True,
) -> None:
    """Whole events, as the BioNLP shared tasks score them."""
    options.score("events", gold, predicted, types=types, roles=roles, modifiers=modifiers)


@command.command()
@with_groups
def relations(
    gold: Gold,
    predicted: Annotated[
        Path, typer.Argument(metavar="PREDICTED", help="The output of `events` or of `relations`.")
    ],
    options: ScoreOptions,
    types: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Score only these effects.", show_default="all"),
    ] = None,
) -> None:
    """Relations, against DrugProt's or ChemProt's links or those that gold events state."""
    options.score("relations", gold, predicted, types=types)


@command.command()
@with_groups
def answers(
    gold: Annotated[
        list[Path], typer.Argument(metavar="GOLD.json", help="Golden files, or their folder.")
    ],
    submission: Annotated[
        Path, typer.Argument(metavar="SUBMISSION.json", help="A BioASQ Phase B submission.")
    ],
    options: ScoreOptions,
) -> None:
    """BioASQ's measures for exact and ideal answers, as the official evaluator gives them."""
    options.score("answers", gold, submission)
