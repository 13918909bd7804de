"""A JSON Lines output that survives a kill or a full disk.

Records gather in a hidden `.partial` file, which takes the output's name when it is whole.
"""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from biosift.errors import InputError, option
from biosift.files.atomic import atomic_file, publish
from biosift.files.room import naming
from biosift.formats.writers import compressed, is_zipped, jsonl
from biosift.jobs import stored
from biosift.jobs.plan import Pipeline
from biosift.text.document import Document

_log = logging.getLogger(__name__)
_START_OVER = f"or leave out {option('resume', True)} to start over"


class ChangedError(InputError):
    """The run that is to be resumed had another model, other options or other input."""


class Partial:
    """The unfinished output for `path`. Hold `stored.locked(path)` while using it."""

    def __init__(self, path: Path) -> None:
        self.counts: dict[str, int] = {}  # of the annotations in the output, by layer
        self._path, self._target = path, path.resolve()  # a link keeps pointing at the result
        self._records = stored.beside(self._target, ".partial")
        self._state = stored.beside(self._target, ".resume")

    def exists(self) -> bool:
        return self._records.is_file() and self._records.stat().st_size > 0

    def write(
        self,
        documents: Iterable[Document],
        pipeline: Pipeline,
        *,
        resume: bool,
        advance: Callable[[int], None] = lambda _: None,
    ) -> None:
        """Annotate the documents and publish them. `resume` passes over those that are done."""
        layers = ("entities", "triggers", "events", "relations")
        self.counts = dict.fromkeys(layers if pipeline.plan.events else ["triggers"], 0)
        documents = iter(documents)
        kept = self._pass_over(documents, pipeline, advance) if resume and self.exists() else 0
        try:
            with naming(self._path), self._records.open("ab") as file:
                file.truncate(kept)
                if not kept:
                    stored.save(self._state, pipeline.plan.to_json())
                for document in pipeline(documents):
                    file.write(jsonl.line(document).encode())
                    file.flush()
                    for layer in self.counts:
                        self.counts[layer] += len(getattr(document, layer))
                    advance(1)
                os.fsync(file.fileno())
            self._publish()
        finally:
            if not self.exists():
                for leftover in (self._records, self._state):
                    with suppress(OSError):
                        leftover.unlink()

    def _pass_over(
        self, documents: Iterator[Document], pipeline: Pipeline, advance: Callable[[int], None]
    ) -> int:
        """Take the documents that are done, and return how many bytes their records fill."""
        if (state := stored.load(self._state)) is None:
            return 0
        if difference := pipeline.plan.difference(state):
            raise ChangedError(
                f"The unfinished {self._path} was started with {difference}. "
                f"Repeat its command, {_START_OVER}."
            )
        size = done = 0
        # A state without "events" is from a release whose readers kept less of an input.
        came_from = partial(_came_from, whole="events" in state["options"])
        with self._records.open("rb") as file:
            for line in file:
                if (record := _whole(line)) is None:
                    break  # the record that was being written, or a hole left by a power cut
                document = next(documents, None)
                if not (document and came_from(record, pipeline.extractor.prepared(document))):
                    raise ChangedError(
                        f"Record {done + 1:,} of the unfinished {self._path} "
                        f"({str(record.get('id'))[:80]}) is not what the input holds now. "
                        f"Give the same input in the same order, {_START_OVER}."
                    )
                size, done = size + len(line), done + 1
                for layer in self.counts:
                    self.counts[layer] += len(record.get(layer, ()))
                advance(1)
        _log.info("Resuming %s after record %s.", self._path, f"{done:,}")
        return size

    def _publish(self) -> None:
        if not is_zipped(self._path):
            publish(self._records, self._target)
            return
        # Zipping comes last, because a gzip that was cut cannot be added to.
        with (
            self._records.open("rb") as records,
            atomic_file(self._path) as file,
            compressed(file, True) as zipped,
        ):
            shutil.copyfileobj(records, zipped)
        self._records.unlink()


def write_resumably(
    documents: Iterable[Document],
    pipeline: Pipeline,
    path: Path,
    *,
    resume: bool,
    advance: Callable[[int], None],
) -> None:
    """Write a JSON Lines file, and say how to continue it if the run is cut short."""
    unfinished, resuming = Partial(path), option("resume", True)
    with stored.locked(path, wait=False):
        if unfinished.exists() and not resume:
            _log.info("Starting over. %s would have continued the unfinished %s.", resuming, path)
        try:
            unfinished.write(documents, pipeline, resume=resume, advance=advance)
        except BaseException as error:
            if unfinished.exists() and not isinstance(error, ChangedError):
                _log.info(
                    "%s is unfinished. To continue, repeat the command with %s.", path, resuming
                )
            raise


def _whole(line: bytes) -> dict[str, Any] | None:
    with suppress(ValueError):
        if line.endswith(b"\n") and isinstance(record := json.loads(line), dict):
            return record
    return None


def _came_from(record: dict[str, Any], document: Document, *, whole: bool) -> bool:
    """Tell whether a record was made from `document`. Without `whole`, it may hold less of it.

    Linking gives identifiers to input entities, so only those in the input are compared.
    """
    expected = json.loads(jsonl.line(document))
    linked = {_place(each) for each in expected.get("entities", ()) if "identifier" in each}
    found, wanted = (set(_input_facts(each, linked)) for each in (record, expected))
    return found == wanted if whole else found <= wanted


def _input_facts(record: dict[str, Any], linked: set[object]) -> Iterator[object]:
    """Yield what a record has from its input, less the path, which has several spellings."""
    yield record.get("id"), record.get("text"), record.get("deleted")
    for key, value in record.get("meta", {}).items():
        if key not in ("source", "model"):
            yield key, json.dumps(value, sort_keys=True)
    for entity in record.get("entities", ()):
        if entity.get("score") is None:
            yield _place(entity), _place(entity) in linked and entity.get("identifier")


def _place(entity: dict[str, Any]) -> object:
    return entity.get("start"), entity.get("end"), entity.get("type")
