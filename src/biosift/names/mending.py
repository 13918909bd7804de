"""Mend a model's slips with the lexicon, and with what the rest of the paper says."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from biosift.names import spelling
from biosift.names.identifiers import TYPES, Kind, kind_of_type
from biosift.names.lexicon import UNLINKED
from biosift.names.matching import SHORT, Matcher
from biosift.text.abbreviations import definitions
from biosift.text.annotations import Entity, Mark, Span
from biosift.text.type_names import common_name

SCORE = 0.6  # of an entity that the model did not find
_KINDS: tuple[Kind, ...] = ("gene", "chemical", "disease")
_PLAIN = 66  # the least score of a name that needs no model's word for its kind
_ALIAS = 54  # the score of a gene's alias
_WORD = re.compile(r"(?<![^\W_])[^\W_]+(?:[-+][^\W_]{1,2}(?![^\W_]))*")
_LONG_WORD = 7
_PROTEIN = re.compile(
    r"(?i)^(?!.*(?:inhibitor|agonist|blocker)).*"
    r"(?:(?<!b)ase|receptor|protein|factor|channel|transporter|antigen|kine|interferon)s?\b"
)


def mended(
    text: str, span: Span, found: Sequence[Entity], others: Sequence[Mark], matcher: Matcher
) -> list[Entity]:
    """Correct the types of the entities `found` in a span, and add the names that they lack.

    No entity is moved or dropped, and none is added over the `others`.
    """
    kinds = _kinds(text[slice(*span)], found, matcher)
    entities = []
    for entity in found:
        if (kind := kinds.get(entity.text)) and kind != kind_of_type(entity.type):
            entity = replace(entity, type=_type(kind, entity.text))
        entities.append(entity)

    covered = {at for mark in (*found, *others) for at in range(mark.start, mark.end)}
    for match in _WORD.finditer(text, *span):
        word = match[0]
        is_distinctive = len(word) >= _LONG_WORD or (word[0].isupper() and word[-1].isdigit())
        if (is_distinctive or word in kinds) and match.start() not in covered:
            kind = kinds.get(word) or _plain_kind(word, matcher)
            if kind and covered.isdisjoint(range(*match.span())):
                entities.append(Entity(*match.span(), word, _type(kind, word), score=SCORE))
    return sorted(entities, key=lambda entity: entity.start)


def _type(kind: Kind, words: str) -> str:
    return common_name(TYPES[kind], words)


def _kinds(text: str, entities: Sequence[Entity], matcher: Matcher) -> dict[str, Kind]:
    """Return the kind of each name: the lexicon's, its long form's, or that of most mentions."""
    votes = Counter((each.text, kind_of_type(each.type)) for each in entities)
    commonest = {words: kind for (words, kind), _ in reversed(votes.most_common())}
    kinds: dict[str, Kind] = {}
    for words, kind in commonest.items():
        if len(words) < 2 or _is_prose(words, matcher):
            continue
        if kind and kind in _KINDS:
            may_be_a_protein = kind == "chemical" and len(words) >= _LONG_WORD
            is_settled = not may_be_a_protein and matcher.meanings(words, kind)
            kinds[words] = kind if is_settled else _plain_kind(words, matcher) or kind
        elif not kind and words.isalnum():
            plain = _plain_kind(words, matcher)
            if plain and plain != "disease":  # a lesion may rightly be a piece of anatomy
                kinds[words] = plain
    for short, long in definitions(text):
        if kind := kinds.get(long) or _plain_kind(long, matcher):
            kinds[short] = kind
        elif short in kinds and not any(long.endswith(words) for words in kinds):
            del kinds[short]  # in "nanoparticles (NPs)", the model was misled by the capitals
    return kinds


def _is_prose(words: str, matcher: Matcher) -> bool:
    return words.isalpha() and words[1:].islower() and matcher.lexicon.is_ordinary(words)


@lru_cache(maxsize=16_384)
def _plain_kind(words: str, matcher: Matcher) -> Kind | None:
    """Return the kind of thing that some words name beyond much doubt."""
    key = spelling.key(words)
    if len(key) < SHORT or not matcher.lexicon.may_have(key) or _is_prose(words, matcher):
        return None
    found = [each for kind in _KINDS for each in matcher.exact(words, kind, by_stems=False)]
    if any(each.identifier == UNLINKED for each in found):
        found = [each for each in found if each.kind != "gene"]
    best = max(found, key=lambda m: (m.kind == "gene" and m.score >= _ALIAS, m.score), default=None)
    if not best:
        return None
    if best.kind != "chemical":
        return best.kind if best.score >= (_ALIAS if " " in words else _PLAIN) else None
    # MeSH's chemicals include proteins, which are genes here, and classes such as "irritants".
    concept = matcher.lexicon.concept(best.identifier)
    if not concept or _PROTEIN.search(f"{words} {concept.name}"):
        return "gene" if _PROTEIN.search(words) else None
    is_one = concept.is_drug or concept.papers or not concept.name.endswith("s")
    return "chemical" if is_one and (best.score >= _PLAIN or concept.is_drug) else None
