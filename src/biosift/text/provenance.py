"""Which model annotated a document, and how."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Provenance:
    """`identity` is a hash of the model, and `vocabulary` one of the user's own names.

    `events` is False if only triggers were sought. `narrowed` lists the filters that have been
    applied since, so that nobody takes what is left for all that was found.
    """

    name: str
    identity: str
    narrowed: Mapping[str, Any] = field(default_factory=dict)
    events: bool = False
    given_entities: bool = False
    vocabulary: str = ""

    @classmethod
    def from_json(cls, value: object) -> Self | None:
        """Read `meta.model`. Return None for a user's own key, such as an animal model."""
        if not (isinstance(value, dict) and "identity" in value):
            return None
        narrowed = value.get("narrowed") or {}
        return cls(
            str(value.get("name", "")),
            str(value["identity"]),
            narrowed if isinstance(narrowed, dict) else {"by": narrowed},
            value.get("events") is True,
            value.get("given_entities") is True,
            str(value.get("vocabulary", "")),
        )

    def to_json(self) -> dict[str, Any]:
        optional = {
            "events": self.events,
            "given_entities": self.given_entities,
            "vocabulary": self.vocabulary,
            "narrowed": dict(self.narrowed),
        }
        given = {key: value for key, value in optional.items() if value}
        return {"name": self.name, "identity": self.identity} | given

    def narrowed_by(self, **filters: Any) -> Self:
        """Record further filters. Those that are empty or zero are not in force."""
        active = {key: value for key, value in filters.items() if value}
        return replace(self, narrowed={**self.narrowed, **active})
