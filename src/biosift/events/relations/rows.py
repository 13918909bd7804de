"""A document's relations as flat rows, with the species and the cells that they were seen in."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from biosift.events.relations.query import RelationQuery
from biosift.events.relations.signs import signed_word
from biosift.formats.record import rounded_score
from biosift.formats.relation_rows import RelationRow
from biosift.names.linker import Linker
from biosift.text.annotations import Entity, Mark, Relation, Span, Trigger
from biosift.text.citation import fact, link, section_at, sections
from biosift.text.document import Document
from biosift.text.spans import sentence_around, sentences_of
from biosift.text.type_names import common_name
from biosift.text.years import year_of

_AROUND = 1_000  # characters of a sentence on each side of its relation
_PLACES = frozenset(
    {"Cell", "Tissue", "Organ", "Multi-tissue_structure", "Developing_anatomical_structure"}
    | {"Cancer", "Pathological_formation"}
)
_ANY_PLACE = frozenset(
    {"cell", "cells", "cellular", "cell line", "cell lines", "tissue", "tissues"}
)


def rows(
    document: Document, linker: Linker, query: RelationQuery | None = None
) -> Iterator[RelationRow]:
    """Yield a row for each relation that `query` wants. A binding is turned to fit it."""
    query = query or RelationQuery()
    if not document.relations or not query.accepts_year(year_of(document)):
        return
    paper = _Paper(document, linker)
    for relation in filter(query.accepts, document.relations):
        agent, target = paper.marks[relation.agent], paper.marks[relation.target]
        if not query.accepts_ends(agent, target):
            agent, target = target, agent
            if relation.effect != "binds" or not query.accepts_ends(agent, target):
                continue
        row = paper.row(relation, agent, target)
        if not query.species or query.species.intersection((row.species or "").split("; ")):
            yield row


class _Paper:
    def __init__(self, document: Document, linker: Linker) -> None:
        self._document, self._linker = document, linker
        self._sentences, self._sections = sentences_of(document), sections(document)
        self.marks = {id: m for id, m in document.by_id().items() if isinstance(m, Mark)}

    def row(self, relation: Relation, agent: Mark, target: Mark) -> RelationRow:
        document = self._document
        left, right = min(agent.start, target.start), max(agent.end, target.end)
        first, last = sentence_around(self._sentences, left, right)
        start, end = max(first, left - _AROUND), min(last, right + _AROUND)
        word = signed_word(document.text, target)  # "A decreases antitumor" would read backwards
        return RelationRow(
            id=document.id,
            agent=document.text[agent.start : agent.end],
            effect=relation.effect,
            target=document.text[target.start : target.end],
            aspect=relation.aspect,
            negated=relation.negated,
            speculated=relation.speculated,
            sentence="…" * (start > first) + document.text[start:end] + "…" * (end < last),
            score=rounded_score(relation),
            agent_name=agent.name,
            target_name=target.name or (word and word["stem"]),
            stated=relation.stated or relation.effect,
            perturbation=relation.perturbation,
            species="; ".join(self._species(start, end) or self._only_species) or None,
            context="; ".join(self._context((start, end), agent, target)) or None,
            link=link(document) or None,
            title=fact(document, "title") or None,
            year=year_of(document),
            journal=fact(document, "journal") or None,
            doi=fact(document, "doi") or None,
            retracted=document.meta.get("retracted") is True,
            section=section_at(self._sections, left) or None,
            agent_id=agent.identifier,
            agent_type=agent.type,
            agent_start=agent.start,
            agent_end=agent.end,
            target_id=target.identifier,
            target_type=target.type,
            target_start=target.start,
            target_end=target.end,
            source=fact(document, "source") or None,
        )

    def _species(self, start: int, end: int) -> list[str]:
        found = self._linker.species(self._document.text, start, end)
        return list(dict.fromkeys(each.name for each in found if each.name))

    @cached_property
    def _only_species(self) -> list[str]:
        named = self._species(0, len(self._document.text))
        return named if len(named) == 1 else []

    @cached_property
    def _places(self) -> list[Entity]:
        places = (
            each
            for each in self._document.entities
            if common_name(each.type) in _PLACES and each.text.lower() not in _ANY_PLACE
        )
        return sorted(places, key=lambda each: each.start)

    @cached_property
    def _parts(self) -> set[tuple[str, str]]:
        """The ids of each trigger and of what takes part in its events."""
        return {(e.trigger, each.to) for e in self._document.events for each in e.arguments}

    def _context(self, sentence: Span, agent: Mark, target: Mark) -> list[str]:
        """Return the cells that undergo a process, or else all that the sentence names."""
        first, last = (bisect_left(self._places, at, key=lambda e: e.start) for at in sentence)
        places = [each for each in self._places[first:last] if each not in (agent, target)]
        if isinstance(target, Trigger):
            places = [each for each in places if (target.id, each.id) in self._parts] or places
        return list(dict.fromkeys(each.text for each in places))
