"""Narrowing an output to some event types, or to the sentences that hold a word."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from biosift.errors import InputError
from biosift.text.document import Document
from biosift.text.spans import sentence_around, sentences_of

_HYPHEN = "[-\u2010-\u2015\u2212]"


@dataclass(frozen=True, slots=True)
class Selection:
    """Keeps the triggers of any of `types` whose sentence holds any of `words`. Empty means all."""

    types: tuple[str, ...] = ()
    words: tuple[str, ...] = ()

    @classmethod
    def parse(
        cls, types: Iterable[str], words: Iterable[str], *, known: Sequence[str]
    ) -> "Selection":
        """Take types as people type them: in any case, with spaces, or several with commas."""
        names = [part for name in types for part in ([name] if name in known else name.split(","))]
        phrases = {" ".join(word.split()) for word in words}
        if any(not phrase.strip("* ") for phrase in phrases):
            raise InputError("--match needs a word, such as VEGF or 'inhibit*'.")
        chosen = {_known_type(name, known) for name in names if name.strip()}
        return cls(tuple(sorted(chosen)), tuple(sorted(phrases)))

    def __bool__(self) -> bool:
        return bool(self.types or self.words)

    def __call__(self, document: Document) -> Document:
        if not self or not document.triggers:
            return document
        kept = [t for t in document.triggers if not self.types or t.type in self.types]
        if self.words:
            pattern, sentences = _pattern(self.words), sentences_of(document)
            holds = cache(lambda start, end: bool(pattern.search(document.text[start:end])))
            kept = [t for t in kept if holds(*sentence_around(sentences, t.start, t.end))]
        return replace(document, triggers=tuple(kept))


def _known_type(name: str, known: Sequence[str]) -> str:
    spellings = {_plain(type): type for type in known}
    if name in known or _plain(name) in spellings:
        return name if name in known else spellings[_plain(name)]
    close = difflib.get_close_matches(_plain(name), spellings, n=1)
    guess = f" Did you mean {spellings[close[0]]}?" if close else ""
    raise InputError(
        f"--type {name.strip()}: no such event type.{guess} The types are: "
        f"{', '.join(sorted(known))}."
    )


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


@lru_cache(maxsize=8)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words in any case, so IL-1 does not find IL-10. A `*` at either end lifts that."""
    choices = []
    for word in words:
        parts = (re.split(_HYPHEN, part) for part in word.strip("*").split())
        body = r"\s+".join(_HYPHEN.join(map(re.escape, part)) for part in parts)
        before = r"(?<![^\W_])" if word[0].isalnum() else ""
        after = r"(?![^\W_])" if word[-1].isalnum() else ""
        choices.append(before + body + after)
    return re.compile("|".join(choices), re.IGNORECASE)
