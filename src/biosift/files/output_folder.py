"""An output folder with a file for each document: safe names, and nobody's work replaced."""

import hashlib
import json
import os
import re
import shutil
import unicodedata
import uuid
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from biosift.errors import BiosiftWarning, InputError
from biosift.files.atomic import StrPath, check_writable, naming

RECEIPT = ".biosift.json"  # a checksum of what we wrote, and the ids that needed another name
_VERSION = 1
_MAX_STEM_BYTES = 180  # of the 255 that file systems allow
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\ud800-\udfff]|\A[.~ ]|[. ]\Z')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|\Z)")


def safe_name(name: str) -> str:
    """Return a name that is one visible file on Linux, macOS and Windows."""
    cut = name.encode(errors="replace")[:_MAX_STEM_BYTES].decode(errors="ignore")
    safe = _UNSAFE.sub("_", cut)
    return f"_{safe}" if not safe or _WINDOWS_DEVICE.match(safe) else safe


def folded(name: str) -> str:
    """Names that fold alike are one file on macOS or Windows."""
    return unicodedata.normalize("NFD", name.casefold())


class FileNames:
    """Gives each id a stem of its own, which is the id itself wherever that is safe."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}
        self.renamed: dict[str, str] = {}  # stem -> id

    def add(self, id: str) -> str:
        stem = wanted = safe_name(id)
        while folded(stem) in self._uses:
            self._uses[folded(wanted)] += 1
            stem = f"{wanted}-{self._uses[folded(wanted)]}"
        self._uses[folded(stem)] = 1
        if stem != id:
            self.renamed[stem] = id
        return stem


def check_folder(folder: Path, inputs: Iterable[StrPath] = ()) -> None:
    """Raise InputError unless `folder` is new, empty, or an earlier output that nobody edited."""
    if not folder.exists():
        if not folder.resolve().parent.is_dir():
            raise InputError(f"{folder}: there is no folder {folder.parent}. Create it first.")
        check_writable(folder.resolve().parent)
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file, and this format is a folder. Choose another output.")
    for source in inputs:
        if source != "-" and Path(source).resolve().is_relative_to(folder.resolve()):
            raise InputError(
                f"{folder} holds the input {source}, which would be lost. Choose another output."
            )
    check_writable(folder)
    if _visible(folder) and not _is_untouched(folder):
        raise InputError(
            f"{folder} holds files that biosift did not write, or that were edited since. "
            "Choose a new or empty folder."
        )


@contextmanager
def atomic_folder(folder: Path, names: FileNames) -> Iterator[Path]:
    """Yield a hidden folder, whose files are in `folder` once the block has ended well."""
    check_folder(folder)
    target = folder.resolve()
    # An existing folder may be a mount or someone's working directory, so it stays in place.
    draft = (target if target.exists() else target.parent) / f".{uuid.uuid4().hex}.draft"
    draft.mkdir()
    try:
        with naming(folder):
            yield draft
            receipt = {"version": _VERSION, "sha256": _checksum(draft), "renamed": names.renamed}
            (draft / RECEIPT).write_text(json.dumps(receipt, indent=1), encoding="utf-8")
        if target.exists():
            check_folder(folder)  # someone may have edited it while we worked
            for file in _visible(target):
                file.unlink()
            for file in list(draft.iterdir()):
                file.replace(target / file.name)
        else:
            draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    for stem, id in list(names.renamed.items())[:1]:
        warnings.warn(
            f"{len(names.renamed):,} of the ids were repeated or unfit for a file name; "
            f"{id[:80]!r} is saved as {stem!r}. {folder / RECEIPT} lists them.",
            BiosiftWarning,
            stacklevel=3,
        )


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _is_untouched(folder: Path) -> bool:
    try:
        receipt = json.loads((folder / RECEIPT).read_bytes())
        if receipt["version"] > _VERSION:
            raise InputError(f"{folder} is from a newer biosift. Upgrade, or choose a new folder.")
        return bool(receipt["sha256"] == _checksum(folder))
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in _visible(folder):
        with file.open("rb") as content:
            digest.update(os.fsencode(file.name) + hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
