"""Factoid and list answers: the mentions of all the snippets, pooled and ranked."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from biosift.answers.answer import ExactAnswer
from biosift.answers.bioasq.submission import MAX_ENTRIES
from biosift.answers.models.mentions import AnswerSpan, find_mentions, is_coordination
from biosift.answers.models.network import Network
from biosift.answers.models.passages import Passage, chunks, content_words, readable, share, words
from biosift.answers.question import Question
from biosift.runtime.folder import Settings
from biosift.statistics.calibration import Features, Logistic
from biosift.text.abbreviations import definitions

# Before any fit: the summed probability of an entry's mentions.
UNFITTED: Settings = {
    "factoid": {"bias": -0.7, "pointed": 1.0, "in question": -2.0},
    "list": {"bias": 0.0, "listed": 1.0, "in question": -2.0, "coordination": -3.0},
    "unseen": 1.0,  # the expected number of a list's entries that are no candidate
}

_SHOWN = 3  # mentions of an entry
_NUMBERS = "two three four five six seven eight nine ten".split()
_COUNT = re.compile(
    rf"\b(?:list|name|which|what|give|the|are|least|top)\s+({'|'.join(_NUMBERS)}|[2-9]|10)\s+[a-z]"
)
_JOINING = "and|or|but|nor|than|as|of|the|an|with|to|by|in|for|from|that|which|is|are|was|were"
_FRAGMENT = re.compile(rf"(?:and|or|but|nor|than|as|of)\b(?![-/]).*|(?:.* )?(?:{_JOINING})|\W.")
_BARE = re.compile(r"\d{1,2}|[a-z]")
_ASKS_A_NUMBER = re.compile(
    r"(?i)\b(?:how|number|count|type|class|chromosomes?|exons?|positions?|age|size|length|score|"
    r"grade|stage|phase|ph|ratio|value|residues?)\b"
)


def stated_count(question: str) -> int | None:
    """The number of entries that a question asks for, as in "Name two vaccines"."""
    opening = " ".join(question.lower().split()[:7])
    if match := _COUNT.search(opening):
        return int(match[1]) if match[1].isdigit() else _NUMBERS.index(match[1]) + 2
    return 3 if "triad" in words(question) else None


def is_fragment(text: str, question: str) -> bool:
    """Say whether these words are a broken-off piece of a list, such as "or 1"."""
    is_bare = _BARE.fullmatch(text) and not _ASKS_A_NUMBER.search(question)
    return bool(is_bare or _FRAGMENT.fullmatch(text))


def entry_key(text: str) -> str:
    """Return a key that is equal for entries that differ only in case, punctuation or a plural."""
    stems = (word.removesuffix("s") if len(word) > 3 else word for word in words(text))
    return " ".join(re.findall(r"\d+|[^\d\s]+|\+", " ".join(stems) + " +" * text.count("+")))


@dataclass(frozen=True, slots=True)
class PooledEntry:
    """`alias` is the key of the entry's abbreviation, or of its long form."""

    key: str
    text: str
    alias: str | None
    mentions: Sequence[AnswerSpan]

    def total(self, kind: str) -> float:
        """Sum each passage's best score of this kind."""
        best: defaultdict[int, float] = defaultdict(float)
        for mention in self.mentions:
            best[mention.passage] = max(best[mention.passage], getattr(mention, kind))
        return sum(best.values())


