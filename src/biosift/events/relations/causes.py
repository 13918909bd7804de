"""Agents that event corpora leave out, attached to regulation events by the wording.

They are conditions ("Hypoxia induces B") and genotypes ("B fell in A-deficient mice").
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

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
_OTHER_PASSIVE = re.compile(r"\b(?:was|were|is|are|be) (?:\w+ )?\w+ed by")
_SETTING = (
    r"(?:in response to|upon|after|following|under|during|in|(?:exposed|subjected) to"
    r"|treated with) "
    r"(?:(?:mice|cells|animals|conditions of) )?"
)
_UNDER = re.compile(rf"\b{_SETTING}{_QUALITY}$", re.IGNORECASE)
_FRONTED = re.compile(rf"(?:\w+, )?{_SETTING}{_QUALITY}", re.IGNORECASE)
_SHOWED = re.compile(
    rf"\)?(?: [\w+-]+){{0,3}} {_ADVERBS}(?:(?:show|exhibit|display|demonstrat|develop)\w*|ha[sd]"
    rf"|have) (?:an? )?(?:marked |significant )?{_ADVERBS}"
)
_NO_OBJECT = re.compile(
    r"[.,;]|$| (?:of|in|by|under|upon|after|during|following|and|\w+ly|\d\S*)\b"
)
_HYPHENS = ("-", "‐", "‑", "–")
_BOUNDARY = re.compile(r";|\b(?:whereas|while|although|but|which|that|than|compared)\b")


@dataclass(frozen=True, slots=True)
class _Phrase:
    """An agent, and the span of the words that stand for it, such as "loss of A"."""

    agent: Entity
    start: int
    end: int
    is_condition: bool


@dataclass(frozen=True, slots=True)
class _Slot:
    """A regulation event. It is free if it has no Cause yet."""

    trigger: Trigger
    event: Event
    is_free: bool
    is_outermost: bool


def attached(
    text: str,
    reader: EventReader,
    sentence: Span,
    events: Sequence[tuple[Trigger, Event]],
    entities: Sequence[Entity],
    conditions: Sequence[Entity],
) -> Iterator[Relation]:
    """Yield the relations of one sentence's conditions and genotypes. `events` are in order."""
    caused = {e.trigger for _, e in events if any(a.plain_role == "Cause" for a in e.arguments)}
    regulations = [(trigger, event) for trigger, event in events if event.type in REGULATIONS]
    roles = {each.to: each.plain_role for _, event in regulations for each in event.arguments}
    slots = [
        _Slot(trigger, event, trigger.id not in caused, event.id not in roles)
        for trigger, event in regulations
        if roles.get(event.id) != "Cause"
    ]
    phrases = [_Phrase(each, each.start, each.end, is_condition=True) for each in conditions]
    if any(slot.is_free for slot in slots):
        for each in entities:
            if common_name(each.type) in GENES and (found := change_around(text, each)):
                phrases.append(_Phrase(each, *found[1], is_condition=False))
    for phrase in phrases:
        earlier = [slot for slot in slots if slot.trigger.end <= phrase.start]
        later = [slot for slot in slots if slot.trigger.start >= phrase.end]
        for slot in (
            *_preceding(text, phrase, earlier),
            *_following(text, sentence, phrase, later),
        ):
            if slot.is_free or phrase.is_condition:
                for relation in reader.caused_by(slot.event, phrase.agent):
                    yield replace(relation, score=min(relation.score or 1, phrase.agent.score or 1))


def _following(text: str, sentence: Span, phrase: _Phrase, slots: list[_Slot]) -> Iterator[_Slot]:
    """Yield the events of which a phrase is the subject, or for which it sets the scene."""
    is_subject, is_fronted = False, _FRONTED.fullmatch(text, sentence[0], phrase.start)
    for slot in slots:
        gap, words = text[phrase.end : slot.trigger.start], slot.trigger.text.lower()
        if len(gap) > _REACH:
            return
        if gap in _HYPHENS:
            fits = not words.startswith("independ")
        elif _SUBJECT.fullmatch(gap):
            is_subject = fits = not _REVERSED.search(words)
        elif not slot.is_free or not slot.is_outermost:
            fits = False
        elif is_fronted:
            fits = not _BOUNDARY.search(gap) and _is_intransitive(text, slot.trigger)
        else:
            fits = bool((is_subject and _NEXT_VERB.search(gap)) or _SHOWED.fullmatch(gap))
            is_subject |= fits
        if fits:
            yield slot


def _preceding(text: str, phrase: _Phrase, slots: list[_Slot]) -> Iterator[_Slot]:
    """Yield the events of the last trigger before "by hypoxia" or "in A-deficient mice"."""
    for slot in slots:
        gap = text[slot.trigger.end : phrase.start]
        if slot.trigger is not slots[-1].trigger or len(gap) > _REACH or _BOUNDARY.search(gap):
            continue
        if text.startswith(_HYPHENS, phrase.end):
            continue
        # "Loss of A alters B during exercise" has a verb of its own after the trigger.
        is_a_subject = gap.startswith(" of ") and len(gap) > _REACH / 2
        is_setting = slot.is_free and not is_a_subject and _UNDER.search(gap)
        if (_BY.search(gap) and not _OTHER_PASSIVE.search(gap)) or (
            is_setting and (not phrase.is_condition or _is_intransitive(text, slot.trigger))
        ):
            yield slot


def _is_intransitive(text: str, trigger: Trigger) -> bool:
    """A verb with an object has a subject of its own: "A reduced B under hypoxia"."""
    return bool(_NO_OBJECT.match(text, trigger.end))
