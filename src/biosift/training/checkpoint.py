"""A run's state on disk, from which it continues after a kill."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from biosift.errors import InputError, option
from biosift.files.atomic import atomic_file

CHECKPOINT = "checkpoint.safetensors"
_FORMAT = "1"

Groups = dict[str, dict[str, Tensor]]


@dataclass
class Position:
    """How far a run has come. `scores` has one for each finished epoch that was scored."""

    epoch: int = 0
    step: int = 0  # within the epoch
    updates: int = 0
    scores: list[float] = field(default_factory=list)
    settings: dict[str, Any] | None = None  # fitted after the best epoch
    scaler: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """`key` is a hash of the run's data and recipe."""

    path: Path
    key: str

    def save(self, position: Position, groups: Groups) -> None:
        tensors = {
            f"{group}/{name}": tensor.detach().cpu().contiguous()
            for group, members in groups.items()
            for name, tensor in members.items()
        }
        metadata = {"format": _FORMAT, "key": self.key, "position": json.dumps(asdict(position))}
        with atomic_file(self.path) as file:
            file.write(save(tensors, metadata))

    def load(self) -> tuple[Position, Groups] | None:
        if not self.path.is_file():
            return None
        fix = f"Repeat that run to continue it, or pass {option('overwrite', True)} to start again."
        try:
            with safe_open(self.path, framework="pt") as file:
                metadata = file.metadata() or {}
                if (metadata.get("format"), metadata.get("key")) != (_FORMAT, self.key):
                    raise InputError(
                        f"{self.path.parent} holds an unfinished run with other data or "
                        f"another recipe. {fix}"
                    )
                groups: Groups = {}
                for key in file.keys():  # noqa: SIM118
                    group, _, name = key.partition("/")
                    groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        except SafetensorError as error:
            raise InputError(
                f"{self.path} is damaged ({error}). Pass {option('overwrite', True)}."
            ) from None
        return Position(**json.loads(metadata["position"])), groups
