"""Short sentences from a small grammar, with their labels: model-labelled data for bundle.py.

Titles, notes and questions say plainly what abstracts wrap in long sentences, so the corpora have
few examples of "A deubiquitinates and stabilises B". The labels follow Cancer Genetics, but for a
modification's Cause, which follows Pathway Curation.
"""

from random import Random

from bundle_rewording import DENIALS, HEDGES, MODIFICATIONS, VERBS, inflected, plain_names

from biosift.text.annotations import Argument, Entity, Event, Trigger
from biosift.text.document import Document

GENE, CHEMICAL, CELL = "Gene_or_gene_product", "Simple_chemical", "Cell"
UP, DOWN, EITHER = "Positive_regulation", "Negative_regulation", "Regulation"
_VERBS = {
    UP: [*VERBS[UP].split(), *["stabilise", "stabilize", "raise", "up-regulate"] * 2],
    DOWN: [*VERBS[DOWN].split(), "inactivate", "down-regulate", "disrupt", "limit", "restrict"],
    EITHER: ["regulate", "regulate", "affect", "modulate", "alter", "influence", "govern"],
}
_NOUNS = {
    UP: "activation induction upregulation stimulation stabilization accumulation",
    DOWN: "inhibition suppression downregulation repression reduction",
}
_LOSSES = "knockdown silencing depletion inhibition loss deletion ablation blockade knockout"
_ASPECTS = {
    "Gene_expression": "expression expression expression production",
    "Transcription": "transcription",
    "Catabolism": "degradation",
    "Localization": "secretion release",
    UP: "activation",
    **{type: f"{stem}ion" for type, stem in MODIFICATIONS.items() if type[:2] != "De"},
}
_PROCESSES = {
    "Cell_death": "apoptosis", "Cell_proliferation": "proliferation",
    "Localization": "migration invasion", "Cell_differentiation": "differentiation",
}  # fmt: skip
_CONDITIONS = "hypoxia|oxidative stress|shear stress|starvation|heat shock|DNA damage|acidosis"
_ENDS = (" in vitro", " in vivo", " in a dose-dependent manner", " in this model", " over time")
_LEADS = ("We found that ", "Here we show that ", "Moreover, ", "In contrast, ", "Notably, ")


