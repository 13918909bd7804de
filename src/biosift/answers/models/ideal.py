"""Ideal answers: the sentences with the highest predicted ROUGE-SU4 F1.

NCU-IISR returns the network's best sentence. Here a logistic model then adds what the network
cannot see, such as a sentence's position and its agreement with the others. A second one predicts
how much of a further sentence would be in a reference, which decides the answer's length.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from biosift.answers.answer import Evidence, ExactAnswer
from biosift.answers.bioasq.submission import MAX_IDEAL_WORDS
from biosift.answers.models.network import Network
from biosift.answers.models.passages import Passage, content_words, readable, sentences, share
from biosift.answers.models.spans import entry_key
from biosift.answers.question import Question
from biosift.answers.rouge import Units, su4_units
from biosift.runtime.folder import Settings
from biosift.statistics.calibration import Features, Logistic, sigmoid

Length = int | Literal["auto"]

# Before any fit: the network's order, and one sentence.
UNFITTED: Settings = {"ranking": {"bias": -2.3, "score": 5.0}, "extension": {"bias": -9.0}}

_REDUNDANT = 0.6  # the share of a sentence's units that the answer already has
_CONSIDERED = 12  # sentences that may extend an answer
# Of the best network score. The fit saw only experts' snippets, and overrates what is off topic.
_RELEVANT = 0.4
# A sentence from a search has lost its neighbours, and its paper's list of references.
_LEANS_BACK = re.compile(
    r"(?:This|These|That|Those|Such|The latter|The former|They|Their|Its|It(?! .{0,40} that ))\b"
    r"(?! (?:\w+ )?(?:stud(?:y|ies)|results|data|findings?|observations?|review|paper|work)\b)"
)
_CONNECTIVE = re.compile(
    r"(?:Furthermore|Moreover|However|Additionally|Also|Finally|Conversely|Similarly|Likewise|"
    r"Thus|Therefore|Hence|Accordingly|Consequently|Nevertheless|Indeed|Next|Second|Third|"
    r"In (?:addition|contrast|turn)|By contrast|On the other hand), (?=\w)"
)
_REFERENCE = re.compile(r"(?:^|(?<=[^\d\s]) )[(\[]\d{1,3}(?: ?[,\u2013-] ?\d{1,3})*[)\]](?![\w-])")


@dataclass(frozen=True, slots=True)
class IdealAnswer:
    """`confidence` is the predicted ROUGE-SU4 F1 of the best sentence."""

    text: str
    confidence: float
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class ScoredSentences:
    """A question's sentences, the network's score for each, and any factoid or list entries."""

    question: Question
    passages: Sequence[Passage]
    scores: NDArray[np.float64]
    exact: Sequence[ExactAnswer] = ()

    @classmethod
    def collect(
        cls, network: Network, question: Question, exact: Sequence[ExactAnswer] = ()
    ) -> Self:
        passages = sentences(question)
        scores = network.scores(question.body, [readable(each.text) for each in passages])
        # ReLU is left out: it would only make ties of the worst sentences.
        is_linear = network.recipe["activation"] == "relu"
        return cls(question, passages, scores if is_linear else sigmoid(scores), exact)

    @cached_property
    def texts(self) -> list[str]:
        return [readable(passage.text) for passage in self.passages]

    @cached_property
    def leaning_back(self) -> list[bool]:
        """Whether each sentence is a search result that needs the sentence before it."""
        bare = (_without_connective(text) for text in self.texts)
        return [not self.question.ordered and bool(_LEANS_BACK.match(text)) for text in bare]

    @cached_property
    def units(self) -> list[Units]:
        return [su4_units(text) for text in self.texts]

    @cached_property
    def entries(self) -> list[set[int]]:
        """The exact entries that each sentence spells out."""
        if self.question.type not in ("factoid", "list"):
            return [set() for _ in self.texts]
        keys = [f" {entry_key(each.text)} " for each in self.exact]
        texts = (f" {entry_key(text)} " for text in self.texts)
        return [{n for n, key in enumerate(keys) if key in text} for text in texts]

    def _share_of_answer(self, entries: set[int]) -> float:
        whole = max(sum(each.confidence for each in self.exact), 1.0)
        return sum(self.exact[n].confidence for n in entries) / whole

    @cached_property
    def features(self) -> list[Features]:
        count, best = len(self.texts), self.scores.max(initial=-np.inf)
        asked, asked_units = content_words(self.question.body), su4_units(self.question.body)
        weights = np.exp((self.scores - best) / 0.07)
        everywhere, favoured = (self._agreement(each) for each in (np.ones(count), weights))
        in_snippet = Counter(passage.snippet for passage in self.passages)
        rows: list[Features] = []
        for n, (passage, text) in enumerate(zip(self.passages, self.texts, strict=True)):
            size = math.log1p(len(text.split())) - 3
            rows.append(
                {
                    "score": self.scores[n],
                    "behind": self.scores[n] - best,
                    "crowd": math.log(count),
                    "size": size,
                    "size squared": size**2,
                    f"size {self.question.type}": size,
                    self.question.type: 1.0,
                    "place": math.log1p(n) * self.question.ordered,
                    "first snippet": passage.snippet == 0 and self.question.ordered,
                    "opens snippet": n == 0 or self.passages[n - 1].snippet != passage.snippet,
                    "whole snippet": in_snippet[passage.snippet] == 1,
                    "agreement": everywhere[n],
                    "agreement with best": favoured[n],
                    "covers question": share(asked, content_words(text)),
                    "echoes question": _held(asked_units, self.units[n]),
                    f"holds {self.question.type}": self._share_of_answer(self.entries[n]),
                    "capital": not text[0].islower(),
                    "stop": text.endswith("."),
                }
            )
        return rows

    def _agreement(self, weights: NDArray[np.float64]) -> list[float]:
        """Each sentence's F1 against the weighted mix of the others, as a square root."""
        mass: dict[tuple[str, ...], float] = {}
        for units, weight in zip(self.units, weights.tolist(), strict=True):
            for unit in units:
                mass[unit] = mass.get(unit, 0.0) + weight
        total, size = weights.sum(), sum(mass.values())
        found = []
        for units, own in zip(self.units, weights.tolist(), strict=True):
            hits = sum(map(mass.__getitem__, units)) - own * len(units)
            both = (total - 2 * own) * len(units) + size
            found.append(math.sqrt(max(2 * hits, 0) / max(both, 1e-3)))
        return found

    def extensions(self, chosen: Sequence[int], ranks: NDArray[np.float64]) -> dict[int, Features]:
        """The best sentences that are new and fit, best first, and how each would add."""
        have = sum((self.units[n] for n in chosen), Units())
        room = MAX_IDEAL_WORDS - sum(len(self.texts[n].split()) for n in chosen)
        named = set[int]().union(*(self.entries[n] for n in chosen))
        found: dict[int, Features] = {}
        for n in np.argsort(-ranks, kind="stable").tolist():
            repeated = _held(self.units[n], have)
            if n in chosen or repeated > _REDUNDANT or len(self.texts[n].split()) > room:
                continue
            if self.leaning_back[n]:
                continue
            snippet = self.passages[n].snippet
            found[n] = {
                **self.features[n],
                "rank": ranks[n],
                "best rank": ranks[chosen[0]],
                "repeated": repeated,
                "same snippet": any(self.passages[m].snippet == snippet for m in chosen),
                "adds entries": self._share_of_answer(self.entries[n] - named),
                "answer size": math.log1p(have.total()) - 5,
            }
            if len(found) == _CONSIDERED:
                break
        return found

    def choose(self, settings: Settings, length: Length) -> tuple[list[int], NDArray[np.float64]]:
        """Return the answer's sentences, and the predicted F1 of every sentence."""
        ranks = Logistic(settings["ranking"])(self.features)
        chosen = [int((ranks - self.leaning_back).argmax())]
        while len(chosen) != length and (options := self.extensions(chosen, ranks)):
            pick = 0
            if length == "auto":
                # Text raises an F1 of f exactly if more than f / 2 of it is in the reference.
                precisions = Logistic(settings["extension"])(list(options.values()))
                gains = precisions - ranks[chosen[0]] / 2 * settings.get("caution", 1.0)
                gains[self.scores[list(options)] < _RELEVANT * self.scores.max()] = 0
                if gains.max() <= 0:
                    break
                pick = int(gains.argmax())
            chosen.append(list(options)[pick])
        return chosen, ranks

    def answer(self, settings: Settings, length: Length) -> IdealAnswer:
        if not self.passages:
            return IdealAnswer("", 0.0, ())
        chosen, ranks = self.choose(settings, length)
        confidence = round(float(ranks[chosen[0]]), 4)
        # Sentences of one snippet stay together and in their order, or their pronouns mislead.
        snippets = [self.passages[n].snippet for n in chosen]
        chosen.sort(key=lambda n: (snippets.index(self.passages[n].snippet), n))
        texts = [self.texts[n] for n in chosen]
        if not self.question.ordered:
            texts = [
                _without_connective(_REFERENCE.sub("", each).strip() or each) for each in texts
            ]
        *earlier, last = texts
        closed = [text if text[-1] in ".?!" else f"{text.rstrip(',;:')}." for text in earlier]
        text = " ".join(" ".join([*closed, last]).split()[:MAX_IDEAL_WORDS])
        evidence = tuple(self.passages[n].evidence(self.question, float(ranks[n])) for n in chosen)
        return IdealAnswer(text, confidence, evidence)


def _without_connective(text: str) -> str:
    if not (found := _CONNECTIVE.match(text)):
        return text
    rest = text[found.end() :]
    word = rest.split()[0].rstrip(",")
    return rest[0].upper() + rest[1:] if word.isalpha() and word.islower() else rest


def _held(units: Units, whole: Units) -> float:
    return len(units.keys() & whole.keys()) / max(len(units), 1)
