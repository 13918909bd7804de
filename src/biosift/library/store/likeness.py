"""Comparing two texts: whether they are one paper, and whether one is only a part of the other."""

import re
from collections.abc import Sequence

from biosift.library.store.terms import words
from biosift.text.citation import fact
from biosift.text.document import Document

_ABSTRACT_CHARACTERS = 6_000  # a longer text has a body
_SHARED = 0.8  # of the shorter text's words, or of its runs of three
_TELLING_WORDS = 4  # a shorter title may open many others
_RELATED = 0.6  # of the shorter text's different words
_DIGEST_LENGTH = 0.6  # of the whole text's words
_NOTICE = re.compile(r"(?:©|\(c\) \d{4}|\bCopyright\b(?=\W*(?:\d|©|\(c\))))[^\n]{0,200}\Z")
_FULL_STOP = re.compile(r"[.?!][\"')\]”’]*(?!\S)")
_CUT_MARK = re.compile(
    r"(?i)(?:(?:\.\s?\.\s?\.|…)[.\s\])]*(?:\W?(?:read |show |see )?more\W?)?"
    r"|[\[(]?(?:abstract )?truncated(?: at \d+ \w+)?[\]).]*)\s*\Z"
)
# "BACKGROUND: " and the like, which only some databases keep
_LABEL = re.compile(r"(?:^|(?<=[.?!] )|(?<=\n))[A-Z][A-Za-z ,&/-]{2,40}: ")


def agree(first: Document, second: Document) -> bool:
    """Whether the titles or the texts show that two records are one paper."""
    short, long = sorted((words(_title(first)), words(_title(second))), key=len)
    if len(short) >= _TELLING_WORDS and _has_at_an_end(long, short):
        return True
    if short and short == long and not are_unrelated(first, second):  # as two "Editorial"s may be
        return True
    return texts_agree(first, second)


def are_unrelated(first: Document, second: Document) -> bool:
    """Whether both have more than a title, and those texts have too few words in common."""
    if any(_body(each).strip() == fact(each, "title").strip() for each in (first, second)):
        return False
    short, long = sorted((set(words(_body(each))) for each in (first, second)), key=len)
    return len(short & long) < _RELATED * len(short)


def texts_agree(first: Document, second: Document) -> bool:
    short, long = sorted((first, second), key=lambda document: len(document.text))
    return contains(long.text, short.text) or _overlap(_body(short), _body(long)) >= _SHARED


def titles_are_unequal(first: Document, second: Document) -> bool:
    one, other = (words(fact(document, "title")) for document in (first, second))
    return bool(one and other) and one != other


def titles_differ(first: Document, second: Document) -> bool:
    """Whether both have a title, and these have most of their words apart."""
    one, other = (set(words(fact(document, "title"))) for document in (first, second))
    return bool(one and other) and 2 * len(one & other) < len(one | other)


def contains(whole: str, part: str) -> bool:
    """Whether `part` stands in `whole`, apart from spacing, case and the spelling of symbols.

    A full stop counts, so a sentence that was corrected to end sooner is not contained.
    """
    if not words(part):
        return " ".join(part.split()) in " ".join(whole.split())
    return _plain(part) in _plain(whole)


def is_fragment(part: Document, whole: Document) -> bool:
    """Whether `whole` has all the words of `part` in a row, and more."""
    if len(part.text) >= len(whole.text):
        return False
    return contains(whole.text, part.text) and not contains(part.text, whole.text)


def is_visibly_cut(new: Document, old: Document) -> bool:
    """Whether `new` ends with an ellipsis or a note of truncation, where `old` goes on."""
    body, whole = _NOTICE.sub("", _body(new)), _body(old)
    if not (mark := _CUT_MARK.search(body, max(len(body) - 60, 0))):
        return False
    return len(words(body[: mark.start()])) <= len(words(whole))


def is_abridged(new: Document, old: Document) -> bool:
    """Whether `new` is a cut-off text, a title beside an abstract, or that beside the full text."""
    if len(old.text) > max(_ABSTRACT_CHARACTERS, 2 * len(new.text)) and (
        len(new.text) <= _ABSTRACT_CHARACTERS
    ):
        return True
    if not new.text.strip() or is_fragment(new, old) or is_visibly_cut(new, old):
        return True
    lost_abstract = new.meta.get("has_abstract") is False is not old.meta.get("has_abstract")
    if lost_abstract and len(new.text) < len(old.text):
        return True
    body, whole = (_NOTICE.sub("", _LABEL.sub("", _body(each))).strip() for each in (new, old))
    if len(_plain(body)) >= len(_plain(whole)):
        return False
    if contains(whole, body) or contains(old.text, body):
        return True
    own, held = words(body), words(whole)
    borrowed = sum(map(set(held).__contains__, own))
    if _SHARED * len(own) <= borrowed and len(own) < _DIGEST_LENGTH * len(held):
        return True  # a search engine's snippets, or a summary
    # A limit on characters cuts within a sentence, and often within a word.
    if _FULL_STOP.search(body[-3:]):
        return " ".join(held).startswith(" ".join(own)) and own != held[: len(own)]
    return own[-1:] != held[-1:] and _overlap(body.rsplit(None, 1)[0], whole) >= _SHARED


def _title(document: Document) -> str:
    first, _, rest = document.text.partition("\n")
    return fact(document, "title") or (first if rest and len(words(first)) > 1 else "")


def _body(document: Document) -> str:
    """Return the text without its title, unless that is all."""
    return document.text.removeprefix(fact(document, "title")).strip() or document.text


def _has_at_an_end(long: Sequence[str], short: Sequence[str]) -> bool:
    return short in (long[: len(short)], long[-len(short) :])


def _plain(text: str) -> str:
    stretches = (" ".join(words(stretch)) for stretch in _FULL_STOP.split(text))
    return f" {' '.join(' . '.join(stretches).split())} "


def _overlap(short: str, long: str) -> float:
    one, other = (
        set(zip(each, each[1:], each[2:], strict=False)) for each in (words(short), words(long))
    )
    return len(one & other) / len(one) if one else 0.0
