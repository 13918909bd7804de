"""The words of a question that are worth searching for."""

import re

from biosift.library.store.terms import words
from biosift.text.annotations import Span

STOP_WORDS = frozenset(
    """a about after all also am among an and any are as at be been before being between both but
    by can could describe did do does during each explain for from had has have how i if in into
    is it its known list many may me might more most much must name no not of on or other our
    please s should so some such t tell than that the their them then there these they this those
    through to under us was we were what when where whether which while who whom whose why will
    with within would yes you""".split()
)
MAX_KEYWORDS = 40

# A name keeps its number, as in IL-2 and BRCA1.
_KEYWORD = re.compile(r"[^\W_][^\s!-/:-@\[-`{-~\u2010-\u201f]*(?:[-\u2010-\u2013]\d[^\W_]*)?")


def is_acronym(word: str, question: str) -> bool:
    return len(word) > 1 and word.isupper() and not question.isupper()


def keywords(question: str) -> list[str]:
    """Return them as typed, in order, each once. Acronyms such as ALL and NO are not stop words."""
    return [question[start:end] for start, end in keyword_spans(question)]


def keyword_spans(question: str) -> list[Span]:
    found: dict[tuple[str, ...], Span] = {}
    for match in _KEYWORD.finditer(question):
        if (parts := tuple(words(word := match[0]))) and (
            is_acronym(word, question) or word.lower() not in STOP_WORDS
        ):
            found.setdefault(parts, match.span())
    return list(found.values())[:MAX_KEYWORDS]
