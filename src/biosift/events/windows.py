"""From a text to the encoder's windows (equation 1), the same way in training and prediction."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from biosift.runtime.vocabulary import Vocabulary, Window
from biosift.text.document import Span
from biosift.text.words import split_words

if TYPE_CHECKING:
    from biosift.runtime.model import Model

_PASSAGE = 20_000  # characters; bounds the memory of one unit of work, whatever the text's length


@dataclass(frozen=True, slots=True)
class Part:
    """A window, and the position of the first piece of each word that it tags, from `first` on."""

    window: Window
    first: int
    positions: NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Layout:
    """A passage's words, the number in each sentence, and windows that tag each word once."""

    words: Sequence[Span]
    lengths: Sequence[int]
    parts: Sequence[Part]

    def by_word(self, outputs: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """Turn a network's result for each window into one array, [words, ...]."""
        pairs = zip(self.parts, outputs, strict=True)
        return np.concatenate([output[part.positions] for part, output in pairs])

    def outputs(self, model: "Model") -> dict[str, NDArray[Any]]:
        """Run the model on each window. Return each of its outputs as one array, [words, ...]."""
        found = [model.outputs(part.window, part.positions) for part in self.parts]
        names = found[0] if found else ()
        return {name: np.concatenate([each[name] for each in found]) for name in names}

    def covering(self, start: int, end: int) -> tuple[int, int] | None:
        """Return the first and the last word that a span touches, if it touches any."""
        first = bisect_right(self.words, start, key=itemgetter(1))
        last = bisect_left(self.words, end, key=itemgetter(0)) - 1
        return (first, last) if first <= last else None


def passages(text: str, sentences: Sequence[Span]) -> Iterator[list[Span]]:
    """Group sentences into units of work. There is always at least one, if only an empty one."""
    passage: list[Span] = []
    for start, end in sentences:
        while start < end:
            cut = end
            if end - start > _PASSAGE:
                space = text.rfind(" ", start + 1, start + _PASSAGE)
                cut = space if space > 0 else start + _PASSAGE
            if passage and cut - passage[0][0] > _PASSAGE:
                yield passage
                passage = []
            passage.append((start, cut))
            start = cut
    yield passage


@dataclass(frozen=True, slots=True)
class Packer:
    """`prefix` is the number of label positions, and `room` the number left for text."""

    vocabulary: Vocabulary
    prefix: int
    room: int
    pack: bool
    splits: Mapping[str, Sequence[int]]

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        labels: Sequence[str],
        recipe: Mapping[str, Any],
        splits: Mapping[str, Sequence[int]],
    ) -> Self:
        prefix = len(labels) if recipe["label_prefix"] else 0
        room = recipe["window"] - prefix - vocabulary.overhead
        return cls(vocabulary, prefix, room, recipe["pack"], splits)

    def lay_out(self, text: str, sentences: Sequence[Span]) -> Layout:
        return self.lay_out_words(text, [self._words(text, sentence) for sentence in sentences])

    def lay_out_words(self, text: str, by_sentence: Sequence[Sequence[Span]]) -> Layout:
        words = list(chain.from_iterable(by_sentence))
        pieces = [self.vocabulary.word(text[start:end]) for start, end in words]
        before = [0, *accumulate(map(len, pieces))]  # pieces before each word
        lengths = [len(sentence) for sentence in by_sentence if sentence]
        placeholders = [self.vocabulary.unknown] * self.prefix  # the network puts in the labels

        parts = []
        for seen, tagged in self._ranges([0, *accumulate(lengths)], before):
            ids = list(chain.from_iterable(pieces[seen.start : seen.stop]))
            window = self.vocabulary.pair(placeholders, ids)
            positions = np.array(before[tagged.start : tagged.stop], dtype=np.int64)
            parts.append(Part(window, tagged.start, positions - before[seen.start] + window.second))
        return Layout(words, lengths, parts)

    def _words(self, text: str, sentence: Span) -> list[Span]:
        words: list[Span] = []
        for start, end in split_words(text, *sentence):
            cuts = self.splits.get(text[start:end].lower())
            if cuts and cuts[-1] < end - start:
                words += pairwise([start, *(start + cut for cut in cuts), end])
            else:
                words.append((start, end))
        return words

    def _ranges(self, bounds: list[int], before: list[int]) -> Iterator[tuple[range, range]]:
        """Yield the words that each window sees, and those of them that it tags."""
        first = 0
        for start, end in pairwise(bounds):
            if start > first and not (self.pack and before[end] - before[first] <= self.room):
                yield range(first, start), range(first, start)
                first = start
            if before[end] - before[start] > self.room:
                yield from self._overlapping(start, end, before)
                first = end
        if first < bounds[-1]:
            yield range(first, bounds[-1]), range(first, bounds[-1])

    def _overlapping(
        self, start: int, end: int, before: list[int]
    ) -> Iterator[tuple[range, range]]:
        """Split a long sentence so that each word has some context on both sides."""
        margin, first = self.room // 8, start
        while first < end:
            left = bisect_left(before, before[first] - margin, start, first)
            right = bisect_right(before, before[left] + self.room, first, end + 1) - 1
            after = end if right == end else bisect_right(before, before[right] - margin) - 1
            after = max(after, first + 1)
            yield range(left, right), range(first, after)
            first = after
