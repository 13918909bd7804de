"""The names in a question: how a library spells them, and which of them it lacks."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from biosift.library.retrieval.keywords import STOP_WORDS, keyword_spans, keywords
from biosift.library.store.terms import phrase, stems, words
from biosift.names import lexicon
from biosift.names.linker import Linker
from biosift.names.query import NamedThing

MAX_NAMES = 12
ATTRIBUTE = "attribute"

# What a paper names when it gives it: the words of a question, and further words of an answer.
_ATTRIBUTES = [
    tuple(part.split(", ") for part in row)
    for row in (
        (
            "side effect, side-effect, adverse effect, adverse event, adverse reaction",
            "toxicity, adverse drug reaction, complication, tolerated",
        ),
        ("dose, dosage", "mg, microg, mcg, IU, Gy"),
        ("half-life, half life", "t1/2, half-lives"),
        ("price, cost", "dollar, euro, USD, expensive"),
        ("contraindication", "contraindicated, avoided"),
    )
]

_HUMAN = "ncbitaxon:9606"  # "patients" and "women" link to it, and papers seldom say it
_COUNTED = 2_000  # documents; a spelling in more is simply common
_RELATIVES = 12  # members of a family
_SHORTEST = 4  # letters of a synonym with no digit, since the index cannot tell CAT from cat
_NUMERAL = re.compile(r"[IVX]+[ab]?|[\W\d_]*(?:st|nd|rd|th)?")
_SYMBOL = re.compile(r"\w.*[A-Z]|[^\W\d].*\d")
_ENGLISH = re.compile(
    r"(?:ly|ing|ed|it(?:y|ies)|ness|ive|ous|ful|[ai]ble|ment|ion|i[sz]e|ate|al)s?$"
)
_ADJECTIVE = re.compile(r"[A-Za-z][a-z]+(?:ic|ar|ary|ory|ent)")
# A question about a name is not the same question in another spelling.
_ABOUT_A_NAME = re.compile(
    r"(?i)\b(?:stands? for|names?d?|abbreviat\w+|acronym|called|known as|synonym\w*|brand|mean)\b"
)


@dataclass(frozen=True, slots=True)
class Spelling:
    """`stems` is spelled " il 2 ", to be found in a passage's."""

    text: str
    stems: str


@dataclass(frozen=True, slots=True)
class AskedName:
    """A name at `start` in a question. An unlinked one has no `kind`.

    `spellings` are those that the library has, the most used first. `match` is the FTS5 query for
    the papers that mention it in any way, and `is_known` says whether there is one.
    """

    start: int
    text: str
    kind: str | None
    stems: str
    spellings: tuple[Spelling, ...]
    match: str
    is_known: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_specific(self) -> bool:
        """A disease or a process has many wordings that no lexicon lists. The others have few."""
        is_adjective = self.kind is None and _ADJECTIVE.fullmatch(self.text)
        return self.kind not in ("disease", "process", "condition") and not is_adjective


def asked_names(
    connection: Connection, question: str, linker: Linker, is_word: Callable[[str], bool]
) -> tuple[AskedName, ...]:
    """Find the linked names, and the words that look like names. `is_word` knows plain English."""
    things = linker.names_in(question)
    found = [_linked(connection, each, linker) for each in things[:MAX_NAMES] if _counts(each)]
    taken = [(each.start, each.end) for each in things]
    for wordings in _ATTRIBUTES:
        asked = re.search(rf"(?i)\b(?:{'|'.join(wordings[0])})s?\b", question)
        if asked and not any(start < asked.end() and asked.start() < end for start, end in taken):
            synonyms = [*wordings[0], *wordings[1]]
            found.append(_named(connection, asked.start(), asked[0], ATTRIBUTE, synonyms))
            taken.append(asked.span())
    for start, end in keyword_spans(question):
        is_free = not any(start < right and left < end for left, right in taken)
        if is_free and len(found) < MAX_NAMES and _looks_like_a_name(question, start, end, is_word):
            found.append(_named(connection, start, question[start:end], None, ()))
    return tuple(sorted(found, key=lambda each: each.start))


def whole_name(connection: Connection, text: str, linker: Linker) -> AskedName:
    """Take these words as one name, whether or not they link."""
    things = [each for each in linker.names_in(text) if each.text == text]
    if things:
        return _linked(connection, things[0], linker)
    known = sorted(linker.query(text).identifiers)[:1]
    synonyms = (each for identifier in known for each in linker.synonyms(identifier))
    return _named(connection, 0, text, None, filter(_is_distinct, synonyms))


def unknown_names(names: Sequence[AskedName], question: str) -> list[AskedName]:
    """Return the names that no paper has. Of "A (B)" and of "A or B", one will do."""
    return [group[0] for group in _alternatives(names, question) if not _is_known(group)]


