"""Negation and speculation, as the words between and before two names tell them."""

import re

from biosift.text.annotations import Mark, Span

_REACH = 300  # characters before the first name
_SCOPE = 90  # characters that a denial reaches
_DENIAL = re.compile(
    r"\b(?:not(?! only| just| merely)|cannot|no|neither|nor|never|fail(?:s|ed|ure)? to|unable"
    r"|inability|un(?:affected|changed|altered)|ineffective|insensitive|independent(?:ly)? of(?= $)"
    r"|without (?:\w+ ){0,2}?(?:\w+ing|effects?|changes?)|(?:little|lack of|negligible) (?:\w+ )?"
    r"(?:effect|activity|affinity))\b|n[’']t\b",
    re.IGNORECASE,
)
_DENIED_NAME = re.compile(
    r"\b(?:neither|nor|(?:but|and) not(?: by| of| with)?|unlike|rather than"
    r"|no (?:\w+ ){1,2}(?:of|in|on))(?: the)? $",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r"[^,;]{0,30}?\b(?:(?:was|were|is|are) (?:not (?:observed|detected|seen|found)"
    r"|un(?:affected|changed|altered))|remain\w* un(?:affected|changed|altered))"
)
# "A, but not C, inhibits B" denies nothing of A.
_ASIDE = re.compile(
    r"\([^()]*\)|, (?:but not|and not|though|although|which|unlike|an?)\b[^,]*,"
    r"|^[^,]{0,15}? (?:but|and) not (?:by |of )?\S+ (?=\w)"
)
_NEW_CLAUSE = re.compile(
    r";|\b(?:but|whereas|while|although|though|however|yet|instead|because"
    r"|and (?=(?:\w+ly )?(?:\w+ed|is|was|are|were|can|has|had|thus|\w+s to) )"
    r"|(?:show|indicat|demonstrat|reveal|found|find|conclud|confirm)\w* that)\b",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\b(?:may|might|could(?! not| be (?:\w+ly )?\w+ed)|possibl[ey]|potentially|perhaps|probably"
    r"|presumably|putative|whether|hypothesi[sz]\w*|speculat\w+|postulat\w+|unclear|unknown"
    r"|(?:test|ask|determin|examin|investigat)\w* if"
    r"|(?:investigat|examin|evaluat|assess|stud[yi]|explor|determin|test|analy[sz])\w* the "
    r"(?:\w+ ){0,2}(?:effects?|roles?|ability|influence|impact))\b",
    re.IGNORECASE,
)


def _last_clause(words: str) -> str:
    return _NEW_CLAUSE.split(words)[-1]


def is_denied(text: str, sentence: Span, one: Mark, other: Mark) -> bool:
    first, second = sorted((one, other), key=lambda mark: mark.start)
    if _DENIED_NAME.search(text, max(sentence[0], first.start - 40), first.start):
        return True
    between = _last_clause(_ASIDE.sub(" ", text[first.end : second.start]))[-_SCOPE:]
    return bool(_DENIAL.search(between)) or (
        len(between) > len("-stimulated ")
        and bool(_DENIED_AFTER.match(text, second.end, sentence[1]))
    )


def is_doubted(text: str, sentence: Span, one: Mark, other: Mark) -> bool:
    first, second = sorted((one, other), key=lambda mark: mark.start)
    if text[sentence[1] - 1 : sentence[1]] == "?":
        return True
    words = text[max(sentence[0], first.start - _REACH) : second.start]
    return bool(_DOUBT.search(_last_clause(_ASIDE.sub(" ", words))))
