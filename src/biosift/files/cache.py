"""The cache folder, whose entries appear whole or not at all."""

import atexit
import os
import shutil
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

from biosift.errors import BiosiftWarning


def cache_folder() -> Path:
    if chosen := os.environ.get("BIOSIFT_CACHE"):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("biosift", appauthor=False)


def entry_path(key: str, shelf: str = "model") -> Path:
    return cache_folder() / f"{shelf}s" / key


def cached(key: str, build: Callable[[Path], None], shelf: str = "model") -> Path:
    """Return the folder for `key`. If there is none, `build` fills an empty one, once.

    `shelf` says what the entry is: a model or a lexicon.
    """
    entry = entry_path(key, shelf)
    if entry.is_dir():
        return entry
    from filelock import FileLock

    lock = FileLock(entry.with_name(f"{key}.lock"))  # the system frees it if the process dies
    draft = entry.with_name(f"{key}.draft")
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=entry.parent).close()
        lock.acquire()
    except OSError as error:
        warnings.warn(
            f"Cannot write to the cache {cache_folder()} ({error.strerror}), so the {shelf} is "
            "prepared anew for each run. Set BIOSIFT_CACHE to a folder that you can write to.",
            BiosiftWarning,
            stacklevel=2,
        )
        scratch = Path(tempfile.mkdtemp(prefix="biosift-"))
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        build(scratch)
        return scratch
    try:
        if not entry.is_dir():
            shutil.rmtree(draft, ignore_errors=True)  # left by a build that was killed
            draft.mkdir()
            build(draft)
            for file in draft.iterdir():
                file.chmod(draft.stat().st_mode & 0o666)  # onnx writes for its owner alone
            draft.rename(entry)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        lock.release()
    return entry
