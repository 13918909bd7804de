"""Annotating the stored texts again, with another model or vocabulary or none before.

A library never shows two models' annotations mixed. So new ones wait in the table `pending`, where
they outlive a kill, and take the place of the old ones in a single transaction.
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from sqlite3 import Connection

from biosift.library.store import schema, tables
from biosift.library.store.annotator import Annotator, Loader, depth_of
from biosift.library.store.tables import Depth, StoredModel
from biosift.library.store.vocabulary import keep, own_names
from biosift.names.own import OwnNames
from biosift.text.document import Document

_BATCH = 32  # documents, a few seconds of work


@dataclass(frozen=True, slots=True)
class Aim:
    """What a library's annotations are to come from."""

    model: StoredModel
    own: OwnNames


def unfinished(connection: Connection) -> Aim | None:
    """Return the aim of a run that was stopped."""
    stored = tables.setting(connection, "pending")
    return (
        Aim(StoredModel(**stored["model"]), OwnNames.from_json(stored["own"])) if stored else None
    )


def outdated(connection: Connection, aim: Aim, *, at_least: Depth = Depth.TEXT) -> list[int]:
    """Return the documents whose annotations fall short of `aim`, among those read `at_least`."""
    stored, own = tables.trigger_model(connection), aim.own.digest
    rows = connection.execute(
        "SELECT number FROM documents WHERE tagged >= ? AND (? OR tagged < ? OR (? AND tagged = ? "
        "AND coalesce(json_extract(meta, '$.model.vocabulary'), '') != ?)) ORDER BY number",
        (
            at_least,
            not stored or stored.identity != aim.model.identity,
            depth_of(aim.model),
            bool(own or own_names(connection)),  # else a job's own names may stay
            Depth.EVENTS,
            own,
        ),
    )
    return [number for (number,) in rows]


def reannotate(
    connection: Connection,
    aim: Aim,
    numbers: list[int],
    load: Loader,
    advance: Callable[[int], object],
) -> None:
    """Annotate these documents, and make `aim` the library's. A stopped run is continued."""
    stored = tables.trigger_model(connection)
    is_change = stored is not None and (
        stored.identity != aim.model.identity or own_names(connection).digest != aim.own.digest
    )
    annotator = Annotator(aim.model, aim.own, load)
    with schema.transaction(connection):
        wanted = {"model": asdict(aim.model), "own": aim.own.to_json()}
        earlier = unfinished(connection)
        if not earlier or _results(earlier) != _results(aim):
            connection.execute("DELETE FROM pending")
        tables.set_setting(connection, "pending", wanted)
    done = {number for (number,) in connection.execute("SELECT document FROM pending")}
    if done:
        advance(len(done))
    for batch in _annotated(connection, [n for n in numbers if n not in done], annotator):
        with schema.transaction(connection):
            if not is_change:
                _adopt(connection, aim, annotator.types)
            for number, document in batch:
                if is_change:
                    record = tables.packed(document)
                    connection.execute("INSERT INTO pending VALUES (?, ?)", (number, record))
                else:
                    tables.set_annotations(connection, number, document)
        advance(len(batch))
    with schema.transaction(connection):
        if stored and stored.identity != aim.model.identity:
            connection.execute("DELETE FROM types")
        _adopt(connection, aim, tuple(load(aim.model, aim.own).types) if numbers else ())
        while row := connection.execute("SELECT document, record FROM pending").fetchone():
            tables.set_annotations(connection, row[0], tables.unpacked(connection, *row))
        tables.set_setting(connection, "pending", None)


def _results(aim: Aim) -> tuple[str, str]:
    return aim.model.identity, aim.own.digest


def _adopt(connection: Connection, aim: Aim, types: tuple[str, ...]) -> None:
    tables.set_trigger_model(connection, aim.model)
    tables.add_event_types(connection, types)
    keep(connection, aim.own)


def _annotated(
    connection: Connection, numbers: list[int], annotator: Annotator
) -> Iterator[list[tuple[int, Document]]]:
    if numbers:
        documents = annotator.pipe(tables.load(connection, number) for number in numbers)
        pairs = zip(numbers, documents, strict=True)
        yield from iter(lambda: list(islice(pairs, _BATCH)), [])
