"""What several formats need to know about spans of text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from biosift.text.document import Document, Span

# Tabs, and everything at which some reader ends a line.
BREAKS = re.compile("[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
# What XML and HTML cannot hold, and what a terminal would obey.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_RARE_BREAKS = re.compile("[\v\f\x1c-\x1e\x85]")


class _Spanned(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


_T = TypeVar("_T", bound=_Spanned)


@dataclass(frozen=True, slots=True)
class Group(Generic[_T]):
    """Annotations that overlap, with the stretch of text that they cover together."""

    start: int
    end: int
    members: tuple[_T, ...]


def groups(annotations: Iterable[_T]) -> list[Group[_T]]:
    found: list[list[_T]] = []
    end = 0
    for annotation in sorted(annotations, key=lambda item: (item.start, item.end)):
        if not found or annotation.start >= end:
            found.append([])
        found[-1].append(annotation)
        end = max(end, annotation.end)
    return [Group(items[0].start, max(item.end for item in items), tuple(items)) for items in found]


def cut(length: int, points: Iterable[int], whole: Sequence[Group[_T]]) -> list[Span]:
    """Divide a text at `points`, except at those that lie inside one of the groups."""
    starts, edges = [group.start for group in whole], [0]
    for point in sorted(set(points)):
        before = bisect_right(starts, point - 1) - 1
        if 0 < point < length and (before < 0 or whole[before].end <= point):
            edges.append(point)
    return list(zip(edges, [*edges[1:], length], strict=True))


def one_line(text: str) -> str:
    """Put a space for each tab and line break, which keeps every offset."""
    return BREAKS.sub(" ", text)


def without_controls(text: str) -> str:
    """Replace control characters but tab, CR and LF one for one, which keeps every offset."""
    return _CONTROLS.sub("\ufffd", _RARE_BREAKS.sub(" ", text))


def sentences_of(document: Document) -> Sequence[Span]:
    """Return a document's sentences, splitting the text if it has none, as a corpus's has not."""
    if document.sentences:
        return document.sentences
    from biosift.text.sentences import split_sentences

    return split_sentences(document.text)


def sentence_around(sentences: Sequence[Span], start: int, end: int) -> Span:
    """Return the sentence of a span, or the several that it crosses."""
    first = bisect_right(sentences, start, key=lambda span: span[1])
    last = bisect_right(sentences, end - 1, key=lambda span: span[0]) - 1
    if first > last:
        return start, end
    return min(start, sentences[first][0]), max(end, sentences[last][1])


_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Replace control characters, so that a user's text cannot drive the terminal."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r", " "))
