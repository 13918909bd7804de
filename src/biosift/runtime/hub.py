"""Files from the Hugging Face hub, fetched once."""

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path

from biosift.errors import ModelError
from biosift.files.cache import cache_folder

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Base:
    """The hub encoder under a thin model. `tensors` maps the model's names to the base's."""

    id: str
    commit: str
    sha256: str  # of model.safetensors
    size: int  # bytes
    tensors: dict[str, str]


def hub_folder() -> Path | None:
    """Return the folder for downloads within BIOSIFT_CACHE, or None to share the hub's own."""
    return cache_folder() / "hub" if os.environ.get("BIOSIFT_CACHE") else None


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def base_file(base: Base, name: str) -> Path:
    """Return one of the base's files, downloading it if need be."""
    import huggingface_hub as hub

    is_weights = name == "model.safetensors"
    found = hub.try_to_load_from_cache(base.id, name, hub_folder(), base.commit)
    if isinstance(found, str) and (not is_weights or sha256(Path(found)) == base.sha256):
        return Path(found)
    if is_weights:
        _log.info("Downloading %s (%d MB) from huggingface.co, once.", base.id, base.size / 1e6)
    try:
        path = Path(
            hub.hf_hub_download(
                base.id,
                name,
                revision=base.commit,
                cache_dir=hub_folder(),
                force_download=isinstance(found, str),  # the copy is damaged
            )
        )
    except Exception as error:  # the hub's client raises its own, its HTTP library's and OSError
        raise _unavailable(f"{base.id} ({base.size / 1e6:.0f} MB)", error) from None
    if is_weights and sha256(path) != base.sha256:
        raise ModelError(
            f"The download of {base.id} does not have the SHA-256 that the model was made with. "
            "Check any proxy or HF_ENDPOINT mirror, and try again."
        )
    return path


def model_snapshot(id: str, files: list[str]) -> Path:
    """Return a model folder that is published on the hub. A cached copy is used as it is."""
    import huggingface_hub as hub

    found = [hub.try_to_load_from_cache(id, name, hub_folder()) for name in files]
    if all(found) and isinstance(found[0], str):  # an absent file is remembered as such
        return Path(found[0]).parent
    try:
        config = Path(hub.hf_hub_download(id, files[0], cache_dir=hub_folder()))
        if '"biosift"' not in config.read_text(encoding="utf-8"):
            return config.parent  # the caller says what is wrong with it
        _log.info("Downloading the model %s from huggingface.co, once.", id)
        for name in files[1:]:
            try:
                hub.hf_hub_download(id, name, cache_dir=hub_folder())
            except hub.errors.RemoteEntryNotFoundError:
                continue
    except Exception as error:
        raise _unavailable(f"{id}, which is not a folder here,", error) from None
    return config.parent


def _unavailable(what: str, error: Exception) -> ModelError:
    cause = (str(error).strip() or type(error).__name__).splitlines()[0][:160]
    return ModelError(
        f"{what} is not in the cache and could not be downloaded: there is no network, or the hub "
        f"refused ({cause}). On a machine with a network, run `biosift models download` with "
        "BIOSIFT_CACHE set to a folder, then copy that folder here and set BIOSIFT_CACHE to it."
    )
