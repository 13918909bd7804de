"""What events can look like. Training derives it from the data, and the model folder stores it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from biosift.text.annotations import Effect
from biosift.text.type_names import common_name

SIGNS: tuple[Effect, ...] = ("increases", "decreases")


@dataclass(frozen=True)
class Schema:
    """`arguments` has the types that each role of an event type takes, and `signatures` the sorted
    lists of roles that an event of the type has had.

    `pairs` has the targets for each type of agent whose effect is scored directly. `sites` are the
    entity types that a system finds itself, even when the others are given.
    """

    entity_types: Sequence[str]
    event_types: Sequence[str]
    arguments: Mapping[str, Mapping[str, Sequence[str]]]
    signatures: Mapping[str, Sequence[Sequence[str]]]
    pairs: Mapping[str, Sequence[str]]
    sites: Sequence[str]

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls(**values)

    @cached_property
    def types(self) -> list[str]:
        """The types of nodes: the entities', then the triggers'."""
        return [*self.entity_types, *self.event_types]

    @cached_property
    def outcomes(self) -> list[str]:
        """What an edge can be: nothing, a role, or an entity's effect on another."""
        return ["", *sorted({role for roles in self.arguments.values() for role in roles}), *SIGNS]

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        """[anchor's type, other's type, outcome]"""
        table = np.zeros((len(self.types), len(self.types), len(self.outcomes)), dtype=bool)
        table[:, :, 0] = True
        names = np.array(self.types)
        for type, roles in self.arguments.items():
            for role, others in roles.items():
                table[self.event_number(type), :, self.outcomes.index(role)] = np.isin(
                    names, others
                )
        for type, others in self.pairs.items():
            table[self.types.index(type), :, -len(SIGNS) :] = np.isin(names, others)[:, None]
        return table

    @cached_property
    def linkable(self) -> NDArray[np.bool_]:
        """[anchor's type, other's type]: whether an edge between them can be anything."""
        return np.asarray(self.allowed[:, :, 1:].any(axis=2))

    @cached_property
    def nests(self) -> NDArray[np.bool_]:
        """[type]: whether it can have an event as an argument."""
        return np.asarray(self.linkable[:, len(self.entity_types) :].any(axis=1))

    @cached_property
    def crosses(self) -> NDArray[np.bool_]:
        """[type]: whether it can be linked to any type but its own."""
        return np.asarray((self.linkable & ~np.eye(len(self.types), dtype=bool)).any(axis=1))

    def event_number(self, type: str) -> int:
        return len(self.entity_types) + self.event_types.index(type)

    def entity_number(self, type: str, words: str) -> int | None:
        """The place in `types` of an entity's type, whichever corpus's name it goes by."""
        if type in self.entity_types:
            return self.entity_types.index(type)
        common = [common_name(each) for each in self.entity_types]
        wanted = (name for name in (common_name(type, words), common_name(type)) if name in common)
        return next(map(common.index, wanted), None)
