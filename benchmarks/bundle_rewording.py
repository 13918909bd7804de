"""Training sentences reworded by rule, with their labels: model-labelled data for bundle.py.

The corpora have few denials, few hedges, few of the rarer verbs, and the same genes over and over.
Each rule changes one sentence in one such way, and changes its annotations to match.
"""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from random import Random

from biosift.text.sentences import split_sentences
from biosift.text.type_names import common_name

_LONGEST = 260  # characters of a sentence
VERBS = {
    "Positive_regulation": "induce increase enhance promote stimulate activate upregulate augment "
    "potentiate elevate trigger elicit boost facilitate accelerate amplify transactivate evoke",
    "Negative_regulation": "inhibit reduce suppress block decrease prevent downregulate attenuate "
    "abolish abrogate impair repress diminish dampen blunt antagonise antagonize destabilise "
    "destabilize counteract lower hinder curtail restrain",
    "Regulation": "regulate affect modulate alter influence stabilise stabilize govern",
}
MODIFICATIONS = {
    f"{prefix}{stem}ion".capitalize(): f"{prefix}{stem}"
    for stem in ("phosphorylat", "ubiquitinat", "acetylat", "methylat", "glycosylat", "hydroxylat")
    for prefix in ("", "de")
}
_BASES = {
    *" ".join(VERBS.values()).split(),
    *(f"{stem}e" for stem in MODIFICATIONS.values()),
    *"bind interact associate express mediate require cause produce secrete up-regulate "
    "down-regulate inactivate degrade cleave restore reverse disrupt control".split(),
}
DENIALS = {
    "s": ("does not", "fails to", "cannot", "is unable to", "does not significantly"),
    "ed": ("did not", "failed to", "could not", "was unable to", "did not significantly"),
}
_NO_EFFECT = ("had no {} on", "had no significant {} on", "had little or no {} on")
HEDGES = ("may", "might", "could", "appears to", "seems to", "is likely to")
_BE = re.compile(r"\b(is|are|was|were) (\w+ly )?$")


def inflected(base, ending):
    if ending == "s":
        return base + ("es" if base.endswith(("s", "sh")) else "s")
    return base.removesuffix("e") + ending if ending else base


_FORMS = {inflected(base, end): (base, end) for base in _BASES for end in ("s", "ed", "ing", "")}


def _edited(sentence, start, end, words):
    """Replace a stretch that is one whole mark, or that holds none. Return None if it cuts one."""
    grown, text = len(words) - (end - start), sentence.text[:start] + words + sentence.text[end:]

    def moved(mark):
        first = mark.start + grown * (mark.start >= end)
        last = mark.end + grown * (mark.end > start)
        return replace(mark, start=first, end=last, text=text[first:last])

    for mark in (*sentence.entities, *sentence.triggers):
        if mark.start < end and start < mark.end and (mark.start, mark.end) != (start, end):
            return None
    entities, triggers = (
        tuple(map(moved, each)) for each in (sentence.entities, sentence.triggers)
    )
    return replace(sentence, text=text, entities=entities, triggers=triggers)


def _around(sentence, mark, before, words, after=""):
    """Give a mark new `words`, with more words outside it."""
    for start, end, new in (
        (mark.end, mark.end, after),
        (mark.start, mark.end, words),
        (mark.start, mark.start, before),
    ):
        sentence = sentence and _edited(sentence, start, end, new)
    return sentence


def _changed(sentence, events, **changes):
    """Change some events. A new type is their trigger's too."""
    if not sentence:
        return None
    ids, retyped = {e.id for e in events}, {e.trigger for e in events if "type" in changes}
    return replace(
        sentence,
        events=tuple(replace(e, **changes) if e.id in ids else e for e in sentence.events),
        triggers=tuple(
            replace(t, type=changes["type"]) if t.id in retyped else t for t in sentence.triggers
        ),
    )


def _clauses(sentence):
    """Yield each trigger whose events are plainly asserted and nested in none, with them."""
    nested = {argument.to for event in sentence.events for argument in event.arguments}
    spans = [(each.start, each.end) for each in sentence.triggers]
    for trigger in sentence.triggers:
        events = [event for event in sentence.events if event.trigger == trigger.id]
        plain = not any(e.negated or e.speculated or e.id in nested for e in events)
        if events and plain and spans.count((trigger.start, trigger.end)) == 1:
            yield trigger, events


def _is_active(sentence, trigger):
    """Whether a verb has its own subject before it, and is not the first of two or a participle."""
    before, after = sentence.text[: trigger.start], sentence.text[trigger.end :]
    nouns = (each for each in sentence.triggers if each.text.endswith(("on", "is", "ty", "nt")))
    return (
        _FORMS.get(trigger.text, ("", ""))[1] in DENIALS
        and any(each.end == trigger.start - 1 for each in (*sentence.entities, *nouns))
        and before.endswith(" ")
        and re.match(r" (?!by|and|or|in|of|with|at|after|to)\w", after)
    )


