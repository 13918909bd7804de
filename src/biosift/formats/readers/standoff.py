"""Standoff annotation: BioNLP (`.txt`, `.a1`, `.a2`) and brat (`.txt`, `.ann`)."""

import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from biosift.errors import BiosiftWarning, InputError
from biosift.files.decoding import DEFAULT_ENCODING, check_encoding, is_valid, undecodable
from biosift.files.folders import ANNOTATION_SUFFIXES, annotation_files, walk
from biosift.files.output_folder import RECEIPT
from biosift.files.source import Skipped, Source, open_source
from biosift.formats.parsing.standoff import Standoff, parse
from biosift.formats.readers import jsonl
from biosift.formats.record import record_id
from biosift.text.document import Document

_FAULTS_NAMED = 20


def read_corpus(path: Path, *, encoding: str = DEFAULT_ENCODING) -> list[Document]:
    """Read every annotated document under `path` as gold: with no scores, even if it has notes.

    A damaged document is left out, with a warning.
    """
    check_encoding(encoding)
    texts, groups = _grouped(_files(path))
    annotated = {file: groups[stem] for stem, file in texts.items() if stem in groups}
    if not path.is_dir() and texts and (beside := annotation_files(path)):
        annotated = {path: beside}
    if not annotated:
        raise InputError(
            f"{path}: no standoff documents. Give a folder of .txt files, "
            "each with an .a2 (BioNLP) or .ann (brat) file of the same name."
        )
    if bare := [file for file in texts.values() if file not in annotated]:
        _warn(f"{path}: left out {len(bare):,} .txt with no annotation file, such as {bare[0]}")
    if lone := [file for stem, files in groups.items() if stem not in texts for file in files]:
        _warn(f"{path}: left out {len(lone):,} annotation files with no .txt, such as {lone[0]}")

    parsed, documents, faults = {}, [], list[InputError]()
    for file, files in annotated.items():
        with _noting(faults):
            parsed[file] = _parse(_text(file, encoding), files, encoding)
    has_events, configured = any(lines.events for lines in parsed.values()), cache(_event_types)
    for file, lines in parsed.items():
        types = () if has_events else configured(file.parent, encoding)
        with _noting(faults):
            document = lines.document(file.stem, trigger_types=types)
            document = _as_gold(document) if lines.notes else document
            documents.append(replace(document, meta={"source": str(file)}))
    _report(path, documents, faults)
    _refuse_repeats(path, documents)
    return documents


def read_predictions(path: Path, gold: Mapping[str, Document]) -> list[Document]:
    """Read standoff, JSON Lines, or a job's folder of it.

    `gold` supplies any absent text, and the given entities that a lone .a2 file refers to.
    """
    files = _files(path)
    if any(map(_is_annotation, files)):
        documents = _standoff_predictions(path, files, gold)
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
    if not is_valid(text):
        raise InputError(undecodable(source.codec))
    lines = _parse(text, annotation_files(source.path) if source.path else [], source.encoding)
    types = set()
    if source.path and lines.marks and not lines.events:
        types = _event_types(source.path.parent, source.encoding)
    document = lines.document(source.stem, trigger_types=types)
    yield _with_excerpt_mark(document, source.path) if source.path else document


def _with_excerpt_mark(document: Document, file: Path) -> Document:
    """Give a sentence that was exported the id of its paper. The folder's receipt lists them."""
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        receipt_file = file.parent.absolute() / RECEIPT
        receipt = _receipt(receipt_file, receipt_file.stat().st_mtime_ns)
        place = dict(zip(("start", "end"), receipt["excerpts"][file.stem] or (), strict=False))
        id = str(receipt["renamed"].get(file.stem, file.stem))
        return replace(document, id=id, meta={"excerpt": place})
    return document


@lru_cache(maxsize=1)
def _receipt(file: Path, _changed: int) -> Any:
    return json.loads(file.read_bytes())


