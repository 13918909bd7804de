"""A library whose bundled trigger model has been retrained since its triggers were found."""

import os
import warnings
from collections.abc import Callable
from dataclasses import replace
from sqlite3 import Connection
from typing import TYPE_CHECKING

from biosift.errors import BiosiftWarning
from biosift.library.store import schema, tables
from biosift.library.store.tables import TriggerModel
from biosift.runtime.folder import ModelFolder, ModelName, bundled_names
from biosift.runtime.hardware import Device

if TYPE_CHECKING:
    from biosift.events.detector import TriggerDetector


def upgrade(
    connection: Connection,
    asked: "ModelName | TriggerDetector | None",
    threads: int | None,
    device: Device,
    advance: Callable[[int], object],
) -> None:
    """Find the triggers again, in one transaction: no reader or kill can see two models' mixed."""
    stored = tables.trigger_model(connection)
    if not stored or stored.location not in bundled_names():
        return
    folder = ModelFolder.open(stored.location, "triggers")
    chosen = ModelFolder.open(asked, "triggers") if isinstance(asked, str | os.PathLike) else asked
    if stored.identity == folder.identity or (chosen or folder).identity != folder.identity:
        return
    from biosift.events.detector import TriggerDetector

    numbers = [n for (n,) in connection.execute("SELECT number FROM documents WHERE tagged")]
    warnings.warn(
        f"This release has a newer {folder.name} than the library, so the triggers of its "
        f"{len(numbers):,} documents are detected again, once. --no-triggers skips this.",
        BiosiftWarning,
        stacklevel=2,
    )
    detector = TriggerDetector.load(stored.location, threads=threads, device=device)
    model = {"name": folder.name, "identity": folder.identity}
    with schema.transaction(connection):
        documents = detector.pipe(tables.load(connection, number) for number in numbers)
        for number, document in zip(numbers, documents, strict=True):
            tables.retag(
                connection, number, replace(document, meta={**document.meta, "model": model})
            )
            advance(0)
        tables.set_trigger_model(connection, TriggerModel(**model, location=stored.location))
        tables.add_event_types(connection, detector.types)