def _deny(sentence, random):
    for trigger, events in _clauses(sentence):
        if be := trigger.text.endswith("ed") and _BE.search(sentence.text[: trigger.start]):
            denied = _edited(sentence, be.end(1), trigger.start, " not ")
            yield _changed(denied, events, negated=True)
        elif _is_active(sentence, trigger):
            base, ending = _FORMS[trigger.text]
            denied = _around(sentence, trigger, f"{random.choice(DENIALS[ending])} ", base)
            yield _changed(denied, events, negated=True)
            if trigger.type in VERBS:
                before, after = random.choice(_NO_EFFECT).split("{}")
                noun = random.choice(("effect", "effect", "influence", "impact"))
                denied = _around(sentence, trigger, before, noun, after)
                yield _changed(denied, events, negated=True, type="Regulation")


def _deny_one(sentence, random):
    """`A and B` becomes `A but not B`, or `neither A nor B`."""
    entities = {each.id: each for each in sentence.entities}
    for _, events in _clauses(sentence):
        own = defaultdict(list)
        for event in events:
            for id in _entities_in(event, sentence.by_id()):
                own[id].append(event)
        for a, b in combinations(sorted(map(entities.get, own), key=lambda each: each.start), 2):
            is_apart = not {e.id for e in own[a.id]} & {e.id for e in own[b.id]}
            is_list = sentence.text[: a.start].endswith((", ", "oth "))
            if sentence.text[a.end : b.start] != " and " or is_list or not is_apart:
                continue
            joint = random.choice((" but not ", ", but not ", " but not ", " and not "))
            yield _changed(_edited(sentence, a.end, b.start, joint), own[b.id], negated=True)
            if a.start and random.random() < 0.3:
                neither = _edited(sentence, a.end, b.start, " nor ")
                neither = neither and _edited(neither, a.start, a.start, "neither ")
                yield _changed(neither, own[a.id] + own[b.id], negated=True)


def _entities_in(event, index):
    for argument in event.arguments:
        inner = index[argument.to]
        yield from _entities_in(inner, index) if hasattr(inner, "arguments") else [inner.id]


def _hedge(sentence, random):
    for trigger, events in _clauses(sentence):
        if _is_active(sentence, trigger):
            hedged = _around(
                sentence, trigger, f"{random.choice(HEDGES)} ", _FORMS[trigger.text][0]
            )
            yield _changed(hedged, events, speculated=True)


def _other_verb(sentence, random):
    for trigger in sentence.triggers:
        base, ending = _FORMS.get(trigger.text, ("", ""))
        if base in VERBS.get(trigger.type, "").split():
            events = [event for event in sentence.events if event.trigger == trigger.id]
            type = random.choice(list(VERBS))
            verb = inflected(random.choice(VERBS[type].split()), ending)
            yield _changed(_around(sentence, trigger, "", verb), events, type=type)


def _other_modification(sentence, random, known):
    for trigger in sentence.triggers:
        stem = MODIFICATIONS.get(trigger.type)
        if stem and trigger.text.startswith(stem):
            events = [event for event in sentence.events if event.trigger == trigger.id]
            type = random.choice([each for each in MODIFICATIONS if each in known])
            words = trigger.text.replace(stem, MODIFICATIONS[type])
            yield _changed(_around(sentence, trigger, "", words), events, type=type)


def _renamed(sentence, random, names):
    sites = {a.to for e in sentence.events for a in e.arguments if "Site" in a.role}
    new = {
        (each.type, each.text): random.choice(names[common_name(each.type)])
        for each in sentence.entities
        if common_name(each.type) in names and each.id not in sites
    }
    for number in range(len(sentence.entities)):
        entity = sentence.entities[number]
        if words := new.get((entity.type, entity.text)):
            sentence = _edited(sentence, entity.start, entity.end, words) or sentence
    return sentence


def _sentences(document):
    """Yield the short sentences that hold the whole of each event that they start."""
    spans = [span for span in split_sentences(document.text) if span[1] - span[0] <= _LONGEST]
    starts = {trigger.id: trigger.start for trigger in document.triggers}
    for (start, end), sentence in zip(spans, document.slices(spans), strict=True):
        started = sum(start <= starts[event.trigger] < end for event in document.events)
        if 0 < started == len(sentence.events):
            yield replace(sentence, meta={})


def plain_names(documents):
    found = {"Gene_or_gene_product": set(), "Simple_chemical": set()}
    for entity in (entity for document in documents for entity in document.entities):
        if re.fullmatch(r"[^\W\d][\w -]{1,18}\w", entity.text):
            found.get(common_name(entity.type), set()).add(entity.text)
    return {type: sorted(names) for type, names in found.items() if names}


def reworded(documents, others=()):
    """Yield new one-sentence documents, with genes and chemicals from these or from `others`."""
    names = plain_names([*documents, *others])
    random, known = Random(0), {t.type for each in documents for t in each.triggers}
    rules = {
        _deny: 1,
        _deny_one: 1,
        _hedge: 0.4,
        _other_verb: 0.5,
        lambda *given: _other_modification(*given, known): 1,
        lambda sentence, _: [sentence]: 0.25,
    }  # with the share of the sentences that each is tried on
    for document in documents:
        made = []
        for sentence in _sentences(document):
            for rule, share in rules.items():
                found = [each for each in rule(sentence, random) if each]
                if found and random.random() < share:
                    made.append(_renamed(random.choice(found), random, names))
        yield from (replace(each, id=f"{document.id}-{n}") for n, each in enumerate(made, 1))
