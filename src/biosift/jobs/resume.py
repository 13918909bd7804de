"""A JSON Lines output that survives a kill or a full disk.

Records gather in a hidden `.partial` file, which takes the output's name when it is whole.
"""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from biosift.errors import InputError
from biosift.files.atomic import atomic_file, naming, publish
from biosift.formats.writers import compressed, is_zipped, jsonl
from biosift.jobs import stored
from biosift.jobs.tagging import Tagging
from biosift.text.document import Document

_log = logging.getLogger(__name__)
_START_OVER = "or leave out --resume to start over"


class ChangedError(InputError):
    """The run that is to be resumed had another model, other options or other input."""


class Partial:
    """The unfinished output for `path`. Hold `stored.locked(path)` while using it."""

    def __init__(self, path: Path) -> None:
        self.triggers = 0
        self._path, self._target = path, path.resolve()  # a link keeps pointing at the result
        self._records = stored.beside(self._target, ".partial")
        self._state = stored.beside(self._target, ".resume")

    def exists(self) -> bool:
        return self._records.is_file() and self._records.stat().st_size > 0

    def write(
        self,
        documents: Iterable[Document],
        tagging: Tagging,
        *,
        resume: bool,
        advance: Callable[[int], None] = lambda _: None,
    ) -> None:
        """Tag the documents and publish them. `resume` passes over those that are done."""
        documents, self.triggers = iter(documents), 0
        kept = self._pass_over(documents, tagging, advance) if resume and self.exists() else 0
        try:
            with naming(self._path), self._records.open("ab") as file:
                file.truncate(kept)
                if not kept:
                    stored.save(self._state, tagging.settings.to_json())
                for document in tagging(documents):
                    file.write(jsonl.line(document).encode())
                    file.flush()
                    self.triggers += len(document.triggers)
                    advance(1)
                os.fsync(file.fileno())
            self._publish()
        finally:
            if not self.exists():
                for leftover in (self._records, self._state):
                    with suppress(OSError):
                        leftover.unlink()

    def _pass_over(
        self, documents: Iterator[Document], tagging: Tagging, advance: Callable[[int], None]
    ) -> int:
        """Take the documents that are done, and return how many bytes their records fill."""
        if (state := stored.load(self._state)) is None:
            return 0
        if difference := tagging.settings.difference(state):
            raise ChangedError(
                f"The unfinished {self._path} was started with {difference}. "
                f"Repeat its command, {_START_OVER}."
            )
        size = done = 0
        with self._records.open("rb") as file:
            for line in file:
                if (record := _whole(line)) is None:
                    break  # the record that was being written, or a hole left by a power cut
                document = next(documents, None)
                expected = document and json.loads(jsonl.line(tagging.prepared(document)))
                if not expected or _as_read(expected) != _as_read(record):
                    raise ChangedError(
                        f"Record {done + 1:,} of the unfinished {self._path} "
                        f"({str(record.get('id'))[:80]}) is not what the input holds now. "
                        f"Give the same input in the same order, {_START_OVER}."
                    )
                size, done = size + len(line), done + 1
                self.triggers += len(record.get("triggers", ()))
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
    tagging: Tagging,
    path: Path,
    *,
    resume: bool,
    advance: Callable[[int], None],
) -> None:
    partial = Partial(path)
    with stored.locked(path, wait=False):
        if partial.exists() and not resume:
            _log.info("Starting over. --resume would have continued the unfinished %s.", path)
        try:
            partial.write(documents, tagging, resume=resume, advance=advance)
        except BaseException as error:
            if partial.exists() and not isinstance(error, ChangedError):
                _log.info("%s is unfinished. To continue, repeat the command with --resume.", path)
            raise


def _whole(line: bytes) -> dict[str, Any] | None:
    with suppress(ValueError):
        if line.endswith(b"\n") and isinstance(record := json.loads(line), dict):
            return record
    return None


def _as_read(record: dict[str, Any]) -> dict[str, Any]:
    """The part of a record that comes from the input. A path may be spelled in another way."""
    meta = record.get("meta", {}) | {"source": None}
    return record | {"meta": meta, "sentences": None, "triggers": None}
