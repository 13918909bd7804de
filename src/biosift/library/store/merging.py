"""Putting one record into a library that may hold its paper already."""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from sqlite3 import Connection
from typing import Any, Literal

from biosift.formats.parsing.article import parse_pmid
from biosift.formats.record import written_meta
from biosift.formats.writers.jsonl import dumps
from biosift.library.store import likeness, tables
from biosift.library.store.identity import Keys, is_citation, is_excerpt, is_whole_file, stated_pmid
from biosift.library.store.matching import RecordMatcher, Stored
from biosift.library.store.tables import depth
from biosift.text.annotations import Entity
from biosift.text.citation import fact
from biosift.text.document import Document
from biosift.text.sentences import split_sentences

Outcome = Literal["added", "updated", "unchanged", "empty"]

# These keys of `meta` describe one form of a paper, and do not pass to another.
_OF_THE_TEXT = frozenset(
    "sections has_abstract pages source title model excerpt pmid_guessed relations".split()
)


class Merger:
    """One run's writes. `replaced` lists the papers whose stored text gave way to another."""

    def __init__(self, connection: Connection) -> None:
        self.replaced: dict[str, None] = {}
        self._connection = connection
        self._matcher = RecordMatcher(connection)
        self._suffixes: dict[str, int] = {}

    def put(self, new: Document) -> Outcome:
        keys = Keys.of(new)
        if (found := self._find(new, keys)) is None:
            return "unchanged"
        if not found and not new.text.strip():
            return "empty"
        document, keys = _merged(new, keys, found)
        for stored in found[1:]:  # the record showed that a PMID and a DOI are one paper
            tables.remove(self._connection, stored.number)
        if not found:
            return self._add(document, keys)

        old, keys = found[0], self._claiming(document, keys, found[0].number)
        document = replace(document, id=old.document.id)
        if keys.pmid and keys.pmid not in (old.keys.pmid, old.document.id) and stated_pmid(new):
            document = replace(document, id=self._free_id(keys.pmid))
        if any(stored.keys.digest != keys.digest for stored in found):
            self.replaced[document.id] = None
        if keys.digest != old.keys.digest or depth(document) != depth(old.document):
            tables.remove(self._connection, old.number)
            self._remove_parts(new, document, keys)
            self._insert(document, keys)
            return "updated"
        self._matcher.see(old.number, keys)
        is_annotated_alike = _annotations(document) == _annotations(old.document)
        if (keys, _facts(document)) != (old.keys, _facts(old.document)):
            tables.describe(self._connection, old.number, document, keys)
        if not is_annotated_alike:
            tables.set_annotations(self._connection, old.number, document)
        is_same = len(found) == 1 and is_annotated_alike and _news(document) == _news(old.document)
        return "unchanged" if is_same else "updated"

    def delete(self, id: str) -> bool:
        """Honour a deletion, which names a PMID or, in JSON Lines, any id."""
        column = "pmid" if parse_pmid(id) == id else "id"
        for stored in self._matcher.where(f"{column} = ?", id):
            tables.remove(self._connection, stored.number)
            return True
        return False

    def needs_annotating(self, new: Document) -> bool:
        """Tell whether `put` would store this text, and has no annotations for it yet."""
        keys = Keys.of(new)
        found = self._find(new, keys)
        if found is None or not new.text.strip():
            return False
        return not _merged(new, keys, found)[0].provenance

    def _find(self, new: Document, keys: Keys) -> list[Stored] | None:
        """Return the records to merge with, or None if `new` is only a part of a stored one."""
        found = [] if is_excerpt(new) else self._matcher.same(new, keys)
        if found and (keys.digest == found[0].keys.digest or _is_edit(new, keys, found[0])):
            return found
        holder = self._matcher.holder(new, keys)
        if holder and is_excerpt(holder.document) and holder.keys.digest == keys.digest:
            return [holder]  # it may bring annotations
        return None if holder else found

    def _add(self, document: Document, keys: Keys) -> Outcome:
        parts = self._remove_parts(document, document, keys)
        document = replace(document, id=self._free_id(document.id))
        self._insert(document, self._claiming(document, keys, None))
        if parts:
            self.replaced[document.id] = None
        return "updated" if parts else "added"

    def _remove_parts(self, new: Document, whole: Document, keys: Keys) -> int:
        if is_excerpt(whole):
            return 0
        removed = 0
        for part in self._matcher.parts(replace(whole, id=new.id), keys):
            tables.remove(self._connection, part.number)
            removed += 1
        return removed

    def _claiming(self, document: Document, keys: Keys, number: int | None) -> Keys:
        """Settle who holds a PMID that two papers claim. A guess never takes it from another."""
        for rival in self._matcher.where("pmid = ? AND number IS NOT ?", keys.pmid, number):
            if not stated_pmid(document) or (
                stated_pmid(rival.document) and not is_citation(document)
            ):
                return replace(keys, pmid=None)
            unnumbered = replace(rival.keys, pmid=None)
            tables.describe(self._connection, rival.number, rival.document, unnumbered)
        return keys

    def _insert(self, document: Document, keys: Keys) -> None:
        sentences = document.sentences or tuple(split_sentences(document.text))
        tables.insert(self._connection, replace(document, sentences=sentences), keys)

    def _free_id(self, wanted: str) -> str:
        """Return `paper`, or if that is taken, `paper~2`."""
        id = wanted
        for suffix in count(self._suffixes.get(wanted, 2)):
            if not self._connection.execute(
                "SELECT 1 FROM documents WHERE id = ?", (id,)
            ).fetchone():
                break
            id, self._suffixes[wanted] = f"{wanted}~{suffix}", suffix
        return id


