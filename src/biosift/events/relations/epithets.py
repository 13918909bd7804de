"""Relations in what a thing is called: "the MEK inhibitor U0126", "A is antiangiogenic"."""

import re
from collections.abc import Iterator, Sequence

from biosift.events.relations.reading import GENES, is_molecule
from biosift.events.relations.signs import EFFECT_OF, sign_inside, signed_word
from biosift.text.annotations import Entity, Mark, Relation, Span, Trigger
from biosift.text.type_names import common_name

_REACH = 90  # characters between an agent and its target
_ROLE = (
    r"(?:(?P<down>inhibitors?|antagonists?|blockers?|inverse agonists?|(?:sup|re)pressors?"
    r"|inactivators?|negative regulators?)|agonists?|activators?|inducers?|stimulators?|openers?"
    r"|positive regulators?)"
)
_HAS_ROLE = re.compile(rf"{_ROLE}\b|\banti|\bpro", re.IGNORECASE)
_ALIAS = r"(?: \([^()]{1,30}\)|\))?"
_QUALITIES = r"(?:(?!(?:of|in|by|with|to|for|on|not|that|which|from|than)\b)[\w/-]+,? ){0,5}?"
_IS_A = (
    rf"{_ALIAS}(?:(?:,| \(|,? which is| is| are| was| acts? as| acted as| functions as) ?"
    rf"(?:not )?(?:an?|the) | \(| are ){_QUALITIES}"
)
_KIND = rf"{_ALIAS}(?:[- ](?:receptor|kinase|tyrosine|channel|selective|specific|partial|pathway))*"
_NAMELY = r"(?:,? (?:such as|including|like) |,? | \()"
_ANTIBODY = r"(?:(?:neutrali[sz]ing|blocking|monoclonal|humani[sz]ed) )*(?:antibod(?:y|ies)|mAbs?)"
_THING = r"(?:agent|drug|compound|factor|protein|molecule|gene|cytokine|peptide)s?"
_POWER = r"(?:activit(?:y|ies)|effects?|propert(?:y|ies)|actions?|potential|efficacy|functions?)"
_ALSO = r"(?:(?:,| and|, and) (?:anti|pro)[\w-]+)*"


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE)


_ROLE_THEN_AGENT = _pattern(rf"{_KIND}[- ]{_ROLE}{_NAMELY}")
_ROLE_OF = _pattern(
    rf"{_IS_A}(?:{_ROLE} (?:of|at|for)|(?P<antibody>{_ANTIBODY}) (?:directed )?"
    r"(?:against|to|targeting)) (?:the |both |human )*"
)
_BEFORE_TARGET = _pattern(rf"{_IS_A}(?P<anti>anti-?)?")
_ROLE_AFTER = _pattern(rf"{_KIND}[- ]{_ROLE}\b(?! of )")
_ANTIBODY_AFTER = _pattern(rf"{_KIND} {_ANTIBODY}")
_ANTIBODY_THEN_AGENT = _pattern(rf"{_KIND} {_ANTIBODY}{_NAMELY}")
_WORD_THEN_AGENT = _pattern(rf"{_ALSO}(?: {_THING}{_NAMELY}| {_POWER} of (?:the )?| )")
_AGENT_THEN_WORD = _pattern(
    rf"{_IS_A}|{_ALIAS} (?:also |may |did not )?(?:is|was|are|be|ha[sd]|have|"
    rf"(?:exert|exhibit|show|display|possess)\w*) {_QUALITIES}"
)


def epithets(
    text: str, sentence: Span, entities: Sequence[Entity], triggers: Sequence[Trigger]
) -> Iterator[Relation]:
    """Yield the relations that one sentence's epithets state."""
    if not _HAS_ROLE.search(text, *sentence):
        return
    agents = [each for each in entities if is_molecule(each)]
    marks: list[Mark] = [*entities, *(each for each in triggers if "egulation" not in each.type)]
    for target in marks:
        word = signed_word(text, target)
        if not word and isinstance(target, Entity) and common_name(target.type) not in GENES:
            continue
        for agent in agents:
            if not 0 < max(agent.start - target.end, target.start - agent.end) <= _REACH:
                continue
            if word:
                sign = sign_inside(text, target) if _is_called(text, agent, word.span()) else 0
            else:
                sign = _role(text, agent, target)
            if sign:
                effect, score = EFFECT_OF[sign], min(agent.score or 1, target.score or 1)
                yield Relation(agent.id, effect, target.id, stated=effect, score=score)


def _is_called(text: str, agent: Entity, word: Span) -> bool:
    if agent.start < word[0]:
        return bool(_AGENT_THEN_WORD.fullmatch(text, agent.end, word[0]))
    is_modifier = _ROLE_AFTER.match(text, agent.end) or text.startswith("-", agent.end)
    return not is_modifier and bool(_WORD_THEN_AGENT.fullmatch(text, word[1], agent.start))


def _role(text: str, agent: Entity, target: Mark) -> int:
    """Return the sign of the role in which the agent is named, or 0."""
    if target.start < agent.start:
        if text.startswith("-", agent.end) or _ROLE_AFTER.match(text, agent.end):
            return 0
        if text[max(target.start - 5, 0) : target.start].lower() == "anti-":
            return -bool(_ANTIBODY_THEN_AGENT.fullmatch(text, target.end, agent.start))
        found = _ROLE_THEN_AGENT.fullmatch(text, target.end, agent.start)
    elif found := _ROLE_OF.fullmatch(text, agent.end, target.start):
        if found["antibody"]:
            return -1
    elif found := _BEFORE_TARGET.fullmatch(text, agent.end, target.start):
        if found["anti"]:
            return -bool(_ANTIBODY_AFTER.match(text, target.end))
        if text[target.start - 1 : target.end + 1] == f"({target.text})":
            return 0  # the agent's own abbreviation
        found = _ROLE_AFTER.match(text, target.end)
    return 0 if not found else -1 if found["down"] else 1
