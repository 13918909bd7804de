"""Text as an encoder's pieces, and pairs of sequences as its input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from biosift.errors import ModelError
from biosift.files.decoding import repaired
from biosift.text.document import Span

POSITIONS = "positions"  # the input of a graph that can compute some positions' outputs alone
_WORD_PIECES = 16  # a longer word is a nucleotide sequence or the like, and its start describes it
_WORD_CHARACTERS = 100


@dataclass(frozen=True, slots=True)
class Window:
    """One input to a network. The second of its two sequences begins at `second`."""

    ids: NDArray[np.int64]
    types: NDArray[np.int64]
    second: int


@dataclass(frozen=True, slots=True)
class Pieces:
    ids: Sequence[int]
    offsets: Sequence[Span]

    def parts(self, size: int) -> Iterator["Pieces"]:
        """Cover the pieces with runs of at most `size` that overlap by a quarter."""
        overlap = size // 4
        for start in range(0, max(len(self.ids) - overlap, 1), size - overlap):
            yield Pieces(self.ids[start : start + size], self.offsets[start : start + size])


class Vocabulary:
    def __init__(self, tokenizer_json: str) -> None:
        self.json = tokenizer_json
        try:
            self._tokenizer = Tokenizer.from_str(tokenizer_json)
        except Exception as error:  # tokenizers raises nothing narrower
            raise ModelError(f"tokenizer.json is damaged ({error}). Copy it again.") from None
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a "[SEP]" in the text is text
        self.word = lru_cache(maxsize=50_000)(self._word)

        probe = self._tokenizer.encode("a", "a")
        first, second = (
            [n for n, sequence in enumerate(probe.sequence_ids) if sequence == which]
            for which in (0, 1)
        )
        ids, types = probe.ids, probe.type_ids
        self._before, self._after = ids[: first[0]], ids[second[-1] + 1 :]
        self._between = ids[first[-1] + 1 : second[0]]
        self._types = types[first[0]], types[second[0]]
        self.first = len(self._before)  # where the first sequence begins
        self.overhead = len(self._before + self._between + self._after)
        unknown = map(self._tokenizer.token_to_id, ("[UNK]", "<unk>"))
        self.unknown = next((id for id in unknown if id is not None), ids[-1])

    def pieces(self, text: str) -> Pieces:
        found = self._tokenizer.encode(repaired(text), add_special_tokens=False)
        return Pieces(found.ids, found.offsets)

    def _word(self, word: str) -> tuple[int, ...]:
        # Byte-level vocabularies know a word by the space before it.
        ids = self.pieces(f" {word[:_WORD_CHARACTERS]}").ids
        return tuple(ids[:_WORD_PIECES]) or (self.unknown,)

    def pair(self, first: Sequence[int], second: Sequence[int]) -> Window:
        head = [*self._before, *first, *self._between]
        ids = np.array([*head, *second, *self._after], dtype=np.int64)
        types = np.full(len(ids), self._types[0], dtype=np.int64)
        types[len(head) :] = self._types[1]
        return Window(ids, types, len(head))
