"""A run's training and development sets, kept apart by their fingerprints."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

from biosift.errors import BiosiftWarning, InputError, option
from biosift.files.decoding import DEFAULT_ENCODING
from biosift.formats import readers as reading
from biosift.runtime.folder import ModelFolder
from biosift.runtime.tasks import TASKS
from biosift.text.document import Document
from biosift.text.fingerprint import fingerprints
from biosift.training.recipe import Recipe
from biosift.training.tasks.task import Task

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Sources:
    """`exclude` names data that the model will be scored on. Whatever matches it is left out.

    `teachers` are trigger models, which label the text in `unlabelled`.
    """

    train: Sequence[Path]
    dev: Sequence[Path] = ()
    dev_fraction: float = 0.0
    exclude: Sequence[Path] = ()
    encoding: str = DEFAULT_ENCODING
    teachers: Sequence[str] = ()
    unlabelled: Sequence[Path] = ()


@dataclass(frozen=True, slots=True)
class Data:
    """`marks` has the fingerprints of the sets "train", "dev" and "excluded"."""

    train: list[Any]
    dev: list[Any]
    marks: dict[str, set[str]]
    teachers: Sequence[ModelFolder] = ()
    unlabelled: Sequence[Document] = ()


def task_class(name: str) -> type[Task[Any, Any]]:
    module = import_module(f"{__package__}.tasks.{name}")
    kind: type[Task[Any, Any]] = getattr(module, TASKS[name].trainer)
    return kind


def read_data(recipe: Recipe, sources: Sources) -> Data:
    kind = task_class(recipe.task)

    def read(paths: Sequence[Path]) -> list[Any]:
        items = kind.read(paths, recipe, sources.encoding) if paths else []
        if paths and not items:
            raise InputError(
                f"{', '.join(map(str, paths))}: nothing here has the gold answers and text that "
                f"`train {recipe.task}` needs. Give training data, not a test set."
            )
        return items

    def marks(*items: Any) -> set[str]:
        return {mark for item in items for mark in fingerprints(*kind.identify(item))}

    excluded = marks(*read(sources.exclude))
    everything, dev = read(sources.train), read(sources.dev)
    train = [item for item in everything if not marks(item) & excluded]
    if excluded:
        _log.info("Excluded %d of %d from training.", len(everything) - len(train), len(everything))
    if sources.dev_fraction:
        count = max(1, round(sources.dev_fraction * len(train)))
        held = marks(*Random(recipe.seed).sample(train, min(count, len(train))))
        dev = [item for item in train if marks(item) & held]  # with their duplicates
        train = [item for item in train if not marks(item) & held]
    if not train:
        raise InputError("Nothing is left to train on. Add data, or hold less of it out.")
    seen = marks(*train)
    if shared := [kind.identify(item)[0] for item in dev if marks(item) & seen]:
        raise InputError(
            f"The development set overlaps the training set in {len(shared):,} of its "
            f"{len(dev):,} items, such as {shared[0]}, so its score would mislead. Remove them, "
            f"or give the development set to {option('exclude')} too, which drops them from "
            "training."
        )
    groups = {"train": seen, "dev": marks(*dev), "excluded": excluded}
    teachers = [ModelFolder.open(name, "triggers") for name in sources.teachers]
    return Data(train, dev, groups, teachers, _unlabelled(sources, set().union(*groups.values())))


def _unlabelled(sources: Sources, annotated: set[str]) -> list[Document]:
    documents = [
        Document(each.id, each.text)
        for path in sources.unlabelled
        for each in reading.read(path, encoding=sources.encoding)
        if each.text.strip() and not fingerprints(each.id, each.text) & annotated
    ]
    if sources.unlabelled and not documents:
        raise InputError(
            f"{', '.join(map(str, sources.unlabelled))}: there is no text here that is not in the "
            f"annotated or excluded data. Give {option('unlabelled')} other documents."
        )
    return documents


def warn_of_parent(data: Data, name: str, trained_on: frozenset[str]) -> None:
    for group, what in (("dev", "development"), ("excluded", "excluded")):
        if data.marks[group] & trained_on:
            warnings.warn(
                f"{name} was trained on some of the {what} data, so scores on it will be too high.",
                BiosiftWarning,
                stacklevel=2,
            )
