"""Loss and gain of function, as the words around a name tell them."""

import re
from functools import lru_cache
from typing import Literal

from biosift.text.annotations import Mark, Span
from biosift.text.type_names import common_name

# `altered` is a change of unknown direction, such as a mutation.
Change = Literal["loss", "gain", "altered"]

_REACH = 70  # characters on each side of a name
_LOSS = (
    r"knock(?:ing|ed)?[- ]?(?:down|out)s?|silenc(?:ing|ed)|deplet(?:ion|ing|ed)"
    r"|delet(?:ions?|ing|ed)|deficien(?:cy|cies|t)|ablat(?:ion|ing|ed)|loss|lack(?:ing)?|absence"
    r"|inhibiti(?:on|ng)|block(?:ade|ing|age)|inactivat(?:ion|ing)|neutrali[sz](?:ation|ing)"
    r"|suppressi(?:on|ng)|down-?regulati(?:on|ng)|disrupti(?:on|ng)|withdrawal|deprivation"
    r"|starvation|(?:haplo)?insufficiency|antagonism|remov(?:al|ing)|eliminati(?:on|ng)"
    r"|abrogati(?:on|ng)|sequestration|chelation|restriction|repression|invalidation"
)
_REAGENT = (
    r"inhibitors?|antagonists?|blockers?|antibod(?:y|ies)|m?abs?|antiserum|s[ihg]rnas?|rnai"
    r"|antisense|morpholinos?|(?:small|short) (?:interfering|hairpin) rnas?|rna interference"
    r"|chelators?|scavengers?|inverse agonists?|antagomirs?"
)
_GAIN = (
    r"over-?express(?:ion|ing|ed)|addition|transfect(?:ion|ed)|amplification|supplementation"
    r"|(?:re-?|ectopic |forced |enforced )expression|restoration|reintroduction"
    r"|gain[- ]of[- ]function"
)
_ALTERED = r"muta(?:tions?|nts?|ted)|variants?|polymorphisms?|d[ye]s?regulation|truncat(?:ion|ed)"
_OF = (
    r"(?: of| in| for| against| to| targeting)?"
    r"(?: (?:the|both|either|endogenous|host|human|mouse|murine|functional|cellular))* "
)
_PART = (
    r"(?:[- ](?:gene|protein|mrna|receptors?|kinase|channels?|activity|function|expression"
    r"|signall?ing|pathway|specific|selective|targeting|targeted|neutrali[sz]ing|blocking"
    r"|monoclonal|conditional|genetic|homozygous))*"
)
_ALIAS = r"(?: \([^()]{1,25}\)|\))?"
_GENOTYPE = r" ?[(\[]? ?(?:[-−–+]|fl|Δ) ?/ ?[-−–Δ]|[- ]?(?:null|c?ko|kd)\b"


def _before(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})$", re.IGNORECASE)


