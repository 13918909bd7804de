"""Changing a library: adding, annotating and removing. A kill loses at most one batch."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection

from biosift.errors import BiosiftError, BiosiftWarning, InputError, option
from biosift.files.decoding import is_valid
from biosift.library.retrieval.papers import named
from biosift.library.store import annotator as models
from biosift.library.store import reannotating, schema, tables, vocabulary
from biosift.library.store.annotator import Annotator, Loader
from biosift.library.store.merging import Merger
from biosift.library.store.reannotating import Aim
from biosift.library.store.tables import Depth, StoredModel
from biosift.names.own import OwnNames
from biosift.runtime.folder import ModelName, bundled_names
from biosift.text.document import Document

Advance = Callable[[int], object]

# A batch is a few seconds of work either way.
_TAGGED_CHARACTERS, _PLAIN_CHARACTERS = 100_000, 1_000_000
_OVERHEAD = 200  # characters that a record counts for, beside its text


@dataclass(frozen=True, slots=True)
class Changes:
    """Counts of records. `replaced` has the ids of the papers whose text gave way to a new one."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    deleted: int = 0
    empty: int = 0
    replaced: tuple[str, ...] = field(default=(), compare=False)

    @property
    def counts(self) -> dict[str, int]:
        names = ("added", "updated", "unchanged", "deleted", *(["empty"] if self.empty else []))
        return {name: getattr(self, name) for name in names}

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in self.counts.items())


def add(
    path: Path,
    documents: Iterable[Document],
    *,
    triggers: bool,
    model: ModelName | None,
    own: OwnNames | None,
    load: Loader,
    advance: Advance,
) -> Changes:
    """Add, revise and delete documents. See `Library.add`."""
    if isinstance(documents, str | Path | Document):
        raise InputError("Give several documents, such as those of biosift.read(path).")
    if not triggers and own is not None:
        raise InputError(f"{option('vocabulary')} needs a model; omit {option('triggers', False)}.")
    counts: Counter[str] = Counter()
    with schema.writing(path) as connection:
        chosen = _chosen(tables.trigger_model(connection), model) if triggers else None
        schema.migrate(connection)
        own = vocabulary.own_names(connection) if own is None else own
        if triggers:
            _catch_up(connection, chosen, own, load, advance)
        annotator, merger = Annotator(chosen, own, load), Merger(connection)
        for batch in _batches(documents, _TAGGED_CHARACTERS if triggers else _PLAIN_CHARACTERS):
            if triggers:
                batch = _annotated(batch, annotator, merger)
            else:
                batch = list(map(models.unannotated, batch))
            with schema.transaction(connection):
                if annotator.model and any(document.provenance for document in batch):
                    tables.set_trigger_model(connection, annotator.model)
                    found = (trigger.type for document in batch for trigger in document.triggers)
                    tables.add_event_types(connection, [*annotator.types, *found])
                for document in batch:
                    if document.deleted:
                        counts["deleted"] += merger.delete(document.id)
                    else:
                        counts[merger.put(document)] += 1
            advance(len(batch))
    return Changes(**counts, replaced=tuple(merger.replaced))


def annotate(
    path: Path, model: ModelName | None, own: OwnNames | None, load: Loader, advance: Advance
) -> int:
    """Annotate the stored texts that need it, and return how many. See `Library.annotate`."""
    chosen = None if model is None else models.located(model)
    with schema.writing(path) as connection:
        schema.migrate(connection)
        begun, stored = reannotating.unfinished(connection), tables.trigger_model(connection)
        if chosen is None:
            earlier = begun.model if begun else stored
            chosen = (
                models.found_again(earlier) if earlier else models.located(models.DEFAULT_MODEL)
            )
        if own is None:
            is_resumed = begun and begun.model.identity == chosen.identity
            own = begun.own if begun and is_resumed else vocabulary.own_names(connection)
        numbers = reannotating.outdated(connection, aim := Aim(chosen, own))
        [(size,)] = connection.execute("SELECT count(*) FROM documents")
        if size > len(numbers):
            advance(size - len(numbers))
        reannotating.reannotate(connection, aim, numbers, load, advance)
    return len(numbers)


