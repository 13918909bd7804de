"""A view of the Extractor that finds triggers alone."""

from collections.abc import Iterable, Iterator
from typing import Self

from biosift.errors import InputError
from biosift.events.extractor import Extractor
from biosift.runtime.folder import ModelName
from biosift.runtime.hardware import Device
from biosift.text.document import Document, Trigger


class TriggerDetector:
    """Finds and types the words that signal biological events. Make one with `load`.

    `types` lists the event types, and `identity` is a hash of the model. Threads may share one.
    """

    def __init__(self, extractor: Extractor) -> None:
        self.name, self.identity, self.types = extractor.name, extractor.identity, extractor.types
        self._extractor = extractor

    @classmethod
    def load(
        cls,
        model: ModelName = "cg",
        *,
        min_score: float = 0.0,
        threads: int | None = None,
        device: Device = "auto",
    ) -> Self:
        """Load a bundled name, a folder or a hub id. Triggers below `min_score` are dropped."""
        return cls(
            Extractor.load(model, min_score=min_score, events=False, threads=threads, device=device)
        )

    def __call__(self, text: str | Document) -> Document:
        """Return the document with its sentences, and with triggers in the place of any it had."""
        [document] = self.pipe([text])
        return document

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Find the triggers of many texts, in order and on all threads.

        Plain ones get ids from 1.
        """
        if isinstance(texts, str | Document):
            raise InputError("pipe takes several texts. For one, call the detector itself.")
        return self._extractor.pipe(map(_without_triggers, texts))


def _without_triggers(text: str | Document) -> str | Document:
    if isinstance(text, Document):
        return text.filtered(lambda each: not isinstance(each, Trigger))
    return text
