"""Standoff annotation: BioNLP (`.txt`, `.a1`, `.a2`) and brat (`.txt`, `.ann`)."""

import re
import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from biosift.errors import BiosiftWarning, InputError
from biosift.files.folders import ANNOTATION_SUFFIXES, annotation_files, walk
from biosift.files.source import (
    UNDECODED,
    Skipped,
    Source,
    check_encoding,
    open_source,
    undecodable,
)
from biosift.formats.readers import jsonl
from biosift.text.document import Document, Entity, Span, Trigger

# Editors turn tabs into spaces, so any white space may separate the fields.
_TEXT_BOUND = re.compile(
    r"(T\S*)\s+(\S+)\s+(\d{1,9} +\d{1,9}(?:;\d{1,9} +\d{1,9})*+)(?:\s(.*))?", re.ASCII
)
_EVENT = re.compile(r"E\S*\s+\S+:(T\S*)")
_NORMALISATION = re.compile(r"N\S*\s+\S+\s+(T\S*)\s+(\S+)")
_OTHER = re.compile(r"[AMNR]\S*\d\s|[#*]")


@dataclass(frozen=True, slots=True)
class _Mark:
    """A T line."""

    type: str
    spans: tuple[Span, ...]
    file: Path
    in_event: bool = False
    identifier: str | None = None


def read_corpus(path: Path, *, encoding: str = "utf-8-sig") -> list[Document]:
    """Read every annotated document under `path`. A trigger is a T line that an E line uses."""
    check_encoding(encoding)
    texts = [file for file in _files(path) if file.suffix.lower() == ".txt"]
    annotated = {file: found for file in texts if (found := annotation_files(file))}
    if not annotated:
        raise InputError(
            f"{path}: no standoff documents. Give a folder of .txt files, "
            "each with an .a2 (BioNLP) or .ann (brat) file of the same name."
        )
    if bare := [file for file in texts if file not in annotated]:
        _warn(f"{path}: left out {len(bare):,} .txt with no annotation file, such as {bare[0]}")
    known = {file for files in annotated.values() for file in files}
    if lone := [file for file in _files(path) if _is_annotation(file) and file not in known]:
        _warn(f"{path}: left out {len(lone):,} annotation files with no .txt, such as {lone[0]}")

    parsed = {}
    for file, files in annotated.items():
        text = _text(file, encoding)
        parsed[file] = text, _marks(files, text, encoding)
    has_events = any(mark.in_event for _, marks in parsed.values() for mark in marks)
    documents, split = [], Counter[str]()
    for file, (text, marks) in parsed.items():
        if not has_events:
            marks = _as_events(marks, _event_types(file.parent, encoding))
        split[file.stem] += sum(mark.in_event and len(mark.spans) > 1 for mark in marks)
        documents.append(replace(_document(file.stem, text, marks), meta={"source": str(file)}))
    _report_discontinuous(path, split)
    _refuse_repeats(path, documents)
    return documents


def read_predictions(path: Path, gold: Mapping[str, Document]) -> list[Document]:
    """Read standoff, JSON Lines, or a job's folder of it. `gold` supplies any absent text."""
    files = _files(path)
    if any(map(_is_annotation, files)):
        documents = list(_standoff_predictions(path, gold))
    else:
        outputs = [file for file in files if file == path or file.suffix == ".jsonl"]
        documents = [document for file in outputs for document in _jsonl_predictions(file, gold)]
    if not documents:
        raise InputError(f"{path}: no predictions. Give .a2 or .ann files, or JSON Lines.")
    _refuse_repeats(path, documents)
    for document in documents:
        expected = gold.get(document.id, document).text
        if any(expected[t.start : t.end] != t.text for t in document.triggers):
            raise InputError(
                f"{path}: the text of {document.id} differs from the gold text, so their offsets "
                "cannot be compared. Predict from the gold .txt files."
            )
    return documents


def recognises(source: Source) -> bool:
    return bool(source.path and source.suffix == ".txt" and annotation_files(source.path))


