"""`biosift tune`."""

from pathlib import Path
from typing import Annotated

import typer

from biosift.cli import train
from biosift.cli.console import note
from biosift.cli.options import Device, Threads
from biosift.files.decoding import DEFAULT_ENCODING
from biosift.runtime.tasks import TASKS


def command(
    task: train.TaskName,
    data: train.DataPaths,
    dev: Annotated[
        list[Path], typer.Option(metavar="DATA...", help="Data that scores each trial.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The study's folder.")],
    trials: Annotated[int, typer.Option(min=1, help="Trials in all, earlier ones included.")] = 20,
    encoder: train.Encoder = None,
    recipe: train.RecipeName = None,
    epochs: train.Epochs = None,
    seed: train.Seed = None,
    changes: train.Changes = None,
    exclude: train.Exclude = None,
    encoding: train.Encoding = DEFAULT_ENCODING,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Search a recipe's settings. If it is interrupted, the same command continues it."""
    from biosift.training.api import tune

    best = tune(
        task,
        data,
        dev=dev,
        output=output,
        trials=trials,
        encoder=encoder,
        recipe=recipe,
        epochs=epochs,
        seed=seed,
        changes=train.parsed(changes),
        exclude=exclude or (),
        encoding=encoding,
        threads=threads,
        device=device,
    )
    note(f"Best development {TASKS[task].measure}: {best.score:.4f} ({best}).")
    note(f"Train with it by passing --recipe {best.recipe}")
