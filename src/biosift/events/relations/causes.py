"""Agents that event corpora leave out, attached to regulation events by the wording.

They are conditions ("Hypoxia induces B") and genotypes ("B fell in A-deficient mice").
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from biosift.events.relations.perturbations import change_around
from biosift.events.relations.reading import GENES, REGULATIONS, EventReader
from biosift.text.annotations import Entity, Event, Relation, Span, Trigger
from biosift.text.type_names import common_name

_REACH = 120  # characters between an agent and its trigger
_ADVERBS = r"(?:(?:\w+ly|also|further|not|alone|itself|still|both|thus|in turn) )*"
_TAIL = (
    r"(?: \([^()]*\))?(?: (?:treatment|exposure|conditions?|stress|stimulation|culture))?"
    r"(?:(?:, [\w-]+(?: [\w-]+)?)*,? (?:and|or|nor) [\w-]+(?: [\w-]+)?|, [^,]+,)?"
)
_SUBJECT = re.compile(
    rf"{_TAIL} {_ADVERBS}(?:(?:can|could|may|might|did|does|do|has|have|had|will|failed to"
    rf"|(?:is|was|are|were|has been) (?:known|shown|found|able|reported|sufficient|thought) to"
    rf"|(?:is|was|are|as) (?:an?|the)(?: [\w-]+){{0,3}}|ha[sd] (?:no|an?|little)(?: \w+)?"
    rf"|(?:caus|produc)\w+(?: an?)?(?: \w+)?) {_ADVERBS})?"
)
_REVERSED = re.compile(r"requir|depend(?!ent)|respon|due|involv|result\w* from", re.IGNORECASE)
_NEXT_VERB = re.compile(rf"\b(?:and|but) {_ADVERBS}(?:did not )?$")
_QUALITY = r"(?:(?:both|either|exposure to|treatment with|\d+ ?\w* of|the|[\w-]+(?:ic|ed|te|al)) )*"
_LIST = r"(?:(?:[\w-]+ ){0,1}[\w-]+(?:,? (?:and|or)|,) )*"
_BY = re.compile(rf"\bby {_LIST}{_QUALITY}$")
_SETTING = (
    r"(?:in response to|upon|after|following|under|during|with|in|exposed to|subjected to) "
    r"(?:(?:mice|cells|animals|conditions of) )?"
)
_UNDER = re.compile(rf"\b{_SETTING}{_QUALITY}$", re.IGNORECASE)
_FRONTED = re.compile(rf"(?:\w+, )?{_SETTING}{_QUALITY}", re.IGNORECASE)
_SHOWED = re.compile(
    rf"\)?(?: [\w+-]+){{0,3}} {_ADVERBS}(?:(?:show|exhibit|display|demonstrat|develop)\w*|ha[sd]"
    rf"|have) (?:an? )?(?:marked |significant )?{_ADVERBS}"
)
_BOUNDARY = re.compile(r";|\b(?:whereas|while|although|but|which|that|than|compared)\b")


def attached(
    text: str,
    reader: EventReader,
    sentence: Span,
    events: Sequence[tuple[Trigger, Event]],
    entities: Sequence[Entity],
    conditions: Sequence[Entity],
) -> Iterator[Relation]:
    """Yield the relations of one sentence's conditions and genotypes. `events` are in order."""
    regulations = [(trigger, event) for trigger, event in events if event.type in REGULATIONS]
    caused = {e.trigger for _, e in events if any(a.plain_role == "Cause" for a in e.arguments)}
    used = {a.to: a.plain_role for _, event in regulations for a in event.arguments}
    agents = [(each, (each.start, each.end)) for each in conditions]
    if any(trigger.id not in caused for trigger, _ in regulations):
        for each in entities:
            if common_name(each.type) in GENES and (found := change_around(text, each)):
                agents.append((each, found[1]))
    triggers = [trigger for trigger, _ in regulations]
    for agent, phrase in agents:
        is_subject = False
        for trigger, event in regulations:
            if used.get(event.id) == "Cause" or (
                trigger.start < phrase[1] and phrase[0] < trigger.end
            ):
                continue
            is_free = trigger.id not in caused
            gap = text[min(phrase[1], trigger.end) : max(phrase[0], trigger.start)]
            if len(gap) > _REACH:
                continue
            if trigger.start >= phrase[1]:
                is_next = is_subject and is_free and _NEXT_VERB.search(gap)
                fits = bool(is_next or _is_subject(gap, trigger))
                is_subject |= fits and gap.startswith(" ")
                fits |= (
                    is_free
                    and event.id not in used
                    and not _BOUNDARY.search(gap)
                    and bool(
                        _FRONTED.fullmatch(text, sentence[0], phrase[0]) or _SHOWED.fullmatch(gap)
                    )
                )
            else:
                fits = _follows(text, gap, phrase, trigger, triggers, is_free)
            if fits and (is_free or agent in conditions):
                for relation in reader.caused_by(event, agent):
                    yield replace(relation, score=min(relation.score or 1, agent.score or 1))


def _is_subject(gap: str, trigger: Trigger) -> bool:
    if gap in ("-", "‐", "‑", "–"):
        return not trigger.text.lower().startswith("independ")
    return bool(_SUBJECT.fullmatch(gap)) and not _REVERSED.search(trigger.text)


def _follows(
    text: str, gap: str, phrase: Span, trigger: Trigger, triggers: Sequence[Trigger], is_free: bool
) -> bool:
    """Tell whether a phrase after a trigger is its agent: "by hypoxia", "under hypoxia"."""
    if text.startswith("-", phrase[1]) or _BOUNDARY.search(gap):
        return False
    if any(trigger.end <= other.start < phrase[0] for other in triggers):
        return False
    return bool(_BY.search(gap) or (is_free and _UNDER.search(gap)))
