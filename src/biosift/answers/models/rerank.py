"""The cross-encoder that orders retrieved passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from biosift.answers.models.network import Network
from biosift.runtime.folder import ModelFolder
from biosift.runtime.hardware import Device


@dataclass(frozen=True, slots=True)
class Reranker:
    network: Network

    @classmethod
    def load(cls, *, threads: int | None = None, device: Device = "auto") -> Self:
        return cls(Network.load(ModelFolder.open("rerank"), threads, device))

    def score(self, question: str, passages: Sequence[str]) -> NDArray[np.float64]:
        """The log-odds that each passage is relevant."""
        return self.network.scores(question, passages)

    def knows(self, word: str) -> bool:
        """Say whether a word is plain English: in the vocabulary it has one or two pieces."""
        offsets = self.network.runner.vocabulary.pieces(word).offsets
        return len(offsets) <= 2
