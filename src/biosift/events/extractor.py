"""The one place where documents are annotated."""

import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, Self

from biosift.errors import BiosiftWarning, InputError, ModelError, option
from biosift.events.tagger import Tagger
from biosift.events.tags import event_types
from biosift.events.windows import Packer, passages
from biosift.runtime.folder import ModelFolder, ModelName
from biosift.runtime.hardware import Device
from biosift.runtime.model import Model
from biosift.runtime.weights import own_tensor
from biosift.text.annotations import Entity, Span
from biosift.text.document import Document
from biosift.text.provenance import Provenance
from biosift.text.sentences import split_sentences

if TYPE_CHECKING:
    from biosift.events.whole import WholeEvents
    from biosift.names.own import OwnNames

INPUT_PREFIX = "Input_"


@dataclass(frozen=True, slots=True)
class _Passage:
    document: Document
    sentences: list[Span]
    is_last: bool


def open_folder(model: ModelName, *, events: bool) -> ModelFolder:
    """Open a model that finds triggers, and whole `events` too if they are wanted."""
    folder = ModelFolder.open(model, "triggers")
    if events and folder.task != "events":
        raise ModelError(
            f"{folder.name} finds only triggers. For whole events, use "
            f"{option('model', 'general')}, or cg, mlee or genia."
        )
    return folder


class Extractor:
    """Finds entities, triggers, events and relations. Make one with `load`.

    `types` lists the event types, and `identity` is a hash of the model. Threads may share one.
    """

    def __init__(
        self,
        folder: ModelFolder,
        model: Model,
        min_score: float = 0.0,
        *,
        events: bool = False,
        given_entities: bool = False,
        vocabulary: "str | os.PathLike[str] | OwnNames | None" = None,
    ) -> None:
        config = folder.config
        self.name, self.identity = folder.name, folder.identity
        self.types = event_types(config.labels)
        self._model, self._min_score = model, min_score
        self._packer = Packer.of(model.vocabulary, config.labels, config.recipe, config.splits)
        self._tagger = Tagger(config.labels, own_tensor(folder, "crf.transitions"), config.settings)
        self._whole: WholeEvents | None = None
        if events:  # a run for triggers alone starts sooner without these imports
            from biosift.events import whole

            self._whole = whole.WholeEvents(config, model, self._tagger, given_entities, vocabulary)
        self.provenance = Provenance(
            self.name,
            self.identity,
            events=events,
            given_entities=given_entities,
            vocabulary=self._whole.linker.own.digest if self._whole else "",
        ).narrowed_by(min_score=min_score)

    @classmethod
    def load(
        cls,
        model: ModelName = "general",
        *,
        min_score: float = 0.0,
        given_entities: bool = False,
        vocabulary: "str | os.PathLike[str] | OwnNames | None" = None,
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
        if not events and (given_entities or vocabulary):
            raise InputError(
                f"{option('given_entities')} and {option('vocabulary')} serve whole events. "
                f"Leave out {option('events', False)}."
            )
        folder = open_folder(model, events=events)
        return cls(
            folder,
            Model.load(folder, threads=threads, device=device),
            min_score,
            events=events,
            given_entities=given_entities,
            vocabulary=vocabulary,
        )

    def __call__(self, text: str | Document) -> Document:
        """Return the document with its sentences and annotations."""
        [document] = self.pipe([text])
        return document

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Do the same for a stream, in order and on all threads. Plain texts get ids from 1."""
        if isinstance(texts, str | Document):
            raise InputError("pipe takes several texts. For one, call the extractor itself.")
        return self._assemble(self._model.map(self._detect, self._passages(texts)))

    def prepared(self, document: Document) -> Document:
        """Return what `pipe` keeps of a document, before it adds its own annotations.

        An earlier run's predictions are dropped. Triggers that people marked become entities,
        whose prefix keeps them from ever being scored as predictions. Where the entities are
        given, they alone are kept, less the sites, which are part of a shared task's answer.
        """
        if self.provenance.given_entities:
            entities = [replace(each, score=None) for each in document.entities if not each.site]
            document = replace(document, entities=tuple(entities)).without_predictions()
        else:
            document = document.without_predictions()
            entities = [*document.entities]
            entities += (
                Entity(each.start, each.end, each.text, INPUT_PREFIX + each.type, id=each.id)
                for each in document.triggers
            )
        changed = replace(document, entities=tuple(entities), triggers=(), events=(), relations=())
        return replace(changed.filtered(lambda _: True), provenance=self.provenance)

    def _passages(self, texts: Iterable[str | Document]) -> Iterator[_Passage]:
        for number, text in enumerate(texts, 1):
            document = Document(str(number), text) if isinstance(text, str) else text
            if not isinstance(document, Document):
                raise InputError(f"Item {number} is a {type(text).__name__}, not text.")
            sentences = tuple(split_sentences(document.text))
            document = replace(self.prepared(document), sentences=sentences)
            if self._whole:
                document = document.numbered()
            if self.provenance.given_entities and document.text and not document.entities:
                message = (
                    f"A document came with no entities, so {option('given_entities', True)} "
                    "leaves its events without them."
                )
                warnings.warn(message, BiosiftWarning, stacklevel=2)
            groups = passages(document.text, document.sentences)
            for group, following in pairwise(chain(groups, [None])):
                yield _Passage(document, group or [], following is None)

    def _detect(self, passage: _Passage) -> tuple[_Passage, Any]:
        """Return a passage's candidates for whole events, or else its triggers."""
        document = passage.document
        layout = self._packer.lay_out(document.text, passage.sentences)
        outputs = layout.outputs(self._model)
        if self._whole:
            return passage, self._whole.candidates(document, layout, outputs)
        if not outputs:
            return passage, []
        emissions, *_ = outputs.values()
        return passage, self._tagger.tag(document.text, layout, emissions)[0]

    def _assemble(self, results: Iterable[tuple[_Passage, Any]]) -> Iterator[Document]:
        found = []
        for passage, result in results:
            found.append(result)
            if not passage.is_last:
                continue
            if self._whole and not passage.document.deleted:
                document = self._whole.finished(passage.document, found)
            else:
                triggers = () if self._whole else tuple(chain.from_iterable(found))
                document = replace(passage.document, triggers=triggers)
            if least := self._min_score:
                document = document.filtered(lambda each: each.score is None or each.score >= least)
            yield document
            found = []
