"""Putting one record into a library that may hold its paper already."""

import json
from dataclasses import dataclass, replace
from itertools import count
from sqlite3 import Connection
from typing import Literal

from biosift.formats.parsing.article import parse_pmid
from biosift.formats.writers.jsonl import dumps
from biosift.library.store import tables
from biosift.library.store.identity import Keys, is_abridged, merged_meta
from biosift.text.document import Document
from biosift.text.sentences import split_sentences

Outcome = Literal["added", "updated", "unchanged"]


@dataclass(frozen=True, slots=True)
class _Stored:
    number: int
    keys: Keys
    document: Document


class Merger:
    """One run's writes. `meta["model"]` marks a document whose triggers have been detected."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._seen: set[int] = set()  # in one run, an id that repeats is another record
        self._suffixes: dict[str, int] = {}

    def put(self, document: Document) -> Outcome:
        keys = Keys.of(document)
        found = self._find(document, keys)
        for stored in found:
            document, keys = _merged(document, keys, stored)
        for stored in found[1:]:  # the record showed that a PMID and a DOI are one paper
            tables.remove(self._connection, stored.number)
        if not found:
            self._insert(replace(document, id=self._free_id(document.id)), keys)
            return "added"

        old = found[0]
        document = replace(document, id=old.document.id)
        if keys.pmid and keys.pmid not in (old.keys.pmid, old.document.id):
            document = replace(document, id=self._free_id(keys.pmid))
        if keys.digest != old.keys.digest or _is_tagged(document) != _is_tagged(old.document):
            tables.remove(self._connection, old.number)
            self._insert(document, keys)
            return "updated"
        self._see(old.number, keys)
        if (keys, _facts(document)) != (old.keys, _facts(old.document)):
            tables.describe(self._connection, old.number, document, keys)
        is_same = len(found) == 1 and _news(document) == _news(old.document)
        return "unchanged" if is_same else "updated"

    def delete(self, id: str) -> bool:
        """Honour a deletion, which names a PMID or, in JSON Lines, any id."""
        column, value = ("pmid", id) if parse_pmid(id) == id else ("id", id)
        found = self._where(f"{column} = ?", value)
        for stored in found:
            tables.remove(self._connection, stored.number)
        return bool(found)

    def needs_triggers(self, document: Document) -> bool:
        """False where `put` would keep a stored text and its triggers."""
        keys = Keys.of(document)
        for stored in self._find(document, keys):
            document, keys = _merged(document, keys, stored)
        return not _is_tagged(document)

    def _find(self, document: Document, keys: Keys) -> list[_Stored]:
        found = self._where("pmid = ?", keys.pmid) if keys.pmid else []
        if keys.doi:
            # Two PMIDs are two papers, even with one DOI.
            sharing = self._where("doi = ? AND (pmid IS NULL OR ? IS NULL)", keys.doi, keys.pmid)
            sharing.sort(key=lambda stored: stored.keys.digest != keys.digest)
            found += [s for s in sharing if not _are_two_pdfs(document, keys, s)][:1]
        if found:
            return found
        # The same text under the same name, or else what this file held before.
        for column, value in (("digest", keys.digest), ("origin", keys.origin)):
            for stored in self._where(f"{column} = ? AND name = ?", value, keys.name):
                is_free = column == "digest" or stored.number not in self._seen
                if is_free and not _contradict(keys, stored.keys):
                    return [stored]
        return []

    def _where(self, condition: str, *values: object) -> list[_Stored]:
        rows = self._connection.execute(
            f"SELECT number, pmid, doi, name, origin, digest FROM documents WHERE {condition} "
            "ORDER BY +number",
            values,
        ).fetchall()
        return [_Stored(n, Keys(*keys), tables.load(self._connection, n)) for n, *keys in rows]

    def _insert(self, document: Document, keys: Keys) -> None:
        sentences = document.sentences or tuple(split_sentences(document.text))
        document = replace(document, sentences=sentences)
        self._see(tables.insert(self._connection, document, keys), keys)

    def _see(self, number: int, keys: Keys) -> None:
        if keys.origin and not keys.pmid:
            self._seen.add(number)

    def _free_id(self, wanted: str) -> str:
        """`paper`, then `paper~2`."""
        id = wanted
        for suffix in count(self._suffixes.get(wanted, 2)):
            if not self._connection.execute(
                "SELECT 1 FROM documents WHERE id = ?", (id,)
            ).fetchone():
                break
            id, self._suffixes[wanted] = f"{wanted}~{suffix}", suffix
        return id


def _merged(new: Document, keys: Keys, old: _Stored) -> tuple[Document, Keys]:
    is_same_text = keys.digest == old.keys.digest
    is_revision = keys.origin is not None and keys.origin == old.keys.origin
    keeps_old = not is_same_text and not is_revision and is_abridged(new, old.document)
    kept, other = (old.document, new) if keeps_old else (new, old.document)
    known = replace(
        old.keys if keeps_old else keys,
        pmid=keys.pmid or old.keys.pmid,
        doi=keys.doi or old.keys.doi,
    )
    meta = merged_meta(kept, other)
    if is_same_text:
        tagged = other if _is_tagged(other) else kept
        return replace(
            tagged, meta={**other.meta, **meta}, entities=kept.entities or other.entities
        ), known
    return replace(kept, meta=meta), known


def _contradict(first: Keys, second: Keys) -> bool:
    pairs = ((first.pmid, second.pmid), (first.doi, second.doi))
    return any(one and other and one != other for one, other in pairs)


def _are_two_pdfs(new: Document, keys: Keys, old: _Stored) -> bool:
    """A paper and its supplement print the same DOI."""
    is_other_file = keys.digest != old.keys.digest and (
        keys.origin is None or keys.origin != old.keys.origin
    )
    return is_other_file and "pages" in new.meta and "pages" in old.document.meta


def _is_tagged(document: Document) -> bool:
    return "model" in document.meta


def _facts(document: Document) -> tuple[object, ...]:
    return document.id, document.entities, json.loads(dumps(dict(document.meta)))


def _news(document: Document) -> tuple[object, ...]:
    """Coming from another file is no change to a paper."""
    return _facts(replace(document, meta={**document.meta, "source": None}))
