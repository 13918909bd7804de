"""Adding files or annotations to the library, on a thread that outlives the request."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import closing
from threading import Thread
from typing import Literal, Self

from biosift.errors import BiosiftError
from biosift.formats.readers import Tally
from biosift.library.indexing import Changes
from biosift.web.errands import Errand, Stopped
from biosift.web.messages import with_fields
from biosift.web.replies import Progress
from biosift.web.uploads import SavedFiles


class Addition(ABC):
    """Work that changes the library. It reports its progress, and can be stopped."""

    kind: Literal["upload", "annotation"]

    def __init__(self, state: Literal["reading", "indexing"], total: int = 0) -> None:
        self._state: Literal["reading", "indexing", "done", "stopped", "failed"] = state
        self._done, self._total, self._skipped = 0, total, 0
        self._changes: Changes | None = None
        self._error: str | None = None
        self._errand = Errand()
        self._thread = Thread(target=self._run, daemon=True)  # a library survives a kill

    @property
    def is_running(self) -> bool:
        return self._state in ("reading", "indexing")

    def start(self) -> Self:
        self._thread.start()
        return self

    def progress(self) -> Progress:
        return Progress(
            kind=self.kind,
            state=self._state,
            done=self._done,
            total=self._total,
            skipped=self._skipped,
            changes=self._changes.counts if self._changes else None,
            replaced=list(self._changes.replaced) if self._changes else [],
            notes=self._notes(),
            error=self._error,
        )

    def stop(self) -> None:
        self._errand.stop.set()

    def wait(self) -> None:
        self._thread.join()

    @abstractmethod
    def _work(self, errand: Errand) -> Changes: ...

    def _notes(self) -> list[str]:
        return self._errand.notes()

    def _run(self) -> None:
        try:
            self._changes = self._errand.run(self._work)
            self._state = "done"
        except Stopped:
            self._state = "stopped"
        except (BiosiftError, OSError) as error:
            self._error, self._state = with_fields(str(error)), "failed"
        except Exception:
            traceback.print_exc()
            self._error, self._state = "biosift failed. The server's log says why.", "failed"


class Uploading(Addition):
    """`add` is `Library.add`, with its options filled in."""

    kind = "upload"

    def __init__(self, files: SavedFiles, add: Callable[..., Changes]) -> None:
        super().__init__("reading")
        self._files, self._add = files, add

    def _work(self, errand: Errand) -> Changes:
        """Count the records for the bar, which is quick beside the model, and then add them."""
        with closing(self._files):
            tally = Tally()
            for _ in errand.watched(self._files.documents(tally, deletions=True)):
                self._total += 1
            self._skipped, self._state = tally.skipped, "indexing"
            documents = errand.watched(self._files.documents(deletions=True))
            return self._add(documents, advance=self._advance)

    def _notes(self) -> list[str]:
        return self._files.notes(self._errand)

    def _advance(self, stored: int) -> None:
        self._done += stored
        if not stored and self._errand.stop.is_set():  # an upgrade reads no document to stop at
            raise Stopped


class Annotating(Addition):
    """`annotate` is `Library.annotate`, with its model filled in."""

    kind = "annotation"

    def __init__(self, total: int, annotate: Callable[..., int]) -> None:
        super().__init__("indexing", total)
        self._annotate = annotate

    def _work(self, errand: Errand) -> Changes:
        updated = self._annotate(advance=self._advance)
        return Changes(updated=updated, unchanged=max(0, self._total - updated))

    def _advance(self, stored: int) -> None:
        self._done += stored
        if self._errand.stop.is_set():
            raise Stopped
