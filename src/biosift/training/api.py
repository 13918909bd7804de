"""`biosift.train`, and the same for a search. Neither imports torch before it is called."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from biosift.errors import InputError, MissingExtraError, option
from biosift.files.decoding import DEFAULT_ENCODING
from biosift.runtime.hardware import Device
from biosift.runtime.tasks import TASKS
from biosift.training.recipe import Recipe, load_recipe

if TYPE_CHECKING:
    from biosift.training.tune import Best

Location = str | os.PathLike[str]
Locations = Location | Iterable[Location]


class ConflictError(InputError):
    """Arguments that cannot be given together."""


def train(
    task: str,
    data: Locations,
    *,
    output: Location,
    dev: Locations = (),
    dev_fraction: float = 0.0,
    encoder: Location | None = None,
    recipe: Location | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    changes: Mapping[str, Any] | None = None,
    exclude: Locations = (),
    settings_from: Location | None = None,
    teacher: Locations = (),
    unlabelled: Locations = (),
    overwrite: bool = False,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
    device: Device = "auto",
    command: str = "",
) -> float | None:
    """Train a model into the folder `output`, and return its development score, if it has one.

    `task` is events, triggers, ideal, yesno or spans. `changes` sets keys of the recipe, and
    `command` is noted in the model's card. If a run is interrupted, the same call continues it.
    """
    held, teachers, texts = _paths(dev), _names(teacher), _paths(unlabelled)
    if sum(map(bool, (held, dev_fraction, settings_from))) > 1:
        raise ConflictError(
            f"Give one of {option('dev')}, {option('dev_fraction')} and {option('settings_from')}."
        )
    if bool(teachers) != bool(texts) or (teachers and task not in ("triggers", "events")):
        raise ConflictError(
            f"{option('teacher')} and {option('unlabelled')} go together, in training triggers "
            "or events."
        )
    if not 0 <= dev_fraction <= 0.9:
        raise InputError(f"{option('dev_fraction')} is a share: give 0 to 0.9.")
    chosen = _recipe(task, recipe, changes, encoder, epochs, seed)
    with _train_extra():
        from biosift.training import run
        from biosift.training.data import Sources

        sources = Sources(
            _paths(data), held, dev_fraction, _paths(exclude), encoding, teachers, texts
        )
        carried = os.fspath(settings_from) if settings_from else None
        options = run.Options(device, threads, overwrite, carried, command)
        fit = run.train(chosen, sources, Path(output), options)
    return fit.score if fit else None


def tune(
    task: str,
    data: Locations,
    *,
    dev: Locations,
    output: Location,
    trials: int = 20,
    encoder: Location | None = None,
    recipe: Location | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    changes: Mapping[str, Any] | None = None,
    exclude: Locations = (),
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
    device: Device = "auto",
) -> "Best":
    """Search a recipe's settings, as a study in the folder `output`."""
    chosen = _recipe(task, recipe, changes, encoder, epochs, seed)
    with _train_extra():
        from biosift.training import tune as study
        from biosift.training.data import Sources
        from biosift.training.run import Options

        sources = Sources(_paths(data), _paths(dev), exclude=_paths(exclude), encoding=encoding)
        return study.tune(chosen, sources, Path(output), trials, Options(device, threads))


def _recipe(
    task: str,
    name: Location | None,
    changes: Mapping[str, Any] | None,
    encoder: Location | None,
    epochs: int | None,
    seed: int | None,
) -> Recipe:
    if task not in TASKS:
        raise InputError(f"There is no task {task!r}. Choose from {', '.join(TASKS)}.")
    keys = {"encoder": encoder and os.fspath(encoder), "epochs": epochs, "seed": seed}
    given = {key: value for key, value in keys.items() if value is not None}
    return load_recipe(
        task, None if name is None else os.fspath(name), {**(changes or {}), **given}
    )


def _names(given: Locations) -> list[str]:
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [os.fspath(each) for each in several]


def _paths(given: Locations) -> list[Path]:
    return [*map(Path, _names(given))]


@contextmanager
def _train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError("train", error.name) from None