def read(source: Source) -> Iterator[Document | Skipped]:
    text = source.text()
    if UNDECODED.search(text):
        raise InputError(undecodable(source.encoding))
    marks = _marks(annotation_files(source.path), text, source.encoding) if source.path else []
    if source.path and marks and not any(mark.in_event for mark in marks):
        marks = _as_events(marks, _event_types(source.path.parent, source.encoding))
    yield _document(source.stem, text, marks)


def _standoff_predictions(path: Path, gold: Mapping[str, Document]) -> Iterator[Document]:
    groups: dict[Path, list[Path]] = {}
    for file in _files(path):
        if _is_annotation(file):
            groups.setdefault(file.with_suffix(".txt"), []).append(file)
    parsed = []
    for file, files in groups.items():
        if file.is_file():
            text = _text(file, "utf-8-sig")
        elif file.stem in gold:
            text = gold[file.stem].text
        else:
            _warn(f"{files[0]}: left out, because the gold documents have no {file.stem}")
            continue
        parsed.append((file, text, _marks(files, text, "utf-8-sig")))

    has_events = any(mark.in_event for _, _, marks in parsed for mark in marks)
    entity_types = {entity.type for document in gold.values() for entity in document.entities}
    entity_types -= {trigger.type for document in gold.values() for trigger in document.triggers}
    split = Counter[str]()
    for file, text, marks in parsed:
        if not has_events:  # a tagger's output: every T line is a trigger, unless it is an entity
            types = {mark.type for mark in marks if mark.file.suffix.lower() != ".a1"}
            marks = _as_events(marks, _event_types(file.parent, "utf-8") or types - entity_types)
        split[file.stem] += sum(mark.in_event and len(mark.spans) > 1 for mark in marks)
        yield _document(file.stem, text, marks)
    _report_discontinuous(path, split)


def _jsonl_predictions(path: Path, gold: Mapping[str, Document]) -> Iterator[Document]:
    with open_source(path) as source:
        number = 0
        try:
            for number, line in enumerate(source.lines(), 1):  # noqa: B007
                if line.strip():
                    record = jsonl.parse(line)
                    if not (id := jsonl.identifier(record.get("id"))):
                        raise InputError('it has no "id"; give it the gold file\'s stem')
                    if id in gold:
                        record.setdefault("text", gold[id].text)
                    if not (document := jsonl.with_triggers(record)).deleted:
                        yield document
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder. Check the path.")
    return list(walk(path)) if path.is_dir() else [path]


def _is_annotation(file: Path) -> bool:
    return file.suffix.lower() in ANNOTATION_SUFFIXES


def _text(file: Path, encoding: str) -> str:
    try:
        with open_source(file, encoding=encoding) as source:
            if not UNDECODED.search(text := source.text()):
                return text
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except UnicodeError:
        pass
    raise InputError(f"{file}: {undecodable(encoding)}")


def _marks(files: Sequence[Path], text: str, encoding: str) -> list[_Mark]:
    """Git on Windows turns a text's LF into CRLF, and leaves the offsets as they were."""
    try:
        return _parsed(files, text, encoding)
    except InputError as error:
        try:
            marks = _parsed(files, text.replace("\r\n", "\n"), encoding)
        except InputError:
            raise error from None
    breaks = [found.start() - before for before, found in enumerate(re.finditer("\r\n", text))]

    def moved(span: Span) -> Span:
        return span[0] + bisect_left(breaks, span[0]), span[1] + bisect_left(breaks, span[1])

    return [replace(mark, spans=tuple(map(moved, mark.spans))) for mark in marks]


