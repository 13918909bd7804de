"""A search over a recipe's `[search]` table, as an Optuna study that survives a kill."""

import hashlib
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import optuna
import torch
from optuna.trial import TrialState

from biosift.errors import DivergenceError, InputError, option
from biosift.files.atomic import atomic_file
from biosift.runtime.hardware import thread_count
from biosift.training.checkpoint import Checkpoint
from biosift.training.data import Data, Sources, read_data
from biosift.training.loop import Trainer
from biosift.training.plots import Point, dot_plot
from biosift.training.precision import choose_device
from biosift.training.recipe import Range, Recipe, changed
from biosift.training.run import Options, make_task, sole_writer

_log = logging.getLogger(__name__)
FORMAT = 1
STUDY, BEST, PLOT = "study.sqlite", "best.toml", "trials.svg"
_FIXED = ("format", "task", "search", "types")  # they decide which data is read
_FINISHED = (TrialState.COMPLETE, TrialState.PRUNED)


@dataclass(frozen=True, slots=True)
class Best:
    score: float
    values: dict[str, Any]
    recipe: Path

    def __str__(self) -> str:
        return describe(self.values)


def tune(recipe: Recipe, sources: Sources, output: Path, trials: int, options: Options) -> Best:
    """Bring the study in `output` to `trials` finished trials, and write its best recipe."""
    device = choose_device(options.device)
    torch.set_num_threads(thread_count(options.threads))
    _check_space(recipe)
    if output.is_file() or (not (output / STUDY).exists() and any(output.glob("[!.]*"))):
        raise InputError(
            f"{output} holds other files. Give {option('output')} a new or empty folder."
        )
    data = read_data(recipe, sources)
    with sole_writer(output), _study(output, _key(recipe, data)) as study:
        for killed in study.get_trials(states=[TrialState.RUNNING]):
            study.tell(killed.number, state=TrialState.FAIL)
            study.enqueue_trial(killed.params)
        while (done := len(study.get_trials(states=_FINISHED))) < trials:
            # A seed for each trial, so that a resumed study does not draw the first ones again.
            seed = (recipe.seed + done) % 2**32
            study.sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=5)
            trial = study.ask()
            values = {key: _suggest(trial, key, space) for key, space in recipe.search.items()}
            _log.info("Trial %d of %d: %s", done + 1, trials, describe(values))
            scratch = output / "trial"
            score = _run(changed(recipe, values), data, trial, device, scratch)
            study.tell(trial, score, TrialState.PRUNED if score is None else TrialState.COMPLETE)
            shutil.rmtree(scratch)
            _write(study, recipe, output)
        best = _write(study, recipe, output)
    if not best:
        raise InputError("Every trial diverged. Search lower learning rates, in a new folder.")
    return best


def describe(values: dict[str, Any]) -> str:
    shown = {key: f"{v:.3g}" if isinstance(v, float) else v for key, v in values.items()}
    return ", ".join(f"{key} = {value}" for key, value in shown.items())


def _check_space(recipe: Recipe) -> None:
    if not recipe.search:
        raise InputError("The recipe's [search] table is empty. Name the keys to vary there.")
    for key, space in recipe.search.items():
        if key in _FIXED:
            raise InputError(f"{key} cannot be searched. Remove it from [search].")
        if isinstance(space, Range) and (space.low > space.high or (space.log and space.low <= 0)):
            raise InputError(f"search.{key}: give low below high, and above 0 with log = true.")
        for value in (space.low, space.high) if isinstance(space, Range) else space:
            changed(recipe, {key: value})


def _key(recipe: Recipe, data: Data) -> str:
    marks = [sorted(data.marks[group]) for group in ("train", "dev")]
    # Keys at their defaults are left out, so that a later release's new keys change nothing.
    described = recipe.model_dump(exclude_defaults=True)
    return hashlib.sha256(repr([sorted(described.items()), marks]).encode()).hexdigest()


@contextmanager
def _study(output: Path, key: str) -> Iterator[optuna.Study]:
    from sqlalchemy import URL
    from sqlalchemy.exc import DatabaseError

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    address = URL.create("sqlite", database=str(output / STUDY)).render_as_string()
    try:
        storage = optuna.storages.RDBStorage(address)
    except DatabaseError as error:
        raise InputError(
            f"{output / STUDY} is damaged ({error.orig}). Choose another {option('output')}."
        ) from None
    try:
        study = optuna.create_study(
            storage=storage,
            study_name="biosift",
            direction="maximize",
            pruner=optuna.pruners.MedianPruner(n_startup_trials=3),
            load_if_exists=True,
        )
        if "study" not in study.user_attrs:
            study.set_user_attr("study", {"format": FORMAT, "key": key})
        if study.user_attrs["study"]["format"] != FORMAT:
            raise InputError(f"{output} holds a study of a later format. Upgrade biosift.")
        if study.user_attrs["study"]["key"] != key:
            raise InputError(
                f"{output} holds a study with other data or another recipe. Repeat that command "
                f"to continue it, or choose another {option('output')}."
            )
        yield study
    finally:
        storage.engine.dispose()


def _suggest(trial: optuna.Trial, key: str, space: Range | list[Any]) -> Any:
    if isinstance(space, list):
        return trial.suggest_categorical(key, space)
    if isinstance(space.low, int) and isinstance(space.high, int):
        return trial.suggest_int(key, space.low, space.high, log=space.log)
    return trial.suggest_float(key, space.low, space.high, log=space.log)


def _run(
    recipe: Recipe, data: Data, trial: optuna.Trial, device: torch.device, scratch: Path
) -> float | None:
    """Return the development score, or None if the trial was pruned or diverged."""

    def report(epoch: int, score: float) -> None:
        trial.report(score, epoch)
        if epoch < recipe.epochs and trial.should_prune():
            raise optuna.TrialPruned

    scratch.mkdir(exist_ok=True)
    key = _key(recipe, data)
    trainer = Trainer(make_task(recipe, data), device, Checkpoint(scratch / key[:16], key))
    try:
        fit = trainer.run(data.dev, report)
    except optuna.TrialPruned:
        _log.info("Pruned: it is behind the median of the earlier trials.")
        return None
    except DivergenceError:
        _log.info("Pruned: its loss is no longer a number.")
        return None
    return fit.score if fit else None


def _write(study: optuna.Study, recipe: Recipe, output: Path) -> Best | None:
    if not study.get_trials(states=[TrialState.COMPLETE]):
        return None
    points = [
        Point(f"{n}. {describe(t.params)}", [t.value], "pruned" * (t.state == TrialState.PRUNED))
        for n, t in enumerate(study.get_trials(states=_FINISHED), 1)
        if t.value is not None
    ]
    with atomic_file(output / PLOT, text=True) as file:
        file.write(dot_plot("Development score of each trial", points))
    with atomic_file(output / BEST, text=True) as file:
        file.write(changed(recipe, study.best_params).to_toml())
    return Best(study.best_value, study.best_params, output / BEST)
