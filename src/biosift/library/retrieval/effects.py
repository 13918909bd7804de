"""The relations that bear on a question: those that are stored, and those found as it is asked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from sqlite3 import Connection

from biosift.answers.wording import EffectQuestion
from biosift.events.extractor import Extractor
from biosift.events.relations.query import RelationQuery
from biosift.events.relations.rows import rows
from biosift.formats.relation_rows import RelationRow
from biosift.library.retrieval.keywords import keywords
from biosift.library.retrieval.naming import AskedName, whole_name
from biosift.library.retrieval.relations import stored_rows
from biosift.library.store import tables
from biosift.library.store.terms import phrase, words
from biosift.names.linker import Linker
from biosift.text.abbreviations import definitions
from biosift.text.document import Document
from biosift.text.spans import sentences_of

_PAPERS = 300  # that have no relations yet, and are read for one question
_CHARACTERS = 60_000  # of their sentences: a few seconds' work


@dataclass(frozen=True, slots=True)
class EffectRows:
    """`rows` are in the question's setting, and `elsewhere` the rest.

    `annotated` has the papers that were read just now, by id. `unread` counts those that also name
    the subject, and were past the limit.
    """

    rows: list[RelationRow]
    elsewhere: list[RelationRow]
    annotated: dict[str, Document]
    unread: int


def effect_rows(
    path: Path,
    connection: Connection,
    asked: EffectQuestion,
    linker: Linker,
    extractor: Callable[[], Extractor],
) -> EffectRows:
    """Return the relations between the question's names, with any effect."""
    query = RelationQuery.parse(linker, agent=asked.agent, target=asked.target)
    found = list(stored_rows(path, query))
    names = [whole_name(connection, each, linker) for each in (asked.agent, asked.target) if each]
    matches = connection.execute(
        "SELECT number FROM document_words JOIN documents ON number = document_words.rowid "
        "WHERE document_words MATCH ? AND tagged < ? ORDER BY bm25(document_words)",
        (" AND ".join(each.match for each in names), tables.Depth.EVENTS),
    ).fetchall()
    papers, parts, room = [], [], _CHARACTERS
    unread = len(matches)
    for (number,) in matches[:_PAPERS]:
        if room <= 0:
            break
        paper, unread = tables.load(connection, number), unread - 1
        if (part := _naming(paper, names, room)).strip():
            papers.append(paper)
            parts.append(part)
            room -= sum(map(len, part.split()))
    annotated = {}
    for paper, read in zip(papers, extractor().pipe(parts) if parts else (), strict=True):
        annotated[paper.id] = replace(read, id=paper.id, text=paper.text, meta=paper.meta)
        found += rows(annotated[paper.id], linker, query)
    fits = _setting_test(connection, asked.setting, linker)
    inside = [row for row in found if fits(row)]
    return EffectRows(inside, [row for row in found if not fits(row)], annotated, unread)


def _naming(paper: Document, names: Sequence[AskedName], room: int) -> str:
    """Return a paper's text with only the sentences that hold every name, and its definitions.

    The rest becomes blank lines, so that every offset stays.
    """
    defined = list(definitions(paper.text))
    tests = [list(_openings(name, defined)) for name in names]
    sentences = [(start, paper.text[start:end]) for start, end in sentences_of(paper)]
    kept = {
        start: text
        for start, text in sentences
        if (line := _line(text)) and all(any(each in line for each in test) for test in tests)
    }
    used = " ".join(kept.values())
    brackets = [f"({short}" for short, _ in defined if short in used]
    kept |= {start: text for start, text in sentences if any(each in text for each in brackets)}
    text = ""
    for start in sorted(kept):
        if room > 0:
            text = text.ljust(start, "\n") + kept[start]
            room -= len(kept[start])
    return text


def _openings(name: AskedName, defined: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Yield the spellings of a name, less a plural, and the paper's own abbreviations of them."""
    texts = [name.text, *(each.text for each in name.spellings)]
    spellings = [_line(text).removesuffix("s") for text in texts]
    yield from spellings
    yield from (_line(short) for short, long in defined if any(s in _line(long) for s in spellings))


def _line(text: str) -> str:
    return f" {' '.join(words(text))}"


def _setting_test(
    connection: Connection, setting: str, linker: Linker
) -> Callable[[RelationRow], bool]:
    """A row is in a setting if it has the setting's species, and its paper has the other words."""
    species = linker.species(setting)
    for each in species:
        setting = setting[: each.start].ljust(each.end) + setting[each.end :]
    ids = None
    if rest := keywords(setting):
        match = " AND ".join(phrase(words(each)) for each in rest)
        if len(rest) == len(setting.split()):
            match = f"({match}) OR {whole_name(connection, setting.strip(), linker).match}"
        found = connection.execute(
            "SELECT id FROM document_words JOIN documents ON number = document_words.rowid "
            "WHERE document_words MATCH ?",
            (match,),
        )
        ids = {id for (id,) in found}
    wanted = {each.name for each in species}
    return lambda row: (
        (ids is None or row.id in ids)
        and (not wanted or not wanted.isdisjoint((row.species or "").split("; ")))
    )