@dataclass(frozen=True)
class MentionPool:
    question: Question
    passages: Sequence[Passage]
    mentions: Sequence[AnswerSpan]

    @classmethod
    def collect(cls, network: Network, question: Question) -> Self:
        passages = chunks(question)
        texts = [passage.text for passage in passages]
        mentions = [
            mention
            for pair, output in network.outputs(question.body, texts)
            for mention in find_mentions(texts[pair.passage], pair, output)
        ]
        return cls(question, passages, mentions)

    @cached_property
    def entries(self) -> list[PooledEntry]:
        aliases: dict[str, str] = {}
        for passage in self.passages:
            for short, long in definitions(passage.text):
                aliases |= {entry_key(short): entry_key(long), entry_key(long): entry_key(short)}
        groups: defaultdict[str, list[AnswerSpan]] = defaultdict(list)
        spellings: defaultdict[str, defaultdict[str, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        for mention in sorted(self.mentions, key=lambda each: -each.pointed - each.tagged):
            text = readable(self.passages[mention.passage].text[slice(*mention.span)])
            if key := entry_key(text):
                groups[key].append(mention)
                spellings[key][text] += mention.pointed + mention.tagged
        return [
            PooledEntry(
                key, max(spellings[key], key=spellings[key].__getitem__), aliases.get(key), found
            )
            for key, found in groups.items()
        ]

    @cached_property
    def features(self) -> list[Features]:
        asked, asked_key = content_words(self.question.body), f" {entry_key(self.question.body)} "
        texts = [f" {entry_key(passage.text)} " for passage in self.passages]
        pointed = {entry.key: entry.total("pointed") for entry in self.entries}
        tagged = {entry.key: entry.total("tagged") for entry in self.entries}
        rows: list[Features] = []
        for entry in self.entries:
            own, size = pointed[entry.key], len(entry.text.split())
            coordinated = entry.total("coordinated")
            places = [n for n, text in enumerate(texts) if f" {entry.key} " in text]
            alias = entry.alias or ""
            rows.append(
                {
                    "pointed": _log(own),
                    "share": own / (sum(pointed.values()) + 1e-3),
                    "best pointed": max(mention.pointed for mention in entry.mentions),
                    "listed": _log(own + coordinated),
                    "tagged": _log(tagged[entry.key]),
                    "share of best tagged": tagged[entry.key] / (max(tagged.values()) + 1e-3),
                    "inside": max(mention.inside for mention in entry.mentions),
                    "alias": math.log1p(pointed.get(alias, 0.0) + tagged.get(alias, 0.0)),
                    "long form": bool(alias) and len(alias) < len(entry.key),
                    "short form": len(alias) > len(entry.key),
                    "passages": math.log(len(texts)),
                    "found in": math.log1p(len(places)),
                    "place": math.log1p(min(places, default=0)),
                    "size": math.log(size),
                    "in question": share(content_words(entry.text), asked),
                    "repeats question": any(f" {key} " in asked_key for key in (entry.key, alias)),
                    "coordination": is_coordination(entry.text),
                    "bracket": "(" in entry.text,
                }
            )
        return rows

    def answer(self, settings: Settings) -> tuple[ExactAnswer, ...]:
        chances = Logistic(settings[self.question.type])(self.features)
        order = [
            n
            for n in np.argsort(-chances, kind="stable").tolist()
            if not is_fragment(self.entries[n].text, self.question.body)
        ]
        fresh = [n for n in order if not self.features[n]["repeats question"]]
        if self.question.type == "list":
            order = self._distinct(fresh)
            order = order[: self._length(chances[order].tolist(), settings["unseen"])]
        else:  # "Is it A or B?" is answered in its own words
            order = order if "or" in words(self.question.body) else fresh
        kept = order[: MAX_ENTRIES[self.question.type]]
        return tuple(self._exact(self.entries[n], float(chances[n])) for n in kept)

    def _distinct(self, order: Sequence[int]) -> list[int]:
        """Drop an entry that is an alias, a part or an extension of a better one."""
        kept, taken = [], set[str]()
        for n in order:
            entry = self.entries[n]
            key = f" {entry.key} "
            if not any(key in other or other in key for other in taken):
                kept.append(n)
                taken |= {key, f" {entry.alias} "} if entry.alias else {key}
        return kept

    def _length(self, chances: list[float], unseen: float) -> int:
        """The stated count, or else the length with the highest expected F1."""
        if not chances:
            return 0
        if count := stated_count(self.question.body):
            return count
        lengths = np.arange(1, len(chances) + 1)
        return int((np.cumsum(chances) / (lengths + sum(chances) + unseen)).argmax()) + 1

    def _exact(self, entry: PooledEntry, chance: float) -> ExactAnswer:
        best = {mention.passage: mention for mention in reversed(entry.mentions)}
        shown = [mention for mention in entry.mentions if best[mention.passage] is mention]
        evidence = tuple(
            self.passages[each.passage].evidence(
                self.question, min(max(each.pointed, each.tagged), 1.0), each.span
            )
            for each in shown[:_SHOWN]
        )
        return ExactAnswer(entry.text, round(chance, 4), evidence)


def _log(probability: float) -> float:
    return math.log(probability + 1e-3)
