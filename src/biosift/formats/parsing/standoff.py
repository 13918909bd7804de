"""The lines of one document's standoff files, as its annotations."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from biosift.errors import InputError
from biosift.formats.record import finite, from_record, to_record
from biosift.formats.references import in_cycle
from biosift.text.annotations import Argument, Entity, Event, Link, Span, Trigger
from biosift.text.document import Document, unused_ids

NOTE = "biosift "  # starts a note whose JSON holds what standoff has no line for
_NOTED: dict[str, Any] = {
    "score": int | float,
    "name": str,
    "identifier": str,
    "type": str,
    "site": bool,
}
# Editors turn tabs into spaces, so any white space may separate the fields.
_TEXT_BOUND = re.compile(
    r"(T\S*)\s+(\S+)\s+(\d{1,9} +\d{1,9}(?:;\d{1,9} +\d{1,9})*+)(?:\s(.*))?", re.ASCII
)
_EVENT = re.compile(r"(E\S*)\s+(\S+):(T\S*)(.*)")
_OTHER = re.compile(r"[AMNR]\S*\d\s|\*")
_MODIFIERS = {
    "negation": "negated", "negated": "negated",
    "speculation": "speculated", "speculated": "speculated",
}  # fmt: skip


class _Key(NamedTuple):
    """A tagger may number its .a2 from T1 although the .a1 does too, so an id has a file."""

    file: int
    id: str


class _Line(NamedTuple):
    file: int
    number: int
    fields: list[str]


class _TextBound(NamedTuple):
    type: str
    spans: tuple[Span, ...]


@dataclass
class Standoff:
    """One document's lines, sorted by kind. Make one with `parse`."""

    text: str
    files: Sequence[Path]
    marks: dict[_Key, _TextBound] = field(default_factory=dict)
    events: dict[_Key, _Line] = field(default_factory=dict)  # fields: type, trigger, arguments
    others: list[_Line] = field(default_factory=list)
    notes: list[tuple[str, dict[str, Any]]] = field(default_factory=list)  # by the target's id

    def types(self, *, besides: str) -> set[str]:
        """Return the types of the T lines in the files whose suffix is not `besides`."""
        suffixes = [file.suffix.lower() for file in self.files]
        return {mark.type for key, mark in self.marks.items() if suffixes[key.file] != besides}

    def document(
        self, id: str, *, trigger_types: Iterable[str] = (), given: Iterable[Entity] = ()
    ) -> Document:
        """Follow the ids. A trigger is a T line that an E line uses, or one of `trigger_types`.

        `given` are the entities of an absent .a1 file. Only those that a line uses are kept.
        """
        document = _Builder(self, set(trigger_types), given).document(id)
        return _with_notes(document, self.notes) if self.notes else document

    def fault(self, file: int, number: int, cause: str) -> InputError:
        return InputError(f"{self.files[file]}, line {number}: {cause}")


def parse(text: str, contents: Mapping[Path, str]) -> Standoff:
    """Sort the lines of the files' `contents`, and check each T line against the text."""
    try:
        return _parsed(text, contents)
    except InputError as error:
        # Git on Windows turns a text's LF into CRLF, and leaves the offsets as they were.
        try:
            found = _parsed(text.replace("\r\n", "\n"), contents)
        except InputError:
            raise error from None
    breaks = [each.start() - before for before, each in enumerate(re.finditer("\r\n", text))]

    def moved(span: Span) -> Span:
        return span[0] + bisect_left(breaks, span[0]), span[1] + bisect_left(breaks, span[1])

    marks = {k: _TextBound(m.type, tuple(map(moved, m.spans))) for k, m in found.marks.items()}
    return replace(found, text=text, marks=marks)


def _parsed(text: str, contents: Mapping[Path, str]) -> Standoff:
    result = Standoff(text, list(contents))
    for file, content in enumerate(contents.values()):
        for number, line in enumerate(re.split(r"\r\n?|\n", content), 1):
            try:
                _add(result, file, number, line.strip())
            except InputError as error:
                raise result.fault(file, number, str(error)) from None
    return result


