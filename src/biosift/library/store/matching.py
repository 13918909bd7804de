"""Finding the stored records that are the same paper as a new one, or parts of it.

The PMID of two databases' records settles the matter. Anything less needs the records to look
alike, and when in doubt both stay. Each step looks at a few records only, however many share a
title, a DOI or an id.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from sqlite3 import Connection

from biosift.library.store import likeness, tables
from biosift.library.store.identity import (
    Keys,
    handle,
    is_citation,
    is_excerpt,
    is_whole_file,
    stated_pmid,
)
from biosift.text.citation import fact
from biosift.text.document import Document

_FEW = 8
_COUNTER = re.compile(r" [0-9]{1,6}\Z")  # as in paper~2, or the file 101-2.txt


@dataclass(frozen=True, slots=True)
class Stored:
    number: int
    keys: Keys
    document: Document


class RecordMatcher:
    """Serves one run. In a run, an id that repeats within a file names another record."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        [(self._last,)] = connection.execute("SELECT coalesce(max(number), 0) FROM documents")
        self._seen: set[int] = set()
        self._reached: dict[tuple[str, str], int] = {}

    def see(self, number: int, keys: Keys) -> None:
        """Note that this run has met a stored record, so that no later one revises it by name."""
        if keys.origin and number <= self._last:
            self._seen.add(number)
            self._reached[keys.name, keys.origin] = number

    def same(self, new: Document, keys: Keys) -> list[Stored]:
        """Return the stored forms of this paper: two, if it joins a PMID to a DOI."""
        numbered = self.where("pmid = ?", keys.pmid)
        found = [old for old in numbered if _is_same_by_pmid(new, keys, old)]
        found += (old for old in self._by_doi(new, keys) if old not in found)
        if found := [old for old in found if not self._is_other_row(new, keys, old)]:
            return found
        for step in (self._unchanged, self._revised, self._renamed):
            for old in step(new, keys):
                is_apart = _contradict(new, keys, old) or self._is_other_row(new, keys, old)
                if not (is_excerpt(old.document) or is_apart):
                    return [old]
        return []

    def holder(self, part: Document, keys: Keys) -> Stored | None:
        """Return the stored paper that an exported sentence or row came from."""
        if is_excerpt(part):
            for old in self.where("digest = ? AND name = ?", keys.digest, part.id):
                return old
        elif _is_cited(part):
            return None
        for old in self._kin(part, keys):
            if _is_part(part, old.document):
                return old
        return None

    def parts(self, whole: Document, keys: Keys) -> Iterator[Stored]:
        """Yield the exported sentences that were stored before their paper came.

        The caller removes each one, and the search goes on for as long as it finds any.
        """
        for name in {handle(each) for each in (whole.id, keys.pmid, keys.doi) if each}:
            is_fruitful = True
            while is_fruitful:
                is_fruitful = False
                # "!" sorts straight after a space, so this is the name, bare or with a counter.
                near = "handle >= ? AND handle < ? || '!' ORDER BY handle DESC"
                for old in list(self._select(near, name, name)):
                    if name in _handles(old.document.id) and _is_part(old.document, whole):
                        is_fruitful = True
                        yield old

    def where(self, condition: str, *values: object) -> Iterator[Stored]:
        """Yield the first few records that meet an SQL condition."""
        return self._select(f"{condition} ORDER BY number", *values)

    def _select(self, clause: str, *values: object) -> Iterator[Stored]:
        rows = self._connection.execute(
            f"SELECT number, pmid, doi, name, origin, digest FROM documents WHERE {clause} "
            f"LIMIT {_FEW}",
            values,
        ).fetchall()
        return (Stored(n, Keys(*keys), tables.load(self._connection, n)) for n, *keys in rows)

    def _is_other_row(self, new: Document, keys: Keys, old: Stored) -> bool:
        """Whether one file gives both, as a table does that has a row for each paragraph."""
        is_from_this_run = old.number > self._last or old.number in self._seen
        if not (is_from_this_run and keys.origin and keys.origin == old.keys.origin):
            return False
        if not (fact(new, "title") or fact(old.document, "title")):  # as sentences may be alike
            texts = sorted((new.text, old.document.text), key=len, reverse=True)
            return not likeness.contains(*texts)
        return not _are_citations(new, old) and likeness.are_unrelated(new, old.document)

    def _by_doi(self, new: Document, keys: Keys) -> Iterator[Stored]:
        if not keys.doi:
            return iter(())
        sharing = (
            old
            for condition, values in (("digest = ? AND +doi", [keys.digest]), ("doi", []))
            for old in self.where(f"{condition} = ?", *values, keys.doi)
        )
        return islice((old for old in sharing if _is_same_by_doi(new, keys, old)), 1)

    def _unchanged(self, _: Document, keys: Keys) -> Iterator[Stored]:
        return self.where("digest = ? AND name = ?", keys.digest, keys.name)

    def _revised(self, new: Document, keys: Keys) -> Iterator[Stored]:
        """Yield what an earlier run stored from the same file under the same name."""
        if not keys.origin:
            return
        earlier = "name = ? AND origin = ? AND number > ? AND number <= ?"
        reached = self._reached.get((keys.name, keys.origin), 0)
        found = list(self.where(earlier, keys.name, keys.origin, reached, self._last))
        is_shared = len(found) > 1 or reached > 0
        # The next export may take the file's name, and number its rows from the start again.
        is_row = bool(new.id.isdecimal() or fact(new, "title")) and not is_whole_file(new)
        is_alike = likeness.agree if keys.name == new.id else likeness.texts_agree
        for old in found:
            if old.number not in self._seen and (
                not (is_shared or is_row) or is_alike(new, old.document)
            ):
                yield old

    def _renamed(self, new: Document, keys: Keys) -> Iterator[Stored]:
        """Yield the record that was exported whole, under an id that the library or format made."""
        for old in self.where("handle = ?", handle(new.id)):
            if old.document.text.split() == new.text.split():
                yield old
        if keys.pmid:  # a guess that another paper holds
            for old in self._select("name = ? AND pmid IS NULL ORDER BY origin DESC", keys.name):
                if likeness.agree(new, old.document):
                    yield old

    def _kin(self, part: Document, keys: Keys) -> Iterator[Stored]:
        yield from self.where("pmid = ?", keys.pmid)
        yield from self.where("doi = ?", keys.doi)
        for name in _handles(part.id):
            yield from self.where("handle = ?", name)


