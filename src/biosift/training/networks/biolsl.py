"""BioLSL: joint encoding of labels and text, and the emissions of equations 4 to 7."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from biosift.events.tags import tag_names
from biosift.runtime.vocabulary import Vocabulary
from biosift.text.type_names import common_name
from biosift.training.networks.crf import CRF
from biosift.training.networks.encoded import Encoded, take_rows
from biosift.training.recipe import TriggerRecipe

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "identity": lambda x: x,
    "gelu": nn.functional.gelu,
    "tanh": torch.tanh,
}
# The axes of each tensor that follow the labels or their tags.
_AXES = {
    "label_vectors": ("label",),
    "ffnn1.weight": ("tag",),
    "ffnn1.bias": ("tag",),
    "ffnn2.weight": ("tag",),
    "ffnn2.bias": ("tag",),
    "ffnn3.weight": ("tag", "label"),
    "ffnn3.bias": ("tag",),
    "crf.transitions": ("tag", "tag"),
    "interaction": (),
    "interaction_bias": (),
}


class BioLSL(Encoded):
    def __init__(
        self, encoder: Any, vocabulary: Vocabulary, labels: Sequence[str], recipe: TriggerRecipe
    ) -> None:
        super().__init__(encoder)
        self.labels, self.recipe = labels, recipe
        self._prefix = slice(vocabulary.first, vocabulary.first + len(labels))
        table = encoder.get_input_embeddings().weight.detach()
        names = (label.replace("_", " ").split() for label in labels)
        pieces = ([id for word in name or "_" for id in vocabulary.word(word)] for name in names)
        self.label_vectors = nn.Parameter(torch.stack([table[ids].mean(0) for ids in pieces]))

        tags = 2 * len(labels) + 1
        self.interaction = nn.Parameter(torch.eye(self.width))  # W, times the width
        self.interaction_bias = nn.Parameter(torch.zeros(1))  # b
        self.ffnn1 = nn.Linear(self.width, tags)
        self.ffnn2 = nn.Linear(self.width, tags)
        self.ffnn3 = nn.Linear(len(labels), tags)
        self.crf = CRF(tags)
        self.dropout = nn.Dropout(recipe.dropout)
        if recipe.activation != "tanh":
            self.ffnn1.bias.data[0] = math.log(10 * tags)  # nine words in ten are O

    def embed(self, ids: Tensor) -> Tensor:
        """Equation 1, with one trainable vector in the place of each label."""
        words = super().embed(ids)
        if not self.recipe.label_prefix:
            return words
        labels = self.label_vectors.expand(ids.shape[0], -1, -1)
        return torch.cat([words[:, : self._prefix.start], labels, words[:, self._prefix.stop :]], 1)

    def head(self, states: Tensor) -> Tensor:
        """Emissions for every position: [windows, positions, tags]. Only words' are used."""
        states = self.dropout(states)
        if self.recipe.label_prefix:
            return self.emissions(states, states[:, self._prefix])
        labels = nn.functional.layer_norm(self.label_vectors, self.label_vectors.shape[1:])
        return self.emissions(states, labels[None])

    def emissions(self, text: Tensor, labels: Tensor) -> Tensor:
        """Equations 6 and 7. `text` is H_S, [windows, n, d]; `labels` is H_L, [windows, m, d]."""
        activation, alpha = _ACTIVATIONS[self.recipe.activation], self.recipe.alpha
        x = activation(self.ffnn1(text))
        if self.recipe.lcar:
            x = x + alpha * activation(self.ffnn2(self.label_context(text, labels)))
        if self.recipe.ltar:
            x = x + (1 - alpha) * activation(self.ffnn3(self.label_trigger(text, labels)))
        return x

    def label_context(self, text: Tensor, labels: Tensor) -> Tensor:
        """LCAR, equation 4: [windows, n, d]."""
        attention = (text @ labels.mT / math.sqrt(self.width)).softmax(-1)  # θ: [windows, n, m]
        context = attention @ labels
        return context / len(self.labels) if self.recipe.lcar_mean else context

    def label_trigger(self, text: Tensor, labels: Tensor) -> Tensor:
        """LTAR, equation 5: [windows, n, m].

        Adam moves all d² entries of W at once, which would saturate the sigmoid in a few steps
        if W were not stored at d times its size.
        """
        keys = labels @ self.interaction.T / self.width  # W h_L: [windows, m, d]
        return torch.sigmoid(text @ keys.mT + self.interaction_bias)

    @torch.no_grad()
    def inherit(self, tensors: Mapping[str, Tensor], labels: Sequence[str]) -> None:
        """Take a parent's parameters for the labels that have the same name here."""
        ours, theirs = (
            [" ".join(map(common_name, label.split())) for label in each]
            for each in (self.labels, labels)
        )
        rows = {
            "label": take_rows(ours, theirs),
            "tag": take_rows(tag_names(ours), tag_names(theirs)),
        }
        for name, axes in _AXES.items():
            here, there = ([rows[axis][side] for axis in axes] for side in (0, 1))
            if len(axes) == 2:
                here[0], there[0] = here[0][:, None], there[0][:, None]
            self.get_parameter(name)[tuple(here)] = tensors[name][tuple(there)]
