"""Adding uploaded files to the library, on a thread that outlives the request."""

import traceback
from collections.abc import Callable
from contextlib import closing
from threading import Thread
from typing import Literal

from biosift.errors import BiosiftError
from biosift.formats.readers import Tally
from biosift.library.indexing import Changes
from biosift.web.replies import Progress
from biosift.web.tasks import BackgroundWork, Stopped
from biosift.web.uploads import SavedFiles


class Addition:
    """`index` is `Library.add`, with its model filled in."""

    def __init__(self, files: SavedFiles, index: Callable[..., Changes]) -> None:
        self._files, self._index = files, index
        self._state: Literal["reading", "indexing", "done", "stopped", "failed"] = "reading"
        self._done = self._total = self._skipped = 0
        self._changes: Changes | None = None
        self._error: str | None = None
        self._task = BackgroundWork()
        self._thread = Thread(target=self._run, daemon=True)  # a library survives a kill
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._state in ("reading", "indexing")

    def progress(self) -> Progress:
        return Progress(
            state=self._state,
            done=self._done,
            total=self._total,
            skipped=self._skipped,
            changes=self._changes.counts if self._changes else None,
            notes=[self._files.plain(note) for note in self._task.notes],
            error=self._error,
        )

    def stop(self) -> None:
        self._task.stop.set()

    def wait(self) -> None:
        self._thread.join()

    def _run(self) -> None:
        try:
            with closing(self._files):
                self._changes = self._task.run(self._add)
            self._state = "done"
        except Stopped:
            self._state = "stopped"
        except (BiosiftError, OSError) as error:
            self._error, self._state = self._files.plain(str(error)), "failed"
        except Exception:
            traceback.print_exc()
            self._error, self._state = "biosift failed. The server's log says why.", "failed"

    def _add(self, task: BackgroundWork) -> Changes:
        """Reading is quick beside detection, so a first pass buys the total for the bar."""
        tally = Tally()
        # Under a task of its own, or each skipped record would be noted twice.
        BackgroundWork().run(lambda _: self._count(task, tally))
        self._skipped, self._state = tally.skipped, "indexing"
        documents = task.watched(self._files.documents(deletions=True))
        return self._index(documents, advance=self._advance)

    def _count(self, task: BackgroundWork, tally: Tally) -> None:
        for _ in task.watched(self._files.documents(tally, deletions=True)):
            self._total += 1

    def _advance(self, stored: int) -> None:
        self._done += stored
        if not stored and self._task.stop.is_set():  # an upgrade reads no document to stop at
            raise Stopped
