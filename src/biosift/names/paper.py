"""Choose among a name's meanings by the paper that it stands in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from biosift.names import spelling
from biosift.names.identifiers import TYPES, Kind
from biosift.names.matching import SHORT, Matcher, Meaning
from biosift.text.abbreviations import definitions

_CLOSE = 22  # points within which a meaning that the paper has elsewhere wins
_SYMBOL = 85  # the score of an approved symbol
_MOST_COMPARED = 300  # names, so that time stays linear in a book
_ENDING = re.compile(r"-?(?:\d{1,2}|[A-Zα-ω]|alpha|beta|gamma|delta)")
_ENDING_OF = re.compile(r"(?:\d+|(?<=[ -])[A-Z]|[α-ω]|alpha|beta|gamma|delta)$")
_BETWEEN = re.compile(r"(?:, ?|/|,? and |,? or )-?")
_OPENING, _CLOSING = re.compile(r" ?[(\[]"), re.compile(r"[)\],;]")


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    kind: Kind


def meanings_in(text: str, mentions: Sequence[Mention], matcher: Matcher) -> list[Meaning | None]:
    """Return what each mention means. A name of one kind has one meaning in the whole text."""
    mentions = list(_completed(text, mentions))
    spellings: dict[tuple[str, Kind], Counter[str]] = defaultdict(Counter)
    names = [(_name(each.text), each.kind) for each in mentions]
    for name, mention in zip(names, mentions, strict=True):
        spellings[name][mention.text] += 1
    options = {
        name: next(filter(None, (matcher.meanings(w, name[1]) for w, _ in seen.most_common())), ())
        for name, seen in spellings.items()
    }
    for short, longs in _abbreviations(text, mentions).items():
        for kind in TYPES:
            if (name := (short, kind)) in options:
                options[name] = _defined(options[name], longs, name, matcher)
                for long in longs:
                    if (other := (_name(long), kind)) in options:
                        options[other] = options[name] or options[other]
    for name, seen in spellings.items():
        if not options[name] and (whole := _spelled_out(min(seen), name[1], spellings)):
            options[name] = options[whole]
    plain = {found[0].identifier for found in options.values() if len(found) == 1}
    chosen = {name: _chosen(found, plain) for name, found in options.items()}
    return [chosen[name] for name in names]


def _completed(text: str, mentions: Sequence[Mention]) -> Iterator[Mention]:
    """Give the "-9" of "MMP-2 and -9" the stem of the mention before it."""
    last = None
    for mention in mentions:
        is_bare = last and mention.kind == "gene" and _ENDING.fullmatch(mention.text)
        if last and is_bare and _BETWEEN.fullmatch(text, last.end, mention.start):
            stem = _ENDING_OF.sub("", last.text)
            mention = mention._replace(text=stem + mention.text if stem != last.text else "")
        yield (last := mention)


def _name(text: str) -> str:
    """Return what the spellings of one name share. The plural of a symbol is the same name."""
    return spelling.key(text[:-1] if text[-1:] == "s" and text[-2:-1].isupper() else text)


def _abbreviations(text: str, mentions: Sequence[Mention]) -> dict[str, list[str]]:
    """Return the long forms of each short name: the mention before it, and the words that fit."""
    found: dict[str, list[str]] = defaultdict(list)
    starting = {mention.start: mention for mention in mentions}
    for long in mentions:
        opening = _OPENING.match(text, long.end)
        short = starting.get(opening.end()) if opening else None
        if short and short.kind == long.kind and _CLOSING.match(text, short.end):
            if _abbreviates(short.text, long.text):
                found[_name(short.text)].append(long.text)
            elif _abbreviates(long.text, short.text):
                found[_name(long.text)].append(short.text)
    for abbreviation, words in definitions(text):
        if words not in (longs := found[_name(abbreviation)]):
            longs.append(words)
    return {short: longs[:2] for short, longs in found.items()}


def _abbreviates(short: str, long: str) -> bool:
    letters, whole = _name(short), spelling.key(long)
    shared = (Counter(letters) & Counter(whole)).total()
    return len(letters) <= 10 and len(whole) > len(letters) + 2 and 2 * shared >= len(letters)


def _spelled_out(
    short: str, kind: Kind, spellings: dict[tuple[str, Kind], Counter[str]]
) -> tuple[str, Kind] | None:
    """Return the one name in the text whose initials are an abbreviation that it never defines."""
    if not (2 <= len(short) <= 6 and short.isupper()):
        return None
    initials = _name(short)
    found = [
        name
        for name, seen in islice(spellings.items(), _MOST_COMPARED)
        if name[1] == kind and name[0][:1] == initials[:1]
        if any("".join(word[0] for word in spelling.words(each)) == initials for each in seen)
    ]
    return found[0] if len(found) == 1 else None


def _defined(
    own: tuple[Meaning, ...], longs: list[str], name: tuple[str, Kind], matcher: Matcher
) -> tuple[Meaning, ...]:
    """Return the meanings of an abbreviation, given its `own` and its long forms."""
    short, kind = name
    spelled = max(
        (matcher.meanings(long, kind) for long in longs),
        key=lambda found: -found[0].cost // 15 if found else -100,
    )
    both = {each.identifier for each in own}
    if agreed := [each for each in spelled if each.identifier in both]:
        return (agreed[0],)
    words = {word for long in longs for word in spelling.stems(long).split() if len(word) > 3}
    is_symbol = kind == "gene" and len(short) > 3 and bool(own) and own[0].score >= _SYMBOL
    if spelled and spelled[0].cost < 15 and not is_symbol:
        return spelled
    if fitting := [each for each in own if _shares_a_word(each, words, matcher)]:
        return (fitting[0],)
    if spelled and spelled[0].cost < 15:
        return spelled
    # A short abbreviation that the paper defines as something else is not the symbol it looks like.
    is_distinctive = len(short) > SHORT or (len(short) > 2 and kind == "gene")
    return own if own and is_distinctive else spelled


def _shares_a_word(meaning: Meaning, words: set[str], matcher: Matcher) -> bool:
    concept = matcher.lexicon.concept(meaning.identifier)
    names = (name for _, name in concept.names if len(name) > 8) if concept else ()
    return any(
        2 * len(words.intersection(spelling.stems(n).split())) >= len(words) > 0 for n in names
    )


def _chosen(found: tuple[Meaning, ...], plain: set[str]) -> Meaning | None:
    if not found:
        return None
    if found[0].identifier.startswith("fplx:"):  # "VEGF" stays the family beside "VEGF-A"
        return found[0]
    close = (each for each in found if each.score >= found[0].score - _CLOSE)
    return next((each for each in close if each.identifier in plain), found[0])
