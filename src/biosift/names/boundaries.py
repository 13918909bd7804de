"""Find the whole name, where a model marked only a part of it."""

import re

from biosift.names import spelling
from biosift.names.identifiers import Kind
from biosift.names.matching import Matcher
from biosift.names.paper import Mention
from biosift.text.annotations import Entity
from biosift.text.type_names import common_name

_REACH = 60  # characters on each side
_BEFORE = re.compile(r"(?:[ -](?:s')?[^\W_]+){1,3}")  # on reversed text, which is quicker
_AFTER = re.compile(r"(?:(?:'s)?[ -][^\W_]+){1,3}")
_SYMBOL_ENDING = re.compile(r"-(?:\d{1,2}|[A-Zα-ω]|alpha|beta|gamma)\b(?![/.]\w)")
_WORD = re.compile(r"[^\W_]+")
_LEAST = 54  # the score of a longer name


def whole_mention(text: str, entity: Entity, kind: Kind, matcher: Matcher) -> Mention:
    """Return the words to link for an entity: "type 2 diabetes" where "diabetes" is marked."""
    start, end, words = entity.start, entity.end, entity.text
    if entity.score is not None and not entity.fragments:  # people's boundaries are right
        if kind == "disease" and (longer := _longer(text, start, end, matcher)):
            return Mention(*longer, text[slice(*longer)], kind)
        if kind == "gene" and (ending := _SYMBOL_ENDING.match(text, end)):
            whole = words + ending[0]
            if matcher.meanings(whole, kind):  # "VEGF" of "VEGF-C"
                return Mention(start, ending.end(), whole, kind)
    is_an_organ = words.isalpha() and words.islower() and common_name("Disease", words) != "Cancer"
    if entity.type == "Cancer" and is_an_organ and _is_listed(text, end):
        words += " cancer"  # the "breast" of "breast and ovarian cancer"
    return Mention(start, end, words, kind)


def _is_listed(text: str, end: int) -> bool:
    return text.startswith((",", " and ", " or ", "/"), end)


def _longer(text: str, start: int, end: int, matcher: Matcher) -> tuple[int, int] | None:
    """Return the longest stretch around a disease that the lexicon has as a name."""
    backwards = text[max(start - _REACH, 0) : start][::-1]
    lefts = [start - size for size in _steps(_BEFORE.match(backwards), -1)]
    rights = [end + size for size in _steps(_AFTER.match(text[end : end + _REACH]), 1)]
    if not (spans := [(left, right) for left in (*lefts, start) for right in (*rights, end)][:-1]):
        return None
    keys = spelling.keys([" ".join(text[left:right].split()) for left, right in spans])
    for span, key in sorted(zip(spans, keys, strict=True), key=lambda each: -len(each[1])):
        if matcher.lexicon.may_have(key):
            found = matcher.exact(text[slice(*span)], "disease", by_stems=False)
            if found and found[0].score >= _LEAST:
                return span
    return None


def _steps(stretch: re.Match[str] | None, direction: int) -> list[int]:
    """Return how far each word of a stretch reaches, less those with which no name ends."""
    words = _WORD.finditer(stretch[0]) if stretch else ()
    return [word.end() for word in words if word[0][::direction] not in spelling.FUNCTION_WORDS]
