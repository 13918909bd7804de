"""Trigger models that label plain text for a student, as it trains."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biosift.errors import BiosiftWarning, ModelError
from biosift.events.decoding import Array, Lattice
from biosift.events.tags import event_types, tag_names
from biosift.events.windows import Packer
from biosift.runtime.folder import ModelFolder
from biosift.runtime.model import Model
from biosift.runtime.weights import own_tensor
from biosift.text.document import Span


@dataclass(frozen=True, slots=True)
class Unlabelled:
    """The words that one of the student's windows tags, by sentence."""

    text: str
    sentences: Sequence[Sequence[Span]]


class Teacher:
    """It has its own tokeniser and windows, but uses the student's words and tags."""

    def __init__(self, folder: ModelFolder, labels: Sequence[str], threads: int) -> None:
        config = folder.config
        if unknown := set(event_types(labels)) - set(event_types(config.labels)):
            message = (
                f"The teacher {folder.name} does not know {', '.join(sorted(unknown))}, so it "
                "teaches that they never occur. Train it on your annotations first."
            )
            if len(unknown) == len(event_types(labels)):
                raise ModelError(message)
            warnings.warn(message, BiosiftWarning, stacklevel=2)
        self._model = Model.load(folder, threads=threads, device="cpu")
        self._packer = Packer.of(self._model.vocabulary, config.labels, config.recipe, {})
        theirs = {tag: n for n, tag in enumerate(tag_names(config.labels))}
        self._known = np.array([tag in theirs for tag in tag_names(labels)])
        self._tags = [theirs.get(tag, 0) for tag in tag_names(labels)]
        self._transitions = own_tensor(folder, "crf.transitions")[np.ix_(self._tags, self._tags)]

    def expectations(self, texts: Sequence[Unlabelled]) -> tuple[Array, Array]:
        """Each word's marginals, [words, tags], and the expected count of each step, [from, to]."""
        layouts = [self._packer.lay_out_words(each.text, each.sentences) for each in texts]
        emissions = np.concatenate(
            [
                each.by_word(self._model.run([part.window for part in each.parts]))
                for each in layouts
            ]
        )
        emissions = np.where(self._known, emissions[:, self._tags], -np.inf)
        lengths = [len(sentence) for each in texts for sentence in each.sentences]
        return Lattice(emissions, self._transitions, lengths).expectations()
