"""Relation rows gathered into facts, each with the papers for it and against it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from biosift.formats.relation_rows import RelationRow
from biosift.text.annotations import Effect

# These tell how much of a target there is, or how active it is. A change in anything else, such as
# its phosphorylation or its location, is a fact of its own.
_AMOUNT_OR_ACTIVITY = frozenset(
    {"Gene_expression", "Transcription", "Translation", "Synthesis", "Catabolism"}
    | {"Activation", "Inactivation", "Pathway"}
)
_OPPOSITE = {"increases": "decreases", "decreases": "increases"}
_SEPARATORS = re.compile(r"[\s\u2010-\u2015-]+")


@dataclass(frozen=True, slots=True)
class RelationGroup:
    """An agent, an effect and a target, with the papers that speak of them.

    `sentence`, `score`, `id` and `link` are those of the best row. A retracted paper is listed in
    `ids_retracted`, and counts nowhere. `evidence` has every row, best first, and those against.
    """

    agent: str
    effect: Effect
    target: str
    aspect: str | None
    papers_for: int
    papers_against: int
    papers_speculating: int
    disputed: bool
    sentence: str
    score: float | None
    id: str
    link: str | None
    agent_id: str | None
    agent_type: str
    target_id: str | None
    target_type: str
    species: str | None
    ids_for: tuple[str, ...]
    ids_against: tuple[str, ...]
    ids_speculating: tuple[str, ...]
    ids_retracted: tuple[str, ...]
    evidence: tuple[RelationRow, ...] = field(repr=False)

    @property
    def best(self) -> RelationRow:
        """The surest row that asserts the effect, or failing that, one that speaks of it."""
        return next(row for row in self.evidence if row.effect == self.effect)

    def columns(self) -> dict[str, Any]:
        """Return the group as a flat row, without its evidence."""
        return {name: getattr(self, name) for name in GROUP_COLUMNS}

    def stance(self, row: RelationRow) -> str:
        """Say how a row of `evidence` counts: for, against, speculating or retracted."""
        return _stance(self.effect, row) or ""


GROUP_COLUMNS = tuple(each.name for each in fields(RelationGroup) if each.name != "evidence")


def node(words: str, identifier: str | None) -> str:
    """Return what two mentions of one thing share: the identifier, or else the plain words."""
    return identifier or _SEPARATORS.sub("", words).casefold()


def grouped(rows: Iterable[RelationRow], effects: Collection[str] = ()) -> list[RelationGroup]:
    """Return a group for each agent, effect and target, those with the most papers first.

    With `effects`, only their groups are returned, and the other rows still count against them.
    """
    pairs: dict[tuple[object, ...], list[RelationRow]] = defaultdict(list)
    for row in rows:
        ends = [node(row.agent, row.agent_id), node(row.target, row.target_id)]
        binds = row.effect == "binds"
        pairs[binds, *(sorted(ends) if binds else ends), _aspect(row)].append(row)
    groups = [
        _group(effect, same)
        for same in pairs.values()
        for effect in dict.fromkeys(row.effect for row in same)
        if not effects or effect in effects
    ]
    groups.sort(key=lambda g: (-g.papers_for, -(g.score or 0), g.agent, g.target, g.effect))
    return groups


def _aspect(row: RelationRow) -> str | None:
    return None if row.aspect in _AMOUNT_OR_ACTIVITY else row.aspect


def _stance(effect: Effect, row: RelationRow) -> str | None:
    """Say how a row bears on an effect. "A had no effect on B" is against both directions."""
    finds_no_effect = row.effect == "regulates" and row.negated and not row.speculated
    if row.effect == effect:
        stance = "speculating" if row.speculated else "against" if row.negated else "for"
    elif finds_no_effect or (row.effect == _OPPOSITE.get(effect) and row.asserted):
        stance = "against"
    else:
        return None
    return "retracted" if row.retracted else stance


def _group(effect: Effect, rows: list[RelationRow]) -> RelationGroup:
    by_stance: dict[str | None, list[RelationRow]] = {
        stance: [] for stance in ("for", "speculating", "against", "retracted", None)
    }
    for row in sorted(rows, key=lambda row: -(row.score or 0)):
        by_stance[_stance(effect, row)].append(row)
    del by_stance[None]
    evidence = tuple(row for same in by_stance.values() for row in same)
    best = next(row for row in evidence if row.effect == effect)
    # Two files may each number their papers from 1, so a title tells such papers apart.
    pro, maybe, contra, retracted = (
        dict.fromkeys((row.id, row.title) for row in same) for same in by_stance.values()
    )
    species = Counter(
        name for row in by_stance["for"] if row.species for name in row.species.split("; ")
    )
    return RelationGroup(
        agent=best.agent_name or best.agent,
        effect=effect,
        target=best.target_name or best.target,
        aspect=_aspect(best),
        papers_for=len(pro),
        papers_against=len(contra),
        papers_speculating=len(maybe),
        disputed=bool(pro and contra) and len(pro | contra) > 1,
        sentence=best.sentence,
        score=best.score,
        id=best.id,
        link=best.link,
        agent_id=best.agent_id,
        agent_type=best.agent_type,
        target_id=best.target_id,
        target_type=best.target_type,
        species="; ".join(name for name, _ in species.most_common()) or None,
        ids_for=tuple(id for id, _ in pro),
        ids_against=tuple(id for id, _ in contra),
        ids_speculating=tuple(id for id, _ in maybe),
        ids_retracted=tuple(id for id, _ in retracted),
        evidence=evidence,
    )