def _merged(document: Document, keys: Keys, found: list[Stored]) -> tuple[Document, Keys]:
    if is_excerpt(document):  # it must never stand for its paper
        keys = Keys(None, None, document.id, None, keys.digest)
    for old in found:
        is_same_text = keys.digest == old.keys.digest
        keeps_old = not is_same_text and _gives_way(document, keys, old)
        kept, other = (old.document, document) if keeps_old else (document, old.document)
        pmid = stated_pmid(document) or stated_pmid(old.document) or keys.pmid or old.keys.pmid
        keys = replace(
            old.keys if keeps_old else keys,
            pmid=None if is_excerpt(kept) else pmid,
            doi=keys.doi or old.keys.doi,
        )
        meta = _merged_meta(kept, other, is_same_text)
        document = replace(_better_annotated(kept, other) if is_same_text else kept, meta=meta)
    return document, keys


def _is_edit(new: Document, keys: Keys, old: Stored) -> bool:
    """Whether the user's own file has changed, as against a database's export."""
    is_own = is_whole_file(new) or not (keys.pmid or keys.doi or fact(new, "title"))
    return is_own and keys.origin is not None and keys.origin == old.keys.origin


def _gives_way(new: Document, keys: Keys, old: Stored) -> bool:
    if _is_edit(new, keys, old) and not stated_pmid(new):
        return not new.text.strip() or likeness.is_visibly_cut(new, old.document)
    return likeness.is_abridged(new, old.document)


def _merged_meta(kept: Document, other: Document, is_same_text: bool) -> Mapping[str, Any]:
    """Return the `meta` of `kept`, with its gaps filled from `other`.

    Few exports can say that a paper is retracted, so a mark on either is enough.
    """
    meta = {k: v for k, v in other.meta.items() if is_same_text or k not in _OF_THE_TEXT}
    meta |= {key: value for key, value in kept.meta.items() if value is not None or key not in meta}
    if "title" in other.meta and not meta.get("title"):
        meta["title"] = other.meta["title"]
    if other.meta.get("retracted") is True:
        meta["retracted"] = True
    if pmid := stated_pmid(kept) or stated_pmid(other):
        is_guess = meta.pop("pmid_guessed", None)
        if is_guess or not stated_pmid(replace(kept, meta=meta)):
            meta["pmid"] = pmid
    elif other.meta.get("pmid_guessed"):
        meta["pmid_guessed"] = True
    return meta


def _better_annotated(new: Document, old: Document) -> Document:
    """Of two records with one text, return the fuller predictions, with the newer input's own."""
    if not (new.provenance or old.provenance):
        return new if new.entities else old
    is_newer = depth(new) >= depth(old) and new.provenance != old.provenance
    best = new if is_newer else old
    given = _given(new) or _given(old)
    if (own := _given(best)) == given:
        return best
    # The model may have linked an entity of the input, and built events on it.
    places = {(e.start, e.end, e.type): e.identifier for e in given}
    stays = {e for e in own if places.get((e.start, e.end, e.type), "") in (None, e.identifier)}
    needed = {id for each in best.annotations() for id in each.needs}
    outdated = {e for e in own if e not in stays and e.id not in needed}
    best = best.filtered(lambda each: each not in outdated)
    held = {(e.start, e.end, e.type) for e in _given(best)}
    lacking = (e for e in given if (e.start, e.end, e.type) not in held)
    added = (replace(entity, id="", equivalents=()) for entity in lacking)
    return replace(best, entities=(*best.entities, *added))


def _given(document: Document) -> list[Entity]:
    return [entity for entity in document.entities if entity.score is None]


def _annotations(document: Document) -> tuple[object, ...]:
    return document.provenance, *document.annotations()


def _facts(document: Document) -> tuple[object, ...]:
    return document.id, json.loads(dumps(written_meta(document)))


def _news(document: Document) -> tuple[object, ...]:
    """Return the facts about a paper that count as a change. Its source file does not."""
    return _facts(replace(document, meta={**document.meta, "source": None}))