class _Sentence:
    """Each phrase writes its words, and returns the ids of what it stands for."""

    def __init__(self, random, names, modifications):
        self.random, self.names, self.modifications = random, names, modifications
        self.text, self.entities, self.triggers, self.events = "", [], [], []

    def chance(self, share):
        return self.random.random() < share

    def pick(self, words):
        return self.random.choice(words.split() if isinstance(words, str) else list(words))

    def say(self, words):
        is_first = not self.text and words.split(" ")[0].islower() and words[:3].isalpha()
        self.text += words[0].upper() + words[1:] if is_first else words

    def mark(self, kind, marks, type, words):
        start, id = len(self.text), f"T{len(self.entities) + len(self.triggers) + 1}"
        self.say(words)
        marks.append(kind(start, len(self.text), self.text[start:], type, id=id))
        return marks[-1]

    def name(self, type):
        return self.mark(Entity, self.entities, type, self.pick(self.names[type])).id

    def trigger(self, type, words):
        return self.mark(Trigger, self.triggers, type, words)

    def happen(self, trigger, themes, causes=(), role="Theme", **flags):
        """Add an event for each theme and cause."""
        first = len(self.events)
        for theme in themes or [None]:
            for cause in causes or [None]:
                roles = {"Theme" if trigger.type == "Binding" else "Cause": cause}.items()
                arguments = tuple(Argument(r, to) for r, to in ((role, theme), *roles) if to)
                id = f"E{len(self.events) + 1}"
                self.events.append(Event(id, trigger.type, trigger.id, arguments, **flags))
        return [event.id for event in self.events[first:]]

    def things(self, type=GENE, several=0.15):
        found = [self.name(type)]
        if self.chance(several):
            for joint in [", "] * self.chance(0.3) + [self.pick([" and ", " and ", " or "])]:
                self.say(joint)
                found.append(self.name(type))
        return found

    def molecules(self, several=0.12):
        return self.things(CHEMICAL if self.chance(0.4) else GENE, several)

    def nominal(self, type, noun, of=GENE, may_have_cause=False):
        """Write "A noun" or "noun of A", and perhaps "by B"."""
        if self.chance(0.5):
            themes = self.things(of)
            self.say(" ")
            trigger = self.trigger(type, noun)
        else:
            if self.chance(0.5):
                self.say("the ")
            trigger = self.trigger(type, noun)
            self.say(" of ")
            themes = self.things(of)
        causes = []
        if may_have_cause and self.chance(0.4):
            self.say(" by ")
            causes = self.molecules(0)
        return self.happen(trigger, themes, causes)

    def agent(self):
        form = self.random.random()
        if form < 0.2:
            return self.nominal(DOWN, self.pick(_LOSSES))
        if form < 0.26:
            return self.nominal("Gene_expression", "overexpression")
        if form < 0.3:
            trigger = self.trigger("Planned_process", "treatment")
            self.say(" with ")
            return self.happen(trigger, self.molecules(), role="Instrument")
        if form < 0.34:
            self.say(self.pick(_CONDITIONS.split("|")))  # no corpus marks these
            return []
        return self.molecules()

    def target(self, may_be_induced=True):
        form = self.random.random()
        if form < 0.13 and may_be_induced:
            causes = self.molecules(0)
            self.say("-")
            trigger = self.trigger(UP, self.pick("induced induced mediated stimulated"))
            self.say(" ")
            return self.happen(trigger, self.target(may_be_induced=False), causes)
        if form < 0.45:
            type = self.pick([*_ASPECTS, *["Gene_expression"] * 5, "Phosphorylation"])
            has_cause = may_be_induced and (type == UP or type in MODIFICATIONS)
            return self.nominal(type, self.pick(_ASPECTS[type]), may_have_cause=has_cause)
        if form < 0.52 and may_be_induced:
            type = self.pick(_NOUNS)
            return self.nominal(type, self.pick(_NOUNS[type]), may_have_cause=True)
        if form < 0.68:
            type = self.pick(_PROCESSES)
            if type == "Cell_death" and self.chance(0.6):
                return self.happen(self.trigger(type, "apoptosis"), [])
            return self.nominal(type, self.pick(_PROCESSES[type]), of=CELL)
        if form < 0.72:
            return self.happen(self.trigger("Blood_vessel_development", "angiogenesis"), [])
        found = self.things()
        if self.chance(0.25):
            self.say(self.pick([" activity", " levels", " protein"]))
        return found

    def verb(self, ending, kind="regulation"):
        if kind == "binding":
            return self.trigger("Binding", {"ed": "bound"}.get(ending, f"bind{ending}"))
        if kind == "modification":
            type = self.pick(self.modifications)
            return self.trigger(type, inflected(f"{MODIFICATIONS[type]}e", ending))
        type = self.pick([UP, UP, DOWN, DOWN, EITHER])
        return self.trigger(type, inflected(self.pick(_VERBS[type]), ending))

    def mood(self):
        """Write what stands before an active verb. Return the verb's ending, and the flags."""
        ending, form = self.pick("s ed"), self.random.random()
        if form < 0.2:
            is_denied = form < 0.12
            self.say(f" {self.pick(DENIALS[ending] if is_denied else HEDGES)} ")
            return "", {"negated" if is_denied else "speculated": True}
        adverb = self.pick("directly markedly significantly strongly also")
        self.say(f" {adverb} " if form < 0.35 else " ")
        return ending, {}

    def active(self):
        causes, (ending, flags) = self.agent(), self.mood()
        verb = self.verb(ending)
        self.say(" ")
        self.happen(verb, self.target(), causes, **flags)
        if not flags and self.chance(0.12):
            self.say(" and ")
            verb = self.verb(ending)
            self.say(" ")
            self.happen(verb, self.target(), causes)

    def direct(self):
        """Write what one protein does to another, with one verb or two."""
        causes, (ending, flags) = self.things(several=0.08), self.mood()
        verbs = [self.verb(ending, self.pick("modification modification binding regulation"))]
        if verbs[0].type == "Binding" and self.chance(0.5):
            self.say(" to")
        if not flags and verbs[0].type not in _VERBS and self.chance(0.5):
            self.say(" and ")
            verbs.append(self.verb(ending, self.pick("regulation regulation modification")))
        self.say(" ")
        themes, denied = self.things(), []
        if not flags and self.chance(0.2):
            self.say(self.pick([" but not ", ", but not "]))
            denied = self.things()
        for verb in verbs:
            self.happen(verb, themes, causes, **flags)
            if denied:
                self.happen(verb, denied, causes, negated=True)

    def passive(self):
        is_direct, is_denied = self.chance(0.25), self.chance(0.12)
        themes = self.things() if is_direct else self.target()
        self.say(f" {self.pick('is was' if len(themes) == 1 else 'are were')} {'not ' * is_denied}")
        verb = self.verb("ed", "modification" if is_direct else "regulation")
        self.say(" by " if is_direct else self.pick([" by "] * 4 + [" upon ", " after "]))
        self.happen(verb, themes, self.things() if is_direct else self.agent(), negated=is_denied)

    def consequence(self):
        causes = self.agent()
        self.say(" ")
        first, _, last = self.pick(["led to", "leads to", "resulted in", "caused"]).partition(" ")
        verb = self.trigger(UP, first)
        self.say(f" {last} " if last else " ")
        type = self.pick(_NOUNS)
        self.happen(verb, self.nominal(type, self.pick(_NOUNS[type])), causes)

    def clause(self):
        self.pick([self.active] * 8 + [self.direct] * 5 + [self.passive] * 3 + [self.consequence])()

    def document(self, id):
        if self.chance(0.15):
            self.say(self.pick(_LEADS))
        self.clause()
        if self.chance(0.1):
            self.say(self.pick([", whereas ", ", while ", ", but ", ", and "]))
            self.clause()
        if self.chance(0.25):
            self.say(" in ")
            self.name(CELL)
        elif self.chance(0.15):
            self.say(self.pick(_ENDS))
        marks = {name: tuple(getattr(self, name)) for name in ("entities", "triggers", "events")}
        return Document(id, self.text + "." * self.chance(0.8), **marks)


def invented(documents, count):
    """Yield one-sentence documents, with the names and the modifications that these have."""
    cells = {e.text for each in documents for e in each.entities if e.type == CELL}
    names = plain_names(documents) | {CELL: sorted(c for c in cells if c.endswith(" cells"))}
    known = {trigger.type for each in documents for trigger in each.triggers}
    random, modifications = Random(0), [type for type in MODIFICATIONS if type in known]
    for number in range(count):
        yield _Sentence(random, names, modifications).document(f"invented-{number}")
