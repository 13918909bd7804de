"""One training run, from data and a recipe to a model folder."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import torch
from filelock import FileLock, Timeout

from biosift.errors import InputError, option
from biosift.files.atomic import atomic_file
from biosift.files.scratch import scratch_folder
from biosift.runtime.folder import CARD, CONFIG, Config, ModelFolder, Settings, is_model
from biosift.runtime.hardware import Device, thread_count
from biosift.training.batches import TorchRunner
from biosift.training.card import write_card
from biosift.training.checkpoint import CHECKPOINT, Checkpoint
from biosift.training.data import Data, Sources, read_data, task_class, warn_of_parent
from biosift.training.encoder import Start, load_start
from biosift.training.export import check_folder, export_graphs, write_folder
from biosift.training.loop import Trainer
from biosift.training.precision import choose_device
from biosift.training.recipe import Recipe, TriggerRecipe
from biosift.training.tasks.distillation import TAUGHT
from biosift.training.tasks.task import Fit, Task

_log = logging.getLogger(__name__)
_LOCK = ".lock"


@dataclass(frozen=True, slots=True)
class Options:
    """`settings_from` is a model whose thresholds and calibration a final fit takes over."""

    device: Device = "auto"
    threads: int | None = None
    overwrite: bool = False
    settings_from: str | None = None
    command: str = ""  # for the card


def make_task(recipe: Recipe, data: Data) -> Task[Any, Any]:
    torch.manual_seed(recipe.seed)
    start = load_start(recipe)
    for model in _forebears(start, data):
        warn_of_parent(data, model.name, model.trained_on)
    torch.manual_seed(recipe.seed)
    if data.teachers and isinstance(recipe, TriggerRecipe):
        return TAUGHT[recipe.task](recipe, start, data)
    return task_class(recipe.task)(recipe, start, data.train)


def _forebears(start: Start, data: Data) -> list[ModelFolder]:
    """The models through which a run learns of other data."""
    return [model for model in (start.parent, *data.teachers) if model]


def train(recipe: Recipe, sources: Sources, output: Path, options: Options) -> Fit | None:
    """Write a whole model folder, and return its result on the development data, if any."""
    device = choose_device(options.device)
    torch.set_num_threads(thread_count(options.threads))
    _check_output(output, recipe, options.overwrite)
    data = read_data(recipe, sources)
    task = make_task(recipe, data)
    config = _config(task, data, options)
    samples = [example.windows[0] for example in task.examples(Random(0))[:4]]
    if not samples:
        raise InputError("The data gives no training example: no answer occurs in a snippet.")
    runner = TorchRunner(task.network, task.vocabulary)

    with sole_writer(output):
        checkpoint = Checkpoint(output / CHECKPOINT, _run_key(task, data))
        if options.overwrite:
            checkpoint.path.unlink(missing_ok=True)
        _log.info("Trying the export, so that it cannot fail after the training.")
        graphs = export_graphs(task.network, samples[0])
        with scratch_folder() as trial:
            write_folder(trial, config, graphs, task.network, task.vocabulary)
            check_folder(trial, runner, samples)

        trainer = Trainer(task, device, checkpoint)
        sizes = len(data.train), len(data.dev), device.type, trainer.precision
        _log.info("Training on %d, with %d for development (%s, %s).", *sizes)
        fit = trainer.run(data.dev)
        config = replace(config, settings=fit.settings) if fit else config
        with atomic_file(output / CARD, text=True) as file:
            write_card(file, output.resolve().name, task, data, fit, options.command)
        write_folder(output, config, graphs, task.network, task.vocabulary)
        check_folder(output, runner, samples)
        checkpoint.path.unlink(missing_ok=True)
    return fit


@contextmanager
def sole_writer(output: Path) -> Iterator[None]:
    output.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(output / _LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing {output}. Wait, or choose another.") from None
    with lock:
        yield
    (output / _LOCK).unlink(missing_ok=True)


def _check_output(output: Path, recipe: Recipe, overwrite: bool) -> None:
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file. Give {option('output')} a folder.")
    if output.resolve() == Path(recipe.encoder).resolve():
        raise InputError(
            f"{output} is the model that this run starts from. Choose another {option('output')}."
        )
    if (output / CHECKPOINT).is_file():
        return
    if is_model(output):
        if not overwrite:
            raise InputError(
                f"{output} holds a model. Choose another {option('output')}, or "
                f"pass {option('overwrite', True)}."
            )
    elif (output / CONFIG).exists() or any(output.glob("[!.]*")):
        raise InputError(
            f"{output} holds other files. Give {option('output')} a new or empty folder."
        )


def _config(task: Task[Any, Any], data: Data, options: Options) -> Config:
    start, parent = task.start, task.start.parent
    described = start.encoder.config.to_diff_dict()
    return Config(
        task=task.recipe.task,
        labels=task.labels,
        encoder=start.name,
        encoder_config={key: value for key, value in described.items() if key[0] != "_"},
        recipe=task.recipe.values() | {"encoder": parent.name if parent else start.name},
        settings=_carried_settings(task, options),
        splits=task.splits,
        schema=task.schema,
        trained_on=sorted(
            data.marks["train"].union(*(m.trained_on for m in _forebears(start, data)))
        ),
    )


def _carried_settings(task: Task[Any, Any], options: Options) -> Settings:
    if options.settings_from:
        return ModelFolder.open(options.settings_from, task.recipe.task).config.settings
    return task.unfitted


def _run_key(task: Task[Any, Any], data: Data) -> str:
    parent = task.start.parent
    digest = hashlib.sha256(f"{task.recipe.values()} {parent and parent.identity}".encode())
    digest.update(" ".join(model.identity for model in data.teachers).encode())
    for group in (data.train, data.dev, data.unlabelled):
        for item in group:
            # Where a file lies is no part of the data.
            digest.update(ascii(replace(item, meta={}) if hasattr(item, "meta") else item).encode())
        digest.update(b"\0")
    return digest.hexdigest()