def lone_names(
    connection: Connection, names: Sequence[AskedName], question: str
) -> tuple[list[AskedName], list[AskedName]]:
    """Return the names that no paper has together with the rest, and that rest.

    The question's first name is its subject. Each next one joins it if some paper has them all.
    """
    together: list[AskedName] = []
    apart, queries = [], list[str]()
    for group in filter(_is_known, _alternatives(names, question)):
        query = f"({' OR '.join(each.match for each in group)})"
        if not queries or count_papers(connection, " AND ".join([*queries, query]), 1):
            queries.append(query)
            together.append(group[0])
        else:
            apart.append(group[0])
    return apart, together


def respelled(
    question: str, names: Sequence[AskedName], lines: Sequence[str], *, keep: bool = False
) -> str:
    """Spell the question's names as most of these passages do, which are given as their stems.

    No network here knows that Gleevec is imatinib. With `keep`, a name stays if any passage has it.
    """
    if _ABOUT_A_NAME.search(question):
        return question
    for name in reversed(names):
        is_used = any(name.stems in line for line in lines)
        if name.kind == ATTRIBUTE or (is_used and (keep or not name.is_specific)):
            continue
        own = {each.stems for each in name.spellings}
        if not own or any(other is not name and other.stems in own for other in names):
            continue
        best = max(name.spellings, key=lambda each: sum(each.stems in line for line in lines))
        if best.stems != name.stems and (name.is_specific or best.stems in "".join(lines)):
            question = question[: name.start] + best.text + question[name.end :]
    return question


def count_papers(connection: Connection, match: str, most: int) -> int:
    found = "SELECT 1 FROM document_words WHERE document_words MATCH ? LIMIT ?"
    return int(connection.execute(f"SELECT count(*) FROM ({found})", (match, most)).fetchone()[0])


def _counts(thing: NamedThing) -> bool:
    return thing.identifier != _HUMAN and not _NUMERAL.fullmatch(thing.text)


def _linked(connection: Connection, thing: NamedThing, linker: Linker) -> AskedName:
    related = sorted(thing.query.identifiers - {thing.identifier})[:_RELATIVES]
    others = [*thing.synonyms, *(linker.name(each) or "" for each in related)]
    return _named(connection, thing.start, thing.text, thing.kind, filter(_is_distinct, others))


def _is_distinct(synonym: str) -> bool:
    parts = words(synonym)
    if len(parts) == 1 and synonym.isupper() and lexicon.bundled().is_ordinary(synonym):
        return False
    size = sum(map(len, parts))
    return ", " not in synonym and (size >= _SHORTEST or (size > 2 and not synonym.isalpha()))


def _named(
    connection: Connection, start: int, text: str, kind: str | None, synonyms: Iterable[str]
) -> AskedName:
    split = {each: words(each) for each in (*synonyms, text)}
    stem = stems(word for parts in split.values() for word in parts)
    lines = {each: f" {' '.join(map(stem.__getitem__, parts))} " for each, parts in split.items()}
    first = {line: each for each, line in reversed(lines.items())}
    counts = {
        each: count_papers(connection, phrase(split[each]), _COUNTED) for each in first.values()
    }
    used = sorted((each for each in counts if counts[each]), key=lambda each: (-counts[each], each))
    # "Cancer of the breast" mentions breast cancer.
    parts = [text] if kind == ATTRIBUTE else keywords(text) or [text]
    loose = " AND ".join(phrase(words(each)) for each in parts)
    match = " OR ".join([*(phrase(split[each]) for each in used), f"({loose})"])
    spellings = tuple(Spelling(each, lines[each]) for each in used)
    is_known = bool(used or count_papers(connection, loose, 1))
    return AskedName(start, text, kind, lines[text], spellings, f"({match})", is_known)


def _looks_like_a_name(question: str, start: int, end: int, is_word: Callable[[str], bool]) -> bool:
    word = question[start:end]
    if not words(word) or _NUMERAL.fullmatch(word) or word.lower() in STOP_WORDS:
        return False
    if _SYMBOL.match(word.lower() if question.isupper() else word):
        return True
    word = word.lower()
    return not (_ENGLISH.search(word) or lexicon.bundled().is_ordinary(word) or is_word(word))


def _alternatives(names: Sequence[AskedName], question: str) -> list[list[AskedName]]:
    groups: list[list[AskedName]] = []
    for name in names:
        between = question[groups[-1][-1].end : name.start].strip() if groups else ""
        if between in ("(", "/", "or", ", or"):
            groups[-1].append(name)
        else:
            groups.append([name])
    return groups


def _is_known(group: Sequence[AskedName]) -> bool:
    return any(each.is_known for each in group)
