"""Adding documents to a library, a batch at a time, so that a kill loses at most one batch."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from biosift.errors import BiosiftError, InputError
from biosift.files.source import UNDECODED
from biosift.library.store import schema, tables
from biosift.library.store.merging import Merger
from biosift.library.store.tagging import OneModel, untagged
from biosift.library.store.upgrading import upgrade
from biosift.runtime.folder import ModelName
from biosift.runtime.hardware import Device
from biosift.text.document import Document

if TYPE_CHECKING:
    from biosift.events.detector import TriggerDetector
    from biosift.library.library import Library

# A batch is a few seconds of work either way.
_TAGGED_CHARACTERS, _PLAIN_CHARACTERS = 100_000, 1_000_000
_OVERHEAD = 200  # characters that a record counts for, beside its text


@dataclass(frozen=True, slots=True)
class Changes:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    deleted: int = 0

    def __str__(self) -> str:
        return (
            f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} unchanged, "
            f"{self.deleted:,} deleted"
        )


def index(
    library: "Library",
    documents: Iterable[Document],
    *,
    triggers: bool = True,
    model: "ModelName | TriggerDetector | None" = None,
    threads: int | None = None,
    device: Device = "auto",
    advance: Callable[[int], object] = lambda _: None,
) -> Changes:
    """Add, revise and delete documents. Raise LibraryBusyError if another writer is at work.

    `model` defaults to the library's own. A loaded detector must have no `min_score`. `advance`
    is told the size of each batch that is safely stored. A record is a revision of an earlier one
    with no PMID or DOI only if `meta["source"]` is the path of the same file.
    """
    counts: Counter[str] = Counter()
    with schema.writing(library.path) as connection:
        if triggers:
            upgrade(connection, model, threads, device, advance)
        merger = Merger(connection)
        tagger = OneModel(
            tables.trigger_model(connection), model if triggers else None, threads, device
        )
        for batch in _batches(documents, _TAGGED_CHARACTERS if triggers else _PLAIN_CHARACTERS):
            batch = _tagged(batch, tagger, merger) if triggers else list(map(untagged, batch))
            with schema.transaction(connection):
                if tagger.model and any("model" in document.meta for document in batch):
                    tables.set_trigger_model(connection, tagger.model)
                    found = (trigger.type for document in batch for trigger in document.triggers)
                    tables.add_event_types(connection, [*tagger.types, *found])
                for document in batch:
                    if document.deleted:
                        counts["deleted"] += merger.delete(document.id)
                    else:
                        counts[merger.put(document)] += 1
            advance(len(batch))
    return Changes(**counts)


def remove(path: Path, ids: Iterable[str]) -> int:
    """Take out all of these papers, or none. Return how many."""
    with schema.writing(path) as connection, schema.transaction(connection):
        merger = Merger(connection)
        wanted = dict.fromkeys(ids)
        if unknown := [id for id in wanted if not merger.delete(id)]:
            raise InputError(f"{path} has no paper {unknown[0]!r}, so nothing was removed.")
    return len(wanted)


def _tagged(batch: list[Document], tagger: OneModel, merger: Merger) -> list[Document]:
    batch = [document if document.deleted else tagger.reuse(document) for document in batch]
    ids = Counter(document.id for document in batch)  # a repeat may undo what is stored now
    wanted = [
        at
        for at, document in enumerate(batch)
        if not (document.deleted or "model" in document.meta)
        and (ids[document.id] > 1 or merger.needs_triggers(document))
    ]
    for at, document in zip(wanted, tagger.detect([batch[at] for at in wanted]), strict=True):
        batch[at] = document
    return batch


def _batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    try:
        for document in documents:
            if UNDECODED.search(document.id) or UNDECODED.search(document.text):
                raise InputError(f"Document {document.id!a} is not valid Unicode. Decode it anew.")
            batch.append(document)
            if (size := size + len(document.text) + _OVERHEAD) >= characters:
                yield batch
                batch, size = [], 0
    except (BiosiftError, OSError):
        yield batch  # what was read before the fault is kept
        raise
    yield batch
