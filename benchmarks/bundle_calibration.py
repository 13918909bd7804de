"""Calibrating a model that has seen all of its corpus, on plain text and with no labels.

Further training on data that its parent has learned makes a model much surer, and hardly more
often right. So its k-th best event gets about the score of its parent's k-th best.
"""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from biosift import Extractor
from biosift.runtime.folder import CONFIG, ModelFolder, Settings
from biosift.statistics.calibration import logit

_ROUNDS = 3  # a nested event's score is a feature of the one around it


def _best_first(model: Path, texts: list[str], types: set[str]) -> np.ndarray:
    found = Extractor.load(model, threads=1).pipe(texts)
    scores = [event.score for each in found for event in each.events if event.type in types]
    return logit(np.clip(sorted(scores, reverse=True), 0.01, 0.99))


def matched_to_parent(folder: ModelFolder, parent: ModelFolder, texts: list[str]) -> Settings:
    """Return the model's settings, with its events' log-odds scaled and shifted."""
    settings, types = folder.config.settings, set(folder.config.schema["event_types"])
    wanted = _best_first(parent.path, texts, types)
    with tempfile.TemporaryDirectory() as scratch:
        trial = shutil.copytree(folder.path, Path(scratch, "model"))
        for _ in range(_ROUNDS):
            (trial / CONFIG).write_text(replace(folder.config, settings=settings).to_json())
            own = _best_first(trial, texts, types)[: len(wanted)]
            scale, shift = np.polyfit(own, wanted[: len(own)], 1)
            weights = settings["events"]["calibration"].items()
            scaled = {name: round(scale * w + shift * (name == "bias"), 5) for name, w in weights}
            settings = settings | {"events": settings["events"] | {"calibration": scaled}}
    return settings
