"""Entities by exact span and type, and their identifiers by overlap."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from biosift.evaluation.matches import (
    NOTHING,
    Counts,
    Scores,
    common_type,
    compare,
    compare_exactly,
    distinct,
    gold_spelling,
    overlap,
    side_by_side,
    summed,
)
from biosift.names.linker import Linker
from biosift.text.annotations import Entity
from biosift.text.document import Document
from biosift.text.type_names import common_name

_KINDS = {
    "Gene_or_gene_product": "genes",
    "Simple_chemical": "chemicals",
    "Disease": "diseases",
    "Cancer": "diseases",
    "Organism": "species",
}
# PubTator leaves out the prefix, or spells it in its own way.
_BARE = {"genes": "ncbigene", "chemicals": "mesh", "diseases": "mesh", "species": "ncbitaxon"}
_PREFIXES = {
    "gene": "ncbigene",
    "entrezgene": "ncbigene",
    "tax": "ncbitaxon",
    "ncbitaxonomy": "ncbitaxon",
}


def score_entities(
    gold: Iterable[Document], predicted: Iterable[Document], *, types: Collection[str] | None = None
) -> Scores[Entity]:
    """Score spans and types. Where the gold data has identifiers, `parts` scores linking too."""
    documents = side_by_side(gold, predicted)
    marked = [entity for document, _ in documents for entity in document.entities]
    kept = {common_name(name) for name in types or ()}
    kept |= {common_type(entity) for entity in marked if common_name(entity.type) in kept}

    def chosen(document: Document) -> list[Entity]:
        return [each for each in document.entities if types is None or common_type(each) in kept]

    comparisons = [
        compare_exactly(document, prediction, chosen(document), chosen(prediction), _place)
        for document, prediction in documents
    ]
    linked = {_kind(each) for document, _ in documents for each in chosen(document) if _ids(each)}
    parts = {}
    if kinds := [kind for kind in _BARE if kind in linked]:
        judge = _LinkJudge(Linker.load())
        by_kind = {
            f"linking_{kind}": [judge.counts(each, chosen(said), kind) for each, said in documents]
            for kind in kinds
        }
        parts = {"linking": [sum(row, NOTHING) for row in zip(*by_kind.values(), strict=True)]}
        parts |= by_kind
    return summed(comparisons, label=gold_spelling(marked), parts=parts)


class _LinkJudge:
    """A mention is right if it overlaps a gold one of its kind, and has one of its identifiers."""

    def __init__(self, linker: Linker) -> None:
        self._members = cache(linker.members)
        self._is_human = cache(lambda id: linker.kind(id) == "gene")

    def counts(self, document: Document, predicted: Sequence[Entity], kind: str) -> Counts:
        unjudged = [each for each in document.entities if _kind(each) and not self._judges(each)]
        wanted, offered = (
            distinct((each for each in side if _kind(each) == kind and keep(each)), _linked_place)
            for side, keep in ((document.entities, self._judges), (predicted, _ids))
        )
        matches = [
            (m, n)
            for m, said in enumerate(offered)
            for n, gold in enumerate(wanted)
            if overlap(said, gold) and self._agrees(said, gold)
        ]
        found = compare(document, document, wanted, offered, matches)
        wrong = sum(not any(overlap(said, each) for each in unjudged) for said in found.spurious)
        return Counts(len(found.correct), len(found.correct) + wrong, len(wanted), len(found.found))

    def _judges(self, gold: Entity) -> bool:
        """Tell whether a gold mention counts: it has an identifier, and a gene's is a human one."""
        ids = _ids(gold)
        return any(not id.startswith("ncbigene:") or self._is_human(id) for id in ids)

    def _agrees(self, said: Entity, gold: Entity) -> bool:
        """Tell whether every id of a mention is right. A family is right for any member."""
        return all(not _ids(gold).isdisjoint({id, *self._members(id)}) for id in _ids(said))


def _place(entity: Entity) -> tuple[int, int, str]:
    return entity.start, entity.end, common_type(entity)


def _linked_place(entity: Entity) -> tuple[int, int, frozenset[str]]:
    return entity.start, entity.end, _ids(entity)


def _kind(entity: Entity) -> str:
    return _KINDS.get(common_type(entity), "")


def _ids(entity: Entity) -> frozenset[str]:
    """Return a mention's identifiers as CURIEs. One such as "IL-2 and 4" has several."""
    found = set()
    for written in re.split(r"[,;|+]", entity.identifier or ""):
        prefix, _, local = written.strip().rpartition(":")
        prefix = prefix.lower() or _BARE.get(_kind(entity), "")
        if local not in ("", "-", "-1", "None"):
            found.add(f"{_PREFIXES.get(prefix, prefix)}:{local}")
    return frozenset(found)
