"""From a question's snippets to the networks' windows, the same way in training and prediction."""

import html
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from biosift.answers.answer import Evidence
from biosift.answers.question import Question
from biosift.errors import BiosiftWarning
from biosift.runtime.vocabulary import Pieces, Vocabulary, Window
from biosift.text.document import Span
from biosift.text.sentences import split_sentences

_CHUNK = 500  # characters; nine BioASQ snippets in ten are shorter, and stay whole
_TAG = r"</?(?:b|i|u|em|strong|sub|sup|p|br|AbstractText)\b[^<>]{0,200}>"
_SECTION = (
    r"(?:abstract|aims?|background|conclusions?|context|design|discussion|findings|importance|"
    r"interpretation|introduction|methods?|objectives?|purpose|rationale|results?|significance|"
    r"summary|areas\ covered|expert\ opinion)"
)
# A heading names a section. Capitals alone would also take the name in "DECKO: a tool that".
_HEADING = re.compile(
    rf"""(?: \s | {_TAG}
      | (?:[A-Z]+[ /,&']+){{0,4}} (?=[A-Z])(?i:{_SECTION}) (?:[ /,&]+[A-Z]+){{0,4}}
        (?:\s?: | </b>:?)
      | (?=[A-Z]{{3}})(?i:{_SECTION}) (?=\ [A-Z][a-z ]) )*+""",
    re.VERBOSE,
)
_MARKUP = re.compile(_TAG)
_WORD = re.compile(r"[^\W_]+")
_STOP_WORDS = frozenset(
    """a an and are as at be been by can could did do does for from has have how in is it its list
    of on or that the their there these this to was were what when where which who why
    with""".split()
)


@dataclass(frozen=True, slots=True)
class Passage:
    """`text` begins at `start` in the question's snippet number `snippet`."""

    snippet: int
    start: int
    text: str

    def evidence(
        self,
        question: Question,
        score: float,
        span: Span | None = None,
        supports: Literal["yes", "no"] | None = None,
    ) -> Evidence:
        first, after = span or (0, len(self.text))
        place = self.snippet, self.start + first, self.start + after
        document = question.snippets[self.snippet].document
        return Evidence(document, *place, self.text[first:after], round(score, 4), supports)


@dataclass(frozen=True, slots=True)
class Pair:
    """A window over a question and all or part of passage number `passage`."""

    passage: int
    window: Window
    pieces: Pieces


def sentences(question: Question) -> list[Passage]:
    """The distinct sentences of the snippets, without headings such as "RESULTS:"."""
    return _distinct(question, 0)


def chunks(question: Question) -> list[Passage]:
    """The distinct snippets. A long one, such as an abstract, becomes runs of sentences."""
    return _distinct(question, _CHUNK)


def _distinct(question: Question, size: int) -> list[Passage]:
    found: dict[str, Passage] = {}
    for number, snippet in enumerate(question.snippets):
        for start, end in _runs(split_sentences(snippet.text), size):
            if heading := _HEADING.match(snippet.text, start, end):
                start = heading.end()
            text = snippet.text[start:end]
            if key := "".join(words(readable(text))):
                found.setdefault(key, Passage(number, start, text))
    return list(found.values())


def _runs(spans: Sequence[Span], size: int) -> list[Span]:
    runs: list[Span] = []
    for start, end in spans:
        if runs and end - runs[-1][0] <= size:
            start = runs.pop()[0]
        runs.append((start, end))
    return runs


def pairs(
    vocabulary: Vocabulary,
    question: str,
    passages: Sequence[str],
    size: int,
    *,
    passage_first: bool = False,
) -> Iterator[Pair]:
    """Yield windows of at most `size` positions. A passage that needs several overlaps them."""
    asked = vocabulary.pieces(question).ids
    if len(asked) > size // 2:
        warnings.warn(
            f"A question is too long for the model, which reads its last {size // 2} word pieces.",
            BiosiftWarning,
            stacklevel=2,
        )
        asked = asked[-(size // 2) :]
    for number, text in enumerate(passages):
        for part in vocabulary.pieces(text).parts(size - len(asked) - vocabulary.overhead):
            order = (part.ids, asked) if passage_first else (asked, part.ids)
            yield Pair(number, vocabulary.pair(*order), part)


def readable(text: str) -> str:
    """Remove the tags, entities and line breaks that BioASQ's snippets have left in them."""
    return " ".join(html.unescape(_MARKUP.sub("", text)).split())


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def content_words(text: str) -> set[str]:
    """Return the words that are no stop words, roughly stemmed: "mutations" meets "mutated"."""
    return {word.removesuffix("s")[:5] for word in words(text) if word not in _STOP_WORDS}


def share(part: set[str], whole: set[str]) -> float:
    return len(part & whole) / max(len(part), 1)
