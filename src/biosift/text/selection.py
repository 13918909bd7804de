"""Narrowing an output to some event types, to sentences that hold a word, or to an entity."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

from biosift.errors import InputError, option
from biosift.text.annotations import Annotation, Entity, Event, Link, Mark, Relation, Span
from biosift.text.document import Document
from biosift.text.spans import sentence_around, sentences_of

_HYPHEN = "[-\u2010-\u2015\u2212]"
# The type that a relation has when it was read from no event.
_TYPE_OF_EFFECT = {
    "increases": "Positive_regulation",
    "decreases": "Negative_regulation",
    "regulates": "Regulation",
    "binds": "Binding",
}


@dataclass(frozen=True, slots=True)
class Selection:
    """Keeps what has any of `types`, in a sentence with any of `words`, about any of `entities`.

    An empty one means all. `entities` are names as typed, and `is_named` tells their mentions.
    What is kept keeps all that it is built on, and the input's own entities and links stay.
    """

    types: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    is_named: Callable[[Mark], bool] | None = field(default=None, compare=False)

    @classmethod
    def parse(
        cls, types: Iterable[str], words: Iterable[str], *, known: Sequence[str]
    ) -> "Selection":
        """Take types as people type them: in any case, with spaces, or several with commas."""
        names = [part for name in types for part in ([name] if name in known else name.split(","))]
        phrases = {" ".join(word.split()) for word in words}
        if any(not phrase.strip("* ") for phrase in phrases):
            raise InputError(f"{option('match')} needs a word, such as VEGF or 'inhibit*'.")
        chosen = {_known_type(name, known) for name in names if name.strip()}
        return cls(tuple(sorted(chosen)), tuple(sorted(phrases)))

    def naming(self, names: Iterable[str], is_named: Callable[[Mark], bool]) -> "Selection":
        """Also require that an event or relation is about a mention that `is_named`."""
        return replace(self, entities=tuple(sorted(set(names))), is_named=is_named)

    @property
    def narrowing(self) -> dict[str, Any]:
        """The filters in force, as `Provenance.narrowed` records them."""
        filters = {"type": self.types, "match": self.words, "entity": self.entities}
        return {key: list(values) for key, values in filters.items() if values}

    def __bool__(self) -> bool:
        return bool(self.types or self.words or self.entities)

    def __call__(self, document: Document) -> Document:
        if not self or document.deleted:
            return document
        provenance = document.provenance and document.provenance.narrowed_by(**self.narrowing)
        return replace(document.focused(self._test(document)), provenance=provenance)

    def matches(self, text: str) -> list[Span]:
        """Return where `words` stand in a text."""
        return [found.span() for found in _pattern(self.words).finditer(text)] if self.words else []

    def _test(self, document: Document) -> Callable[[Annotation], bool]:
        index, named = document.by_id(), self._named(document)
        sentences = sentences_of(document) if self.words else ()
        holds = cache(lambda start, end: _pattern(self.words).search(document.text[start:end]))

        def wanted(each: Annotation) -> bool:
            if isinstance(each, Link) or (isinstance(each, Entity) and each.score is None):
                return True
            if self.types and _event_type(each, index) not in self.types:
                return False
            if self.entities and each not in named and named.isdisjoint(each.needs):
                return False
            mark = each if isinstance(each, Mark) else index.get(each.needs[0])
            if self.words and isinstance(mark, Mark):
                return bool(holds(*sentence_around(sentences, mark.start, mark.end)))
            return True

        return wanted

    def _named(self, document: Document) -> set[Mark | str]:
        """Return the mentions of `entities`, their ids, and those of the events built on them."""
        if not self.entities:
            return set()
        test = self.is_named or (lambda mark: bool(_pattern(self.entities).search(mark.text)))
        marks = [each for each in document.annotations() if isinstance(each, Mark) and test(each)]
        users = defaultdict(list)
        for event in document.events:
            for id in event.needs:
                users[id].append(event.id)
        ids = [mark.id for mark in marks if mark.id]
        for id in ids:  # which grows meanwhile
            ids += users.pop(id, ())
        return {*marks, *ids}


def asked_for(document: Document) -> list[Event]:
    """Return the events to list. One that a choice of types kept only as an argument is not."""
    types = document.provenance.narrowed.get("type") if document.provenance else None
    return [each for each in document.events if not isinstance(types, list) or each.type in types]


def _event_type(each: Annotation, index: dict[str, Annotation]) -> str | None:
    if isinstance(each, Relation):
        event = index.get(each.event or "")
        return event.type if isinstance(event, Event) else _TYPE_OF_EFFECT[each.effect]
    return None if isinstance(each, Entity) else each.type


def _known_type(name: str, known: Sequence[str]) -> str:
    spellings = {_plain(type): type for type in known}
    if name in known or _plain(name) in spellings:
        return name if name in known else spellings[_plain(name)]
    close = difflib.get_close_matches(_plain(name), spellings, n=1)
    guess = f" Did you mean {spellings[close[0]]}?" if close else ""
    raise InputError(
        f"{option('types', name.strip())}: no such event type.{guess} The types are: "
        f"{', '.join(sorted(known))}."
    )


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


@lru_cache(maxsize=8)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    """Match whole words in any case, so IL-1 does not find IL-10. A `*` lets a word go on."""
    choices = []
    for word in words:
        parts = (re.split(_HYPHEN, part) for part in word.strip("*").split())
        body = r"\s+".join(_HYPHEN.join(map(re.escape, part)) for part in parts)
        before = r"(?<![^\W_])" if word[0].isalnum() else ""
        after = r"(?![^\W_])" if word[-1].isalnum() else ""
        choices.append(before + body + after)
    return re.compile("|".join(choices), re.IGNORECASE)
