"""An event in words, such as: Aspirin does NOT decrease expression of VEGFA."""

import re
from collections.abc import Mapping

from biosift.text.annotations import Annotation, Event, Mark
from biosift.text.document import Document

# A type's verb, the same after "does", and its noun with the preposition of its Theme.
_VERBS = {
    "Positive_regulation": ("increases", "increase", "increase", "in"),
    "Negative_regulation": ("decreases", "decrease", "decrease", "in"),
    "Regulation": ("regulates", "regulate", "regulation", "of"),
    "Activation": ("activates", "activate", "activation", "of"),
    "Inactivation": ("inactivates", "inactivate", "inactivation", "of"),
    "Catalysis": ("catalyses", "catalyse", "catalysis", "of"),
}
_NOUNS = {"Gene_expression": "expression", "Planned_process": "procedure"}
# These types are too wide to name an event: Cell_death, for one, also covers survival.
_WIDE = frozenset({
    "Blood_vessel_development", "Breakdown", "Catabolism", "Cell_death", "Death", "Development",
    "Localization", "Mutation", "Pathway", "Planned_process", "Transport",
})  # fmt: skip
_NOUN = re.compile(
    r"(?i)[\w -]*(?:[tsx]ions?|s[ie]s|ments?|[ae]nce|ity|th|age|ure|val|down|out|apy|ways?|ling)"
)
_PREPOSITIONS = {
    "Theme": "of", "Participant": "involving", "Site": "at", "AtLoc": "in", "FromLoc": "from",
    "ToLoc": "to", "Product": "giving", "Instrument": "with", "Sidechain": "with",
    "Contextgene": "near", "Cause": "by", "CSite": "through",
}  # fmt: skip
# By (negated, speculated).
_BEFORE_VERB = {(True, False): "does NOT", (False, True): "MAY", (True, True): "MAY NOT"}
_BEFORE_NOUN = {  # "NO synthesis" would be that of nitric oxide
    (True, False): "LACK OF",
    (False, True): "POSSIBLE",
    (True, True): "POSSIBLE LACK OF",
}
_MOST_EVENTS = 24  # in one phrase; events that share arguments could else multiply without end


def event_in_words(event: Event, index: Mapping[str, Annotation]) -> str:
    """Say an event with all its arguments. `index` is its document's `by_id()`.

    Negation and speculation stand in capitals: NOT, LACK OF, MAY and POSSIBLE.
    """
    return _Wording(index).clause(event)


def arguments_in_words(event: Event, index: Mapping[str, Annotation]) -> dict[str, list[str]]:
    """Return the words for an event's arguments, under roles that have no numbers."""
    return _Wording(index).arguments(event, bracketed=False)


def certainty(event: Event) -> str:
    """Return "negated", "speculated", "negated, speculated" or nothing."""
    return ", ".join(["negated"] * event.negated + ["speculated"] * event.speculated)


def has_whole_events(document: Document) -> bool:
    """Tell whether to show a document's events, rather than its triggers alone."""
    return document.provenance.events if document.provenance else bool(document.events)


def mark_words(mark: Mark) -> str:
    """Return the words of an entity or trigger on one line, with "…" between its fragments."""
    parts = (mark.text[start - mark.start : end - mark.start] for start, end in mark.fragments)
    return " ".join((" … ".join(parts) or mark.text).split())


class _Wording:
    def __init__(self, index: Mapping[str, Annotation]) -> None:
        self._index, self._room = index, _MOST_EVENTS

    def clause(self, event: Event) -> str:
        roles = self.arguments(event)
        if not (event.type in _VERBS and "Cause" in roles and "Theme" in roles):
            return self._nominal(event, roles)
        verb, plain, *_ = _VERBS[event.type]
        before = _BEFORE_VERB.get((event.negated, event.speculated))
        cause, theme = " and ".join(roles.pop("Cause")), " and ".join(roles.pop("Theme"))
        return " ".join([cause, f"{before} {plain}" if before else verb, theme, *_others(roles)])

    def arguments(self, event: Event, *, bracketed: bool = True) -> dict[str, list[str]]:
        roles: dict[str, list[str]] = {}
        for argument in event.arguments:
            target = self._index.get(argument.to)
            words = mark_words(target) if isinstance(target, Mark) else "…"
            if isinstance(target, Event) and self._room:
                self._room -= 1
                words = self._nominal(target, self.arguments(target))
                is_qualified = target.negated or target.speculated or target.type in _VERBS
                if bracketed and (is_qualified or target.arguments[1:]):
                    words = f"[{words}]"
            roles.setdefault(argument.plain_role, []).append(words)
        return roles

    def _nominal(self, event: Event, roles: dict[str, list[str]]) -> str:
        words = [_BEFORE_NOUN.get((event.negated, event.speculated), ""), self._noun(event)]
        if event.type in _VERBS and "Theme" in roles:
            words += [_VERBS[event.type][3], " and ".join(roles.pop("Theme"))]
        return " ".join(filter(None, [*words, *_others(roles)]))

    def _noun(self, event: Event) -> str:
        if event.type in _VERBS:
            return _VERBS[event.type][2]
        name = _NOUNS.get(event.type) or _lowered(event.type.replace("_", " "))
        trigger = self._index.get(event.trigger)
        if event.type not in _WIDE or not isinstance(trigger, Mark):
            return name
        words = mark_words(trigger)
        return _lowered(words) if _NOUN.fullmatch(words[-80:]) else f"{name} (“{words}”)"


def _others(roles: Mapping[str, list[str]]) -> list[str]:
    """Word each role by its preposition. A lab's own role keeps its name."""
    known = [f"{word} {' and '.join(roles[r])}" for r, word in _PREPOSITIONS.items() if r in roles]
    return known + [f"({r}: {' and '.join(roles[r])})" for r in roles if r not in _PREPOSITIONS]


def _lowered(words: str) -> str:
    """Drop a first capital, unless it starts an abbreviation such as DNA."""
    return words[0].lower() + words[1:] if words[1:2].islower() else words
