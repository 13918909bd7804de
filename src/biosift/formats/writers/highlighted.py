"""Text for people: `VEGF [induces|Positive_regulation] ...`, coloured on a terminal.

With whole events, each sentence stands on its own line, with its events in words below it.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TextIO

from biosift.formats.writers.event_types import colour
from biosift.formats.writers.reading import entities_by_type, events_by_sentence
from biosift.text.annotations import Annotation, Entity, Event, Mark, Trigger
from biosift.text.document import Document
from biosift.text.event_words import certainty, event_in_words, has_whole_events
from biosift.text.selection import asked_for
from biosift.text.spans import Group, cut, groups, one_line, sentences_of, without_controls

_Piece = tuple[str, str]  # text and style; the characters say everything, without colour


def write(documents: Iterable[Document], file: TextIO) -> None:
    console = None
    if file.isatty():
        from rich.console import Console
        from rich.text import Text

        console = Console(file=file)  # it honours NO_COLOR, and knows the Windows console
    for number, document in enumerate(documents):
        body = _events(document) if has_whole_events(document) else _triggers(document)
        pieces = [("\n" if number else "", ""), *body]
        if console:
            console.print(Text.assemble(*pieces))
        else:
            file.write("".join(text for text, _ in pieces) + "\n")


def _triggers(document: Document) -> Iterator[_Piece]:
    yield from _heading(document, len(document.triggers), "trigger")
    yield "\n", ""
    yield from _marked(document.text, 0, len(document.text), groups(document.triggers))


def _events(document: Document) -> Iterator[_Piece]:
    text, index, events = document.text, document.by_id(), asked_for(document)
    flags = {f: sum(getattr(event, f) for event in events) for f in ("negated", "speculated")}
    yield from _heading(document, len(events), "event", [f"{n} {f}" for f, n in flags.items() if n])

    marked: list[Entity | Trigger] = [*document.entities, *document.triggers]
    marks = groups(marked)
    spans = cut(len(text), [start for start, _ in sentences_of(document)[1:]], marks)
    starts, marks_in = [start for start, _ in spans], defaultdict(list)
    for group in marks:
        marks_in[bisect_right(starts, group.start) - 1].append(group)
    events_in = events_by_sentence(document, spans)
    is_narrowed = document.provenance and document.provenance.narrowed.keys() - {"min_score"}
    for number, (start, end) in enumerate(spans):
        if events_in[number] or not is_narrowed:
            yield "\n", ""
            yield from _marked(text, start, end, marks_in[number])
        for event in events_in[number]:
            yield from _event(event, index)
    yield from _entities(document.entities)


def _heading(
    document: Document, count: int, noun: str, more: Sequence[str] = ()
) -> Iterator[_Piece]:
    facts = [f"{count or 'no'} {noun}{'' if count == 1 else 's'}", *more]
    if document.meta.get("retracted") is True:
        facts.append("RETRACTED")
    yield _line(document.id), "bold"
    yield f" ({', '.join(facts)})", "dim"


def _marked(text: str, done: int, end: int, marks: Iterable[Group[Mark]]) -> Iterator[_Piece]:
    """Put triggers in brackets with their types, and entities in braces."""
    for group in marks:
        yield _shown(text[done : group.start]), ""
        words = _line(text[group.start : group.end])
        if types := list(dict.fromkeys(m.type for m in group.members if isinstance(m, Trigger))):
            style = colour(types[0]).terminal
            yield from (("[", style), (words, f"bold {style}"))
            yield f"|{_line(','.join(types))}]", style
        else:
            yield from (("{", "dim"), (words, "underline"), ("}", "dim"))
        done = group.end
    yield _shown(text[done:end].rstrip()), ""


def _event(event: Event, index: Mapping[str, Annotation]) -> Iterator[_Piece]:
    yield "\n  - ", ""
    if flags := certainty(event):
        yield from ((flags.upper(), "bold reverse"), (": ", ""))
    yield _line(event_in_words(event, index)), "bold"
    score = "" if event.score is None else f", {event.score:.2f}"
    yield f"  ({_line(event.type)}{score})", colour(event.type).terminal


def _entities(entities: Sequence[Entity]) -> Iterator[_Piece]:
    if entities:
        yield "\nEntities", "dim"
    for type, listed in entities_by_type(entities).items():
        known = ((words, ", ".join(filter(None, rest))) for words, *rest in listed)
        yield f"\n  {_line(type)}: ", "dim"
        yield _line("; ".join(f"{words} ({rest})" if rest else words for words, rest in known)), ""


def _line(text: str) -> str:
    return _shown(one_line(text))


def _shown(text: str) -> str:
    return without_controls(text).replace("\r\n", "\n").replace("\r", "\n")
