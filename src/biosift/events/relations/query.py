"""Which relations a user wants."""

import difflib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Self, get_args

from biosift.errors import InputError, option
from biosift.formats.writers.event_types import DEFINITIONS
from biosift.names.linker import Linker
from biosift.names.query import NameQuery
from biosift.text.annotations import Effect, Mark, Relation
from biosift.text.type_names import common_name
from biosift.text.years import year_range

OneOrMore = str | Iterable[str] | None

EFFECTS: tuple[Effect, ...] = get_args(Effect)


@dataclass(frozen=True, slots=True)
class RelationQuery:
    """Conditions that must all hold. One that is empty holds always; of several values, any does.

    `entities` may stand on either side. `species` holds standard names.
    """

    agents: tuple[NameQuery, ...] = ()
    targets: tuple[NameQuery, ...] = ()
    entities: tuple[NameQuery, ...] = ()
    effects: frozenset[str] = frozenset()
    aspects: frozenset[str] = frozenset()
    species: frozenset[str] = frozenset()
    years: tuple[int, int] | None = None
    asserted: bool = False
    min_score: float = 0.0

    @classmethod
    def parse(
        cls,
        linker: Linker,
        *,
        agent: OneOrMore = None,
        target: OneOrMore = None,
        entity: OneOrMore = None,
        effect: OneOrMore = None,
        aspect: OneOrMore = None,
        species: OneOrMore = None,
        years: str | int | None = None,
        asserted: bool = False,
        min_score: float = 0.0,
    ) -> Self:
        """Take values as people type them, or raise InputError."""
        if not 0 <= min_score <= 1:
            raise InputError(
                f"{option('min_score')} is a probability: give 0 to 1, not {min_score}."
            )
        return cls(
            tuple(map(linker.query, _listed("agent", agent))),
            tuple(map(linker.query, _listed("target", target))),
            tuple(map(linker.query, _listed("entity", entity))),
            frozenset(_chosen("effect", effect, EFFECTS)),
            frozenset(map(common_name, _chosen("aspect", aspect, DEFINITIONS))),
            frozenset(_species(name, linker) for name in _listed("species", species)),
            year_range(str(years)) if years else None,
            asserted,
            min_score,
        )

    def with_any_effect(self) -> Self:
        """Return the query whose rows to group, since the papers against have another effect."""
        return replace(self, effects=frozenset())

    def accepts(self, relation: Relation) -> bool:
        """Check what a relation itself tells: its effect, aspect, certainty and score."""
        return (
            (not self.effects or relation.effect in self.effects)
            and (not self.aspects or relation.aspect in self.aspects)
            and not (self.asserted and (relation.negated or relation.speculated))
            and (relation.score is None or relation.score >= self.min_score)
        )

    def accepts_ends(self, agent: Mark, target: Mark) -> bool:
        sides = (self.agents, [agent]), (self.targets, [target]), (self.entities, [agent, target])
        return all(
            not names or any(name(mark) for name in names for mark in marks)
            for names, marks in sides
        )

    def accepts_year(self, year: int | None) -> bool:
        return not self.years or (year is not None and self.years[0] <= year <= self.years[1])


def _listed(parameter: str, values: OneOrMore) -> list[str]:
    listed = [each.strip() for each in ([values] if isinstance(values, str) else values or ())]
    if not all(listed):
        raise InputError(f"{option(parameter)} is empty. Give it a value, or leave it out.")
    return listed


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold().removesuffix("s")


def _chosen(parameter: str, values: OneOrMore, known: Collection[str]) -> Iterable[str]:
    """Take names in any case, with spaces, or several with commas."""
    spellings = {_plain(name): name for name in known}
    for name in (part for value in _listed(parameter, values) for part in value.split(",")):
        if _plain(name) not in spellings:
            # "inhibits" may be nearest in spelling to the opposite effect, so effects get no guess.
            close = difflib.get_close_matches(_plain(name), spellings, n=1)
            guess = (
                f" Did you mean {spellings[close[0]]}?" if close and known is not EFFECTS else ""
            )
            raise InputError(
                f"{option(parameter, name.strip())}: no such {parameter}.{guess} "
                f"Choose from {', '.join(known)}."
            )
        yield spellings[_plain(name)]


def _species(name: str, linker: Linker) -> str:
    identifiers = [each.identifier for each in linker.species(name) if each.text == name]
    for identifier in (*identifiers, *sorted(linker.query(name).identifiers)):
        if identifier and linker.kind(identifier) == "species":
            return linker.name(identifier) or name
    raise InputError(
        f"{option('species', name)}: no such species. Write it as in human, mouse or Danio rerio."
    )
