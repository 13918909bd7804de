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

T = TypeVar("T")

_current: ContextVar["BackgroundWork | None"] = ContextVar("task", default=None)


class Stopped(Exception):
    """Nobody wants the result any more."""


class BackgroundWork:
    def __init__(self) -> None:
        self.stop = Event()
        self._notes: list[str] = []
        self._unlisted = 0

    @property
    def notes(self) -> list[str]:
        return [*self._notes, *([f"and {self._unlisted:,} more"] if self._unlisted else [])]

    def note(self, message: str) -> None:
        if message not in self._notes:
            if len(self._notes) < limits.NOTES:
                self._notes.append(message)
            else:
                self._unlisted += 1

    def run(self, work: Callable[["BackgroundWork"], T]) -> T:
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


async def perform(request: Request, pool: Executor, work: Callable[[BackgroundWork], T]) -> T:
    """Run `work` on a thread of `pool`, and stop it if the client goes away."""
    task = BackgroundWork()

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        task.stop.set()

    watcher = asyncio.create_task(watch())
    try:
        return await asyncio.wrap_future(pool.submit(task.run, work))
    finally:
        task.stop.set()
        watcher.cancel()


@contextmanager
def routing_warnings() -> Iterator[None]:
    """Send each thread's warnings to its own work. `catch_warnings` acts on the whole process."""
    with warnings.catch_warnings():
        elsewhere = warnings.showwarning

        def show(message: Warning | str, *rest: Any, **named: Any) -> None:
            if (task := _current.get()) and isinstance(message, BiosiftWarning):
                task.note(str(message))
            else:
                elsewhere(message, *rest, **named)

        warnings.simplefilter("always", BiosiftWarning)
        warnings.showwarning = show
        yield
