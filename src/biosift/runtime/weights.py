"""A folder's tensors and tokeniser, merged with its base's if it is thin.

A thin folder stores a tensor NAME in one of four ways: as NAME itself; as `NAME:difference` from
the base; as int8 factors `NAME:left` and `NAME:right`, each with a `:scale` per row, where
left.T @ right is the difference; or not at all, if it equals the base's.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from biosift.errors import ModelError
from biosift.runtime.folder import TOKENIZER, WEIGHTS, ModelFolder
from biosift.runtime.hub import base_file

Floats = NDArray[np.float32]


def merged_tensors(folder: ModelFolder) -> dict[str, Floats]:
    stored = _load(folder.path / WEIGHTS)
    tensors = {name: value for name, value in stored.items() if ":" not in name}
    if base := folder.config.base:
        original = _load(base_file(base, "model.safetensors"))
        for name, source in base.tensors.items():
            tensors[name] = _changed(original.pop(source), name, stored)
    return {name: value.astype(np.float32, copy=False) for name, value in tensors.items()}


def own_tensor(folder: ModelFolder, name: str) -> Floats:
    """Read one tensor that the base does not have."""
    return _load(folder.path / WEIGHTS, name)[name].astype(np.float32)


def own_tensors(folder: ModelFolder, prefix: str) -> dict[str, Floats]:
    """Read the tensors of one head, named as within it."""
    stored = _load(folder.path / WEIGHTS, prefix)
    return {name.removeprefix(prefix): value.astype(np.float32) for name, value in stored.items()}


def tokenizer_json(folder: ModelFolder) -> str:
    base = folder.config.base
    return (base_file(base, TOKENIZER) if base else folder.path / TOKENIZER).read_text("utf-8")


def _changed(tensor: NDArray[Any], name: str, stored: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
    tensor = tensor.astype(np.float32, copy=False)
    if f"{name}:difference" in stored:
        return np.asarray(tensor + stored[f"{name}:difference"])
    if f"{name}:left" in stored:
        left, right = (
            stored[key] * stored[f"{key}:scale"].astype(np.float64)  # equal on any BLAS
            for key in (f"{name}:left", f"{name}:right")
        )
        return np.asarray(tensor + left.T @ right, dtype=np.float32)
    return tensor


def _load(path: Path, prefix: str = "") -> dict[str, NDArray[Any]]:
    try:
        with safe_open(path, framework="numpy") as file:
            return {
                name: file.get_tensor(name) for name in list(file.keys()) if name.startswith(prefix)
            }
    except SafetensorError as error:
        raise ModelError(f"{path} is damaged ({error}). Copy the model folder again.") from None
