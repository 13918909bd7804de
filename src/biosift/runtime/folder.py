"""Model folders: finding one by name, and its config.json. docs/models.md gives the format."""

import hashlib
import json
import os
import re
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from biosift.errors import ModelError, option
from biosift.runtime.hub import Base, model_snapshot, sha256
from biosift.runtime.tasks import TASKS, can_do

FORMAT = 2  # the latest; a folder is written in the earliest that can hold its task
CONFIG, GRAPH, WEIGHTS = "config.json", "graph.onnx", "weights.safetensors"
TOKENIZER, CARD = "tokenizer.json", "README.md"
BUNDLED = Path(__file__).resolve().parents[1] / "models"

ModelName = str | os.PathLike[str]
Settings = dict[str, Any]

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


@dataclass(frozen=True, slots=True)
class Config:
    task: str
    labels: list[str]
    encoder: str  # the name of the pretrained encoder at the start of the chain
    encoder_config: dict[str, Any]  # Transformers' description of it, to train further
    recipe: dict[str, Any]
    settings: Settings  # thresholds and calibration, fitted on development data
    splits: dict[str, list[int]]  # where words are cut because a trigger lies inside them
    trained_on: list[str]  # fingerprints, the parents' included
    base: Base | None = None  # set in a thin folder
    schema: dict[str, Any] | None = None  # what events can look like; since format 2

    def to_json(self) -> str:
        values = {"library": "biosift", "format": TASKS[self.task].format} | asdict(self)
        items = (item for item in values.items() if item != ("schema", None))
        return (
            "{\n" + ",\n".join(f' "{key}": {json.dumps(value)}' for key, value in items) + "\n}\n"
        )


def bundled_names() -> list[str]:
    return sorted(config.parent.name for config in BUNDLED.glob(f"*/{CONFIG}"))


def is_model(path: Path) -> bool:
    return (path / GRAPH).is_file() and (path / CONFIG).is_file()


@dataclass(frozen=True)
class ModelFolder:
    name: str
    path: Path
    config: Config

    @classmethod
    def open(cls, model: ModelName, task: str | None = None) -> Self:
        """`model` is a bundled name, a folder or a hub id. Write `./cg` for a folder named cg."""
        name, path = _locate(model)
        folder = cls(name, path, _read_config(path))
        if task and not can_do(folder.task, task):
            raise ModelError(
                f"{model} is a model for {folder.task}, and this needs one for {task}. "
                f"The bundled models are {', '.join(bundled_names())}."
            )
        for file in folder._files():
            if not file.is_file():
                raise ModelError(f"{path} has no {file.name}. Copy the whole model folder again.")
        return folder

    @property
    def task(self) -> str:
        return self.config.task

    @property
    def heads(self) -> dict[str, str]:
        """The name and the file of each graph but the encoder's."""
        return {name: f"{name}.onnx" for name in TASKS[self.task].heads}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.config.labels)

    @cached_property
    def trained_on(self) -> frozenset[str]:
        return frozenset(self.config.trained_on)

    @cached_property
    def identity(self) -> str:
        """A hash of everything that decides the model's results."""
        return hashlib.sha256("".join(map(sha256, self._files())).encode()).hexdigest()[:16]

    def _files(self) -> list[Path]:
        names = [CONFIG, GRAPH, WEIGHTS, *self.heads.values()] + (
            [] if self.config.base else [TOKENIZER]
        )
        return [self.path / name for name in names]


def _locate(model: ModelName) -> tuple[str, Path]:
    path = Path(model).expanduser()
    if isinstance(model, str) and model in bundled_names():
        return model, BUNDLED / model
    if path.is_dir():
        return path.resolve().name, path
    if isinstance(model, str) and model.lower() in bundled_names():
        return model.lower(), BUNDLED / model.lower()
    if isinstance(model, str) and _HUB_ID.fullmatch(model) and not path.parent.is_dir():
        files = [CONFIG, GRAPH, WEIGHTS, TOKENIZER]
        heads = TASKS[_read_config(model_snapshot(model, files)).task].heads
        return model, model_snapshot(model, files + [f"{name}.onnx" for name in heads])
    raise ModelError(
        f"There is no model {model}. Give a model folder, a hub id, or one of "
        f"{', '.join(bundled_names())}."
    )


def _read_config(path: Path) -> Config:
    file = path / CONFIG
    if not file.is_file():
        raise ModelError(
            f"{path} is not a model: it has no {CONFIG}. If its training was interrupted, "
            "repeat that training, which then continues."
        )
    try:
        values = json.loads(file.read_bytes())
        if "format" not in values:
            raise ModelError(
                f"{path} is not a biosift model. If it is an encoder, make a model from it by "
                f"training with it as {option('encoder')}."
            )
        if values["format"] not in range(1, FORMAT + 1):
            raise ModelError(
                f"{file} has format version {values['format']}, and this biosift reads up to "
                f"version {FORMAT}. Upgrade biosift."
            )
        if values["task"] not in TASKS:
            raise ModelError(f"{file} is for the task {values['task']}. Upgrade biosift.")
        values.setdefault("schema", None)
        values["base"] = values["base"] and Base(**values["base"])
        return Config(**{field.name: values[field.name] for field in fields(Config)})
    except (ValueError, TypeError, KeyError) as error:
        raise ModelError(f"{file} is damaged ({error!r}). Copy the model folder again.") from None