def remove(path: Path, names: Iterable[str]) -> int:
    """Take out all of these papers, or none. Return how many."""
    with schema.writing(path) as connection:
        numbers: set[int] = set()
        for name in names:
            found = named(connection, name)
            if len(found) != 1:
                cause = f"{len(found)} papers with the DOI" if found else "no paper"
                raise InputError(
                    f"{path} has {cause} {name[:200]!r}, so nothing was removed. "
                    "Give each paper's id as a search shows it."
                )
            numbers.update(found)
        if numbers:
            schema.migrate(connection)
        with schema.transaction(connection):
            for number in numbers:
                tables.remove(connection, number)
    return len(numbers)


def _chosen(stored: StoredModel | None, asked: ModelName | None) -> StoredModel | None:
    """Return the run's model: the library's own, or the bundled one that has taken its place."""
    wanted = None if asked is None else models.located(asked)
    if not stored:
        return wanted
    if stored.location in bundled_names():
        current = models.located(stored.location)
        if (wanted or current).identity == current.identity:
            return current
    if wanted:
        models.check_same(stored, wanted)
    return wanted or stored


def _catch_up(
    connection: Connection, model: StoredModel | None, own: OwnNames, load: Loader, advance: Advance
) -> None:
    """Bring the stored annotations up to a retrained bundled model, or to a new vocabulary."""
    stored = tables.trigger_model(connection)
    is_new_vocabulary = own.digest != vocabulary.own_names(connection).digest
    if not (stored and model):
        if is_new_vocabulary:
            with schema.transaction(connection):
                vocabulary.keep(connection, own)
        return
    if model.identity != stored.identity:
        aim = Aim(model, own)
        numbers = reannotating.outdated(connection, aim, at_least=Depth.TRIGGERS)
        message = (
            f"This release has a newer {model.name} than the library, so the triggers of its "
            f"{len(numbers):,} documents are detected again, once. "
            f"{option('triggers', False)} skips this."
        )
    elif is_new_vocabulary:
        aim = Aim(models.reachable(model), own)
        numbers = reannotating.outdated(connection, aim, at_least=Depth.EVENTS)
        message = (
            f"The vocabulary is not the one that the library had, so its {len(numbers):,} "
            "documents are annotated again, once."
        )
    else:
        return
    if numbers:
        warnings.warn(message, BiosiftWarning, stacklevel=4)
    reannotating.reannotate(connection, aim, numbers, load, lambda _: advance(0))


def _annotated(batch: list[Document], annotator: Annotator, merger: Merger) -> list[Document]:
    batch = [document if document.deleted else annotator.reuse(document) for document in batch]
    ids = Counter(document.id for document in batch if "excerpt" not in document.meta)
    wanted = [
        at
        for at, document in enumerate(batch)
        if not (document.deleted or document.provenance)
        # A repeat or a deletion may undo what is stored now.
        and (ids[document.id] > 1 or merger.needs_annotating(document))
    ]
    if wanted:
        for at, document in zip(wanted, annotator.pipe([batch[at] for at in wanted]), strict=True):
            batch[at] = document
    return batch


def _batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    try:
        for number, document in enumerate(documents, 1):
            batch.append(document := _checked(document, number))
            if (size := size + len(document.text) + _OVERHEAD) >= characters:
                yield batch
                batch, size = [], 0
    except (BiosiftError, OSError):
        yield batch  # what was read before the fault is kept
        raise
    yield batch


def _checked(document: object, number: int) -> Document:
    if not isinstance(document, Document):
        kind = type(document).__name__
        raise InputError(f"Item {number} is a {kind}. Give a biosift.Document(id, text).")
    if not is_valid([document.id, document.text]):
        raise InputError(f"Document {document.id!a} is not valid Unicode. Decode it anew.")
    return document
