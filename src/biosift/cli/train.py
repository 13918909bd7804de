"""`biosift train`."""

import shlex
import sys
import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from biosift.cli.console import note
from biosift.cli.flags import with_flags
from biosift.cli.options import Device, Threads
from biosift.errors import InputError
from biosift.files.decoding import DEFAULT_ENCODING
from biosift.runtime.tasks import TASKS


def _task(name: str) -> str:
    if name not in TASKS:
        raise typer.BadParameter(f"{name!r} is not one of {', '.join(TASKS)}.")
    return name


TaskName = Annotated[str, typer.Argument(metavar="TASK", help=f"{', '.join(TASKS)}.", parser=_task)]
DataPaths = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA...",
        help="Standoff or brat folders, PubTator or BioC files; or BioASQ, NLI or SQuAD files.",
    ),
]
Encoder = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A hub id, an encoder's folder, or a biosift model."),
]
RecipeName = Annotated[
    str | None, typer.Option("--recipe", metavar="NAME|FILE", help="A bundled recipe or TOML file.")
]
Changes = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a key of the recipe.")
]
Epochs = Annotated[int | None, typer.Option(min=0, help="Passes over the data.")]
Seed = Annotated[int | None, typer.Option(min=0, help="Fixes every random choice.")]
Exclude = Annotated[
    list[Path] | None,
    typer.Option(metavar="DATA...", help="Do not train on anything that is also in this data."),
]
Encoding = Annotated[str, typer.Option(help="The data's text encoding.", show_default="UTF-8")]


def _change(text: str) -> tuple[str, Any]:
    """Read `key=value`, where the value is TOML or a bare word."""
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set {text}: write a key and its value, as in --set epochs=3.")
    key = key.strip().lower().replace("-", "_")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, value.strip()


def parsed(changes: list[str] | None) -> dict[str, Any]:
    return dict(map(_change, changes or ()))


def command(
    task: TaskName,
    data: DataPaths,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    dev: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DATA...", help="Data for early stopping, thresholds and calibration."
        ),
    ] = None,
    dev_fraction: Annotated[
        float, typer.Option(min=0, max=0.9, help="Hold out this share of DATA as --dev.")
    ] = 0.0,
    encoder: Encoder = None,
    recipe: RecipeName = None,
    epochs: Epochs = None,
    seed: Seed = None,
    changes: Changes = None,
    exclude: Exclude = None,
    settings_from: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="In a final fit, carry over this model's thresholds."),
    ] = None,
    teacher: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MODEL", help="A trigger model that labels --unlabelled to learn from."
        ),
    ] = None,
    unlabelled: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="INPUT...", help="Text for --teacher, in any format that biosift reads."
        ),
    ] = None,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Replace a model or an unfinished run in the folder."),
    ] = False,
    encoding: Encoding = DEFAULT_ENCODING,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Train a model. If it is interrupted, the same command continues it."""
    from biosift.training.api import ConflictError, train

    try:
        score = train(
            task,
            data,
            output=output,
            dev=dev or (),
            dev_fraction=dev_fraction,
            encoder=encoder,
            recipe=recipe,
            epochs=epochs,
            seed=seed,
            changes=parsed(changes),
            exclude=exclude or (),
            settings_from=settings_from,
            teacher=teacher or (),
            unlabelled=unlabelled or (),
            overwrite=overwrite,
            encoding=encoding,
            threads=threads,
            device=device,
            command=shlex.join(["biosift", *sys.argv[1:]]),
        )
    except ConflictError as error:
        raise typer.BadParameter(with_flags(str(error))) from None
    result = "" if score is None else f", with a development {TASKS[task].measure} of {score:.4f}"
    note(f"Wrote {output}{result}.")
