"""What the routes share: the library, the loaded models and the threads."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from biosift.errors import BiosiftWarning, ModelError, option
from biosift.jobs.plan import Pipeline, Plan
from biosift.library.asking import Asker
from biosift.library.library import Library
from biosift.runtime.folder import ModelFolder
from biosift.runtime.hardware import Device
from biosift.web.additions import Addition
from biosift.web.bodies import LibraryUpload
from biosift.web.uploads import SavedFiles

DEFAULT_MODEL = "cg"

# Each model call spreads over the cores by itself. A few at once let a short text pass a long one.
_MODEL_WORKERS = 4
_QUICK_WORKERS = 4


class Site:
    def __init__(
        self,
        library: Library,
        *,
        temporary: bool = False,
        model: str | None = None,
        threads: int | None = None,
        device: Device = "auto",
    ) -> None:
        self.library, self.temporary = library, temporary
        self.tagging = Pipeline(Plan.of(_trigger_model(library, model)), threads, device)
        self.asker = Asker.load(threads=threads, device=device)
        self.addition: Addition | None = None
        # Two pools, so that a search does not wait behind the models.
        self.slow = ThreadPoolExecutor(_MODEL_WORKERS)
        self.quick = ThreadPoolExecutor(_QUICK_WORKERS)
        self._index = partial(
            Library(library.path, threads=threads, device=device).add, model=model
        )
        self._lock = Lock()

    def add(self, upload: LibraryUpload) -> Addition:
        with self._lock:
            if self.addition and self.addition.is_running:
                raise HTTPException(409, "Other files are being added. Wait until they are in.")
            adding = partial(self._index, triggers=upload.triggers)
            self.addition = Addition(SavedFiles(upload), adding)
            return self.addition

    def close(self) -> None:
        if self.addition:
            self.addition.stop()
            self.addition.wait()
        for pool in (self.slow, self.quick):
            pool.shutdown(cancel_futures=True)


def _trigger_model(library: Library, asked: str | None) -> ModelFolder:
    if asked is None and (own := library.summary().model):
        try:
            return ModelFolder.open(own.location, "triggers")
        except ModelError:
            warnings.warn(
                f"The library's model {own.name} was not found, so pasted text goes through "
                f"{DEFAULT_MODEL}. Name its folder with {option('model')}.",
                BiosiftWarning,
                stacklevel=2,
            )
    return ModelFolder.open(asked or DEFAULT_MODEL, "triggers")


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
