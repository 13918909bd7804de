"""What the networks share: an encoder, run in the chosen precision under a float32 head."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, ClassVar

import torch
from torch import Tensor, nn


def take_rows(ours: Sequence[str], theirs: Sequence[str]) -> tuple[Tensor, Tensor]:
    """Return the places, here and in a parent, of the names that both have."""
    shared = [(n, theirs.index(name)) for n, name in enumerate(ours) if name in theirs]
    here, there = torch.tensor(shared, dtype=torch.long).reshape(-1, 2).T
    return here, there


class Head(nn.Module):
    """A network that reads an encoder's outputs, and is exported as a graph of its own."""

    outputs: ClassVar[tuple[str, ...]]

    def sample(self, size: int) -> dict[str, Tensor]:
        """Return random inputs, whose open dimensions all grow with `size` and differ."""
        raise NotImplementedError


class Encoded(nn.Module):
    """Subclasses define `head`, and `results` too if they have several named `outputs`.

    ids, types and mask are [windows, positions].
    """

    outputs: ClassVar[tuple[str, ...]] = ("output",)

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder
        self.width: int = encoder.config.hidden_size
        self.dtype = torch.float32
        self._attention = encoder.config._attn_implementation
        self._has_types = getattr(encoder.config, "type_vocab_size", 0) > 1

    def compute_in(self, dtype: torch.dtype) -> None:
        """Choose the precision, and the faster attention for it.

        On a CPU, fused attention's backward pass in bf16 is four times as slow as the plain.
        """
        self.dtype = dtype
        if self._attention == "sdpa":
            is_slow = dtype == torch.bfloat16 and self.encoder.device.type == "cpu"
            self.encoder.set_attn_implementation("eager" if is_slow else "sdpa")

    def embed(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.encoder.get_input_embeddings()(ids)
        return vectors

    def encode(self, ids: Tensor, types: Tensor, mask: Tensor | None = None) -> Tensor:
        """Equations 2 and 3 of BioLSL: [windows, positions, width]."""
        inputs = {"inputs_embeds": self.embed(ids), "attention_mask": mask}
        if self._has_types:
            inputs["token_type_ids"] = types
        is_full = self.dtype == torch.float32
        with nullcontext() if is_full else torch.autocast(ids.device.type, self.dtype):
            states: Tensor = self.encoder(**inputs).last_hidden_state
        return states if is_full else states.float()

    def head(self, states: Tensor) -> Tensor:
        raise NotImplementedError

    def results(self, states: Tensor) -> tuple[Tensor, ...]:
        return (self.head(states),)

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor | None = None) -> Any:
        """Return the one output, or a tuple of several."""
        results = self.results(self.encode(ids, types, mask))
        return results if len(results) > 1 else results[0]
