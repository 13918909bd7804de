"""Relations by effect and overlapping spans, with the share that has the right sign."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from biosift.evaluation.matches import (
    Comparison,
    Counts,
    Scores,
    common_type,
    compare,
    distinct,
    overlap,
    side_by_side,
    summed,
)
from biosift.events.relations import from_events
from biosift.text.annotations import Effect, Entity, Mark, Relation
from biosift.text.document import Document
from biosift.text.type_names import LINK_EFFECTS

COVERAGE = 0.3  # the share of the gold relations that the best-scored rows are to find
_SIGNED = ("increases", "decreases")


@dataclass(frozen=True, slots=True)
class Claim:
    """A relation that is not negated, with the marks of its ends. `type` is its effect.

    Each end is a mark, followed by its equivalents.
    """

    agents: tuple[Mark, ...]
    type: str
    targets: tuple[Mark, ...]
    score: float | None

    @property
    def spans(self) -> tuple[tuple[int, int], ...]:
        ends = [(mark.start, mark.end) for mark in (self.agents[0], self.targets[0])]
        return tuple(sorted(ends) if self.type == "binds" else ends)


def has_signed_links(documents: Iterable[Document]) -> bool:
    """Tell ChemProt and DrugProt, which label only what chemicals do to genes."""
    return any(_effect(link.type) for document in documents for link in document.links)


def with_stated_relations(documents: Sequence[Document]) -> list[Document]:
    """Give a corpus that has no relations those that its links state, or else its events."""
    if any(document.relations for document in documents):
        return list(documents)
    read = _from_links if has_signed_links(documents) else from_events
    return [replace(document, relations=tuple(read(document))) for document in documents]


def score_relations(
    gold: Iterable[Document], predicted: Iterable[Document], *, types: Collection[str] | None = None
) -> Scores[Claim]:
    """Score relations that are not negated. `types` limits the effects.

    Against signed links, only what increases or decreases a gene by a chemical is scored.
    """
    gold = with_stated_relations(list(gold))
    drugs_only = has_signed_links(gold)

    def scored(claim: Claim) -> bool:
        return (types is None or claim.type in types) and (claim.type in _SIGNED or not drugs_only)

    comparisons, signs = [], []
    for document, prediction in side_by_side(gold, predicted):
        wanted = [each for each in claims(document) if scored(each)]
        said = [each for each in claims(prediction) if not drugs_only or _is_drug_on_gene(each)]
        offered = [each for each in said if scored(each)]
        matches = _matches(offered, wanted, lambda a, b: a.type == b.type)
        comparisons.append(compare(document, prediction, wanted, offered, matches))
        signs.append(_signs(said, wanted))
    return summed(comparisons, parts={"sign": signs}, figures=_best_rows(comparisons))


def claims(document: Document) -> list[Claim]:
    """Return the relations that are not negated. Those that differ only in aspect are one."""
    index = document.by_id()

    def end(id: str) -> tuple[Mark, ...]:
        mark = index.get(id)
        others = map(index.get, mark.equivalents) if isinstance(mark, Entity) else ()
        return tuple(each for each in (mark, *others) if isinstance(each, Mark))

    found = (
        Claim(agents, each.effect, targets, each.score)
        for each in document.relations
        if not each.negated and (agents := end(each.agent)) and (targets := end(each.target))
    )
    return distinct(found, lambda each: (each.spans, each.type))


def _effect(link_type: str) -> Effect | None:
    """Return the sign of a link, also one spelt as CPR:3 or Agonist_activator."""
    return LINK_EFFECTS.get(link_type.upper().replace("_", "-").replace(":", ""))


def _from_links(document: Document) -> Iterator[Relation]:
    for link in document.links:
        if (effect := _effect(link.type)) and len(link.arguments) == 2:
            agent, target = link.arguments
            if (agent.role, target.role) == ("Arg2", "Arg1"):
                agent, target = target, agent
            yield Relation(agent.to, effect, target.to)


def _is_drug_on_gene(claim: Claim) -> bool:
    types = common_type(claim.agents[0]), common_type(claim.targets[0])
    return types == ("Simple_chemical", "Gene_or_gene_product")


def _matches(
    offered: Sequence[Claim], wanted: Sequence[Claim], agree: Callable[[Claim, Claim], bool]
) -> list[tuple[int, int]]:
    """Pair the claims that `agree` and whose ends overlap. Binding has no direction."""

    def meet(agent: Mark, target: Mark, gold: Claim) -> bool:
        is_agent = any(overlap(agent, each) for each in gold.agents)
        return is_agent and any(overlap(target, each) for each in gold.targets)

    return [
        (m, n)
        for m, said in enumerate(offered)
        for n, gold in enumerate(wanted)
        if agree(said, gold)
        and (
            meet(said.agents[0], said.targets[0], gold)
            or (gold.type == "binds" and meet(said.targets[0], said.agents[0], gold))
        )
    ]


def _signs(offered: Sequence[Claim], wanted: Sequence[Claim]) -> Counts:
    """Count the predicted effects on pairs that have a gold sign, and those with that sign."""
    pairs = _matches(offered, wanted, lambda a, b: a.type != "binds" and b.type in _SIGNED)
    right = len({m for m, n in pairs if offered[m].type == wanted[n].type})
    judged = len({m for m, _ in pairs})
    return Counts(right, judged, judged, right)


def _best_rows(comparisons: Sequence[Comparison[Claim]]) -> dict[str, float | None]:
    """Take rows from the best score down, until they find enough of the gold. Ties go together."""
    rows = [
        (said.score, {(n, gold) for each, gold in comparison.pairs if each is said})
        for n, comparison in enumerate(comparisons)
        for said in comparison.correct + comparison.spurious
    ]
    needed = COVERAGE * sum(each.counts.gold for each in comparisons)
    if all(score is not None for score, _ in rows):
        found, right, taken = set[tuple[int, Claim]](), 0, 0
        for score, tied in groupby(sorted(rows, key=lambda row: -(row[0] or 0)), lambda r: r[0]):
            for _, matched in tied:
                found |= matched
                right, taken = right + bool(matched), taken + 1
            if len(found) >= needed - 1e-9:
                return {"best_rows_precision": right / taken, "best_rows_min_score": score}
    return {"best_rows_precision": None, "best_rows_min_score": None}
