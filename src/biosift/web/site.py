"""What the routes share: the library, the loaded models and the threads."""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from biosift import BiosiftWarning, Extractor, Library
from biosift.errors import ModelError, option
from biosift.events.extractor import open_folder
from biosift.events.tags import event_types
from biosift.runtime.hardware import Device
from biosift.web.additions import Addition, Annotating, Uploading
from biosift.web.bodies import LibraryUpload
from biosift.web.uploads import SavedFiles

EVENT_MODEL, TRIGGER_MODEL = "general", "cg"
# Each model call spreads over the cores by itself. A few at once let a short text pass a long one.
_MODEL_WORKERS = 4
_QUICK_WORKERS = 4


class Site:
    """`event_model` is None if the server's model finds only triggers."""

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
        own = model or _model_of(library)
        locations = {True: own, False: TRIGGER_MODEL if own == EVENT_MODEL else own}
        folders = {key: open_folder(name, events=False) for key, name in locations.items()}
        self.event_model = folders[True].name if folders[True].task == "events" else None
        self.trigger_model = folders[False].name
        self.types = {type for folder in folders.values() for type in event_types(folder.labels)}
        self.addition: Addition | None = None
        # Two pools, so that a search does not wait behind the models.
        self.slow = ThreadPoolExecutor(_MODEL_WORKERS)
        self.quick = ThreadPoolExecutor(_QUICK_WORKERS)
        self._model, self._locations = model, locations
        self._load = partial(Extractor.load, threads=threads, device=device)
        self._extractors: dict[bool, Extractor] = {}
        self._loading, self._starting = Lock(), Lock()
        self.extractor(events=bool(self.event_model))  # the page's, so that a fault shows now

    def extractor(self, *, events: bool) -> Extractor:
        """Return the model for whole events or for triggers, which loads on first use."""
        if events and not self.event_model:
            raise HTTPException(
                422,
                f"This server's model, {self.trigger_model}, finds only triggers. "
                f"Use /api/triggers, or start the server with the model {EVENT_MODEL}.",
            )
        with self._loading:
            if events not in self._extractors:
                self._extractors[events] = self._load(self._locations[events], events=events)
            return self._extractors[events]

    def annotating_model(self, has_relations: bool) -> str | None:
        """Name the model that annotates the library. None is the one that it has."""
        if self._model and self.event_model:
            return self._model
        return None if has_relations else EVENT_MODEL

    def add(self, upload: LibraryUpload) -> Addition:
        # After annotating, the library may have another model than one that finds only triggers.
        model = self._model if self.event_model or not self.library.summary().annotated else None
        add = partial(self.library.add, triggers=upload.triggers, model=model)
        return self._start(lambda: Uploading(SavedFiles(upload), add))

    def annotate(self) -> Addition:
        held = self.library.summary()
        annotate = partial(self.library.annotate, self.annotating_model(held.has_relations))
        return self._start(lambda: Annotating(held.documents, annotate))

    def close(self) -> None:
        if self.addition:
            self.addition.stop()
            self.addition.wait()
        for pool in (self.slow, self.quick):
            pool.shutdown(cancel_futures=True)

    def _start(self, make: Callable[[], Addition]) -> Addition:
        with self._starting:
            if self.addition and self.addition.is_running:
                raise HTTPException(
                    409,
                    "That was not started, because other files are being added or annotated. "
                    "Wait until that has ended.",
                )
            self.addition = make().start()
            return self.addition


def _model_of(library: Library) -> str:
    if own := library.summary().model:
        try:
            open_folder(own.location, events=False)
            return own.location
        except ModelError:
            warnings.warn(
                f"The library's model {own.name} was not found, so pasted text goes through "
                f"the default model. Name its folder with {option('model')}.",
                BiosiftWarning,
                stacklevel=2,
            )
    return EVENT_MODEL


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
