"""Answers to a question about an effect, counted from the papers' relations."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from biosift.answers.kinds import fits
from biosift.answers.wording import EffectQuestion, is_generic
from biosift.formats.relation_groups import node
from biosift.formats.relation_rows import RelationRow
from biosift.names.identifiers import kind_of_type
from biosift.names.linker import Linker

_OPPOSITE = {"increases": "decreases", "decreases": "increases"}
_DOUBT = 0.05  # that no number of papers removes, since a model repeats its mistakes


@dataclass(frozen=True, slots=True)
class Case:
    """An answer, with the best row of each paper for it and against it, the surest first."""

    text: str
    identifier: str | None
    pro: Sequence[RelationRow]
    contra: Sequence[RelationRow]

    @property
    def confidence(self) -> float:
        """The chance that a row for it was read rightly, times its side's share of the scores."""
        pro, contra = ([_score(row) for row in side] for side in (self.pro, self.contra))
        read_rightly = 1 - math.prod(1 - score for score in pro)
        return round((1 - _DOUBT) * read_rightly * sum(pro) / (sum(pro) + sum(contra) or 1), 4)


def yes_or_no(asked: EffectQuestion, rows: Iterable[RelationRow]) -> Case | None:
    """Return the side with more weight, or None if no row says, or the two sides are level."""
    yes, no = _sides(asked, rows)
    cases = Case("yes", None, yes, no), Case("no", None, no, yes)
    if cases[0].confidence == cases[1].confidence:
        return None
    return max(cases, key=lambda case: case.confidence)


def names_found(asked: EffectQuestion, rows: Iterable[RelationRow], linker: Linker) -> list[Case]:
    """Return each thing that a paper gives as the answer, those with the most evidence first."""
    same: dict[str, list[RelationRow]] = defaultdict(list)
    for row in rows:
        text, identifier, type = _open_end(asked, row)
        is_molecule = kind_of_type(type) in ("gene", "chemical")
        if (
            node(row.agent, row.agent_id) != node(row.target, row.target_id)
            and not is_generic(text)
            and (is_molecule or not asked.is_of_molecules)
            and (not asked.kind or fits(asked.kind, identifier, linker, type))
        ):
            same[node(text.removesuffix("s"), identifier)].append(row)
    cases = []
    for found in same.values():
        pro, contra = _sides(asked, found)
        if pro:
            # The standard name of a gene may be one that nobody asking would know.
            [(text, _)] = Counter(_open_end(asked, row)[0] for row in pro).most_common(1)
            identifier = _open_end(asked, pro[0])[1]
            cases.append(Case(_shown(text, identifier, linker), identifier, pro, contra))
    return sorted(cases, key=lambda case: (-_weight(case), case.text))


def _shown(text: str, identifier: str | None, linker: Linker) -> str:
    """Spell out a paper's own abbreviation of a drug or a process."""
    text = " ".join(text.split())
    if identifier and linker.kind(identifier) != "gene" and not text[1:].islower():
        return linker.name(identifier) or text
    return text


def _open_end(asked: EffectQuestion, row: RelationRow) -> tuple[str, str | None, str]:
    if asked.agent is None:
        return row.agent, row.agent_id, row.agent_type
    return row.target, row.target_id, row.target_type


def _sides(
    asked: EffectQuestion, rows: Iterable[RelationRow]
) -> tuple[list[RelationRow], list[RelationRow]]:
    best: dict[bool, dict[str, RelationRow]] = {True: {}, False: {}}
    for row in sorted(rows, key=lambda row: -_score(row)):
        if (agrees := _agrees(asked, row)) is not None:
            best[agrees].setdefault(row.id, row)
    return list(best[True].values()), list(best[False].values())


def _agrees(asked: EffectQuestion, row: RelationRow) -> bool | None:
    """Say whether a row has the asked effect, or denies it. None where it does neither."""
    if row.speculated or row.retracted or (asked.aspects and row.aspect not in asked.aspects):
        return None
    is_any = asked.effect == "regulates" and (row.effect != "binds" or asked.is_of_molecules)
    if row.effect == asked.effect or is_any:
        return not row.negated
    finds_no_effect = row.effect == "regulates" and row.negated and asked.effect != "binds"
    if finds_no_effect or (row.effect == _OPPOSITE.get(asked.effect) and not row.negated):
        return False
    return None


def _score(row: RelationRow) -> float:
    return 1.0 if row.score is None else row.score


def _weight(case: Case) -> float:
    return sum(map(_score, case.pro)) - sum(map(_score, case.contra))
