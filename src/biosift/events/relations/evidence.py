"""The evidence for a relation, and the choice where sources disagree."""

from dataclasses import dataclass, replace
from typing import Literal

from biosift.events.relations.signs import NEGATIVE_ASPECTS, SIGN_OF
from biosift.text.annotations import Relation

# An event; one whose agent the wording gave; one that lacks the sign that another source gave;
# an epithet; the pair head; the phrasing.
Origin = Literal["event", "attached", "unsigned", "epithet", "pair", "phrasing"]
GUESSES: tuple[Origin, ...] = ("pair", "phrasing")

_ECHO = 0.3  # the vote of an event that changes the target in the same direction
_DOUBT = 0.7  # of the stronger sign's vote. If the other has more, the effect is `regulates`
_CONFIDENT = 0.6  # the strength from which a guess gives an unsigned event its sign


@dataclass(slots=True)
class Candidate:
    """A relation, the score that each origin gave it, and the best score of the opposite sign.

    `echo` is 1 if an event of the sentence changes the target in the same direction, whatever its
    Cause, and -1 if events change it only in the other. `phrased` is its chance by the phrasing,
    however low. `repeated` is the strength of the same relation in another sentence, and `outdone`
    how much stronger it is for another name of the same list.
    """

    relation: Relation
    scores: dict[Origin, float]
    opposed: float = 0.0
    echo: int = 0
    phrased: float = 0.0
    repeated: float = 0.0
    outdone: float = 0.0
    is_final: bool = False  # no guess is heard on this pair
    is_modifying: bool = False  # its verb is the modification, as in "A phosphorylates B"

    @property
    def strength(self) -> float:
        return sum(self.scores.values())

    @property
    def vote(self) -> float:
        """The weight of its sign against the other. An unsure pair head counts for little."""
        pair = self.scores.get("pair", 0)
        return self.strength - pair + pair**2 + max(self.echo, 0) * _ECHO


def settled(candidates: list[Candidate]) -> list[Candidate]:
    """Leave one direction for each aspect of a pair. No aspect stands for any of them."""
    kept: list[Candidate] = []
    for each in sorted(candidates, key=lambda candidate: -candidate.vote):
        new = each.relation
        rival = next((c for c in kept if _are_rivals(c, each)), None)
        if rival is None:
            kept.append(each)
        elif SIGN_OF[rival.relation.effect] * SIGN_OF[new.effect] < 0:
            rival.opposed = max(rival.opposed, *each.scores.values())
            if each.vote > _DOUBT * rival.vote:
                rival.relation = replace(rival.relation, effect="regulates")
        else:
            if rival.relation.stated == "regulates" and each.strength >= _CONFIDENT:
                rival.relation = replace(new, event=new.event or rival.relation.event)
                rival.scores = each.scores | {"unsigned": max(rival.scores.values())}
                rival.echo = each.echo
            elif new.stated == "regulates" != rival.relation.stated:
                rival.scores["unsigned"] = max(each.scores.values())
            else:
                rival.scores = each.scores | rival.scores
            if not rival.relation.aspect and new.aspect not in NEGATIVE_ASPECTS:
                rival.relation = replace(rival.relation, aspect=new.aspect)
    return kept


def _are_rivals(first: Candidate, second: Candidate) -> bool:
    one, other = first.relation, second.relation
    if (one.effect == "binds") != (other.effect == "binds"):
        return False
    if first.is_modifying != second.is_modifying and one.event and other.event:
        return one.aspect == other.aspect  # "A phosphorylates and inhibits B" says two things
    return one.aspect == other.aspect or not (one.aspect and other.aspect) or not other.event
