"""What a question's wording asks for: a claim, an effect of one thing on another, or a kind."""

import re
from dataclasses import dataclass
from typing import Literal

from biosift.text.annotations import Effect

AskedKind = Literal["drug", "chemical", "gene", "disease", "species"]

_CLAIM = re.compile(r"(?i)\s*is it (?:true|correct|the case|known|a fact),? that\s+(?=\S)")
_VERBS: dict[Effect, str] = {
    "increases": """increase induce promote enhance stimulate activate upregulate up-regulate
        trigger drive raise elevate augment potentiate accelerate boost""",
    "decreases": """decrease inhibit reduce suppress block repress downregulate down-regulate lower
        attenuate impair prevent antagonize antagonise inactivate abolish diminish""",
    "regulates": "regulate affect modulate influence control alter change",
    "binds": "bind",
}
_DOERS: dict[Effect, str] = {
    "increases": "inducer activator stimulator enhancer agonist",
    "decreases": "inhibitor suppressor repressor blocker antagonist",
    "regulates": "regulator modulator",
    "binds": "ligand",
}
# Each names event types. More of a degradation is less of its target.
_ASPECTS = {
    **dict.fromkeys(
        ("expression", "production", "synthesis", "transcription"),
        ("Gene_expression", "Transcription", "Translation", "Synthesis"),
    ),
    **dict.fromkeys(("secretion", "release", "translocation"), ("Localization", "Transport")),
    **dict.fromkeys(("activity", "activation", "levels", "level", "signaling", "signalling"), ()),
    "degradation": ("Catabolism",),
    "methylation": ("Methylation", "DNA_methylation"),
    **{
        word: (word.capitalize(),)
        for word in "phosphorylation dephosphorylation acetylation ubiquitination".split()
    },
}
_KINDS: dict[AskedKind, str] = {
    "drug": "drug medication medicine",
    "chemical": "chemical compound metabolite",
    "gene": "gene protein enzyme kinase receptor cytokine chemokine microrna mirna",
    "disease": "disease disorder syndrome cancer",
    "species": "species organism",
}
_ANY_KIND = re.compile("(?:factor|agent|molecule|substance|thing|treatment|process|target)e?s?")
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}


def _forms(verb: str) -> list[str]:
    irregular = {"bind": ["bound"], "control": ["controlled"], "drive": ["driven"]}
    past = irregular.get(verb, [verb.removesuffix("e") + "ed"])
    return [verb, verb + ("es" if verb.endswith(("s", "sh")) else "s"), *past]


EFFECT_VERB = "|".join(f for verbs in _VERBS.values() for v in verbs.split() for f in _forms(v))
_EFFECT_OF: dict[str, Effect] = {
    **{form: each for each, verbs in _VERBS.items() for v in verbs.split() for form in _forms(v)},
    **{n + end: each for each, nouns in _DOERS.items() for n in nouns.split() for end in ("", "s")},
    **dict.fromkeys(("interact", "interacts"), "binds"),
    **dict.fromkeys(("required", "necessary", "essential", "needed"), "increases"),
    **dict.fromkeys(("effect", "target", "targets", "targeted"), "regulates"),
}
_PARTS = {
    "a": "(?P<agent>.+?)",
    "b": "(?P<target>.+?)",
    "kind": r"(?:(?P<kind>\w+) )??",
    "be": "(?:is|are|was|were|can be)",
    "do": "(?:does|do|did|can|could|will)",
    "what": "(?:what|which|list(?: the| all)?|name(?: the| all)?)",
    "verb": f"(?P<word>{EFFECT_VERB}|interacts?|targets?|targeted)(?: to| with)?",
    "doer": "(?P<word>(?:{})s?)".format("|".join(" ".join(_DOERS.values()).split())),
}
_YES_OR_NO = (
    "{do} {a} {verb} {b}",
    "{do} {a} have any? (?P<word>effect) on {b}",
    "{be} {b} {verb} by {a}",
    "{be} {a} an? {doer} of {b}",
    "{be} {a} an? {b} {doer}",
    "{be} {a} (?P<word>required|necessary|essential|needed) for {b}",
)
_FOR_TARGETS = (
    "{what} {kind}{do} {a} {verb}",
    "{what} {kind}(?:that )?(?:{be} )?{verb} by {a}",
    "{what} (?:{be} )?(?:the )?(?:molecular |main |known )?(?P<word>targets?) of {a}",
)
_FOR_AGENTS = (
    "{what} {kind}{be} {b} {verb} by",
    "{what} {kind}(?:that |can |{be} (?:known|able) to |ha(?:s|ve) been shown to )?{verb} {b}",
    "{what} {kind}(?:{be} )?(?:the |some |an? )?(?:known )?{doer} of {b}",
    "(?:list|name|what are (?:some|the known))(?: the| all)? {b} {doer}",
    r"{what} (?P<kind>\w+) {be} {b} {doer}",
)
# The first form that fits with plain names wins.
_FORMS = [
    re.compile(form.format_map(_PARTS), re.IGNORECASE)
    for form in (*_YES_OR_NO, *_FOR_TARGETS, *_FOR_AGENTS)
]
_STATEMENT = re.compile("{a} {verb} {b}".format_map(_PARTS), re.IGNORECASE)
_ASPECT = "|".join(_ASPECTS)
_WITH_ASPECT = re.compile(
    rf"(?i)(?P<before>{_ASPECT}) of (?:the )?(?P<of>.+)"
    rf"|(?P<name>.+?) (?:(?:gene|protein|mrna) )?(?P<after>{_ASPECT})"
)
_SETTING = re.compile(r"(?i) in (?:the |an? )?")
_NOT_IN_A_NAME = re.compile(
    r"\b(?:of|and|or|not|by|to|for|from|with|than|that|which|when|via|through|is|are|was|were|on"
    r"|during|after|an?|the|its?|their|these|this|only|also|always)\b|[,;:]"
)
_GENERIC = re.compile(
    r"(?i)(?:(?:growth|small|novel|other|these|this|the) )*(?:factor|drug|agent|compound|molecule|"
    r"inhibitor|antibod(?:y|ie)|protein|gene|receptor|ligand|peptide|kinase|cell|tumou?r|treatment|"
    r"therap(?:y|ie)|s[ih]rna|mrna|vector|analog(?:ue)?|derivative|\W*\d*\W*|\w)s?"
)
_LONGEST_NAME = 5  # words
# In "which gene mutation", the noun that counts is the second.
_HEAD = re.compile(
    r"(?i)(?:what|which|list|name) (?:(?:(?:is|are) )?the (\w+)(?= (?:of|for|that|used)\b)"
    r"|(\w+)(?= (?:is|are|was|were|do|does|has|have|can|that|\w+ed|(?:treat|cause|encode|code|"
    r"inhibit|activate|regulate|bind|mediate|cataly[sz]e|block|induce)s)\b|(?<=s) ))"
)


