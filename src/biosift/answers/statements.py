"""What the yes/no reader misses: a claim's own "not", mere topics, and roles that are reversed."""

import re

from biosift.answers.wording import EFFECT_VERB, claim_of, effect_question
from biosift.text.sentences import split_sentences

_DENIAL = re.compile(
    r" (?:(?P<do>does|do|did) not (?P<verb>[a-z]+)|(?P<can>can)not"
    r"|(?P<be>is|are|was|were|can|will|has|have) not(?! only)"
    r"|(?P<has>has|have|had|(?:show|demonstrate|play|offer|provide)s?) no)\b"
)
_OTHER_CLAUSE = re.compile(r"\b(?:that|who|which|when|if|but|and|whereas|because)\b")
_NEGATIVE = re.compile(r"(?i)\b(?:no|not|nor|neither|cannot)\b")
_AIM = re.compile(
    r"(?i)(?:(?:our|the) (?:\w+ )?(?:aim|objective|purpose|goal)s? (?:of .{,30} )?(?:was|is|were) "
    r"|we (?:aimed|sought|set out) )?to (?:examine|determine|assess|evaluate|investigate|compare|"
    r"test|study|estimate|explore)\b(?!.*\b(?:found|show(?:ed)?|observed|revealed)\b)"
)
# A title that names its topic drops the article, and has no verb.
_TOPIC = re.compile(
    r"(?:(?:[A-Z][\w-]+ )?[Ee]ffect(?:s|iveness)?|Efficacy|Safety|Role|Impact|Influence|Comparison"
    r"|Evaluation|Association|Relation(?:ship)?)(?: and \w+)? (?:of|between) "
    r"|[^,;:]+ and (?:the )?[Rr]isk of "
)
_VERB = re.compile(
    r"(?i)\b(?:is|are|was|were|has|have|had|may|can|did|does|not|(?:show|reveal|indicate|suggest|"
    r"increase|reduce|decrease|lower|raise|inhibit|promote|depend|require)(?:s|e?d))\b"
)


def affirmed(question: str) -> tuple[str, bool]:
    """Return the claim or question without the "not" of its main verb, and whether it had one.

    The reader learned from questions that affirm, so it judges a sentence by that sentence's "not".
    """
    claim = claim_of(question)
    found = _DENIAL.search(claim)
    if (
        not found
        or not claim.endswith(".")
        or len(_NEGATIVE.findall(claim)) > 1
        or _OTHER_CLAUSE.search(claim, 0, found.start())
        or " but " in claim
    ):
        return claim, False
    verb = found["verb"] or found["can"] or found["be"] or found["has"]
    if found["do"] == "does":
        verb = "has" if verb == "have" else verb + ("es" if verb.endswith(("s", "h")) else "s")
    return f"{claim[: found.start()]} {verb}{claim[found.end() :]}", True


def states_nothing(text: str) -> bool:
    """Say whether this is only an aim, or a title that names a topic."""
    is_topic = _TOPIC.match(text) and not _VERB.search(text)
    return bool(is_topic or _AIM.match(text)) and len(list(split_sentences(text))) == 1


def is_reversed(question: str, text: str) -> bool:
    """Say whether the question asks what A does to B, and the text says only what B does to A."""
    asked = effect_question(question)
    if not (asked and asked.agent and asked.target) or asked.effect == "binds":
        return False
    return _acts(asked.target, asked.agent, text) and not _acts(asked.agent, asked.target, text)


def _acts(agent: str, target: str, text: str) -> bool:
    a, b = (rf"(?<![\w-]){re.escape(name)}(?!\w)" for name in (agent, target))
    verb = rf"(?:{EFFECT_VERB})\b"
    near = r"(?: (?!(?:by|in|when|after|with|upon|following|under) )[^\s,;]+){0,4}? "
    active = rf"{a}(?:,[^,]+,)?{near}{verb}{near}{b}|{a}-{verb} {b}"
    passive = rf"{b}{near}(?:{verb}|\w+tion)(?: \w+ly)? by{near}{a}|\w+tion of {b} by {a}"
    return bool(re.search(f"(?i){active}|{passive}", text))