def _handles(id: str) -> list[str]:
    """Return the handle of an id, and of the id that it would be a numbered copy of."""
    own = handle(id)
    once = _COUNTER.sub("", own)
    return list(dict.fromkeys((own, once, _COUNTER.sub("", once))))


def _is_cited(document: Document) -> bool:
    """Whether a record states its PMID or DOI beside its id, as a database's own records do."""
    return bool(fact(document, "doi") or (fact(document, "pmid") and stated_pmid(document)))


def _is_part(part: Document, whole: Document) -> bool:
    """Whether a record with a kindred id is only an excerpt of `whole`."""
    if is_excerpt(whole):
        return is_excerpt(part) and likeness.contains(whole.text, part.text)
    pmid, other = stated_pmid(part), stated_pmid(whole)
    if pmid and other and pmid != other:
        return False
    if not is_excerpt(part):
        return not _is_cited(part) and likeness.is_fragment(part, whole)
    if (pmid and other) or likeness.contains(whole.text, part.text.strip("…")):
        return True
    # The paper may have been revised since the export.
    if fact(part, "title"):
        return bool(fact(whole, "title")) and not likeness.titles_differ(part, whole)
    source = fact(part, "source")
    return bool(source) and (handle(part.id), source) == (handle(whole.id), fact(whole, "source"))


def _is_same_by_pmid(new: Document, keys: Keys, old: Stored) -> bool:
    """Tell whether two records with one PMID are one paper.

    A sheet's PMIDs may have slipped a row, and a file of notes may be named after its paper.
    """
    both = (new, old.document)
    if not all(map(stated_pmid, both)):
        return likeness.agree(*both)
    is_file_name = any(is_whole_file(each) and not fact(each, "pmid") for each in both)
    is_doubtful = likeness.titles_differ(*both) or (is_file_name and keys.origin != old.keys.origin)
    if _are_citations(new, old) or not is_doubtful:
        return True
    return not likeness.are_unrelated(*both) or likeness.agree(*both)


def _are_citations(new: Document, old: Stored) -> bool:
    return is_citation(new) and is_citation(old.document)


def _is_same_by_doi(new: Document, keys: Keys, old: Stored) -> bool:
    """Tell whether two records with one DOI are one paper.

    A supplement prints its paper's DOI, and a meeting's abstracts often share one.
    """
    if _contradict(new, keys, old):
        return False
    if keys.digest == old.keys.digest:
        return True
    is_pdf = ["pages" in document.meta for document in (new, old.document)]
    if any(is_pdf):  # its title is a guess
        return not all(is_pdf) or (keys.origin is not None and keys.origin == old.keys.origin)
    both = (new, old.document)
    is_apart = likeness.titles_are_unequal(*both) and likeness.are_unrelated(*both)
    return not (is_apart or likeness.titles_differ(*both)) or likeness.agree(*both)


def _contradict(new: Document, keys: Keys, old: Stored) -> bool:
    """Tell whether two records state different PMIDs, or different DOIs."""
    pairs = ((stated_pmid(new), stated_pmid(old.document)), (keys.doi, old.keys.doi))
    return any(one and other and one != other for one, other in pairs)
