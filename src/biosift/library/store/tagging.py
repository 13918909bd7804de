"""Triggers for a library, all from one model."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from biosift.errors import BiosiftWarning, ModelError
from biosift.library.store.schema import LibraryError
from biosift.library.store.tables import TriggerModel
from biosift.runtime.folder import BUNDLED, ModelFolder, ModelName
from biosift.runtime.hardware import Device
from biosift.text.document import Document

if TYPE_CHECKING:
    from biosift.events.detector import TriggerDetector

DEFAULT_MODEL = "cg"


class OneModel:
    """The model is the library's, else the one asked for, else that of the first tagged input.

    It is loaded only when a document needs it.
    """

    def __init__(
        self,
        stored: TriggerModel | None,
        asked: "ModelName | TriggerDetector | None",
        threads: int | None,
        device: Device,
    ) -> None:
        self.model, self.types = stored, tuple[str, ...]()
        self._threads, self._device = threads, device
        self._detector: TriggerDetector | None = None
        if isinstance(asked, str | os.PathLike):
            self._adopt(_located(asked))
        elif asked is not None:
            self._adopt(TriggerModel(asked.name, asked.identity, (stored or asked).name))
            self.model = stored or self.model
            self._detector, self.types = asked, tuple(asked.types)

    def reuse(self, document: Document) -> Document:
        """Keep a document's triggers if they are all that this model found, and else drop them."""
        claim = document.meta.get("model")
        name, identity = (
            (claim.get("name"), claim.get("identity")) if isinstance(claim, dict) else (None, None)
        )
        if not (isinstance(name, str) and isinstance(identity, str)):
            cause = "it does not say which model found them"
        elif isinstance(claim, dict) and claim.get("narrowed"):
            cause = "they were narrowed by --type, --match or --min-score"
        elif not _is_whole(document):
            cause = "they do not fit its text"
        elif self.model and identity != self.model.identity:
            cause = f"they come from another model than the library's {self.model.name}"
        else:
            self.model = self.model or TriggerModel(name, identity, name)
            return document
        if document.triggers:
            message = f"The triggers in the input are detected again, because {cause}."
            warnings.warn(message, BiosiftWarning, stacklevel=2)
        return untagged(document)

    def detect(self, documents: Sequence[Document]) -> list[Document]:
        if not documents:
            return []
        detector = self._detector = self._detector or self._load()
        model = {"name": detector.name, "identity": detector.identity}
        return [replace(d, meta={**d.meta, "model": model}) for d in detector.pipe(documents)]

    def _load(self) -> "TriggerDetector":
        from biosift.events.detector import TriggerDetector

        try:
            found = _located(self.model.location if self.model else DEFAULT_MODEL)
        except ModelError as error:
            if not self.model:
                raise
            raise ModelError(
                f"The library's triggers come from the model {self.model.name}. Name its folder "
                f"with -m, or use --no-triggers. {error}"
            ) from None
        self._adopt(found)
        detector = TriggerDetector.load(found.location, threads=self._threads, device=self._device)
        self.types = tuple(detector.types)
        return detector

    def _adopt(self, model: TriggerModel) -> None:
        if self.model and self.model.identity != model.identity:
            raise LibraryError(
                f"The library's triggers come from {self.model.name} ({self.model.identity}), and "
                f"cannot be mixed with those of {model.name} ({model.identity}). Name that model "
                "with -m, use --no-triggers, or move to a new library: biosift search --documents "
                f"--library OLD | biosift index - --library NEW -m {model.name}"
            )
        self.model = model


def untagged(document: Document) -> Document:
    meta = dict(document.meta)
    claim = meta.pop("model", None)
    if claim is not None and not (isinstance(claim, dict) and "identity" in claim):
        meta["input_model"] = claim  # the user's own key, such as an animal model
    return replace(document, meta=meta, sentences=(), triggers=(), provenance=None)


def _is_whole(document: Document) -> bool:
    """Whether the sentences still cover the text in order, as they do unless it was edited."""
    edges = [0, *(edge for span in document.sentences for edge in span), len(document.text)]
    gaps = (document.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return (
        all(first <= second for first, second in pairwise(edges))
        and not any(gap.strip() for gap in gaps)
        and "triggers" not in document.meta  # where the reader leaves those that it cannot place
        and bool(document.sentences or not document.triggers)
    )


def _located(model: ModelName) -> TriggerModel:
    folder = ModelFolder.open(model, "triggers")
    is_named = folder.path.parent == BUNDLED or "/" in folder.name  # bundled, or a hub id
    return TriggerModel(
        folder.name, folder.identity, folder.name if is_named else str(folder.path.resolve())
    )
