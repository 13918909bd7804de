"""A relation as one flat row, with its paper and its sentence."""

from typing import NamedTuple

from biosift.text.annotations import Effect, Perturbation, Span


class RelationRow(NamedTuple):
    """What an agent does to a target, according to one sentence. An absent value is None.

    `agent` and `target` are the words as written, and their offsets are in the paper's text.
    """

    id: str
    agent: str
    effect: Effect
    target: str
    aspect: str | None
    negated: bool
    speculated: bool
    sentence: str
    score: float | None
    agent_name: str | None
    target_name: str | None
    stated: Effect
    perturbation: Perturbation | None
    species: str | None
    context: str | None
    link: str | None
    title: str | None
    year: int | None
    journal: str | None
    doi: str | None
    retracted: bool
    section: str | None
    agent_id: str | None
    agent_type: str
    agent_start: int
    agent_end: int
    target_id: str | None
    target_type: str
    target_start: int
    target_end: int
    source: str | None

    @property
    def asserted(self) -> bool:
        return not (self.negated or self.speculated)

    @property
    def spans(self) -> tuple[Span, Span]:
        """Where the agent and the target stand in `sentence`. Both are empty if it lacks them."""
        apart, at = self.target_start - self.agent_start, -1
        while (at := self.sentence.find(self.agent, at + 1)) >= 0:
            if at + apart >= 0 and self.sentence.startswith(self.target, at + apart):
                return (at, at + len(self.agent)), (at + apart, at + apart + len(self.target))
        return (0, 0), (0, 0)