def _parsed(files: Sequence[Path], text: str, encoding: str) -> list[_Mark]:
    marks: dict[tuple[Path, str], _Mark] = {}
    events, identifiers = {}, {}
    for file in files:
        for number, line in enumerate(re.split(r"\r\n?|\n", _text(file, encoding)), 1):
            where, line = f"{file}, line {number}", line.strip()
            if found := _TEXT_BOUND.fullmatch(line):
                mark = _Mark(found[2], _spans(found[3], found[4], text, where), file)
                if marks.setdefault((file, found[1]), mark) != mark:
                    raise InputError(f"{where}: {found[1]} is defined twice; renumber one")
            elif found := _EVENT.match(line):
                events[file, found[1]] = where
            elif found := _NORMALISATION.match(line):
                identifiers[found[1]] = found[2]
            elif line and not _OTHER.match(line):
                raise InputError(
                    f"{where}: {line[:60]!r} is not a standoff line; "
                    "write it like 'T1<tab>Growth 4 10<tab>growth' or 'E1<tab>Growth:T1'"
                )
    for (file, name), where in events.items():
        # A tagger may number its .a2 from T1 although the .a1 does too: the nearer one is meant.
        key = next(((home, name) for home in (file, *files) if (home, name) in marks), None)
        if key is None:
            raise InputError(f"{where}: the event's trigger {name} has no T line; add it")
        marks[key] = replace(marks[key], in_event=True)
    return [replace(mark, identifier=identifiers.get(name)) for (_, name), mark in marks.items()]


def _spans(offsets: str, quoted: str | None, text: str, where: str) -> tuple[Span, ...]:
    numbers = [int(number) for number in offsets.replace(";", " ").split()]
    spans = tuple(zip(numbers[::2], numbers[1::2], strict=True))
    if not all(start < end <= len(text) for start, end in spans):
        raise InputError(
            f"{where}: {offsets} is not a span of a text of {len(text):,} characters; "
            "correct the offsets"
        )
    actual = " ".join(text[start:end] for start, end in spans)
    if quoted and actual.split() != quoted.split():
        raise InputError(
            f"{where}: the text at {offsets} is {actual[:60]!r}, not {quoted[:60]!r}; correct "
            "the offsets, or undo any change to the .txt file's line ends or encoding"
        )
    return spans


def _event_types(folder: Path, encoding: str) -> set[str]:
    """The [events] section of the nearest annotation.conf, which brat also seeks upwards."""
    for parent in (folder.resolve(), *folder.resolve().parents):
        if (file := parent / "annotation.conf").is_file():
            section = re.search(r"(?ms)^\[events\](.*?)(?:^\[|\Z)", _text(file, encoding))
            return set(re.findall(r"(?m)^[ \t]*!?(\w\S*)", section[1])) if section else set()
    return set()


def _as_events(marks: Iterable[_Mark], types: set[str]) -> list[_Mark]:
    return [replace(mark, in_event=mark.type in types) for mark in marks]


def _document(id: str, text: str, marks: Iterable[_Mark]) -> Document:
    """A discontinuous trigger is stretched over its gaps; an entity stays in its fragments."""
    triggers = set()
    entities: dict[Entity, None] = {}
    for mark in marks:
        spans = _joined(mark.spans, text)
        if mark.in_event:
            start, end = spans[0][0], spans[-1][1]
            triggers.add(Trigger(start, end, text[start:end], mark.type))
        else:
            for start, end in spans:
                entities[Entity(start, end, text[start:end], mark.type, mark.identifier)] = None
    ordered = sorted(triggers, key=lambda trigger: (trigger.start, trigger.end, trigger.type))
    return Document(id, text, triggers=tuple(ordered), entities=tuple(entities))


def _joined(spans: Iterable[Span], text: str) -> list[Span]:
    """brat writes a span that crosses a line break as fragments with white space between."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _report_discontinuous(path: Path, split: Counter[str]) -> None:
    if split.total():
        _warn(
            f"{path}: {split.total():,} discontinuous triggers, as in {next(iter(+split))}, "
            "were read as one span from their first word to their last"
        )


def _refuse_repeats(path: Path, documents: Sequence[Document]) -> None:
    id, count = Counter(document.id for document in documents).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"{path}: {count} documents have the id {id}. Rename or remove the others."
        )


def _warn(message: str) -> None:
    warnings.warn(message, BiosiftWarning, stacklevel=3)
