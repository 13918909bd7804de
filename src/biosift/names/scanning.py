"""Find known names in running text, with no model."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from biosift.names import spelling

_Value = TypeVar("_Value")
_TOKEN = re.compile(r"[^\W_]+")
_BREAK = re.compile(r"[.,;:!?]\s|\n\s*\n")
# What makes another name of the one before it: the C of VEGF-C, or the 2 of Bcl-2.
_SUFFIX = re.compile(r"[-‐‑–](?:\d|[A-Zα-ω]\b|I{2,3}\b|(?:alpha|beta|gamma|delta)\b)|\.\d")
_MOST_TOKENS = 16


def scan(
    text: str,
    start: int,
    end: int | None,
    look_up: Callable[[str], _Value | None],
    may_go_on: Callable[[str], bool],
) -> Iterator[tuple[int, int, _Value]]:
    """Yield the longest stretches of whole words that `look_up` knows, from left to right.

    `may_go_on` says whether a stretch can be the start of a name.
    """
    end = len(text) if end is None else end
    tokens = [found.span() for found in _TOKEN.finditer(text, start, end)]
    done = start
    for first, (left, right) in enumerate(tokens):
        if left < done or not may_go_on(text[left:right]):
            continue
        ends = [right]
        for following, right in tokens[first + 1 : first + _MOST_TOKENS]:
            is_initial = ends[-1] - left == 1  # "E. coli"
            if _BREAK.search(text, ends[-1], following) and not is_initial:
                break
            ends.append(right)
            if not may_go_on(text[left:right]):
                break
        for right in reversed(ends):
            if not _SUFFIX.match(text, right, end) and (found := look_up(text[left:right])):
                is_open = text.count("(", left, right) > text.count(")", left, right)
                done = right + (is_open and text.startswith(")", right, end))
                yield left, done, found
                break


class PhraseTable(Generic[_Value]):
    """Names held in memory. They match in any spelling, but a short one only in its own case."""

    def __init__(self, names: Iterable[tuple[str, _Value]]) -> None:
        self._by_key: dict[str, list[tuple[str, _Value]]] = defaultdict(list)
        for name, value in names:
            self._by_key[spelling.key(name)].append((spelling.cased(name), value))
        self._keys = sorted(self._by_key)
        self._may_go_on = lru_cache(maxsize=8192)(self._starts_a_name)

    def get(self, text: str, *, any_case: bool = False) -> _Value | None:
        key = spelling.key(text)
        if key not in self._by_key and text.endswith("s") and len(key) > 3:
            text, key = text[:-1], key[:-1]
        if not (known := self._by_key.get(key)):
            return None
        seen = spelling.cased(text)
        same = (value for name, value in known if name == seen)
        close = (value for name, value in known if any_case or _fits(seen, name))
        return next(same, None) or next(close, None)

    def scan(self, text: str, start: int, end: int | None) -> Iterator[tuple[int, int, _Value]]:
        return scan(text, start, end, self.get, self._may_go_on) if self._keys else iter(())

    def _starts_a_name(self, text: str) -> bool:
        key = spelling.key(text).removesuffix("s")
        at = bisect_left(self._keys, key)
        return at < len(self._keys) and self._keys[at].startswith(key)


def _fits(seen: str, known: str) -> bool:
    """Say whether a name in another case is still that name. WAS is not "was"."""
    if len(known) > 4 or not known.isalpha():
        return True
    return known[1:].islower() and seen[1:].islower() and (known.islower() or len(known) > 3)
