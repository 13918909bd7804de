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

# Triggers whose sign is beyond doubt. Each may start a longer word.
_UNSIGNED = r"regulat|modulat|affect|influenc|alter"
_PLAIN_WORD = re.compile(
    r"(?P<down>inhibit|suppress|repress|reduc|decreas|block|attenuat|abolish|abrogat|prevent|impair"
    rf"|diminish|antagoni[sz]|blunt|lower|(?:down-? ?|negative(?:ly)? )(?:{_UNSIGNED}))\w*$"
    r"|(?P<up>induc|increas|stimulat|enhanc|elevat|augment|promot(?!er)|potentiat"
    rf"|(?:up-? ?|positive(?:ly)? )(?:{_UNSIGNED}))\w*$|(?:{_UNSIGNED})\w*$",
    re.IGNORECASE,
)
_VAGUE_WORD = re.compile("effect|role|involv|control|chang", re.IGNORECASE)
_QUALIFIER = re.compile(r"\b(?:(?:up|down)-? ?|(?:negative|positive)(?:ly)? )$", re.IGNORECASE)


def sign_of_word(text: str, trigger: Mark) -> int | None:
    """Return the sign that a trigger's word plainly has, or None if it takes a model to tell."""
    qualifier = _QUALIFIER.search(text, max(trigger.start - 12, 0), trigger.start)
    found = _PLAIN_WORD.match(text, qualifier.start() if qualifier else trigger.start, trigger.end)
    return None if not found else -1 if found["down"] else 1 if found["up"] else 0


def has_direction(text: str, trigger: Mark) -> bool:
    """Tell whether a trigger may say up or down. "Regulates" and "effects" do not."""
    if trigger.type == "Regulation" and _VAGUE_WORD.match(trigger.text):
        return bool(sign_of_word(text, trigger))
    is_a_regulation = "egulation" in trigger.type or trigger.type.endswith("ctivation")
    return is_a_regulation and sign_of_word(text, trigger) != 0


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
