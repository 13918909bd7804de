"""The one place where documents are annotated."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Self

from biosift.errors import InputError, ModelError, option
from biosift.events.tagger import Tagger
from biosift.events.tags import event_types
from biosift.events.windows import Packer, passages
from biosift.runtime.folder import ModelFolder, ModelName
from biosift.runtime.hardware import Device
from biosift.runtime.model import Model
from biosift.runtime.weights import own_tensor
from biosift.text.annotations import Entity, Span, Trigger
from biosift.text.document import Document
from biosift.text.provenance import Provenance
from biosift.text.sentences import split_sentences

INPUT_PREFIX = "Input_"


@dataclass(frozen=True, slots=True)
class _Passage:
    document: Document
    sentences: list[Span]
    is_last: bool


class Extractor:
    """Finds entities, triggers, events and relations. Make one with `load`.

    `types` lists the event types, and `identity` is a hash of the model. Threads may share one.
    """

    def __init__(
        self, folder: ModelFolder, model: Model, provenance: Provenance, min_score: float = 0.0
    ) -> None:
        config = folder.config
        self.name, self.identity = folder.name, folder.identity
        self.types = event_types(config.labels)
        self.provenance = provenance.narrowed_by(min_score=min_score)
        self._model, self._min_score = model, min_score
        self._packer = Packer.of(model.vocabulary, config.labels, config.recipe, config.splits)
        self._tagger = Tagger(config.labels, own_tensor(folder, "crf.transitions"), config.settings)

    @classmethod
    def load(
        cls,
        model: ModelName = "general",
        *,
        min_score: float = 0.0,
        given_entities: bool = False,
        vocabulary: str | os.PathLike[str] | None = None,
        events: bool = True,
        threads: int | None = None,
        device: Device = "auto",
    ) -> Self:
        """Load a bundled name, a folder or a hub id. Results below `min_score` are dropped.

        With `given_entities`, the input's entities are used and no others are predicted.
        `vocabulary` is a table of your own names. Without `events`, only triggers are found.
        """
        if not 0 <= min_score <= 1:
            raise InputError(f"min_score is a probability: give 0 to 1, not {min_score}.")
        folder = ModelFolder.open(model, "triggers")
        if events and folder.task != "events":
            raise ModelError(
                f"{folder.name} finds only triggers. For whole events, use "
                f"{option('model', 'general')}, or cg, mlee or genia."
            )
        provenance = Provenance(
            folder.name, folder.identity, events=events, given_entities=given_entities
        )
        loaded = Model.load(folder, threads=threads, device=device)
        return cls(folder, loaded, provenance, min_score)

    def __call__(self, text: str | Document) -> Document:
        """Return the document with its sentences and annotations."""
        [document] = self.pipe([text])
        return document

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Do the same for a stream, in order and on all threads. Plain texts get ids from 1."""
        if isinstance(texts, str | Document):
            raise InputError("pipe takes several texts. For one, call the detector itself.")
        return self._assemble(self._model.map(self._detect, self._passages(texts)))

    def prepared(self, document: Document) -> Document:
        """Return what `pipe` keeps of a document, before it adds its own annotations.

        An earlier run's predictions are dropped. Triggers that people marked become entities,
        whose prefix keeps them from ever being scored as predictions.
        """
        document = document.without_predictions()
        marked = (
            Entity(each.start, each.end, each.text, INPUT_PREFIX + each.type, id=each.id)
            for each in document.triggers
        )
        entities = (*document.entities, *marked)
        changed = replace(document, entities=entities, triggers=(), events=(), relations=())
        return replace(changed.filtered(lambda _: True), provenance=self.provenance)

    def _passages(self, texts: Iterable[str | Document]) -> Iterator[_Passage]:
        for number, text in enumerate(texts, 1):
            document = Document(str(number), text) if isinstance(text, str) else text
            if not isinstance(document, Document):
                raise InputError(f"Item {number} is a {type(text).__name__}, not text.")
            sentences = tuple(split_sentences(document.text))
            document = replace(self.prepared(document), sentences=sentences)
            groups = passages(document.text, document.sentences)
            for group, following in pairwise(chain(groups, [None])):
                yield _Passage(document, group or [], following is None)

    def _detect(self, passage: _Passage) -> tuple[_Passage, list[Trigger]]:
        text = passage.document.text
        layout = self._packer.lay_out(text, passage.sentences)
        outputs = [self._model.run_one(part.window) for part in layout.parts]
        return passage, self._tagger.triggers(text, layout, outputs)

    def _assemble(self, results: Iterable[tuple[_Passage, list[Trigger]]]) -> Iterator[Document]:
        found: list[Trigger] = []
        for passage, triggers in results:
            found += (trigger for trigger in triggers if (trigger.score or 0) >= self._min_score)
            if passage.is_last:
                yield replace(passage.document, triggers=tuple(found))
                found = []
