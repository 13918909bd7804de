"""One input of a job, from its file to its output and manifest, in whichever process."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

from biosift.errors import BiosiftWarning, InputError
from biosift.files.decoding import printable_path
from biosift.formats.readers import Tally, read
from biosift.jobs import stored
from biosift.jobs.manifest import Item, checksum
from biosift.jobs.plan import Pipeline, Plan
from biosift.jobs.resume import ChangedError, Partial
from biosift.runtime.hardware import Device
from biosift.text.document import Document

COUNTS = ("read", "no_abstract", "repeated", "skipped", "deleted")
_MAX_WARNINGS = 1_000  # of one input; its counts go on

# A worker with several threads takes one input at a time, and gives the threads to its model.
_busy = threading.Lock()
_loaded: dict[str, Pipeline] = {}


@dataclass(frozen=True, slots=True)
class Outcome:
    """`unreadable` says why the input has no output, and `failure` why the work broke off."""

    warnings: tuple[str, ...] = ()
    unreadable: str = ""
    failure: str = ""


def process(item: Item, plan: Plan, threads: int | None, device: Device) -> Outcome:
    """Write an input's output and manifest. A second run, or one after a kill, gives the same."""
    if not item.folder.is_dir():
        raise InputError(f"A worker cannot see {item.folder}. Use storage that all nodes share.")
    with _busy, stored.locked(item.output, wait=True):
        if item.finished(plan, verify=True):
            return Outcome()
        pipeline = _pipeline(plan, threads, device)
        with _collected() as messages:
            try:
                _write(item, pipeline, messages)
            except InputError as error:
                return Outcome(tuple(messages), unreadable=str(error))
        return Outcome(tuple(messages))


def _pipeline(plan: Plan, threads: int | None, device: Device) -> Pipeline:
    key = repr((plan, threads, device))
    if key not in _loaded:
        _loaded.clear()
        _loaded[key] = Pipeline(plan, threads, device)
    return _loaded[key]


def _write(item: Item, pipeline: Pipeline, messages: list[str]) -> None:
    try:
        read_from = checksum(item.input_files)
    except OSError as error:
        raise InputError(
            f"{item.source}: it cannot be read ({error.strerror}); check its permissions, "
            "and that every node sees it"
        ) from None
    if item.belongs_to_another():
        raise InputError(f"{item.source}: another run took the name {item.name}; run this again")
    item.manifest_file.unlink(missing_ok=True)
    partial, tally, options = Partial(item.output), Tally(), pipeline.plan.read_options
    try:
        partial.write(_documents(item, tally, **options), pipeline, resume=True)
    except ChangedError:
        tally = Tally()
        messages.clear()
        partial.write(_documents(item, tally, **options), pipeline, resume=False)
    counts = {name: getattr(tally, name) for name in COUNTS}
    manifest = {
        "biosift": version("biosift"),
        "input": {"path": printable_path(item.input.resolve()), **read_from},
        "output": {"file": item.output.name, **checksum([item.output])},
        **pipeline.plan.to_json(),
        "counts": counts | partial.counts,
        "warnings": messages,
    }
    stored.save(item.manifest_file, manifest)


def _documents(item: Item, tally: Tally, **options: Any) -> Iterator[Document]:
    """Read the input by its absolute path, but name it in the records as the user did."""
    absolute = printable_path(item.input)
    for document in read(item.input, tally=tally, **options):
        if document.meta.get("source") == absolute:
            document = replace(document, meta={**document.meta, "source": item.source})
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
