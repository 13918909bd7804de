"""`biosift train`."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from biosift.cli.console import note
from biosift.cli.options import Device, Threads
from biosift.errors import MissingExtraError
from biosift.runtime.tasks import TASKS

if TYPE_CHECKING:
    from biosift.training.recipe import Recipe


def _task(name: str) -> str:
    if name not in TASKS:
        raise typer.BadParameter(f"{name!r} is not one of {', '.join(TASKS)}.")
    return name


TaskName = Annotated[str, typer.Argument(metavar="TASK", help=f"{', '.join(TASKS)}.", parser=_task)]
DataPaths = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA...", help="Standoff or brat folders; or BioASQ, NLI or SQuAD files."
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
    typer.Option(metavar="DATA", help="Do not train on anything that is also in this data."),
]
Encoding = Annotated[str, typer.Option(help="The data's text encoding.", show_default="UTF-8")]


@contextmanager
def train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError("train", error.name) from None


def chosen_recipe(task: str, name: str | None, changes: Sequence[str], **flags: Any) -> "Recipe":
    from biosift.training.recipe import load_recipe, parse_change

    given = {key: value for key, value in flags.items() if value is not None}
    return load_recipe(task, name, dict(map(parse_change, changes)) | given)


def command(
    task: TaskName,
    data: DataPaths,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    dev: Annotated[
        list[Path] | None,
        typer.Option(metavar="DATA", help="Data for early stopping, thresholds and calibration."),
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
        typer.Option(metavar="INPUT", help="Text for --teacher, in any format that biosift reads."),
    ] = None,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Replace a model or an unfinished run in the folder."),
    ] = False,
    encoding: Encoding = "utf-8-sig",
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Train a model. If it is interrupted, the same command continues it."""
    if sum(map(bool, (dev, dev_fraction, settings_from))) > 1:
        raise typer.BadParameter("Give one of --dev, --dev-fraction and --settings-from.")
    if bool(teacher) != bool(unlabelled) or (teacher and task != "triggers"):
        raise typer.BadParameter("--teacher and --unlabelled go together, in `train triggers`.")
    chosen = chosen_recipe(task, recipe, changes or [], encoder=encoder, epochs=epochs, seed=seed)
    with train_extra():
        from biosift.training.data import Sources, task_class
        from biosift.training.run import Options, train

        sources = Sources(
            data, dev or (), dev_fraction, exclude or (), encoding, teacher or (), unlabelled or ()
        )
        typed = shlex.join(["biosift", *sys.argv[1:]])
        fit = train(
            chosen, sources, output, Options(device, threads, overwrite, settings_from, typed)
        )
    score = f", with a development {task_class(task).measure} of {fit.score:.4f}" if fit else ""
    note(f"Wrote {output}{score}.")
