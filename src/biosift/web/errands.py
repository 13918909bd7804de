"""Work off the event loop: it can be stopped, and its warnings go to whoever asked for it."""

import asyncio
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import Any, TypeVar

from starlette.requests import Request

from biosift.errors import BiosiftWarning
from biosift.web import limits
from biosift.web.messages import with_fields

T = TypeVar("T")

_current: ContextVar["Errand | None"] = ContextVar("errand", default=None)


class Stopped(Exception):
    """Nobody wants the result any more."""


class Errand:
    """One piece of work: the sign to stop it, and the warnings that it has raised."""

    def __init__(self) -> None:
        self.stop = Event()
        self._notes: dict[str, None] = {}

    def note(self, message: str) -> None:
        self._notes[message] = None

    def notes(self, subject: Callable[[str], object] = lambda _: None) -> list[str]:
        """Return the first warnings, and beyond them the first about each other `subject`."""
        every, listed, seen = list(self._notes), list[str](), set[object]()
        for message in every:
            if (about := subject(message)) not in seen or len(listed) < limits.NOTES:
                listed.append(with_fields(message))
                seen.add(about)
        unlisted = len(every) - len(listed)
        return [*listed, *([f"and {unlisted:,} more"] if unlisted else [])]

    def run(self, work: Callable[["Errand"], T]) -> T:
        if self.stop.is_set():
            raise Stopped
        mark = _current.set(self)
        try:
            return work(self)
        finally:
            _current.reset(mark)

    def watched(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            if self.stop.is_set():
                raise Stopped
            yield item


async def perform(request: Request, pool: Executor, work: Callable[[Errand], T]) -> T:
    """Run `work` on a thread of `pool`, and stop it if the client goes away."""
    errand = Errand()

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        errand.stop.set()

    watcher = asyncio.create_task(watch())
    try:
        return await asyncio.wrap_future(pool.submit(errand.run, work))
    finally:
        errand.stop.set()
        watcher.cancel()


@contextmanager
def routing_warnings() -> Iterator[None]:
    """Send each warning to its thread's errand. `catch_warnings` alone acts on all threads."""
    with warnings.catch_warnings():
        elsewhere = warnings.showwarning

        def show(message: Warning | str, *rest: Any, **named: Any) -> None:
            if (errand := _current.get()) and isinstance(message, BiosiftWarning):
                errand.note(str(message))
            else:
                elsewhere(message, *rest, **named)

        warnings.simplefilter("always", BiosiftWarning)
        warnings.showwarning = show
        yield
