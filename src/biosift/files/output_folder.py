"""An output folder with a file for each document: safe names, and nobody's work replaced."""

import hashlib
import json
import os
import re
import shutil
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from biosift.errors import BiosiftWarning, InputError
from biosift.files.decoding import repaired
from biosift.files.drafts import draft_in, sweep
from biosift.files.room import check_writable, naming

RECEIPT = ".biosift.json"  # a checksum of what we wrote, and the ids that needed another name
_INCOMING = ".biosift.incoming"  # a finished draft, while its files move into the folder
_OUTGOING = ".outgoing"  # within that: the old files, until the last has left the folder
_VERSION = 1
_MAX_STEM_BYTES = 180  # of the 255 that file systems allow
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f]|\A[.~ ]|[. ]\Z')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|\Z)")


def safe_name(name: str) -> str:
    """Return a name that is one visible file on Linux, macOS and Windows."""
    cut = repaired(name, "_").encode()[:_MAX_STEM_BYTES].decode(errors="ignore")
    safe = _UNSAFE.sub("_", cut)
    return f"_{safe}" if not safe or _WINDOWS_DEVICE.match(safe) else safe


def folded(name: str) -> str:
    """Return a key that is equal for names that are one file on macOS or Windows."""
    return unicodedata.normalize("NFD", name.casefold())


class FileNames:
    """Gives each id a stem of its own, which is the id itself wherever that is safe."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}
        self.renamed: dict[str, str] = {}  # stem -> id
        self.excerpts: dict[str, Any] = {}  # stem -> its place in a paper, if it is only a part

    def add(self, id: str) -> str:
        stem = wanted = safe_name(id)
        while folded(stem) in self._uses:
            self._uses[folded(wanted)] += 1
            stem = f"{wanted}-{self._uses[folded(wanted)]}"
        self._uses[folded(stem)] = 1
        if stem != id:
            self.renamed[stem] = id
        return stem


def check_replaceable(folder: Path) -> None:
    """Raise InputError unless `folder` is new, empty, or an earlier output that nobody edited.

    A replacement that a kill left half done is finished.
    """
    if not folder.exists():
        if not folder.resolve().parent.is_dir():
            raise InputError(f"{folder}: there is no folder {folder.parent}. Create it first.")
        check_writable(folder.resolve().parent)
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file, and this format is a folder. Choose another output.")
    check_writable(folder)
    if not _is_untouched(folder):
        raise InputError(
            f"{folder} holds files that biosift did not write, or that were edited since. "
            "Choose a new or empty folder."
        )
    _move_in(folder)


@contextmanager
def atomic_folder(folder: Path, names: FileNames) -> Iterator[Path]:
    """Yield a hidden folder, whose files are in `folder` once the block has ended well."""
    check_replaceable(folder)
    target = folder.resolve()
    sweep(target.parent)
    sweep(target)
    # An existing folder may be a mount or someone's working directory, so it stays in place.
    with draft_in(target if target.exists() else target.parent, is_folder=True) as draft:
        with naming(folder):
            yield draft
            checksum = _checksum(_visible(draft))
            receipt = {"version": _VERSION, "sha256": checksum, "renamed": names.renamed}
            receipt |= {"excerpts": names.excerpts} if names.excerpts else {}
            (draft / RECEIPT).write_text(json.dumps(receipt, indent=1), encoding="utf-8")
        if target.exists():
            check_replaceable(folder)  # someone may have edited it while we worked
            (draft / _OUTGOING).mkdir()
            _move_in(target, draft)
        else:
            draft.rename(target)
    for stem, id in list(names.renamed.items())[:1]:
        warnings.warn(
            f"{len(names.renamed):,} of the ids were repeated or unfit for a file name; "
            f"{id[:80]!r} is saved as {stem!r}. {folder / RECEIPT} lists them.",
            BiosiftWarning,
            stacklevel=3,
        )


def _move_in(folder: Path, draft: Path | None = None) -> None:
    """Replace the folder's files by a finished draft's. It can be taken up again at any step."""
    incoming = folder / _INCOMING
    try:
        if draft and draft.exists():
            draft.rename(incoming)
        if (outgoing := incoming / _OUTGOING).exists():
            for file in _visible(folder):
                file.replace(outgoing / file.name)
            outgoing.rename(incoming / ".gone")
        for file in (*_visible(incoming), *incoming.glob(RECEIPT)):
            file.replace(folder / file.name)
        shutil.rmtree(incoming, ignore_errors=True)
    except (KeyboardInterrupt, SystemExit):
        _move_in(folder, draft)  # stopping here would leave a part of each
        raise


def _visible(folder: Path) -> list[Path]:
    files = folder.iterdir() if folder.is_dir() else ()
    return [path for path in files if not path.name.startswith(".")]


def _is_untouched(folder: Path) -> bool:
    """Compare the files with their receipt. In mid-replacement, some of them lie in hiding."""
    incoming, receipt_file = folder / _INCOMING, folder / RECEIPT
    if not (hiding := incoming / _OUTGOING).exists() and (incoming / RECEIPT).exists():
        hiding, receipt_file = incoming, incoming / RECEIPT
    if not (files := _visible(folder) + _visible(hiding)):
        return True
    try:
        receipt = json.loads(receipt_file.read_bytes())
        if receipt["version"] > _VERSION:
            raise InputError(f"{folder} is from a newer biosift. Upgrade, or choose a new folder.")
        return bool(receipt["sha256"] == _checksum(files))
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _checksum(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files, key=lambda file: Path(file.name)):
        with file.open("rb") as content:
            digest.update(os.fsencode(file.name) + hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
