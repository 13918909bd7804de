"""The files that a list of inputs stands for."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from biosift.errors import InputError, option

STDIN = Path("-")
ANNOTATION_SUFFIXES = (".a1", ".a2", ".ann")
MANIFEST = ".manifest.json"  # ends the name of a file that describes a job's output
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
_BRAT_SETTINGS = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
_DATABASE_SIDES = ("", "-wal", "-shm", "-journal")


def expand_inputs(
    inputs: Iterable[str | os.PathLike[str]], *, exclude: Iterable[str | os.PathLike[str]] = ()
) -> list[Path]:
    """List the files to read, in order and each once. Standard input is listed as STDIN.

    `exclude` holds the run's own outputs, files or folders, which a folder's listing leaves out.
    """
    outputs = {
        Path(f"{Path(path).resolve()}{side}") for path in exclude for side in _DATABASE_SIDES
    }
    files: dict[Path, Path] = {}
    for path in (path for given in inputs for path in _matches(given)):
        if path is STDIN:
            files[path] = path
            continue
        for file in _documents_in(path, outputs) if path.is_dir() else [_annotated(path)]:
            files.setdefault(file.absolute(), file)
    return list(files.values())


def _matches(given: str | os.PathLike[str]) -> list[Path]:
    if (name := os.fspath(given)) == "-":
        return [STDIN]
    if name and os.path.exists(name):  # noqa: PTH110  (Path.exists raises on a name too long)
        return [Path(name)]
    # Windows shells leave wildcards to the program.
    if re.search(r"[*?]", name) and (found := sorted(glob.glob(name))):  # noqa: PTH207
        return [Path(match) for match in found if not Path(match).name.startswith("~$")]
    hint = "Check the path."
    if name.isdecimal():
        hint = f"To fetch it from PubMed, use {option('pmid', name[:20])}"
    elif name.count(" ") > 1 and not re.search(r"\.\w+$", name):
        hint = f"Check the path, or give text with {option('text')}."
    raise InputError(f"{name[:200] or repr(name)}: no such file or folder. {hint}")


def _annotated(path: Path) -> Path:
    """Return the text that a standoff file annotates, so that `corpus/*` reads like `corpus`."""
    text = path.with_suffix(".txt") if path.suffix.lower() in ANNOTATION_SUFFIXES else path
    return text if text.is_file() else path


def _documents_in(folder: Path, outputs: set[Path]) -> list[Path]:
    found = [
        _annotated(file)
        for file in _walk(folder, outputs - {folder.resolve()})
        if file.name not in _BRAT_SETTINGS and not file.name.endswith(MANIFEST)
        if not (outputs and file.resolve() in outputs)
    ]
    if not found:
        raise InputError(f"{folder}: the folder has no files to read. Check the path.")
    return found


def walk(folder: Path) -> Iterator[Path]:
    """Yield the files under `folder` in order, without hidden files and Office lock files."""
    return _walk(folder, set(), strict=True)


def _walk(folder: Path, visited: set[Path], *, strict: bool = False) -> Iterator[Path]:
    if (real := folder.resolve()) in visited:  # a link that leads back up
        return
    visited.add(real)
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208  (names sort alike on every system)
    except PermissionError:
        if strict:
            raise
        yield folder  # opening it fails too, which names it and costs nothing else
        return
    for name in names:
        if name.startswith((".", "~$")) or name.lower() in _LITTER:
            continue
        if (path := folder / name).is_dir():
            yield from _walk(path, visited, strict=strict)
        elif path.is_file() or not path.exists():  # a dead link is reported; a socket is not read
            yield path


def annotation_files(text_file: Path) -> list[Path]:
    """The standoff files that annotate `text_file`."""
    found = []
    for suffix in ANNOTATION_SUFFIXES:
        spellings = (text_file.with_suffix(suffix), text_file.with_suffix(suffix.upper()))
        found += [file for file in spellings if file.is_file()][:1]
    return found
