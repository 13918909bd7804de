"""`biosift relations`: list what increases, decreases, regulates or binds what."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from biosift.cli import inputs, outputs
from biosift.cli.console import note
from biosift.cli.extraction import progress_for
from biosift.cli.options import (
    Device,
    LibraryModel,
    MinScore,
    Threads,
    VocabularyFile,
    as_usage_error,
    panel,
)
from biosift.formats.writers.relations import FORMATS, choose_format, write
from biosift.text.document import Document

if TYPE_CHECKING:
    from biosift.events.extractor import Extractor

_choose = panel("Which relations")


def _repeatable(flag: str, metavar: str, help: str) -> Any:
    return _choose(flag, metavar=metavar, help=f"{help} May be repeated.")


@dataclass(frozen=True, kw_only=True)
class QueryOptions:
    agent: Annotated[
        list[str] | None, _repeatable("--agent", "NAME", "What acts, under any of its names.")
    ] = None
    target: Annotated[
        list[str] | None, _repeatable("--target", "NAME", "What changes, under any of its names.")
    ] = None
    entity: Annotated[
        list[str] | None, _repeatable("--entity", "NAME", "The agent or the target.")
    ] = None
    effect: Annotated[
        list[str] | None,
        _repeatable("--effect", "EFFECT", "increases, decreases, regulates or binds."),
    ] = None
    aspect: Annotated[
        list[str] | None,
        _repeatable("--aspect", "TYPE", "What of the target changes, such as Phosphorylation."),
    ] = None
    species: Annotated[
        list[str] | None, _repeatable("--species", "NAME", "Such as human or mouse.")
    ] = None
    years: Annotated[
        str | None, _choose("--year", metavar="YEARS", help="As in 2020, 2018-2022 or 2020-.")
    ] = None
    asserted: Annotated[
        bool, _choose("--asserted", help="Leave out what is negated or speculated.")
    ] = False
    min_score: MinScore = 0.0


def command(
    reading: inputs.InputOptions,
    wanted: QueryOptions,
    library: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Read a library's stored relations.", show_default=False),
    ] = None,
    group: Annotated[
        bool,
        panel("Output")(
            "--group", help="One row for each agent, effect and target, with its papers."
        ),
    ] = False,
    output: outputs.OutputPath = None,
    to: Annotated[
        str | None,
        panel("Output")("--to", metavar="FORMAT", help=f"Write as this: {', '.join(FORMATS)}."),
    ] = None,
    model: LibraryModel = None,
    vocabulary: VocabularyFile = None,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """List what increases, decreases, regulates or binds what, with the sentence that says so."""
    from biosift.events.relations.query import RelationQuery
    from biosift.names.linker import Linker

    target, chosen = outputs.Output(output, to, choose_format), asdict(wanted)
    with as_usage_error():
        RelationQuery.parse(Linker.load(), **chosen)
    if library:
        from biosift.library.library import Library

        if reading.given:
            raise typer.BadParameter("Give either --library or papers to read, not both.")
        if model or vocabulary:
            raise typer.BadParameter(
                "A library's relations are already found. To change its model or vocabulary, run: "
                "biosift index --annotate --library FILE -m MODEL --vocabulary FILE"
            )
        with Library.open(library.expanduser()) as opened:
            target.check([opened.path])
            count = _write(opened.relations(**chosen, group=group), target, group)
        _report(count, group)
        return

    from biosift.events.extractor import Extractor
    from biosift.events.relations.finding import relations

    source = reading.open(exclude=target.own)
    target.check([*source.protected, *filter(None, [vocabulary])])
    documents = source.documents()
    extractor = Extractor.load(
        model or "general", vocabulary=vocabulary, threads=threads, device=device
    )
    with progress_for(target) as advance:
        read = _annotated(documents, extractor, advance)
        count = _write(relations(read, group=group, vocabulary=vocabulary, **chosen), target, group)
    _report(count, group)
    inputs.finish(source.tally)


def _annotated(
    documents: Iterable[Document], extractor: "Extractor", advance: Callable[[int], None]
) -> Iterator[Document]:
    """Annotate the documents, except those that this model has already annotated in full."""
    for is_done, run in groupby(documents, lambda each: each.provenance == extractor.provenance):
        for document in run if is_done else extractor.pipe(run):
            advance(1)
            yield document


def _write(found: Iterable[Any], target: outputs.Output, group: bool) -> int:
    count = 0

    def counted() -> Iterator[Any]:
        nonlocal count
        for item in found:
            count += 1
            yield item

    write(counted(), target.destination, target.format, groups=group)
    return count


def _report(count: int, group: bool) -> None:
    note(f"{count:,} {'group' if group else 'relation'}{'' if count == 1 else 's'} found.")
