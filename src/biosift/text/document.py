"""The record that travels from reading to writing, and the changes that keep its links valid."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any, Self, TypeVar

from biosift.text.annotations import Annotation, Entity, Event, Link, Mark, Relation, Span, Trigger
from biosift.text.provenance import Provenance

__all__ = ["Document", "Entity", "Span", "Trigger"]

# Each layer of annotations: its field in a Document, and the letter that starts its ids.
_LAYERS: dict[type, tuple[str, str]] = {
    Entity: ("entities", "T"),
    Trigger: ("triggers", "T"),
    Event: ("events", "E"),
    Relation: ("relations", ""),
    Link: ("links", "R"),
}
_Marked = TypeVar("_Marked", bound=Mark)


@dataclass(frozen=True, slots=True)
class Document:
    """An article or a piece of text, with its annotations.

    `sentences` is empty and `provenance` is None until a model has read it.
    """

    id: str
    text: str
    meta: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    sentences: tuple[Span, ...] = field(default=(), kw_only=True)
    triggers: tuple[Trigger, ...] = field(default=(), kw_only=True)
    entities: tuple[Entity, ...] = field(default=(), kw_only=True)
    deleted: bool = field(default=False, kw_only=True)  # a PubMed DeleteCitation: only `id` is set
    events: tuple[Event, ...] = field(default=(), kw_only=True)
    relations: tuple[Relation, ...] = field(default=(), kw_only=True)
    links: tuple[Link, ...] = field(default=(), kw_only=True)
    provenance: Provenance | None = field(default=None, kw_only=True, compare=False)

    def annotations(self) -> Iterator[Annotation]:
        return chain.from_iterable(getattr(self, name) for name, _ in _LAYERS.values())

    def by_id(self) -> dict[str, Annotation]:
        """Return a new index, for following the ids in events and relations."""
        return {each.id: each for each in self.annotations() if each.id}

    def numbered(self) -> Self:
        """Give an id to each annotation that has none. The others keep theirs."""
        taken = self.by_id()
        free = {letter: unused_ids(letter, taken) for _, letter in _LAYERS.values()}

        def named(each: Any) -> Annotation:
            letter = _LAYERS[type(each)][1]
            result: Annotation = (
                each if each.id or not letter else replace(each, id=next(free[letter]))
            )
            return result

        return self._holding(map(named, self.annotations()))

    def filtered(self, keep: Callable[[Annotation], object]) -> Self:
        """Drop the annotations that `keep` rejects, and all that are built on them."""
        return self._holding(_standing([each for each in self.annotations() if keep(each)]))

    def focused(self, wanted: Callable[[Annotation], object]) -> Self:
        """Keep the `wanted` annotations and all that they are built on. Drop the rest."""
        index, needed = self.by_id(), set[str]()
        waiting = [id for each in self.annotations() if wanted(each) for id in each.needs]
        while waiting:
            if (id := waiting.pop()) in index and id not in needed:
                needed.add(id)
                waiting += index[id].needs
        return self.filtered(lambda each: each.id in needed or wanted(each))

    def without_predictions(self) -> Self:
        """Return the document as it was before any model read it."""
        meta = dict(self.meta)
        if Provenance.from_json(meta.get("model")):
            del meta["model"]
        kept = self.filtered(lambda each: each.score is None)
        return replace(kept, meta=meta, sentences=(), provenance=None)

    def sliced(self, start: int, end: int) -> Self:
        """Return a stretch of the text, with the annotations that lie wholly within it."""
        return next(self.slices([(start, end)]))

    def slices(self, spans: Iterable[Span]) -> Iterator[Self]:
        """Slice the document to many spans, at the cost of one pass. `meta` stays as it is."""
        everything = list(self.annotations())
        marks = sorted((e.start, n) for n, e in enumerate(everything) if isinstance(e, Mark))
        built_on = defaultdict(list)
        for n, each in enumerate(everything):
            if each.needs:
                built_on[each.needs[0]].append(n)
        for start, end in spans:
            found = [n for _, n in marks[bisect_left(marks, (start,)) : bisect_left(marks, (end,))]]
            for n in found:  # which grows meanwhile
                found += built_on.get(everything[n].id, ())
            inside = [
                _shifted(each, -start) if isinstance(each, Mark) else each
                for each in (everything[n] for n in sorted(set(found)))
                if not isinstance(each, Mark) or each.end <= end
            ]
            first = max(bisect_left(self.sentences, (start,)) - 1, 0)
            sentences = tuple(
                (max(left, start) - start, min(right, end) - start)
                for left, right in self.sentences[first : bisect_left(self.sentences, (end,))]
                if min(right, end) > start
            )
            yield self._holding(_standing(inside), text=self.text[start:end], sentences=sentences)

    def _holding(self, annotations: Iterable[Annotation], **changes: Any) -> Self:
        layers: dict[str, list[Annotation]] = {name: [] for name, _ in _LAYERS.values()}
        for each in annotations:
            layers[_LAYERS[type(each)][0]].append(each)
        changes |= {name: tuple(held) for name, held in layers.items()}
        return replace(self, **changes)


def unused_ids(letter: str, taken: Iterable[str]) -> Iterator[str]:
    """Yield T1, T2 and so on, less those that are `taken`."""
    used = set(taken)
    return (id for number in count(1) if (id := f"{letter}{number}") not in used)


def _standing(annotations: list[Annotation]) -> list[Annotation]:
    """Drop each annotation that needs an absent one, and so on upwards."""
    present = {each.id for each in annotations}
    users = defaultdict(list)
    for each in annotations:
        for id in each.needs:
            users[id].append(each.id)
    lost = [id for id in users if id not in present]
    while lost:
        for id in users.pop(lost.pop(), ()):
            if id and id in present:
                present.remove(id)
                lost.append(id)
    ids = frozenset(present)
    return [each.within(ids) for each in annotations if ids.issuperset(each.needs)]


def _shifted(mark: _Marked, by: int) -> _Marked:
    fragments = tuple((start + by, end + by) for start, end in mark.fragments)
    return replace(mark, start=mark.start + by, end=mark.end + by, fragments=fragments)
