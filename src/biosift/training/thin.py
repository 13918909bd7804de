"""From a whole model folder to a thin one, which stores only its difference from a hub base.

runtime/weights.py describes the stored form, and reads it.
"""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import huggingface_hub as hub
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from biosift.errors import ModelError
from biosift.runtime.folder import CONFIG, GRAPH, WEIGHTS, ModelFolder
from biosift.runtime.hub import Base, hub_folder, sha256
from biosift.runtime.weights import Floats, merged_tensors

Stored = dict[str, NDArray[Any]]

_SMALLEST_FACTORED = 128  # rows and columns


def write_thin(folder: ModelFolder, target: Path, megabytes: float) -> float:
    """Spend `megabytes` on the encoder's matrices. Return the kept share of their change."""
    file = Path(
        hub.hf_hub_download(folder.config.encoder, "model.safetensors", cache_dir=hub_folder())
    )
    original, stored, sources, large = load_file(file), Stored(), {}, {}
    for name, tensor in merged_tensors(folder).items():
        if (source := _source(name, tensor, original)) is None:
            stored[name] = tensor.astype(np.float16)
            continue
        sources[name] = source
        if not (change := tensor - original[source]).any():
            continue
        if change.ndim == 2 and min(change.shape) >= _SMALLEST_FACTORED:
            large[name] = change
        else:
            stored[f"{name}:difference"] = change.astype(np.float16)
    factors, kept = factorise(large, int(megabytes * 1e6))

    base = Base(folder.config.encoder, file.parent.name, sha256(file), file.stat().st_size, sources)
    target.mkdir(parents=True, exist_ok=True)
    save_file(stored | factors, target / WEIGHTS)
    for graph in (GRAPH, *folder.heads.values()):
        shutil.copyfile(folder.path / graph, target / graph)
    shutil.copymode(target / GRAPH, target / WEIGHTS)
    (target / CONFIG).write_bytes(replace(folder.config, base=base).to_json().encode())
    return kept


def _source(name: str, tensor: Floats, original: Stored) -> str | None:
    """The base's name for a tensor. Prefixes differ, and old checkpoints say gamma and beta."""
    if name.startswith("pooler."):
        ends = [name.replace("pooler", layer) for layer in ("pooler.dense", "classifier.dense")]
    elif name.startswith("encoder."):
        own = name.removeprefix("encoder.")
        ends = [own, own.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")]
    else:
        return None
    for key, value in original.items():
        if (key in ends or key.partition(".")[2] in ends) and value.shape == tensor.shape:
            return key
    if name.startswith("encoder."):
        raise ModelError(f"The base encoder has no tensor for {name}.")
    return None


def factorise(changes: dict[str, Floats], budget: int) -> tuple[Stored, float]:
    """A truncated SVD of each change. Ranks go where they keep the most for each byte."""
    parts = {name: np.linalg.svd(change, full_matrices=False) for name, change in changes.items()}
    costs = {name: sum(change.shape) + 8 for name, change in changes.items()}
    offers = [(value**2 / costs[name], name) for name, svd in parts.items() for value in svd.S]
    ranks = dict.fromkeys(changes, 0)
    for _, name in sorted(offers, reverse=True):
        if (budget := budget - costs[name]) < 0:
            break
        ranks[name] += 1
    stored: Stored = {}
    for name, (left, values, right) in parts.items():
        if rank := ranks[name]:
            for side, rows in (("left", (left * values).T[:rank]), ("right", right[:rank])):
                scale = np.abs(rows).max(axis=1, keepdims=True).clip(min=1e-20) / 127
                stored[f"{name}:{side}"] = np.ascontiguousarray((rows / scale).round(), np.int8)
                stored[f"{name}:{side}:scale"] = scale
    kept = sum((svd.S[: ranks[name]] ** 2).sum() for name, svd in parts.items())
    total = sum((svd.S**2).sum() for svd in parts.values())
    return stored, float(kept / total) if total else 1.0
