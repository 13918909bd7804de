"""How far an answer from retrieved text can be trusted. benchmarks/library_trust.py fits it."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from biosift.answers.models.yesno import Votes
from biosift.answers.question import QuestionType
from biosift.errors import ModelError
from biosift.library.reply import Side
from biosift.library.retrieval.ranking import Retrieval
from biosift.statistics.calibration import Features, Logistic, sigmoid

VERSION = 1  # of the weights file, and so of the features
TRUST_FILE = "trust.json"


@dataclass(frozen=True, slots=True)
class Trust:
    """`verdict` gives the chance that a yes or a no is right and stated. Below `least`, none is.

    `retained` gives the share of any other answer that retrieval brings.
    """

    verdict: Logistic
    least: float
    retained: Logistic


@cache
def bundled_trust() -> Trust:
    stored = json.loads(files(__package__).joinpath(TRUST_FILE).read_text(encoding="utf-8"))
    if stored["version"] != VERSION:
        raise ModelError(f"{TRUST_FILE} is from another biosift. Install biosift again.")
    return Trust(Logistic(stored["verdict"]), stored["least"], Logistic(stored["retained"]))


def reach(type: QuestionType, retrieval: Retrieval) -> Features:
    """Return what tells how much of the answer a retrieval has brought."""
    return {type: 1.0, "retrieval": retrieval.odds}


def weigh(votes: Votes, retrieval: Retrieval) -> tuple[Side, Features]:
    """Return the side that the sentences take, and what tells whether it is right."""
    hits = retrieval.snippets
    counted = votes.voters or list(range(len(votes.passages)))
    stating = np.zeros(len(votes.passages)) if votes.stating is None else votes.stating
    own = [hits[votes.passages[n].snippet] for n in counted]
    says, logits = sigmoid(stating[counted]), votes.logits[counted]
    weights = (says * np.exp([hit.score - hits[0].score for hit in own])) ** 2
    lean = float(np.average(logits, weights=weights))
    features = {
        "retrieval": retrieval.odds,
        "lean": min(abs(lean), 4.0),
        "no": float(lean < 0),
        "stating": float(stating.max()),
    }
    return "yes" if lean >= 0 else "no", features
