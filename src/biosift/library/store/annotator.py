"""The one model of a library: choosing it, loading it, and judging the annotations of input."""

import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from biosift.errors import BiosiftWarning, InputError, ModelError, option
from biosift.formats.references import check_references
from biosift.library.store.identity import is_excerpt
from biosift.library.store.schema import LibraryError
from biosift.library.store.tables import Depth, StoredModel
from biosift.names.own import OwnNames
from biosift.runtime.folder import BUNDLED, ModelFolder, ModelName
from biosift.runtime.hardware import Device
from biosift.text.annotations import Trigger
from biosift.text.document import Document

if TYPE_CHECKING:
    from biosift.events.extractor import Extractor

DEFAULT_MODEL = "general"


class Loader:
    """Loads extractors, and keeps the latest for the next call."""

    def __init__(self, threads: int | None, device: Device) -> None:
        self._threads, self._device = threads, device
        self._latest: Extractor | None = None

    def __call__(self, model: StoredModel, own: OwnNames) -> "Extractor":
        from biosift.events.extractor import Extractor

        events = depth_of(model) == Depth.EVENTS
        latest, wanted = self._latest, (model.identity, own.digest if events else "")
        if not latest or (latest.identity, latest.provenance.vocabulary) != wanted:
            latest = self._latest = Extractor.load(
                model.location,
                vocabulary=own if own and events else None,
                events=events,
                threads=self._threads,
                device=self._device,
            )
        return latest

    def close(self) -> None:
        self._latest = None


class Annotator:
    """Annotates a run's input. With no `model` yet, it takes that of the first annotated input.

    The model is loaded only when a document needs it.
    """

    def __init__(self, model: StoredModel | None, own: OwnNames, load: Loader) -> None:
        self.model, self.types = model, tuple[str, ...]()
        self._own, self._load = own, load
        self._extractor: Extractor | None = None

    def reuse(self, document: Document) -> Document:
        """Keep a document's annotations if they are all that this model found. Else drop them."""
        if not (claim := document.provenance):
            cause = "it does not say which model found them"
        elif claim.narrowed:
            cause = "they were narrowed to some types, words or scores"
        elif not _is_whole(document):
            cause = "they do not fit its text"
        elif self.model and claim.identity != self.model.identity:
            cause = f"they come from another model than the library's {self.model.name}"
        elif claim.events and self._own and claim.vocabulary != self._own.digest:
            cause = "they were found without the library's vocabulary"
        else:
            self.model = self.model or StoredModel(claim.name, claim.identity, claim.name)
            return document
        if document.triggers and not is_excerpt(document):  # it will mostly give way, unread
            message = f"The triggers in the input are detected again, because {cause}."
            warnings.warn(message, BiosiftWarning, stacklevel=2)
        return unannotated(document)

    def pipe(self, documents: Iterable[Document]) -> Iterator[Document]:
        if not self._extractor:
            self.model = reachable(self.model) if self.model else located(DEFAULT_MODEL)
            self._extractor = self._load(self.model, self._own)
            self.types = tuple(self._extractor.types)
        return self._extractor.pipe(map(unannotated, documents))


def unannotated(document: Document) -> Document:
    """Return a document with only the entities of its input, and the links between them."""
    if document.provenance or "model" in document.meta or any(document.annotations()):
        document = document.without_predictions().filtered(lambda e: not isinstance(e, Trigger))
    meta = dict(document.meta)
    if (own := meta.pop("model", None)) is not None:
        meta["input_model"] = own  # the user's own key, such as an animal model
    return replace(document, meta=meta, sentences=(), relations=())


def located(model: ModelName) -> StoredModel:
    if not isinstance(model, str | os.PathLike):
        raise InputError(f"{option('model')} is a bundled name, a folder or a hub id.")
    folder = ModelFolder.open(model, "triggers")
    is_named = folder.path.parent == BUNDLED or "/" in folder.name  # bundled, or a hub id
    return StoredModel(
        folder.name, folder.identity, folder.name if is_named else str(folder.path.resolve())
    )


def depth_of(model: StoredModel) -> Depth:
    """Return how far a model can annotate."""
    is_whole = ModelFolder.open(model.location, "triggers").task == "events"
    return Depth.EVENTS if is_whole else Depth.TRIGGERS


def found_again(stored: StoredModel) -> StoredModel:
    """Return what is now at the place of a library's model. It may have been retrained."""
    try:
        return located(stored.location)
    except ModelError as error:
        raise ModelError(
            f"The library's triggers come from the model {stored.name}. Name its folder with "
            f"{option('model')}, or use {option('triggers', False)}. {error}"
        ) from None


def reachable(stored: StoredModel) -> StoredModel:
    check_same(stored, found := found_again(stored))
    return found


def check_same(stored: StoredModel, other: StoredModel) -> None:
    if stored.identity != other.identity:
        raise LibraryError(
            f"The library's triggers come from {stored.name} ({stored.identity}), and cannot be "
            f"mixed with those of {other.name} ({other.identity}). Name that model with "
            f"{option('model')}, use {option('triggers', False)}, or annotate the whole library "
            f"again: {option('model', other.name, of='annotate')}"
        )


def _is_whole(document: Document) -> bool:
    """Whether the annotations still fit the text and each other, as they do unless edited."""
    edges = [0, *(edge for span in document.sentences for edge in span), len(document.text)]
    gaps = (document.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    try:
        check_references(document)
    except InputError:
        return False
    return (
        all(first <= second for first, second in pairwise(edges))
        and not any(gap.strip() for gap in gaps)
        and "triggers" not in document.meta  # where the reader leaves those that it cannot place
        and bool(document.sentences or not document.triggers)
    )
