"""Documents with their annotations, in the formats that people's tools open.

A format is a module with `write(documents, file)`, and a row of `FORMATS`.
"""

import gzip
import importlib
import io
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal

from biosift.errors import BiosiftWarning, InputError, option
from biosift.files.atomic import StrPath, atomic_file, check_output, is_stream
from biosift.files.decoding import encoded
from biosift.text.document import Document


@dataclass(frozen=True, slots=True)
class Format:
    writer: str  # module.function in this package, imported on first use
    suffixes: tuple[str, ...]
    kind: Literal["text", "binary", "folder"] = "text"


FORMATS = {
    "text": Format("highlighted.write", (".txt",)),
    "jsonl": Format("jsonl.write", (".jsonl", ".ndjson")),
    "html": Format("report.write", (".html", ".htm")),
    "xlsx": Format("xlsx.write", (".xlsx",), "binary"),
    "csv": Format("rows.write_csv", (".csv",)),
    "tsv": Format("rows.write_tsv", (".tsv",)),
    "standoff": Format("standoff.write_bionlp", (), "folder"),
    "brat": Format("standoff.write_brat", (), "folder"),
    "pubtator": Format("pubtator.write", (".pubtator", ".pubtator.txt")),
    "bioc-xml": Format("bioc.write_xml", (".xml",)),
    "bioc-json": Format("bioc.write_json", (".json",)),
}
GZIP_LEVEL = 6


def write(
    documents: Iterable[Document], destination: StrPath | IO[Any], format: str | None = None
) -> None:
    """Write to a path, where the result appears atomically, or to an open stream.

    Without `format`, a path's extension picks it; a terminal gets highlighted text, and any
    other stream JSON Lines. A path that ends in `.gz` is compressed.
    """
    name = choose_format(destination, format)
    kind, (module, function) = FORMATS[name].kind, FORMATS[name].writer.split(".")
    writer = getattr(importlib.import_module(f"{__name__}.{module}"), function)
    if name != "jsonl":
        documents = _without_deletions(documents, name)

    is_path = isinstance(destination, str | os.PathLike)
    with opened(destination, kind) as target:
        writer(documents if is_path else _flushing(documents, target), target)


@contextmanager
def opened(destination: StrPath | IO[Any], kind: str) -> Iterator[Any]:
    """Yield what a writer of this `kind` takes: a text stream, a binary one or a folder's path."""
    if not isinstance(destination, str | os.PathLike):
        with _adapted(destination, kind) as stream:
            yield stream
    elif kind == "folder":
        yield Path(destination)
    else:
        check_output(destination)
        with (
            atomic_file(destination) as file,
            compressed(file, is_zipped(destination)) as binary,
            _adapted(binary, kind) as stream,
        ):
            yield stream


def choose_format(
    destination: StrPath | IO[Any],
    format: str | None = None,
    formats: Mapping[str, Format] = FORMATS,
) -> str:
    """Return the name of the format that `write` would use, or raise InputError."""
    if format is None:
        if isinstance(destination, str | os.PathLike):
            return _by_suffix(Path(destination), formats)
        return "text" if destination.isatty() else "jsonl"
    name = format.strip().lower().replace("_", "-")
    if name not in formats:
        raise InputError(f"There is no output format {format!r}. Choose from {', '.join(formats)}.")
    if not isinstance(destination, str | os.PathLike):
        where = option("destination")
        if formats[name].kind == "folder":
            raise InputError(f"{name} is a folder of files. Name the folder with {where}.")
        if formats[name].kind == "binary" and destination.isatty():
            raise InputError(f"A terminal cannot show {name}. Name a file with {where}.")
    return name


def is_zipped(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".gz"


def _by_suffix(path: Path, formats: Mapping[str, Format]) -> str:
    names = {suffix: name for name, format in formats.items() for suffix in format.suffixes}
    for suffix in sorted(names, key=len, reverse=True):
        if path.name.lower().removesuffix(".gz").endswith(suffix):
            return names[suffix]
    if is_stream(path):
        return "jsonl"
    usual = ", ".join(format.suffixes[0] for format in formats.values() if format.suffixes)
    folders = " or ".join(
        option("format", name, of="write") for name in formats if formats[name].kind == "folder"
    )
    raise InputError(
        f"The name {path} does not say which format to write. End it in one of {usual}, "
        f"or name the format with {option('format', of='write')}"
        + (f" (a folder takes {folders})." if folders else ".")
    )


def _without_deletions(documents: Iterable[Document], name: str) -> Iterator[Document]:
    for document in documents:
        if document.deleted:
            message = f"A deleted PMID was left out, because {name} cannot say so. jsonl can."
            warnings.warn(message, BiosiftWarning, stacklevel=2)
        else:
            yield document


def _flushing(documents: Iterable[Document], stream: IO[Any]) -> Iterator[Document]:
    """Flush after each document, so the next program in a pipe has it while we await more."""
    for document in documents:
        yield document
        stream.flush()


@contextmanager
def compressed(file: IO[bytes], zipped: bool) -> Iterator[Any]:
    if zipped:  # no name and no time in the header, so equal content gives equal bytes
        with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as zipper:
            yield zipper
    else:
        yield file


@contextmanager
def _adapted(stream: Any, kind: str) -> Iterator[IO[Any]]:
    """Yield `stream` as the text or binary stream that a format needs, and leave it open."""
    takes_text = hasattr(stream, "encoding")
    if takes_text == (kind == "text"):
        yield stream
    elif takes_text:
        if not hasattr(stream, "buffer"):
            raise InputError("This format is binary. Give a path or a binary stream.")
        stream.flush()
        yield stream.buffer
    else:
        yield _Encoder(stream)  # type: ignore[misc]
    stream.flush()


class _Encoder(io.TextIOBase):
    """Unlike TextIOWrapper, it holds no buffer, and does not close the stream when collected."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(encoded(text))
        return len(text)
