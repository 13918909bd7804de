"""Yes/no answers: a classifier over (snippet, question), pooled over the snippets.

A network with a third class has a second output: whether the snippet settles the question at all.
One that does not, such as an aim or a finding about something else, casts no vote.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from biosift.answers.answer import ExactAnswer
from biosift.answers.models.network import Network
from biosift.answers.models.passages import Passage, chunks, content_words, share
from biosift.answers.question import Question
from biosift.answers.statements import affirmed, is_reversed, states_nothing
from biosift.runtime.folder import Settings
from biosift.statistics.calibration import Features, Logistic, sigmoid

UNFITTED: Settings = {"pooling": {"mean": 1.0}}

_SHOWN = 3  # passages on each side
_STATES = -1.0  # log-odds; the training pairs hold more near misses than a search returns
_SILENT = -4.0  # log-odds, about the least that the network gives


@dataclass(frozen=True)
class Votes:
    """`logits` holds each passage's log-odds of yes, and `stating` those that it says either.

    `stating` is None from a network with two classes, for which every passage votes.
    """

    question: Question
    passages: Sequence[Passage]
    logits: NDArray[np.float64]
    stating: NDArray[np.float64] | None = None

    @classmethod
    def collect(cls, network: Network, question: Question) -> Self:
        passages, (claim, is_denial) = chunks(question), affirmed(question.body)
        rows = network.score_rows(claim, [each.text for each in passages])
        logits = -rows[:, 0] if is_denial else rows[:, 0]
        if rows.shape[1] == 1:
            return cls(question, passages, logits)
        silent = [states_nothing(p.text) or is_reversed(question.body, p.text) for p in passages]
        return cls(question, passages, logits, np.where(silent, _SILENT, rows[:, 1]))

    @cached_property
    def voters(self) -> list[int]:
        """The positions of the passages that say yes or no."""
        if self.stating is None:
            return list(range(len(self.passages)))
        return [n for n, odds in enumerate(self.stating) if odds > _STATES]

    def features(self) -> Features:
        """Describe the votes. If there is none, the leanings of all the passages make a guess."""
        counted = self.voters or list(range(len(self.passages)))
        asked, logits = content_words(self.question.body), self.logits[counted]
        relevance = np.array([share(asked, content_words(self.passages[n].text)) for n in counted])
        mean = float(logits.mean())
        return {
            "mean": mean,
            "relevant": float(np.average(logits, weights=0.05 + relevance**2)) - mean,
            "lowest": float(logits.min()) - mean,
            "highest": float(logits.max()) - mean,
            "coverage": float(relevance.max()),  # a claim that no snippet makes is mostly false
        }

    def answer(self, settings: Settings) -> tuple[ExactAnswer, ...]:
        if not self.passages:
            return ()
        [yes] = Logistic(settings["pooling"])([self.features()]).tolist()
        if self.stating is not None and not self.voters:  # a guess stays near one half
            yes = 0.5 + (yes - 0.5) * float(sigmoid(self.stating.max()))
        votes = [(float(sigmoid(self.logits[n])), self.passages[n]) for n in self.voters]
        votes.sort(key=lambda vote: -abs(vote[0] - 0.5))
        sides = (
            [each.evidence(self.question, p, supports="yes") for p, each in votes if p >= 0.5],
            [each.evidence(self.question, 1 - p, supports="no") for p, each in votes if p < 0.5],
        )
        winner, loser = sides if yes >= 0.5 else sides[::-1]
        evidence = (*winner[:_SHOWN], *loser[:_SHOWN])
        return (ExactAnswer("yes" if yes >= 0.5 else "no", round(max(yes, 1 - yes), 4), evidence),)