def _after(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{_ALIAS}{_PART}(?:{pattern})", re.IGNORECASE)


# A participle before a name is a verb ("silenced A"), and a noun after it may have its own
# object ("A inhibition of B"). In neither case is the name what was perturbed.
_AROUND: tuple[tuple[Change, re.Pattern[str], re.Pattern[str]], ...] = (
    (
        "loss",
        _before(
            rf"(?:{_LOSS})(?<!ed){_OF}|(?:{_REAGENT})(?: directed| specific)?(?= \w+ ){_OF}"
            rf"|(?:reduction|decrease|decline)(?= of | in ){_OF}"
            r"|(?:(?<=\. )|(?<=that )|(?<![\s\S]))(?:reduced|decreased|low)"
            r"(?: (?:levels?|expression) of)? "
            r"|anti-? ?(?:human |mouse )?|(?:si|sh|dn)-?|antisense |without "
            r"|(?:dominant[- ]negative|kinase[- ]dead|inactive)(?: (?:form|mutant)s?(?: of)?)? "
            rf"|(?:loss[- ]of[- ]function|inactivating|null) (?:{_ALTERED}){_OF}"
        ),
        _after(
            rf"[- ](?:{_LOSS})\b(?! of (?!function))(?<!ing)|[- ](?:silencing|{_REAGENT})\b(?! of )"
            rf"|[- ]dominant[- ]negative|{_GENOTYPE}"
        ),
    ),
    (
        "gain",
        _before(
            rf"(?:{_GAIN})(?: with| (?:{_ALTERED}))?{_OF}|(?:agonists?|activators?) of (?:the )?"
            rf"|(?:exogenous|ectopic|constitutively active) |activating (?:{_ALTERED}){_OF}"
        ),
        _after(rf"[- ](?:{_GAIN}|agonists?|activators?|transgenic)\b(?! of )"),
    ),
    ("altered", _before(rf"(?:{_ALTERED}){_OF}"), _after(rf"[- ](?:{_ALTERED})\b")),
)
# "Knockdown of A or B" and "A and B deficiency" are losses of both.
_SYMBOL = r"(?-i:[\w-]*[A-Z\d][\w-]*)"
_LOST_LIST_BEFORE = _before(
    rf"(?:{_LOSS})(?<!ed){_OF}{_SYMBOL}(?:/|(?:, {_SYMBOL})+,? (?:and|or) | (?:and|or) )"
)
_LOST_LIST_AFTER = re.compile(
    rf"(?:/{_SYMBOL}|(?:, {_SYMBOL})*,? (?:and|or) {_SYMBOL})(?: double)?[- ](?:{_LOSS})\b(?! of)"
    r"(?<!ing)(?<!ed)",
    re.IGNORECASE,
)
# In "inhibition of A-induced B", what is inhibited is B.
_MODIFIER = re.compile(
    rf"{_ALIAS}(?:[-‐‑] ?(?:\w+ed|\w+dent|\w+ible|driven|\w+sive)\b| \w+(?<!express)ion of )"
)
_REMARK = re.compile(rf"{_ALIAS}(?:(?P<either>,? (?:which|that))|(?:, | \()(?:an?|the)) [^,;)]*")
# The linker sees through these affixes, so "siPTEN" is reported under the name PTEN.
_LOSS_WITHIN = re.compile(
    r"^(?:(?:si|sh|sg|dn|DN)-?[A-Z]|(?i:anti-|dominant[- ]negative))"
    rf"|(?i:(?:s[ihg]rnas?|rnai|deficient|knock-?(?:out|down)|{_GENOTYPE})\)?$)"
)
_ALTERED_WITHIN = re.compile(r"^muta(?:nt|ted) | mutants?$", re.IGNORECASE)
_IS_REAGENT = re.compile(rf"^anti-|\b(?:{_REAGENT})$", re.IGNORECASE)
_NAMED: tuple[tuple[Change, re.Pattern[str]], ...] = (
    ("loss", re.compile(rf"\b(?:{_LOSS}|{_REAGENT}|loh|null)\b|-/-", re.IGNORECASE)),
    ("gain", re.compile(rf"\b(?:{_GAIN}|amplified|added|transgenic)\b", re.IGNORECASE)),
)


def change_named(words: str) -> Change | None:
    """Return the change that a trigger's own words name, as "knockdown" names a loss."""
    return next((change for change, pattern in _NAMED if pattern.search(words)), None)


@lru_cache(maxsize=64)
def change_around(text: str, mark: Mark) -> tuple[Change, Span] | None:
    """Return the change that the words beside a name tell of, and the span of the whole phrase."""
    if mark.identifier and not mark.identifier.startswith("mesh:"):
        if _LOSS_WITHIN.search(mark.text):
            return "loss", (mark.start, mark.end)
        if _ALTERED_WITHIN.search(mark.text):
            return "altered", (mark.start, mark.end)
    elif _IS_REAGENT.search(mark.text):  # "neutralising VEGF antibody" is an agent as it stands
        return None
    left, right = max(mark.start - _REACH, 0), mark.end + _REACH
    is_head = not _MODIFIER.match(text, mark.end, right)
    for change, before, after in _AROUND:
        if found := after.match(text, mark.end, right):
            return change, (mark.start, found.end())
        if is_head and (found := before.search(text, left, mark.start)):
            return change, (found.start(), mark.end)
    if is_head and common_name(mark.type) == "Gene_or_gene_product":
        if found := _LOST_LIST_AFTER.match(text, mark.end, right):
            return "loss", (mark.start, found.end())
        if found := _LOST_LIST_BEFORE.search(text, left, mark.start):
            return "loss", (found.start(), mark.end)
    return None


def change_of(text: str, agent: Mark, target: Mark) -> Change | None:
    """Return the change under which an agent acts on a target.

    A remark on the agent is not about its change: in "loss of A, an activator of B", A is whole.
    """
    if not (found := change_around(text, agent)):
        return None
    change, (start, end) = found
    if start <= target.end + 1 and target.start < end:  # or "a B inhibitor of the A series"
        return None
    if end == agent.end <= target.start and (remark := _REMARK.fullmatch(text, end, target.start)):
        return "altered" if remark["either"] else None
    return change
