"""What can be said about a text: entities, triggers, events, relations and links.

They refer to each other by `id`, as in BioNLP standoff, and one that nothing refers to may have
none. Offsets count code points in the unaltered text. One with no `score` came with the input.
"""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

Span = tuple[int, int]
Effect = Literal["increases", "decreases", "regulates", "binds"]
Perturbation = Literal["loss", "gain"]


@dataclass(frozen=True, slots=True)
class Trigger:
    """Words that signal an event. `score` is a probability, and None on a gold annotation.

    A discontinuous trigger runs from its first word to its last, and lists its `fragments`. One
    that names a process, such as angiogenesis, may have an `identifier` and a standard `name`.
    """

    start: int
    end: int
    text: str
    type: str
    score: float | None = None
    id: str = field(default="", compare=False)
    fragments: tuple[Span, ...] = field(default=(), compare=False)
    identifier: str | None = None
    name: str | None = None

    @property
    def needs(self) -> tuple[str, ...]:
        """The ids without which this annotation cannot stand."""
        return ()

    def within(self, ids: frozenset[str]) -> Self:
        """Return this annotation without its optional references to anything outside `ids`."""
        return self


@dataclass(frozen=True, slots=True)
class Entity:
    """A mention of a thing, with its database `identifier` and standard `name` if they are known.

    `equivalents` are the ids of other mentions of the same thing, such as its abbreviation. A
    `site` is one that a shared task leaves to the system, and so lists in the `.a2` file.
    """

    start: int
    end: int
    text: str
    type: str
    identifier: str | None = None
    name: str | None = None
    score: float | None = None
    id: str = field(default="", compare=False)
    fragments: tuple[Span, ...] = ()
    equivalents: tuple[str, ...] = ()
    site: bool = field(default=False, compare=False)

    @property
    def needs(self) -> tuple[str, ...]:
        return ()

    def within(self, ids: frozenset[str]) -> Self:
        if ids.issuperset(self.equivalents):
            return self
        return replace(self, equivalents=tuple(id for id in self.equivalents if id in ids))


@dataclass(frozen=True, slots=True)
class Argument:
    """`to` is the id of an entity or an event. A repeated role may be numbered, as in Theme2."""

    role: str
    to: str

    @property
    def plain_role(self) -> str:
        return self.role.rstrip("0123456789") or self.role


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happens: the id of its `trigger`, and who or what takes part."""

    id: str
    type: str
    trigger: str
    arguments: tuple[Argument, ...] = ()
    negated: bool = False
    speculated: bool = False
    score: float | None = None

    @property
    def needs(self) -> tuple[str, ...]:
        return (self.trigger, *(argument.to for argument in self.arguments))

    def within(self, ids: frozenset[str]) -> Self:
        return self


@dataclass(frozen=True, slots=True)
class Relation:
    """What an `agent` does to a `target`. Each is the id of an entity, or of a process's trigger.

    `stated` is what the sentence says, and `effect` what follows for the agent itself, given its
    `perturbation`. `aspect` is what of the target changes, as an event type. `event` is the id of
    the event that the relation was read from, if any.
    """

    agent: str
    effect: Effect
    target: str
    aspect: str | None = None
    stated: Effect | None = None
    perturbation: Perturbation | None = None
    negated: bool = False
    speculated: bool = False
    score: float | None = None
    event: str | None = None

    @property
    def id(self) -> str:
        """Nothing refers to a relation."""
        return ""

    @property
    def needs(self) -> tuple[str, ...]:
        return self.agent, self.target

    def within(self, ids: frozenset[str]) -> Self:
        return self if self.event is None or self.event in ids else replace(self, event=None)


@dataclass(frozen=True, slots=True)
class Link:
    """A typed relation that came with the input, such as DrugProt's SUBSTRATE."""

    type: str
    arguments: tuple[Argument, ...]
    id: str = field(default="", compare=False)

    @property
    def score(self) -> None:
        """No model predicts links."""
        return None

    @property
    def needs(self) -> tuple[str, ...]:
        return tuple(argument.to for argument in self.arguments)

    def within(self, ids: frozenset[str]) -> Self:
        return self


Mark = Entity | Trigger  # the annotations that cover text
Annotation = Entity | Trigger | Event | Relation | Link
