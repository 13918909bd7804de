"""An annotated document as windows, each with the tags, edges and frames that it should give."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from biosift.events.edges import Indices
from biosift.events.frames import MOST_ARGUMENTS
from biosift.events.schema import SIGNS, Schema
from biosift.events.tags import Tags, to_tags
from biosift.events.windows import Layout, Packer, passages
from biosift.text.annotations import Event, Mark, Span
from biosift.text.document import Document
from biosift.text.sentences import split_sentences
from biosift.training.tasks.corpora import Coverage, linked_effects, stated_effects
from biosift.training.tasks.labels import TagWriter, types_by_span
from biosift.training.tasks.task import Example
from biosift.training.tasks.triggers import own_tags, sentence_edges

UNKNOWN = -1  # an edge's outcome, where the corpus does not say
_FAR = "an argument in another sentence, or beyond the window"
Arguments = frozenset[tuple[str, int]]


@dataclass(frozen=True, slots=True)
class Gold:
    """One window's answers. `frames` gives each event's negation and speculation."""

    coverage: Coverage
    positions: Indices
    lengths: list[int]
    tags: Tags
    entity_tags: Tags
    nodes: Indices  # [nodes, 3]: first word, last word and type
    edges: dict[tuple[int, int], int]
    frames: dict[tuple[int, Arguments], tuple[bool, bool]]


@dataclass
class ExampleMaker:
    """`lost` lists, by cause, the events that no window can hold."""

    schema: Schema
    packer: Packer
    tag_writer: TagWriter
    lost: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def examples(self, document: Document, coverage: Coverage) -> Iterator[Example[Gold]]:
        sentences = split_sentences(document.text)
        if coverage.use.focus:
            sentences = [span for span in sentences if self._is_telling(document, span)]
        held: set[str] = set()
        triggers = types_by_span(document.triggers)
        for group in passages(document.text, sentences):
            layout = self.packer.lay_out(document.text, group)
            tags = self.tag_writer.tags(document.id, triggers, layout)
            placed = self._placed(document, layout)
            for part, bounds in sentence_edges(layout):
                first, after = bounds[0], bounds[-1]
                here = {
                    id: (start - first, end - first, type)
                    for id, (start, end, type) in placed.items()
                    if first <= start and end < after
                }
                rows = {row: n for n, row in enumerate(dict.fromkeys(here.values()))}
                nodes = np.array(list(rows), dtype=np.int64).reshape(-1, 3)
                sentence = np.searchsorted(bounds, nodes[:, 0] + first, side="right").tolist()
                numbers = {id: rows[row] for id, row in here.items()}
                edges, frames = self._linked(document, numbers, sentence, held)
                lengths = [right - left for left, right in pairwise(bounds)]
                named, own = self._entity_tags(nodes, after - first), own_tags(tags, first, after)
                gold = Gold(coverage, part.positions, lengths, own, named, nodes, edges, frames)
                yield Example([part.window], gold)
        for event in document.events:
            if event.id not in held:
                is_large = len(event.arguments) > MOST_ARGUMENTS
                cause = f"over {MOST_ARGUMENTS} arguments" if is_large else _FAR
                self.lost[f"have {cause}"].append(f"{document.id} {event.id}")

    def _is_telling(self, document: Document, sentence: Span) -> bool:
        """Whether a sentence holds a trigger, or two entities that might be linked."""
        start, end = sentence
        if document.triggers or not document.links:
            return any(start <= each.start < end for each in document.triggers)
        types = Counter(each.type for each in document.entities if start <= each.start < end)
        pairs = self.schema.pairs
        return any(b in types and a != b for a in types for b in pairs.get(a, ()))

    def _placed(self, document: Document, layout: Layout) -> dict[str, tuple[int, int, int]]:
        marks: Sequence[tuple[Mark, int]] = [
            *((each, self.schema.entity_types.index(each.type)) for each in document.entities),
            *((each, self.schema.event_number(each.type)) for each in document.triggers),
        ]
        return {
            mark.id: (*words, type)
            for mark, type in marks
            if (words := layout.covering(mark.start, mark.end))
        }

    def _entity_tags(self, nodes: Indices, words: int) -> Tags:
        """Of entities that overlap, the longest is tagged."""
        runs, taken = [], set[int]()
        for first, last, type in sorted(nodes.tolist(), key=lambda row: row[0] - row[1]):
            if type < len(self.schema.entity_types) and taken.isdisjoint(range(first, last + 1)):
                taken.update(range(first, last + 1))
                runs.append((first, last + 1, type))
        return to_tags(runs, words)

    def _linked(
        self, document: Document, numbers: dict[str, int], sentence: list[int], held: set[str]
    ) -> tuple[dict[tuple[int, int], int], dict[tuple[int, Arguments], tuple[bool, bool]]]:
        outcome = self.schema.outcomes.index
        events: list[Event] = [each for each in document.events if each.trigger in numbers]
        numbers = numbers | {event.id: numbers[event.trigger] for event in events}
        edges, frames = dict[tuple[int, int], int](), {}
        for event in events:
            node = numbers[event.id]
            near = [
                (each.plain_role, numbers[each.to])
                for each in event.arguments
                if each.to in numbers and sentence[numbers[each.to]] == sentence[node]
            ]
            edges |= {(node, other): outcome(role) for role, other in near}
            if len(near) == len(event.arguments) <= MOST_ARGUMENTS:
                held.add(event.id)
                frames[node, frozenset(near)] = event.negated, event.speculated
        if self.schema.pairs:
            for agent, effect, target in linked_effects(document) + stated_effects(document):
                if agent.id in numbers and target.id in numbers:
                    known = outcome(effect) if effect in SIGNS else UNKNOWN
                    edges[numbers[agent.id], numbers[target.id]] = known
        return edges, frames