def _add(result: Standoff, file: int, number: int, line: str) -> None:
    if found := _TEXT_BOUND.fullmatch(line):
        mark = _TextBound(found[2], _spans(found[3], found[4], result.text))
        if result.marks.setdefault(_Key(file, found[1]), mark) != mark:
            raise InputError(f"{found[1]} is defined twice; renumber one")
    elif found := _EVENT.match(line):
        event = _Line(file, number, [found[2], found[3], *found[4].split()])
        if result.events.setdefault(_Key(file, found[1]), event).fields != event.fields:
            raise InputError(f"{found[1]} is defined twice; renumber one")
    elif line.startswith("#"):
        with suppress(ValueError, RecursionError):  # anything else is a person's own note
            _, _, target, note = line.split(None, 3)
            if note.startswith(NOTE + "{"):
                details = json.loads(note[len(NOTE) :], parse_constant=finite, parse_float=finite)
                result.notes.append((target, details))
    elif _OTHER.match(line):
        result.others.append(_Line(file, number, line.split()))
    elif line:
        raise InputError(
            f"{line[:60]!r} is not a standoff line; "
            "write it like 'T1<tab>Growth 4 10<tab>growth' or 'E1<tab>Growth:T1'"
        )


def _spans(offsets: str, quoted: str | None, text: str) -> tuple[Span, ...]:
    numbers = [int(number) for number in offsets.replace(";", " ").split()]
    spans = tuple(zip(numbers[::2], numbers[1::2], strict=True))
    if not all(start < end <= len(text) for start, end in spans):
        raise InputError(
            f"{offsets} is not a span of a text of {len(text):,} characters; correct the offsets"
        )
    actual = " ".join([text[start:end] for start, end in spans])
    if quoted and actual != quoted and actual.split() != quoted.split():
        raise InputError(
            f"the text at {offsets} is {actual[:60]!r}, not {quoted[:60]!r}; correct "
            "the offsets, or undo any change to the .txt file's line ends or encoding"
        )
    return spans


