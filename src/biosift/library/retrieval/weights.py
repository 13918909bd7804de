"""The fitted numbers of retrieval. benchmarks/library_fit.py makes them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from biosift.errors import ModelError
from biosift.statistics.calibration import Logistic

VERSION = 1  # of the weights file, and so of the features
WEIGHTS_FILE = "retrieval.json"
MODELS = ("words", "reranked", "small", "large")


@dataclass(frozen=True, slots=True)
class Weights:
    """`small` and `large` are above zero where a library of that size holds the answer.

    `needed` discounts the stems that questions use and answers do not, such as "role" or "mode".
    """

    needed: Mapping[str, float]
    words: Logistic  # that a document is relevant, before the cross-encoder
    reranked: Logistic  # and after it
    small: Logistic
    large: Logistic


@cache
def bundled() -> Weights:
    stored = json.loads(files(__package__).joinpath(WEIGHTS_FILE).read_text(encoding="utf-8"))
    if stored["version"] != VERSION:
        raise ModelError(f"{WEIGHTS_FILE} is from another biosift. Install biosift again.")
    return Weights(stored["needed"], *(Logistic(stored[name]) for name in MODELS))
