"""The Extractor's steps beyond triggers: entities, events, standard names and relations."""

import os
from collections.abc import Mapping, Sequence
from functools import partial

from biosift.events.assembly import annotated
from biosift.events.candidates import Candidates, Proposer
from biosift.events.relations import with_relations
from biosift.events.schema import Schema
from biosift.events.tagger import Tagger
from biosift.events.windows import Layout
from biosift.names.linker import Linker
from biosift.names.own import OwnNames
from biosift.runtime.folder import Config
from biosift.runtime.model import Model
from biosift.runtime.weights import Floats
from biosift.text.document import Document


class WholeEvents:
    def __init__(
        self,
        config: Config,
        model: Model,
        tagger: Tagger,
        given_entities: bool,
        vocabulary: str | os.PathLike[str] | OwnNames | None,
    ) -> None:
        self.linker = Linker.load(vocabulary)
        self._schema, self._settings = Schema.from_json(config.schema or {}), config.settings
        self._given = given_entities
        # Only a model that finds all that the lexicon names is corrected by it.
        self._mends = not given_entities and "Disease" in self._schema.entity_types
        self._propose = Proposer(model, tagger, self._schema, config.settings)

    def candidates(
        self, document: Document, layout: Layout, outputs: Mapping[str, Floats]
    ) -> Candidates:
        """Run the heads over one passage. This is the part that threads share."""
        start, end = (layout.words[0][0], layout.words[-1][1]) if layout.words else (0, 0)
        if self._given:
            known = [entity for entity in document.entities if start <= entity.start < end]
        else:
            known = self.linker.own_entities(document.text, start, end)
        mend = partial(self.linker.mended, document.text, (start, end)) if self._mends else None
        return self._propose(document.text, layout, outputs, known, given=self._given, mend=mend)

    def finished(self, document: Document, passages: Sequence[Candidates]) -> Document:
        document = self.linker(annotated(document, passages, self._settings["events"])[0])
        return with_relations(document, self.linker, paired=bool(self._schema.pairs))
