"""Link the names in documents and questions to identifiers."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from typing import Any, Self, TypeVar

from biosift.names import lexicon, spelling
from biosift.names.boundaries import whole_mention
from biosift.names.identifiers import TYPES, Kind, kind_of_type, normal_identifier
from biosift.names.matching import LONGEST, Matcher, Meaning
from biosift.names.mending import mended
from biosift.names.own import OWN_PREFIX, OwnName, OwnNames
from biosift.names.paper import meanings_in
from biosift.names.query import NamedThing, NameQuery
from biosift.names.scanning import PhraseTable, scan
from biosift.names.untyped import in_prose, of_any_kind, plain_names
from biosift.text.annotations import Entity, Mark, Span, Trigger
from biosift.text.document import Document

MOST_SYNONYMS = 40
_Marked = TypeVar("_Marked", bound=Mark)
# Triggers of these types say what is done to something else, and are no process of their own.
_NO_PROCESS = re.compile("(?i)regulation|activation|expression|binding|planned|catalysis")
_IN_A_NAME = re.compile(r"(?i)[\s-](?:induc[ia]ble|responsive|response el|protein|factor|cognate)")
_BINOMIAL = re.compile(r"\b[A-Z](?:[a-z]{2,}|\.) [a-z]{3,}\b")


class Linker:
    """Gives names their identifiers and standard names. Make one with `load`.

    `own` holds a lab's own names, which win. Threads may share a linker.
    """

    def __init__(self, own: OwnNames, matcher: Matcher | None = None) -> None:
        self.own, self._given_matcher = own, matcher

    @classmethod
    def load(cls, vocabulary: str | os.PathLike[str] | OwnNames | None = None) -> Self:
        """Read a lab's table of names, if there is one. The lexicon opens at its first use."""
        if vocabulary is None or isinstance(vocabulary, OwnNames):
            return cls(vocabulary or OwnNames())
        return cls(OwnNames.read(vocabulary))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.own,)

    def __call__(self, document: Document) -> Document:
        """Link the entities that have no identifier, and the triggers that name a process."""
        entities = [self._as_own(entity) for entity in document.entities]
        mentions = {
            number: whole_mention(document.text, entity, kind, self._matcher)
            for number, entity in enumerate(entities)
            if not entity.identifier and (kind := kind_of_type(entity.type))
        }
        if mentions:
            found = meanings_in(document.text, list(mentions.values()), self._matcher)
            for number, meaning in zip(mentions, found, strict=True):
                entities[number] = self._linked(entities[number], meaning)
        triggers = tuple(map(self._as_process, document.triggers))
        return replace(document, entities=tuple(entities), triggers=triggers)

    def mended(
        self, text: str, span: Span, found: Sequence[Entity], others: Sequence[Mark] = ()
    ) -> list[Entity]:
        """Correct a model's types, and add the genes, chemicals and diseases that it missed."""
        return mended(text, span, found, others, self._matcher)

    def own_entities(self, text: str, start: int = 0, end: int | None = None) -> list[Entity]:
        """Find the lab's own names in a stretch of text."""
        return _entities(text, self._own_table.scan(text, start, end))

    def conditions(self, text: str, start: int = 0, end: int | None = None) -> list[Entity]:
        """Find conditions, such as hypoxia or shear stress, in a stretch of text."""
        found = _added("condition").scan(text, start, end)
        return _entities(text, (each for each in found if not _IN_A_NAME.match(text, each[1])))

    def species(self, text: str, start: int = 0, end: int | None = None) -> list[Entity]:
        """Find the common and the Latin names of species in a stretch of text."""
        found = list(_added("species").scan(text, start, end))
        covered = {left for left, _, _ in found}
        for latin in _BINOMIAL.finditer(text, start, len(text) if end is None else end):
            senses = self._matcher.lexicon.senses("key", spelling.key(latin[0]))
            taxon = next((each.identifier for each in senses if each.kind == "species"), None)
            if taxon and latin.start() not in covered:
                thing = OwnName(self.name(taxon) or latin[0], (), TYPES["species"], taxon)
                found.append((*latin.span(), thing))
        return _entities(text, sorted(found, key=lambda each: each[0]))

    def query(self, name: str) -> NameQuery:
        """Return the test for a name or an identifier that a user typed."""
        name = " ".join(name.split())
        if self.name(identifier := normal_identifier(name)):
            return self._query(name, [identifier])
        if own := self._own_table.get(name, any_case=True):
            return self._query(name, [own.identifier])
        return self._query(identifier, [m.identifier for m in of_any_kind(name, self._matcher)])

    def names_in(self, question: str) -> list[NamedThing]:
        """Find the names in a short text, by the lexicon alone."""

        def look_up(words: str) -> list[str]:
            if own := self._own_table.get(words):
                return [own.identifier]
            return [each.identifier for each in in_prose(words, self._matcher)]

        return [
            NamedThing(
                start,
                end,
                question[start:end],
                self.kind(found[0]),
                found[0],
                self.name(found[0]) or "",
                self.synonyms(found[0]),
                self._query(question[start:end], found),
            )
            for start, end, found in scan(question, 0, None, look_up, lambda w: len(w) < LONGEST)
        ]

    def kind(self, identifier: str) -> Kind | None:
        """Say what an identifier stands for. A family is a gene."""
        if own := self._own_things.get(identifier):
            return kind_of_type(own.type)
        concept = self._matcher.lexicon.concept(identifier)
        return concept.kind if concept else None

    def is_drug(self, identifier: str) -> bool:
        """Say whether a chemical is a known drug. A lab's own chemical counts as one."""
        concept = self._matcher.lexicon.concept(identifier)
        return concept.is_drug if concept else self.kind(identifier) == "chemical"

    def name(self, identifier: str) -> str | None:
        """Return the standard name, or None for an unknown identifier."""
        known = self._own_things.get(identifier) or self._matcher.lexicon.concept(identifier)
        return known.name if known else None

    def synonyms(self, identifier: str) -> tuple[str, ...]:
        """Return the names that mean this thing before any other, the standard one first."""
        own, concept = self._own_things.get(identifier), self._matcher.lexicon.concept(identifier)
        names = [own.name, *own.synonyms] if own else []
        if concept:
            names += [concept.name, *islice(plain_names(concept, self._matcher), MOST_SYNONYMS)]
        first = {" ".join(re.findall(r"\w+", name.lower())): name for name in reversed(names)}
        return tuple(name for name in dict.fromkeys(names) if name in first.values())

    def members(self, identifier: str) -> frozenset[str]:
        """Return a family's genes and subfamilies, at any depth."""
        return self._matcher.lexicon.members(identifier)

    @property
    def _matcher(self) -> Matcher:
        return self._given_matcher or _matcher(lexicon.bundled())

    @cached_property
    def _own_things(self) -> dict[str, OwnName]:
        return {thing.identifier: thing for thing in reversed(self._completed)}

    @cached_property
    def _own_table(self) -> PhraseTable[OwnName]:
        things = self._own_things  # rows that share an identifier share its standard name
        return PhraseTable(
            (name, things[each.identifier])
            for each in self._completed
            for name in (each.name, *each.synonyms)
        )

    @cached_property
    def _completed(self) -> list[OwnName]:
        """The lab's names, with a type and an identifier where the table gives none."""
        completed = []
        for thing in self.own.things:
            kind = kind_of_type(thing.type)
            meant = [] if thing.identifier else of_any_kind(thing.name, self._matcher)
            concepts = (self._matcher.lexicon.concept(each.identifier) for each in meant)
            same = (
                each.identifier
                for each in concepts
                if each and spelling.key(each.name) == spelling.key(thing.name)
                if not thing.type or each.kind == kind
            )
            identifier = thing.identifier or next(same, OWN_PREFIX + thing.name.replace(" ", "_"))
            concept = self._matcher.lexicon.concept(identifier)
            type = thing.type or TYPES.get(concept.kind if concept else "gene", TYPES["condition"])
            completed.append(replace(thing, type=type, identifier=identifier))
        return completed

    def _query(self, name: str, meant: Iterable[str]) -> NameQuery:
        identifiers = set(meant)
        for each in list(identifiers):
            concept = self._matcher.lexicon.concept(each)
            identifiers.update(self.members(each), concept.namesakes if concept else ())
        return NameQuery(name, frozenset(identifiers))

    def _as_own(self, mark: _Marked) -> _Marked:
        if self.own and not mark.identifier and (own := self._own_table.get(mark.text)):
            return replace(mark, identifier=own.identifier, name=own.name)
        return mark

    def _as_process(self, trigger: Trigger) -> Trigger:
        if trigger.identifier or _NO_PROCESS.search(trigger.type):
            return trigger
        return self._linked(
            trigger, next(iter(self._matcher.meanings(trigger.text, "process")), None)
        )

    def _linked(self, mark: _Marked, meaning: Meaning | None) -> _Marked:
        if meaning is None:
            return mark
        return replace(mark, identifier=meaning.identifier, name=self.name(meaning.identifier))


_matcher = cache(Matcher)


@cache
def _added(kind: Kind) -> PhraseTable[OwnName]:
    return PhraseTable(
        (name, OwnName(record.name, (), TYPES[kind], record.identifier))
        for record in lexicon.additions()
        if record.kind == kind
        for name in (record.name, *(name for _, name in record.names))
    )


def _entities(text: str, found: Iterable[tuple[int, int, OwnName]]) -> list[Entity]:
    return [
        Entity(start, end, text[start:end], thing.type, thing.identifier, thing.name, 1.0)
        for start, end, thing in found
    ]