def _as_gold(document: Document) -> Document:
    return replace(
        document,
        entities=tuple(replace(each, score=None) for each in document.entities),
        triggers=tuple(replace(each, score=None) for each in document.triggers),
        events=tuple(replace(each, score=None) for each in document.events),
        relations=tuple(each for each in document.relations if each.score is None),
    )


def _standoff_predictions(
    path: Path, listed: Iterable[Path], gold: Mapping[str, Document]
) -> list[Document]:
    parsed, documents, faults = {}, [], list[InputError]()
    for stem, files in _grouped(listed)[1].items():
        file = Path(f"{stem}.txt")
        if not file.is_file() and file.stem not in gold:
            _warn(f"{files[0]}: left out, because the gold documents have no {file.stem}")
            continue
        with _noting(faults):
            text = _text(file, DEFAULT_ENCODING) if file.is_file() else gold[file.stem].text
            parsed[file] = _parse(text, files, DEFAULT_ENCODING)

    has_events, configured = any(lines.events for lines in parsed.values()), cache(_event_types)
    entity_types = {entity.type for document in gold.values() for entity in document.entities}
    entity_types -= {trigger.type for document in gold.values() for trigger in document.triggers}
    for file, lines in parsed.items():
        types = set()
        if not has_events:  # a tagger's output: every T line is a trigger, unless it is an entity
            types = (
                configured(file.parent, DEFAULT_ENCODING)
                or lines.types(besides=".a1") - entity_types
            )
        known = gold[file.stem].entities if file.stem in gold else ()
        is_alone = all(each.suffix.lower() == ".a2" for each in lines.files)
        given = [entity for entity in known if is_alone and not entity.site]
        with _noting(faults):
            documents.append(lines.document(file.stem, trigger_types=types, given=given))
    _report(path, documents, faults)
    return documents


def _jsonl_predictions(path: Path, gold: Mapping[str, Document]) -> Iterator[Document]:
    with open_source(path) as source:
        number = 0
        try:
            for number, line in enumerate(source.lines(), 1):  # noqa: B007
                if line.strip():
                    record = jsonl.parse(line)
                    if not (id := record_id(record.get("id"))):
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
            if is_valid(text := source.text()):
                return text
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except UnicodeError:
        pass
    raise InputError(f"{file}: {undecodable(encoding)}")


def _grouped(files: Iterable[Path]) -> tuple[dict[str, Path], dict[str, list[Path]]]:
    """Return the texts and the annotation files, each by its path without the suffix."""
    texts, groups = {}, defaultdict(list)
    for file in files:
        stem = str(file).removesuffix(file.suffix)
        if file.suffix.lower() == ".txt":
            texts[stem] = file
        elif _is_annotation(file):
            groups[stem].append(file)
    return texts, {stem: sorted(g, key=lambda f: f.suffix.lower()) for stem, g in groups.items()}


def _parse(text: str, files: Iterable[Path], encoding: str) -> Standoff:
    return parse(text, {file: _text(file, encoding) for file in files})


def _event_types(folder: Path, encoding: str) -> set[str]:
    """The [events] section of the nearest annotation.conf, which brat also seeks upwards."""
    for parent in (folder.resolve(), *folder.resolve().parents):
        if (file := parent / "annotation.conf").is_file():
            section = re.search(r"(?ms)^\[events\](.*?)(?:^\[|\Z)", _text(file, encoding))
            return set(re.findall(r"(?m)^[ \t]*!?(\w\S*)", section[1])) if section else set()
    return set()


@contextmanager
def _noting(faults: list[InputError]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        faults.append(error)


def _report(path: Path, documents: Sequence[Document], faults: Sequence[InputError]) -> None:
    """Name each damaged document, or fail if no other is left."""
    if faults and not documents:
        raise faults[0]
    for fault in faults[:_FAULTS_NAMED]:
        _warn(f"{fault}. The document was left out.")
    if rest := faults[_FAULTS_NAMED:]:
        _warn(f"{path}: left out {len(rest):,} more damaged documents")
    if split := [each.id for each in documents for trigger in each.triggers if trigger.fragments]:
        _warn(
            f"{path}: {len(split):,} discontinuous triggers, as in {split[0]}, "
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
