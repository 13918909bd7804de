"""Gold data and a system's output, from files or from Python, checked against each other."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biosift.errors import BiosiftWarning, InputError
from biosift.evaluation import rows
from biosift.files.atomic import StrPath
from biosift.files.decoding import DEFAULT_ENCODING, printable_path
from biosift.files.folders import annotation_files
from biosift.files.source import open_source
from biosift.formats.readers import bioc_json, bioc_xml, pubtator, read
from biosift.formats.readers.standoff import read_corpus, read_predictions
from biosift.text.document import Document

# A path, or Documents. Predicted relations may also be rows.
Annotated = StrPath | Iterable[Document] | Iterable[tuple[Any, ...]]


@dataclass(frozen=True, slots=True)
class System:
    """A system's output for the gold documents. `name` stands for it in messages."""

    name: str
    documents: Sequence[Document]


def name_of(given: Annotated, otherwise: str) -> str:
    """Return a path as text, and `otherwise` for documents."""
    return printable_path(Path(given)) if isinstance(given, str | os.PathLike) else otherwise


def read_gold(given: Annotated, encoding: str) -> list[Document]:
    if not isinstance(given, str | os.PathLike):
        documents = _documents(_items(given), "gold")
    elif _is_pubtator_or_bioc(path := Path(given), encoding):
        documents = list(read(path, encoding=encoding))
    elif not path.is_file() or path.suffix.lower() == ".txt":
        documents = read_corpus(path, encoding=encoding)
    else:
        documents = read_predictions(path, {})
    return _each_once(documents, name_of(given, "gold"))


def read_system(given: Annotated, parameter: str, gold: Sequence[Document], layer: str) -> System:
    """Read one system's predictions of a `layer`, and warn of documents that either side lacks."""
    name, by_id = name_of(given, parameter), {document.id: document for document in gold}
    documents, are_rows = _predictions(given, name, by_id, layer)
    found = {document.id for document in _each_once(documents, name)}
    if documents and found.isdisjoint(by_id):
        raise InputError(
            f"{name}: none of its ids, such as {documents[0].id}, is a gold id, such as "
            f"{gold[0].id}. Predict from the gold files."
        )
    # A paper with no relation has no row.
    if not are_rows and (absent := [id for id in by_id if id not in found]):
        _warn(
            f"{name}: no prediction for {len(absent):,} of {len(gold):,} gold documents, such as "
            f"{absent[0]}. Their {layer} count as missed."
        )
    if extra := sorted(found - by_id.keys()):
        _warn(
            f"{name}: {len(extra):,} of its documents, such as {extra[0]}, are not in the gold "
            "data, and are not scored."
        )
    scored = [document for document in documents if document.id in by_id]
    for document in scored:
        if not _fits(document, by_id[document.id].text, layer):
            raise InputError(
                f"{name}: the text of {document.id} differs from the gold text, so their offsets "
                "cannot be compared. Predict from the gold files."
            )
    return System(name, scored)


def _predictions(
    given: Annotated, name: str, gold: Mapping[str, Document], layer: str
) -> tuple[list[Document], bool]:
    """Return the documents, and whether they were built from rows of relations."""
    if not isinstance(given, str | os.PathLike):
        items = _items(given)
        if layer == "relations" and all(hasattr(each, "_asdict") for each in items):
            return rows.documents((each._asdict() for each in items), name), True
        return _documents(items, name), False
    if (found := rows.read(path := Path(given))) is not None:
        if layer != "relations":
            raise InputError(
                f"{name}: it is a table, from which only relations can be scored. "
                "Give standoff or whole records in JSON Lines."
            )
        return rows.documents(found, name), True
    if _is_pubtator_or_bioc(path, DEFAULT_ENCODING):
        return list(read(path)), False
    return read_predictions(path, gold), False


def _items(given: Iterable[Any] | Document) -> list[Any]:
    return [given] if isinstance(given, Document) else list(given)


def _documents(items: Sequence[Any], name: str) -> list[Document]:
    for number, each in enumerate(items, 1):
        if not isinstance(each, Document):
            raise InputError(f"{name}: item {number} is a {type(each).__name__}, not a Document.")
    if not items:
        raise InputError(f"{name}: there are no documents. An iterator can be read only once.")
    return [each for each in items if not each.deleted]


def _each_once(documents: list[Document], name: str) -> list[Document]:
    for id, count in Counter(document.id for document in documents).most_common(1):
        if count > 1:
            raise InputError(
                f"{name}: {count} documents have the id {id}. Rename or remove the others."
            )
    return documents


def _fits(prediction: Document, text: str, layer: str) -> bool:
    """Tell whether the predicted marks stand on the same words in the gold text."""
    if prediction.text == text:
        return True
    marks = prediction.triggers + (() if layer == "triggers" else prediction.entities)
    return all(
        mark.end <= len(text)
        and (mark.fragments or text[mark.start : mark.end].split() == mark.text.split())
        for mark in marks
    )


def _is_pubtator_or_bioc(path: Path, encoding: str) -> bool:
    if not path.is_file() or annotation_files(path):
        return False
    try:
        with open_source(path, encoding=encoding) as source:
            return any(reader.recognises(source) for reader in (pubtator, bioc_xml, bioc_json))
    except InputError as error:
        raise InputError(f"{printable_path(path)}: {error}") from None


def _warn(message: str) -> None:
    warnings.warn(message, BiosiftWarning, stacklevel=2)
