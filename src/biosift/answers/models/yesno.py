"""Yes/no answers: a classifier over (snippet, question), pooled over the snippets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from biosift.answers.answer import ExactAnswer
from biosift.answers.models.network import Network
from biosift.answers.models.passages import Passage, chunks, content_words, share
from biosift.answers.question import Question
from biosift.runtime.folder import Settings
from biosift.statistics.calibration import Features, Logistic, sigmoid

UNFITTED: Settings = {"pooling": {"mean": 1.0}}

_SHOWN = 3  # passages on each side


@dataclass(frozen=True, slots=True)
class Votes:
    """`logits` holds each passage's log-odds of yes."""

    question: Question
    passages: Sequence[Passage]
    logits: NDArray[np.float64]

    @classmethod
    def collect(cls, network: Network, question: Question) -> Self:
        passages = chunks(question)
        return cls(question, passages, network.scores(question.body, [p.text for p in passages]))

    def features(self) -> Features:
        asked = content_words(self.question.body)
        relevance = np.array([share(asked, content_words(each.text)) for each in self.passages])
        mean = float(self.logits.mean())
        return {
            "mean": mean,
            "relevant": float(np.average(self.logits, weights=0.05 + relevance**2)) - mean,
            "lowest": float(self.logits.min()) - mean,
            "highest": float(self.logits.max()) - mean,
            "coverage": float(relevance.max()),  # a claim that no snippet makes is mostly false
        }

    def answer(self, settings: Settings) -> tuple[ExactAnswer, ...]:
        if not self.passages:
            return ()
        [yes] = Logistic(settings["pooling"])([self.features()]).tolist()
        votes = list(zip(sigmoid(self.logits).tolist(), self.passages, strict=True))
        votes.sort(key=lambda vote: -abs(vote[0] - 0.5))
        sides = (
            [each.evidence(self.question, p, supports="yes") for p, each in votes if p >= 0.5],
            [each.evidence(self.question, 1 - p, supports="no") for p, each in votes if p < 0.5],
        )
        winner, loser = sides if yes >= 0.5 else sides[::-1]
        evidence = (*winner[:_SHOWN], *loser[:_SHOWN])
        return (ExactAnswer("yes" if yes >= 0.5 else "no", round(max(yes, 1 - yes), 4), evidence),)