@dataclass(frozen=True, slots=True)
class EffectQuestion:
    """An `agent` or a `target` of None is what is asked for. With both, it is a yes/no question.

    `effect` is the one on the target itself, and `regulates` stands for any. `aspects` are event
    types. `setting` is what follows "in", such as a species or a tissue.
    """

    agent: str | None
    effect: Effect
    target: str | None
    aspects: tuple[str, ...] = ()
    setting: str = ""
    kind: AskedKind | None = None
    is_of_molecules: bool = False  # a drug's targets are molecules, and never processes

    @property
    def is_yes_or_no(self) -> bool:
        return bool(self.agent and self.target)


def claim_of(question: str) -> str:
    """Return "A causes B." for "Is it true that A causes B?", and any other question as it is."""
    found = _CLAIM.match(question)
    return question[found.end() :].rstrip("?. \n") + "." if found else question


def asked_kind(question: str) -> AskedKind | None:
    """Return the kind of thing that is asked for, as "Which drugs treat gout?" asks for drugs."""
    found = _HEAD.match(" ".join(question.split()))
    return _kind((found[1] or found[2]).lower()) if found else None


def is_generic(words: str) -> bool:
    """Say whether these words name only a class of things, as "growth factors" does."""
    return bool(_GENERIC.fullmatch(words))


def effect_question(question: str) -> EffectQuestion | None:
    """Read a question about one plainly named thing's effect on another, or return None."""
    claim = claim_of(question)
    text = " ".join(claim.split()).rstrip("?.! ")
    text, setting = (*_SETTING.split(text, maxsplit=1), "")[:2]
    for form in _FORMS if claim == question else [_STATEMENT]:
        if (found := form.fullmatch(text)) and (read := _read(found.groupdict(), setting)):
            return read
    return None


def _read(parts: dict[str, str | None], setting: str) -> EffectQuestion | None:
    agent, target = (
        name and re.sub(r"(?i)^the ", "", name) for name in map(parts.get, ("agent", "target"))
    )
    word, aspects = (parts["word"] or "").lower(), tuple[str, ...]()
    effect = _EFFECT_OF[word]
    if target and (found := _WITH_ASPECT.fullmatch(target)):
        target = found["of"] or found["name"]
        aspects = _ASPECTS[(found["before"] or found["after"]).lower()]
    if aspects == _ASPECTS["degradation"] and effect in ("increases", "decreases"):
        effect = "decreases" if effect == "increases" else "increases"
    if not all(_is_plain_name(name) for name in (agent, target) if name):
        return None
    # Another noun, as in "which diets", narrows the answer in a way that relations cannot.
    head = (parts.get("kind") or "").lower()
    if head and not _kind(head) and not _ANY_KIND.fullmatch(head):
        return None
    is_of_molecules = target is None and word.startswith("target")
    return EffectQuestion(agent, effect, target, aspects, setting, _kind(head), is_of_molecules)


def _is_plain_name(words: str) -> bool:
    is_short = len(words.split()) <= _LONGEST_NAME
    return is_short and not (_NOT_IN_A_NAME.search(words) or is_generic(words))


def _kind(word: str) -> AskedKind | None:
    return _KIND_OF.get(word) or _KIND_OF.get(word.removesuffix("s"))
