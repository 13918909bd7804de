"""The words that a user searches for: as a query of the index, and as places in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from biosift.errors import InputError
from biosift.library.store.terms import phrase, stems, words
from biosift.text.annotations import Span

MAX_QUERY = 1_000  # characters

# What Porter's stemmer takes off a word. The index knows "regulation" only as "regul", so
# `regulat*` is looked up as each word that it could become with the rest of one of these.
_SUFFIXES = """ational tional ization ation ator alism iveness fulness ousness aliti ality iviti
ivity biliti bility icate ative alize iciti icity ical ance ence ancy ency izer able ible ably ally
ently ely ously ant ement ment ent ism ate iti ity ous ive ize ing ed ies logy ful ness""".split()
_TAILS = sorted({suffix[at:] for suffix in _SUFFIXES for at in range(len(suffix))})
_PIECE = re.compile(r"(?:[^\W_]|[\u0300-\u036f\xad\u200b-\u200f\u2060\ufeff])+")
_OPEN_START, _OPEN_END = re.compile(r"\W*?\*[^\W_]"), re.compile(r"[^\W_]-?\*\W*\Z")


@dataclass(frozen=True, slots=True)
class _Chunk:
    """What was typed between two spaces. A star at either end lets the word there go on."""

    parts: tuple[str, ...]
    open_start: bool
    open_end: bool

    @property
    def is_starred(self) -> bool:
        return self.open_start or self.open_end

    @property
    def pattern(self) -> str:
        """What a starred chunk is, in words that are joined and surrounded by spaces."""
        return " " * (not self.open_start) + " ".join(self.parts) + " " * (not self.open_end)

    def conditions(self) -> Iterator[str]:
        """Yield FTS5 queries that all hold where the chunk stands, and with no star only there."""
        if closed := self.parts[self.open_start : len(self.parts) - self.open_end]:
            yield phrase(closed)
        if self.open_end and not (self.open_start and len(self.parts) == 1):
            yield _starting(self.parts[-1])


@dataclass(frozen=True, slots=True)
class WordQuery:
    """Words that must all be present, in any case and inflection. It is false if there are none."""

    chunks: tuple[_Chunk, ...]

    @classmethod
    def parse(cls, query: str) -> Self:
        if len(query) > MAX_QUERY:
            raise InputError(
                f"The query is over the limit of {MAX_QUERY:,} characters. Shorten it."
            )
        chunks = tuple(
            _Chunk(tuple(parts), bool(_OPEN_START.match(typed)), bool(_OPEN_END.search(typed)))
            for typed in query.split()
            if (parts := words(typed))
        )
        if query.strip() and not chunks:
            raise InputError("The query has no letters or digits. Give words, such as VEGF.")
        return cls(chunks)

    def __bool__(self) -> bool:
        return bool(self.chunks)

    @property
    def is_starred(self) -> bool:
        """Whether the index finds too much, so that each hit needs `confirms`."""
        return any(chunk.is_starred for chunk in self.chunks)

    def for_index(self) -> str:
        """Return an FTS5 query, or nothing where the index cannot help, as with `*genesis`."""
        return " AND ".join(each for chunk in self.chunks for each in chunk.conditions())

    def confirms(self, text: str) -> bool:
        line = f" {' '.join(words(text))} "
        return all(chunk.pattern in line for chunk in self.chunks if chunk.is_starred)

    def spans(self, text: str) -> Iterator[Span]:
        """Yield the stretch of whole words that each match covers."""
        found = [
            (word, piece.span()) for piece in _PIECE.finditer(text) for word in words(piece[0])
        ]
        plain = [word for word, _ in found]
        stem = stems([*plain, *(part for chunk in self.chunks for part in chunk.parts)])
        for chunk in self.chunks:
            wanted, size = [stem[part] for part in chunk.parts], len(chunk.parts)
            for at in range(len(plain) - size + 1):
                run = plain[at : at + size]
                if (
                    chunk.pattern in f" {' '.join(run)} "
                    if chunk.is_starred
                    else [stem[word] for word in run] == wanted
                ):
                    yield found[at][1][0], found[at + size - 1][1][1]


def _starting(prefix: str) -> str:
    """Return an FTS5 query for at least every word that starts with `prefix`."""
    starts = [prefix[:length] for length in range(len(prefix), 0, -1)]
    stem = stems([*starts, *(prefix + tail for tail in _TAILS)])
    # FTS5 stems a prefix too, and would look for `phosphory*` under "phosphori".
    start = next(each for each in starts if prefix.startswith(stem[each]))
    others = {stem[word]: word for word in sorted(stem) if word.startswith(prefix)}
    choices = [phrase([word]) for each, word in others.items() if not each.startswith(stem[start])]
    return f"({' OR '.join([phrase([start]) + '*', *choices])})"
