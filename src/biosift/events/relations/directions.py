"""Up and down as plain words tell them. They check a model, since a backwards sign is the worst."""

import re
from math import prod

from biosift.events.relations.signs import EFFECT_OF, SIGN_OF
from biosift.text.annotations import Effect, Mark, Span

# Words whose sign is beyond doubt. Each may start a longer word.
_UNSIGNED = r"regulat|modulat|affect|influenc|alter"
_SIGNED = (
    r"(?P<down>inhibit|suppress|repress|reduc(?!tas)|decreas|block|attenuat|abolish|abrogat|prevent"
    rf"|impair|diminish|antagoni[sz]|blunt|lower|(?:down-? ?|negative(?:ly)? )(?:{_UNSIGNED}))"
    r"|(?P<up>induc(?!ib)|increas|stimulat|enhanc|elevat|augment|promot(?!er)|potentiat|activat"
    rf"|agonis|(?:up-? ?|positive(?:ly)? )(?:{_UNSIGNED}))"
)
_PLAIN_WORD = re.compile(rf"(?:{_SIGNED})\w*(?: effects?)?$|(?:{_UNSIGNED})\w*$", re.IGNORECASE)
_CUE = re.compile(
    # The "suppressor" of "the tumor suppressor p53" tells nothing of what happens to p53.
    r"\b(?!\w+or (?!of)|\w+ory (?!effect|activ))"
    rf"(?:{_SIGNED}|loss|degrad|declin|deplet|revers)",
    re.IGNORECASE,
)
_NOUN = re.compile(r"(?: (?:mRNA|protein|gene|for))? \w+(?:ion|ss|ase|ade|ors?|ists?)\b")
_RESCUE = re.compile(r"rescu|restor|protect|normali[sz]|ameliorat|alleviat|counteract|overc[ao]m")
_VAGUE_WORD = re.compile("effect|role|involv|control|chang", re.IGNORECASE)
_QUALIFIER = re.compile(
    r"\b(?:(?:up|down)-? ?|(?:negative|positive)(?:ly)? |\w+(?:ory|ssive) )$", re.IGNORECASE
)
_BREAK = re.compile(r"[,;]|\b(?:and|but|or|while|whereas|by|through|via|that|which)\b")
_TURNING = re.compile(r"revers|rescu|restor|f[ae]ll|r[aio]+s(?:e|ing)|high|less|depend|mediat")
_NEAR = 30  # characters beyond two names


def sign_of_word(text: str, trigger: Mark) -> int | None:
    """Return the sign that a trigger's word plainly has, or None if it takes a model to tell."""
    qualifier = _QUALIFIER.search(text, max(trigger.start - 13, 0), trigger.start)
    found = _PLAIN_WORD.match(text, qualifier.start() if qualifier else trigger.start, trigger.end)
    return None if not found else -1 if found["down"] else 1 if found["up"] else 0


def is_rescued(text: str, start: int, end: int) -> bool:
    """Tell whether a stretch says that a fall was undone, as "rescued the decline in" does."""
    rescue = _RESCUE.search(text, start, end)
    if not rescue or _BREAK.search(text, rescue.end(), end):
        return False
    return -1 in _signs(text, rescue.end(), end)


def checked(text: str, agent: Span, guess: Effect, target: Span) -> Effect | None:
    """Return a guess as the plain words would have it, or None if they only speak against it.

    In one clause that leads from the agent to the target, their signs multiply.
    """
    start, end = min(agent[0], target[0]), max(agent[1], target[1])
    if agent[1] <= target[0] and not _BREAK.search(text, agent[1], target[0]):
        last = noun.end() if (noun := _NOUN.match(text, end)) else end
        if _RESCUE.search(text, agent[1], target[0]):
            return "increases" if is_rescued(text, agent[1], last) else guess
        if signs := _signs(text, agent[1], target[0]) + _signs(text, end, last):
            return EFFECT_OF[prod(signs)]
    near = _signs(text, max(start - _NEAR, 0), end + _NEAR)
    is_possible = not near or SIGN_OF[guess] in near or _TURNING.search(text, start, end + _NEAR)
    return guess if is_possible else None


def _signs(text: str, start: int, end: int) -> list[int]:
    return [1 if each["up"] else -1 for each in _CUE.finditer(text, start, end)]


def has_direction(text: str, trigger: Mark) -> bool:
    """Tell whether a trigger may say up or down. "Regulates" and "effects" do not."""
    if trigger.type == "Regulation" and _VAGUE_WORD.match(trigger.text):
        return bool(sign_of_word(text, trigger))
    is_a_regulation = "egulation" in trigger.type or trigger.type.endswith("ctivation")
    return is_a_regulation and sign_of_word(text, trigger) != 0
