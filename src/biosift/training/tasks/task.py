"""What the training loop asks of a task."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from torch import Tensor, nn

from biosift.runtime.folder import Settings
from biosift.runtime.vocabulary import Window
from biosift.training.batches import Batch, TorchRunner
from biosift.training.encoder import Start
from biosift.training.networks.encoded import Encoded

Item = TypeVar("Item")  # a document or a question
Target = TypeVar("Target")


@dataclass(frozen=True, slots=True)
class Example(Generic[Target]):
    """Windows that stay in one batch, and what the network should make of them."""

    windows: Sequence[Window]
    target: Target


@dataclass(frozen=True, slots=True)
class Fit:
    """The task's measure on development data, and the settings that were fitted there."""

    score: float
    settings: Settings


class Task(ABC, Generic[Item, Target]):
    unfitted: ClassVar[Settings]
    network: Encoded

    def __init__(self, recipe: Any, start: Start, items: Sequence[Item]) -> None:
        self.recipe, self.start, self.vocabulary = recipe, start, start.vocabulary
        self.labels: list[str] = []
        self.splits: dict[str, list[int]] = {}
        self.schema: dict[str, Any] | None = None
        self.auxiliary: nn.Module = nn.Identity()  # trained with the network, and not exported

    @staticmethod
    @abstractmethod
    def read(paths: Sequence[Path], recipe: Any, encoding: str) -> list[Item]:
        """Return the items that this task can learn from."""

    @staticmethod
    @abstractmethod
    def identify(item: Item) -> tuple[str, str]:
        """Return the id and the text that are fingerprinted."""

    @abstractmethod
    def examples(self, random: Random) -> list[Example[Target]]:
        """Return one epoch's examples."""

    @abstractmethod
    def loss(self, batch: Batch, examples: Sequence[Example[Target]]) -> Tensor: ...

    @abstractmethod
    def fit(self, runner: TorchRunner, dev: Sequence[Item]) -> Fit: ...

    def inherit_heads(self) -> None:
        own = self.network.state_dict()
        self.network.load_state_dict(
            {name: tensor for name, tensor in self.start.heads.items() if name in own}, strict=False
        )
