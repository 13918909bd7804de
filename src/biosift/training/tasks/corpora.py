"""Corpora that each label only some things, read under one set of type names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from biosift.events.frames import MOST_ARGUMENTS
from biosift.events.relations import from_events, unturned
from biosift.events.schema import Schema
from biosift.files.folders import ANNOTATION_SUFFIXES, walk
from biosift.formats.readers import read
from biosift.formats.readers.standoff import read_corpus
from biosift.text.annotations import Effect, Entity, Event, Mark
from biosift.text.document import Document
from biosift.text.type_names import LINK_EFFECTS, common_name
from biosift.training.recipe import CorpusUse, EventRecipe

# The pairs whose effect is scored directly, as well as read from events.
_AGENTS, _TARGETS = ("Simple_chemical", "Gene_or_gene_product"), ("Gene_or_gene_product",)


@dataclass(frozen=True, slots=True)
class Annotated:
    """A document, and the name of the corpus whose conventions it follows."""

    document: Document
    corpus: str


@dataclass(frozen=True, slots=True)
class Coverage:
    """What a corpus labels wherever it occurs. Only of these is an unlabelled word no example."""

    use: CorpusUse
    entity_types: frozenset[str]
    event_types: frozenset[str]
    agent_types: frozenset[str]  # of its links

    @classmethod
    def of(cls, documents: Sequence[Document], use: CorpusUse | None = None) -> "Coverage":
        use = use or CorpusUse()
        entities = {each.type for document in documents for each in document.entities}
        events = {each.type for document in documents for each in document.triggers}
        agents = {a.type for document in documents for a, _, _ in linked_effects(document)}
        return cls(
            use,
            frozenset(() if use.selective else entities | set(use.absent)),
            frozenset(events and events | set(use.absent)),
            frozenset(agents),
        )


def read_annotated(path: Path, recipe: EventRecipe, encoding: str) -> list[Annotated]:
    """Read a standoff folder, or files of entities such as PubTator's and BioC's."""
    if path.is_dir() and any(file.suffix.lower() in ANNOTATION_SUFFIXES for file in walk(path)):
        documents = read_corpus(path, encoding=encoding)
    else:
        documents = list(read(path, encoding=encoding))
    if not any(each.entities or each.triggers for each in documents):
        return []
    name = next((part for part in (path.stem, *path.parts[::-1]) if part in recipe.corpora), "")
    ignored = recipe.use(name).ignore
    if not name and not any(each.triggers for each in documents):
        # Unnamed corpora with events are taken for parts of one. Others go by what they label.
        name = " ".join(sorted({entity.type for each in documents for entity in each.entities}))
    return [Annotated(_settled(each, ignored, recipe.common_names), name) for each in documents]


def _settled(document: Document, ignored: Sequence[str], renames: bool) -> Document:
    """Drop the `ignored` entities, but keep the events that they were arguments of."""
    document = document.numbered()
    gone = {entity.id for entity in document.entities if entity.type in ignored}

    def name(type: str, words: str = "") -> str:
        return common_name(type, words) if renames else type

    events = (
        replace(e, type=name(e.type), arguments=tuple(a for a in e.arguments if a.to not in gone))
        for e in document.events
    )
    return replace(
        document,
        meta={},  # where a file lies is no part of the data
        entities=tuple(replace(e, type=name(e.type, e.text)) for e in document.entities),
        triggers=tuple(replace(each, type=name(each.type)) for each in document.triggers),
        events=tuple(events),
    ).filtered(lambda each: each.id not in gone)


def linked_effects(document: Document) -> list[tuple[Entity, Effect, Entity]]:
    """Return the links that say that one entity increases or decreases another."""
    entities = {entity.id: entity for entity in document.entities} if document.links else {}
    return [
        (entities[link.needs[0]], LINK_EFFECTS[link.type], entities[link.needs[1]])
        for link in document.links
        if link.type in LINK_EFFECTS and len(link.needs) == 2 and entities.keys() >= {*link.needs}
    ]


def stated_effects(document: Document) -> list[tuple[Entity, Effect, Entity]]:
    """Return the same from the events: each effect as it is stated, before any perturbation."""
    entities, found = {entity.id: entity for entity in document.entities}, []
    for relation in from_events(document) if document.events else ():
        agent, target = entities.get(relation.agent), entities.get(relation.target)
        if agent and target and not relation.negated and _is_pair(agent, target):
            found.append((agent, unturned(relation), target))
    return found


def _is_pair(agent: Entity, target: Entity) -> bool:
    return common_name(agent.type) in _AGENTS and common_name(target.type) in _TARGETS


def derive_schema(documents: Iterable[Document], parent: Schema | None, pairs: bool) -> Schema:
    """Allow what the data shows. Corpora of entities alone leave the `parent`'s events in force."""
    entity_types, sites = Counter[str](), Counter[str]()
    arguments: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    signatures: dict[str, set[tuple[str, ...]]] = {}
    targets: defaultdict[str, set[str]] = defaultdict(set)
    for document in documents:
        entity_types.update(entity.type for entity in document.entities)
        sites.update(entity.type for entity in document.entities if entity.site)
        index = {id: e for id, e in document.by_id().items() if isinstance(e, Mark | Event)}
        for trigger in document.triggers:
            signatures.setdefault(trigger.type, set())
        for event in document.events:
            type = index[event.trigger].type
            _note(event, index, arguments[type], signatures[type])
        for agent, _, target in linked_effects(document) + stated_effects(document) * pairs:
            targets[agent.type].add(target.type)
    if parent and not signatures:
        return replace(parent, entity_types=sorted({*parent.entity_types, *entity_types}))
    return Schema(
        sorted(entity_types),
        sorted(signatures),
        {t: {r: sorted(to) for r, to in sorted(arguments[t].items())} for t in sorted(arguments)},
        {
            type: [list(roles) for roles in sorted(seen or {()}, key=lambda r: (len(r), r))]
            for type, seen in sorted(signatures.items())
        },
        {type: sorted(targets[type]) for type in sorted(targets)},
        sorted(type for type in sites if sites[type] == entity_types[type]),
    )


def _note(
    event: Event,
    index: Mapping[str, Mark | Event],
    roles: defaultdict[str, set[str]],
    signatures: set[tuple[str, ...]],
) -> None:
    for argument in event.arguments:
        if argument.to in index:
            roles[argument.plain_role].add(index[argument.to].type)
    if len(event.arguments) <= MOST_ARGUMENTS:
        signatures.add(tuple(sorted(argument.plain_role for argument in event.arguments)))