def _joined(spans: Iterable[Span], text: str) -> list[Span]:
    """Join fragments with only white space between, as brat writes a span over two lines."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


class _Builder:
    """Resolves the references of a `Standoff`."""

    def __init__(self, lines: Standoff, trigger_types: set[str], given: Iterable[Entity]) -> None:
        self._lines, self._absent = lines, len(lines.files)
        self._given = {_Key(self._absent, entity.id): entity for entity in given}
        self._used: set[_Key] = set()
        self._ids = _unique_ids([*self._given, *lines.marks, *lines.events])
        noted = {id for id, details in lines.notes if details.get("trigger") is True}
        self._triggers = {
            key
            for key, mark in lines.marks.items()
            if mark.type in trigger_types or key.id in noted
        }
        for line in lines.events.values():
            self._triggers.add(self._trigger_of(line))
        self._entities: dict[_Key, Entity] = {}
        self._events: dict[_Key, Event] = {}
        self._links: list[Link] = []

    def document(self, id: str) -> Document:
        triggers = self._read_marks()
        for key, line in self._lines.events.items():
            trigger = self._ids[self._trigger_of(line)]
            arguments = self._arguments(line, line.fields[2:])
            self._events[key] = Event(self._ids[key], line.fields[0], trigger, arguments)
        if looped := in_cycle(self._events.values()):
            key = next(key for key, event in self._events.items() if event.id == looped)
            cause = f"{key.id} is among its own arguments, in a cycle; remove one of them"
            raise self._fault(self._lines.events[key], cause)
        for line in self._lines.others:
            self._read_other(line)
        given = [entity for key, entity in self._given.items() if key in self._used]
        document = Document(
            id,
            self._lines.text,
            entities=(*given, *self._entities.values()),
            triggers=tuple(sorted(triggers, key=lambda each: (each.start, each.end, each.type))),
            events=tuple(self._events.values()),
            links=tuple(self._links),
        )
        return document.filtered(lambda _: True) if given else document

    def _read_marks(self) -> Iterable[Trigger]:
        """Fill in the entities, and return the triggers. One that is listed twice counts once."""
        text, triggers = self._lines.text, dict[Trigger, Trigger]()
        is_a2 = [file.suffix.lower() == ".a2" for file in self._lines.files]
        for key, (type, spans) in self._lines.marks.items():
            parts = tuple(_joined(spans, text)) if len(spans) > 1 else spans
            start, end, id = parts[0][0], parts[-1][1], self._ids[key]
            marked, fragments = (start, end, text[start:end], type), parts if parts[1:] else ()
            if key in self._triggers:
                trigger = Trigger(*marked, id=id, fragments=fragments)
                self._ids[key] = triggers.setdefault(trigger, trigger).id
            else:
                site = is_a2[key.file]
                self._entities[key] = Entity(*marked, id=id, fragments=fragments, site=site)
        return triggers

    def _read_other(self, line: _Line) -> None:
        """Read an attribute, a relation, a normalisation or an Equiv. Pass over any other line."""
        if len(line.fields) < 3:
            return
        id, kind, *rest = line.fields
        if id[0] in "AM" and (modifier := _MODIFIERS.get(kind.lower())):
            key = self._find(line, rest[0])
            if key in self._events and "".join(rest[1:]).lower() not in ("false", "no"):
                event = self._events[key]
                self._events[key] = replace(
                    event,
                    negated=event.negated or modifier == "negated",
                    speculated=event.speculated or modifier == "speculated",
                )
        elif id[0] == "R":
            self._links.append(Link(kind, self._arguments(line, rest), id))
        elif id[0] == "N" and len(rest) > 1:
            # BioNLP 2013 names the two fields: Annotation:T1 Referent:GO:0005634.
            key = self._find(line, rest[0].removeprefix("Annotation:"))
            if key in self._entities:
                identifier = rest[1].removeprefix("Referent:")
                self._entities[key] = replace(self._entities[key], identifier=identifier)
        elif id == "*" and kind == "Equiv":
            keys = [key for name in rest if (key := self._find(line, name)) in self._entities]
            for key in keys:
                others = (self._ids[other] for other in keys if other != key)
                same = tuple(sorted({*self._entities[key].equivalents, *others}, key=_by_number))
                self._entities[key] = replace(self._entities[key], equivalents=same)
        elif id == "*":  # another of brat's symmetric relations
            pairs = [f"Arg{number}:{name}" for number, name in enumerate(rest, 1)]
            self._links.append(Link(kind, self._arguments(line, pairs)))

    def _arguments(self, line: _Line, pairs: Iterable[str]) -> tuple[Argument, ...]:
        arguments = []
        for pair in pairs:
            role, _, id = pair.rpartition(":")
            if not (role and id):
                raise self._fault(line, f"{pair[:60]!r} is no argument; write it like 'Theme:T1'")
            arguments.append(Argument(role, self._ids[self._find(line, id)]))
        return tuple(arguments)

    def _trigger_of(self, line: _Line) -> _Key:
        for key in self._candidates(line, line.fields[1]):
            if key in self._lines.marks:
                return key
        raise self._fault(line, f"the event's trigger {line.fields[1]} has no T line; add it")

    def _find(self, line: _Line, id: str) -> _Key:
        """Return the nearest line with this id, where an entity comes before a trigger."""
        if not (keys := self._candidates(line, id)):
            raise self._fault(line, f"no line defines {id[:60]}; add it, or remove its use")
        self._used.add(key := min(keys, key=self._triggers.__contains__))
        return key

    def _candidates(self, line: _Line, id: str) -> list[_Key]:
        files = (line.file, *range(self._absent + 1))
        return [key for file in files if (key := _Key(file, id)) in self._ids]

    def _fault(self, line: _Line, cause: str) -> InputError:
        return self._lines.fault(line.file, line.number, cause)


def _by_number(id: str) -> tuple[int, str]:
    return len(id), id


def _with_notes(document: Document, notes: Iterable[tuple[str, dict[str, Any]]]) -> Document:
    """Add what the notes say. A note on something that a curator has removed counts for nothing."""
    record: dict[str, Any] = to_record(document) | {"relations": []}
    marks = {item["id"]: item for key in ("entities", "triggers") for item in record.get(key, ())}
    items = marks | {item["id"]: item for item in record.get("events", ())}
    for id, details in notes:
        match details.get("relation"):
            case {"agent": str(agent), "target": str(target)} if agent in marks and target in marks:
                record["relations"].append(details["relation"])
        fitting = {key: details[key] for key in _NOTED if isinstance(details.get(key), _NOTED[key])}
        items.get(id, {}).update(fitting)
    return replace(from_record(record, own=True), meta={})


def _unique_ids(keys: Sequence[_Key]) -> dict[_Key, str]:
    """Let the first line with an id keep it, and give the later ones new ids."""
    free = {letter: unused_ids(letter, (key.id for key in keys)) for letter in "TE"}
    ids, seen = {}, set()
    for key in keys:
        ids[key] = next(free[key.id[0]]) if key.id in seen else key.id
        seen.add(key.id)
    return ids
