"""A trained network as the three answer models use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from biosift.answers.models.passages import Pair, pairs
from biosift.runtime.folder import ModelFolder, Settings
from biosift.runtime.hardware import Device
from biosift.runtime.model import Model, Runner
from biosift.runtime.weights import Floats


@dataclass(frozen=True, slots=True)
class Network:
    runner: Runner
    recipe: Mapping[str, Any]
    settings: Settings

    @classmethod
    def load(cls, folder: ModelFolder, threads: int | None, device: Device) -> Self:
        model = Model.load(folder, threads=threads, device=device)
        return cls(model, folder.config.recipe, folder.config.settings)

    def outputs(self, question: str, passages: Sequence[str]) -> list[tuple[Pair, Floats]]:
        # An NLI encoder expects its premise first.
        first = self.recipe["task"] == "yesno"
        size = self.recipe["window"]
        found = list(pairs(self.runner.vocabulary, question, passages, size, passage_first=first))
        return list(zip(found, self.runner.run([pair.window for pair in found]), strict=True))

    def scores(self, question: str, passages: Sequence[str]) -> NDArray[np.float64]:
        """One for each passage: the first of its `score_rows`."""
        return self.score_rows(question, passages)[:, 0]

    def score_rows(self, question: str, passages: Sequence[str]) -> NDArray[np.float64]:
        """[passages, outputs]. Of a passage's windows, that with the highest last output counts."""
        outputs = self.outputs(question, passages)
        rows = np.full((len(passages), outputs[0][1].size if outputs else 1), -np.inf)
        for pair, output in outputs:
            if output[0, -1] > rows[pair.passage, -1]:
                rows[pair.passage] = output[0]
        return rows
