"""A job's folder: an output and a manifest for each input. docs/scale.md gives the format."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biosift.errors import InputError
from biosift.files.decoding import printable_path
from biosift.files.folders import MANIFEST, STDIN, annotation_files
from biosift.files.output_folder import folded, safe_name
from biosift.files.room import check_writable
from biosift.jobs import stored
from biosift.jobs.plan import Plan

OUTPUT, JOB = ".jsonl", ".biosift-job.json"


@dataclass(frozen=True, slots=True)
class Item:
    """One input of a job. `source` is its path as the user gave it; the others are absolute."""

    source: str
    input: Path
    folder: Path
    name: str

    @property
    def output(self) -> Path:
        return self.folder / f"{self.name}{OUTPUT}"

    @property
    def manifest_file(self) -> Path:
        return self.folder / f"{self.name}{MANIFEST}"

    @property
    def input_files(self) -> list[Path]:
        is_text = self.input.suffix.lower() == ".txt"
        return [self.input, *(annotation_files(self.input) if is_text else ())]

    def is_in_shard(self, index: int, count: int) -> bool:
        """Decide by the file's name, so that adding files or moving them changes no shard."""
        name = unicodedata.normalize("NFC", self.input.name)
        return int(stored.short_hash(name), 16) % count == index % count

    def manifest(self) -> dict[str, Any] | None:
        values = stored.load(self.manifest_file)
        keys = {
            "input": {"path", "bytes", "sha256"},
            "output": {"bytes", "sha256"},
            "counts": set(),
        }
        is_whole = values and all(
            isinstance(values.get(part), dict) and values[part].keys() >= needed
            for part, needed in keys.items()
        )
        return values if is_whole else None

    def finished(self, plan: Plan, *, verify: bool) -> dict[str, Any] | None:
        """Return the manifest if both files are as it says: by size, or with `verify` checksum."""
        if (manifest := self.manifest()) is None:
            return None
        _refuse_mixing(self.folder, plan, manifest)
        for part, files in (("input", self.input_files), ("output", [self.output])):
            try:
                if sum(file.stat().st_size for file in files) != manifest[part]["bytes"]:
                    return None
                if verify and checksum(files)["sha256"] != manifest[part]["sha256"]:
                    return None
            except OSError:
                return None
        return manifest

    def belongs_to_another(self, *, may_have_moved: bool = True) -> bool:
        """Tell whether this name holds the results of another file that is called the same."""
        manifest = self.manifest()
        if not manifest or manifest["input"]["path"] == printable_path(self.input.resolve()):
            return False
        if not (may_have_moved and self.input.is_file()):
            return True
        return bool(checksum(self.input_files)["sha256"] != manifest["input"]["sha256"])


def checksum(files: Sequence[Path]) -> dict[str, Any]:
    """Size and SHA-256 of the files' bytes, one after the other."""
    digest, size = hashlib.sha256(), 0
    for path in files:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
                size += len(block)
    return {"bytes": size, "sha256": digest.hexdigest()}


def check_job(folder: Path, files: Sequence[Path]) -> None:
    """Raise InputError unless a job on `files` can be written into `folder`."""
    for file in files:
        if file is STDIN or (file.exists() and not file.is_file()):
            raise InputError(f"{file} is a stream, and a job reads files. Save it to a file.")
        if file.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{folder} holds the input {file}. Choose another output folder.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and a job writes a folder. Choose another output.")
    if not folder.resolve().parent.is_dir():
        raise InputError(f"{folder}: there is no folder {folder.parent}. Create it first.")
    check_writable(folder if folder.exists() else folder.resolve().parent)


def open_job(folder: Path, files: Sequence[Path], plan: Plan) -> list[Item]:
    """Claim `folder` for this plan, and give each file its name there."""
    folder.mkdir(exist_ok=True)
    with stored.locked(folder / JOB, wait=True):  # the tasks of an array start together
        if job := stored.load(folder / JOB):
            _refuse_mixing(folder, plan, job)
        else:
            for name in output_names(folder):
                if (manifest := stored.load(folder / f"{name}{MANIFEST}")) is None:
                    raise InputError(
                        f"{folder} holds {name}{OUTPUT}, which no job wrote. "
                        "Choose a new or empty folder."
                    )
                _refuse_mixing(folder, plan, manifest)
            stored.save(folder / JOB, plan.to_json())
    uses = Counter(folded(_stem(file)) for file in files)
    return [_item(file, folder.absolute(), uses[folded(_stem(file))] == 1) for file in files]


def output_names(folder: Path) -> list[str]:
    return sorted(file.name.removesuffix(OUTPUT) for file in folder.glob(f"[!.]*{OUTPUT}"))


def _stem(file: Path) -> str:
    return safe_name(Path(file.stem).stem if file.suffix.lower() == ".gz" else file.stem)


def _item(file: Path, folder: Path, is_alone: bool) -> Item:
    """Name a file's output. Namesakes get a hash of their path, and keep it in later runs."""
    plain, qualified = (
        Item(printable_path(file), file.absolute(), folder, _stem(file) + tag)
        for tag in ("", f"-{stored.short_hash(str(file.parent.resolve() / file.name))}")
    )
    if qualified.manifest_file.exists() or plain.belongs_to_another(may_have_moved=is_alone):
        return qualified
    return plain if is_alone or plain.manifest() else qualified


def _refuse_mixing(folder: Path, plan: Plan, earlier: dict[str, Any]) -> None:
    if difference := plan.difference(earlier):
        raise InputError(
            f"{folder} holds a job that ran with {difference}. Results cannot be mixed: "
            "repeat its model and options, or choose another folder."
        )
