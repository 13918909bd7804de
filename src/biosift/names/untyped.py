"""The meanings of a name whose kind nobody has given: one that a user typed, or one in prose."""

from collections.abc import Iterator
from typing import get_args

from biosift.names import spelling
from biosift.names.identifiers import Kind
from biosift.names.lexicon import UNLINKED, Concept
from biosift.names.matching import SHORT, SURE, Matcher, Meaning

_LEAST_USED = 3  # abstracts, before a name that only the corpora know counts as a synonym
_CLOSE = 8  # points within which a short symbol has meanings of two kinds
_MOST_COST = 10  # of rewording a typed name. More would search for something broader.


def of_any_kind(name: str, matcher: Matcher) -> list[Meaning]:
    """Return a typed name's best meaning of each kind, best first. Insulin has two."""
    for spelled in dict.fromkeys((name, name.upper())):  # few people type a symbol's capitals
        found = [matcher.meanings(spelled, kind) for kind in get_args(Kind)]
        if best := _best(name, [each[0] for each in found if each and each[0].cost <= _MOST_COST]):
            return best
    return []


def in_prose(words: str, matcher: Matcher) -> list[Meaning]:
    """Do the same for words that may be no name at all, and so must fit more closely."""
    lexicon, key = matcher.lexicon, spelling.key(words)
    if len(key) < 2 or key.isdigit():
        return []
    parts = words.split()
    if len(parts) > 1 and {parts[0].lower(), parts[-1]} & spelling.FUNCTION_WORDS:
        return []
    kinds = get_args(Kind)
    found = [each for kind in kinds for each in matcher.exact(words, kind, by_stems=False)[:1]]
    found = [each for each in found if each.identifier != UNLINKED]
    if not found and words.endswith("s") and words[-2].isupper():
        return in_prose(words[:-1], matcher)
    is_plain = all(part.isalpha() and (part[1:].islower() or len(part) == 1) for part in parts)
    if is_plain and all(map(lexicon.is_ordinary, parts)):
        found = [each for each in found if _is_a_name(words, each, matcher)]
    elif is_plain and len(key) <= SHORT:
        found = [each for each in found if each.score >= SURE]
    return _best(words, found)


def plain_names(concept: Concept, matcher: Matcher) -> Iterator[str]:
    """Yield the names of a thing that, in prose, mean it before anything else."""
    for source, name in concept.names:
        is_rare = source == "rodent" or (source.isdigit() and int(source) < _LEAST_USED)
        meant = [] if is_rare or ", " in name else in_prose(name, matcher)
        if any(each.identifier == concept.identifier for each in meant):
            yield name


def _is_a_name(words: str, meaning: Meaning, matcher: Matcher) -> bool:
    """Say whether ordinary words are a name too, as "heart failure" is and "was" is not."""
    senses = matcher.lexicon.senses("key", spelling.key(words))
    own = [each for each in senses if each.identifier == meaning.identifier]
    if " " in words:
        return not own or any(" " in each.written or "-" in each.written for each in own)
    return any(each.source == "added" for each in own)


def _best(name: str, found: list[Meaning]) -> list[Meaning]:
    found = sorted(found, key=lambda each: -each.score)
    if not found:
        return []
    margin = _CLOSE if len(spelling.key(name)) <= SHORT else 100
    return [
        each
        for each in found
        if each.score >= found[0].score - margin and each.cost <= found[0].cost
    ]
