"""One input of a job, from its file to its output and manifest, in whichever process."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

from biosift.errors import BiosiftWarning, InputError, ModelError
from biosift.files.source import printable_path
from biosift.formats.readers import Tally, read
from biosift.jobs import stored
from biosift.jobs.manifest import Task, checksum
from biosift.jobs.resume import ChangedError, Partial
from biosift.jobs.tagging import Settings, Tagging
from biosift.runtime.hardware import Device
from biosift.text.document import Document

COUNTS = ("read", "no_abstract", "repeated", "skipped", "deleted")
_MAX_WARNINGS = 1_000  # of one input; its counts go on

# A worker with several threads takes one input at a time, and gives the threads to its model.
_busy = threading.Lock()
_loaded: dict[str, Tagging] = {}


@dataclass(frozen=True, slots=True)
class Outcome:
    """`unreadable` says why the input has no output, and `failure` why the work broke off."""

    warnings: tuple[str, ...] = ()
    unreadable: str = ""
    failure: str = ""


def process(task: Task, settings: Settings, threads: int | None, device: Device) -> Outcome:
    """Running this twice, or after a kill at any point, gives the same files."""
    if not task.folder.is_dir():
        raise InputError(f"A worker cannot see {task.folder}. Use storage that all nodes share.")
    with _busy, stored.locked(task.output, wait=True):
        if task.finished(settings, verify=True):
            return Outcome()
        tagging = _tagging(settings, threads, device)
        with _collected() as messages:
            try:
                _write(task, tagging, messages)
            except InputError as error:
                return Outcome(tuple(messages), unreadable=str(error))
        return Outcome(tuple(messages))


def _tagging(settings: Settings, threads: int | None, device: Device) -> Tagging:
    key = repr((settings, threads, device))
    if key not in _loaded:
        _loaded.clear()
        tagging = Tagging(settings, threads, device)
        if tagging.detector.identity != settings.identity:
            raise ModelError(
                f"A worker's model {settings.model} is not the one that the job started with. "
                "Install the same biosift and model on every node."
            )
        _loaded[key] = tagging
    return _loaded[key]


def _write(task: Task, tagging: Tagging, messages: list[str]) -> None:
    try:
        read_from = checksum(task.input_files)
    except OSError as error:
        raise InputError(
            f"{task.source}: it cannot be read ({error.strerror}); check its permissions, "
            "and that every node sees it"
        ) from None
    if task.belongs_to_another():
        raise InputError(f"{task.source}: another run took the name {task.name}; run this again")
    task.manifest_file.unlink(missing_ok=True)
    partial, tally, options = Partial(task.output), Tally(), tagging.settings.read_options
    try:
        partial.write(_documents(task, tally, **options), tagging, resume=True)
    except ChangedError:
        tally = Tally()
        messages.clear()
        partial.write(_documents(task, tally, **options), tagging, resume=False)
    counts = {name: getattr(tally, name) for name in COUNTS}
    manifest = {
        "biosift": version("biosift"),
        "input": {"path": printable_path(task.input.resolve()), **read_from},
        "output": {"file": task.output.name, **checksum([task.output])},
        **tagging.settings.to_json(),
        "counts": counts | {"triggers": partial.triggers},
        "warnings": messages,
    }
    stored.save(task.manifest_file, manifest)


def _documents(task: Task, tally: Tally, **options: Any) -> Iterator[Document]:
    """A worker has its own working folder, but records name the file as the user did."""
    absolute = printable_path(task.input)
    for document in read(task.input, tally=tally, **options):
        if document.meta.get("source") == absolute:
            document = replace(document, meta={**document.meta, "source": task.source})
        yield document


@contextmanager
def _collected() -> Iterator[list[str]]:
    messages: list[str] = []

    def keep(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        is_wanted = issubclass(category, BiosiftWarning) and len(messages) < _MAX_WARNINGS
        if is_wanted and str(message) not in messages:
            messages.append(str(message))

    with warnings.catch_warnings():
        warnings.simplefilter("always", BiosiftWarning)
        warnings.showwarning = keep
        yield messages
