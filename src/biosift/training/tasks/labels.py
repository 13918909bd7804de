"""From a corpus's annotations to labels and tags, with an account of what tags cannot hold."""

import warnings
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from biosift.errors import BiosiftWarning
from biosift.events.tags import Run, Tags, to_tags
from biosift.events.windows import Layout
from biosift.text.document import Document, Entity, Span, Trigger
from biosift.text.words import split_words


def types_by_span(marks: Iterable[Trigger | Entity]) -> dict[Span, list[str]]:
    types = defaultdict(set)
    for mark in marks:
        start = mark.start + len(mark.text) - len(mark.text.lstrip())  # a careless selection
        types[start, start + len(mark.text.strip())].add(mark.type)
    return {span: sorted(names) for span, names in types.items()}


def find_labels(documents: Sequence[Document], min_joined: int, seed: int) -> list[str]:
    """Every type, and each set of types that shares a span often enough, in a seeded order."""
    sets = Counter(
        " ".join(types) for each in documents for types in types_by_span(each.triggers).values()
    )
    labels = {type for joined in sets for type in joined.split()}
    labels |= {joined for joined, count in sets.items() if count >= min_joined}
    return Random(seed).sample(sorted(labels), len(labels))


def find_splits(documents: Sequence[Document]) -> dict[str, list[int]]:
    """Where to cut the words that mostly have a trigger inside them, as anti[angiogenic] has."""
    cuts: defaultdict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for document in documents:
        spans = types_by_span(document.triggers)
        edges = sorted({edge for span in spans for edge in span})
        for start, end in split_words(document.text):
            inner = edges[bisect_left(edges, start + 1) : bisect_left(edges, end)]
            if inner or (start, end) in spans:
                cuts[document.text[start:end].lower()][tuple(e - start for e in inner)] += 1
    usual = {word: counts.most_common(1)[0][0] for word, counts in sorted(cuts.items())}
    return {word: list(places) for word, places in usual.items() if places}


@dataclass
class TagWriter:
    """Turns annotations into tags. `lost` lists, by cause, those that it could not."""

    labels: Sequence[str]
    frequency: Mapping[str, int]
    lost: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def tags(self, id: str, spans: Mapping[Span, Sequence[str]], layout: Layout) -> Tags:
        firsts = {start: n for n, (start, _) in enumerate(layout.words)}
        afters = {end: n + 1 for n, (_, end) in enumerate(layout.words)}
        sentence = [n for n, length in enumerate(layout.lengths) for _ in range(length)]
        runs: list[Run] = []
        taken: set[int] = set()
        for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span)):
            if not layout.words or not layout.words[0][0] <= start < layout.words[-1][1]:
                continue  # in another passage
            types, where = spans[start, end], f"{id} at {start}-{end}"
            if start not in firsts or end not in afters or start == end:
                self.lost["start or end inside a word"] += [where] * len(types)
            elif sentence[firsts[start]] != sentence[afters[end] - 1]:
                self.lost["cross the end of a sentence"] += [where] * len(types)
            elif taken.intersection(words := range(firsts[start], afters[end])):
                self.lost["overlap a longer one"] += [where] * len(types)
            else:
                label = " ".join(types)
                if label not in self.labels:
                    label = max(types, key=self.frequency.__getitem__)
                    self.lost["are a rare second type on a span"] += [where] * (len(types) - 1)
                taken.update(words)
                runs.append((words.start, words.stop, self.labels.index(label)))
        return to_tags(runs, len(layout.words))


def warn_of_lost(lost: Mapping[str, Sequence[str]], total: int, things: str) -> None:
    for cause, places in lost.items():
        warnings.warn(
            f"{len(places):,} of {total:,} {things} cannot be learned, because they "
            f"{cause}: {', '.join(places[:3])}{', ...' if places[3:] else ''}",
            BiosiftWarning,
            stacklevel=2,
        )
