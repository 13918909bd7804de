"""Windows as padded tensors, for training and for scoring development data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from biosift.runtime.vocabulary import Vocabulary, Window
from biosift.runtime.weights import Floats
from biosift.training.networks.encoded import Encoded

_POOL = 512  # examples sorted together: enough to pad little, few enough to keep batches random
_SCORING_TOKENS = 2048
_PADDING = 4  # kernels are compiled for each shape, so shapes should repeat


@dataclass(frozen=True, slots=True)
class Batch:
    """Each is [windows, positions]."""

    ids: Tensor
    types: Tensor
    mask: Tensor


def collate(windows: Sequence[Window], device: torch.device) -> Batch:
    longest = max(len(window.ids) for window in windows)
    longest += -longest % _PADDING
    ids, types, mask = np.zeros((3, len(windows), longest), dtype=np.int64)
    for row, window in enumerate(windows):
        size = len(window.ids)
        ids[row, :size], types[row, :size], mask[row, :size] = window.ids, window.types, 1
    return Batch(*(torch.from_numpy(array).to(device) for array in (ids, types, mask)))


def shuffled_batches(
    sizes: Sequence[tuple[int, int]], tokens: int, windows: int, random: Random
) -> list[list[int]]:
    """Group examples, given as (longest window, number of windows), by `windows` or by `tokens`."""
    order = random.sample(range(len(sizes)), len(sizes))
    batches: list[list[int]] = []
    for start in range(0, len(order), _POOL):
        pool = sorted(order[start : start + _POOL], key=lambda n: sizes[n][0])
        batches += _fill(pool, sizes, tokens, windows)
    random.shuffle(batches)
    return batches


def _fill(
    ascending: Sequence[int], sizes: Sequence[tuple[int, int]], tokens: int, windows: int = 0
) -> Iterator[list[int]]:
    batch: list[int] = []
    rows = 0
    for n in ascending:
        length, count = sizes[n]
        if batch and (rows + count > windows if windows else (rows + count) * length > tokens):
            yield batch
            batch, rows = [], 0
        batch.append(n)
        rows += count
    if batch:
        yield batch


@dataclass
class TorchRunner:
    """Lets prediction's own code run on a network that is being trained."""

    network: Encoded
    vocabulary: Vocabulary

    def run(self, windows: Sequence[Window]) -> list[Floats]:
        return [outputs[self.network.outputs[0]] for outputs in self.outputs(windows)]

    @torch.no_grad()
    def outputs(self, windows: Sequence[Window]) -> list[dict[str, Floats]]:
        network = self.network.eval()
        sizes = [(len(window.ids), 1) for window in windows]
        ascending = sorted(range(len(windows)), key=sizes.__getitem__)
        results: list[dict[str, Floats]] = [{} for _ in windows]
        for members in _fill(ascending, sizes, _SCORING_TOKENS):
            batch = collate([windows[n] for n in members], self._device)
            found = network.results(network.encode(batch.ids, batch.types, batch.mask))
            for name, tensor in zip(network.outputs, found, strict=True):
                for n, array in zip(members, tensor.cpu().numpy(), strict=True):
                    results[n][name] = array[: sizes[n][0]]
        return results

    @torch.no_grad()
    def head(self, name: str, inputs: Mapping[str, NDArray[Any]]) -> list[Floats]:
        tensors = {key: torch.from_numpy(array).to(self._device) for key, array in inputs.items()}
        found = self.network.get_submodule(name).eval()(**tensors)
        return [each.cpu().numpy() for each in (found if isinstance(found, tuple) else [found])]

    @property
    def _device(self) -> torch.device:
        return next(self.network.parameters()).device
