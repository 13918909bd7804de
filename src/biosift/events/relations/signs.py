"""The arithmetic of effects. A sign is 1 or -1, or 0 where the direction is unknown."""

import re

from biosift.text.annotations import Effect, Mark, Relation

EFFECT_OF: dict[int, Effect] = {1: "increases", -1: "decreases", 0: "regulates"}
SIGN_OF: dict[Effect, int] = {"increases": 1, "decreases": -1, "regulates": 0, "binds": 0}

# More of these means less of the target.
NEGATIVE_ASPECTS = frozenset({"Catabolism", "Inactivation"})

_SIGNED_WORD = re.compile(
    r"\b(?:(?P<anti>anti)|pro)[-‐‑ ]?(?P<stem>(?:(?:lymph)?angiogen|apopto|proliferat|metasta"
    r"|tumou?r|cancer|carcino|neoplas|leuka?em|invasi|migrat|inflammat|fibro|surviv|growth"
    r"|vascular)\w*)",
    re.IGNORECASE,
)


def turned(effect: Effect) -> Effect:
    """Swap `increases` and `decreases`."""
    return EFFECT_OF[-SIGN_OF[effect]] if SIGN_OF[effect] else effect


def unturned(relation: Relation) -> Effect:
    """Return what happened to the target in the experiment, before a loss turned the effect round.

    This is what the pair head predicts: `decreases` for "Knockdown of A reduced B".
    """
    return turned(relation.effect) if relation.perturbation == "loss" else relation.effect


def signed_word(text: str, mark: Mark) -> re.Match[str] | None:
    """Return the word such as "antiangiogenic" or "pro-apoptotic" that a mark is, or ends."""
    found = _SIGNED_WORD.search(text, max(mark.start - len("anti-"), 0), mark.end)
    return found if found and found.end() == mark.end else None


def sign_inside(text: str, mark: Mark) -> int:
    """Return the sign that a mark's own word carries, or 0."""
    found = signed_word(text, mark)
    return 0 if not found else -1 if found["anti"] else 1
