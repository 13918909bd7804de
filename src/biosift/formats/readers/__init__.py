"""The table of input formats, and the reading of files and folders through it."""

import importlib
import os
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Protocol, cast

from biosift.errors import BiosiftWarning, InputError
from biosift.files.decoding import (
    DEFAULT_ENCODING,
    check_encoding,
    is_valid,
    printable_path,
    repaired,
    undecodable,
)
from biosift.files.folders import STDIN, expand_inputs
from biosift.files.source import Columns, Skipped, Source, open_source
from biosift.formats.parsing.unreadable import refusal
from biosift.formats.tally import Tally
from biosift.text.document import Document

__all__ = ["FORMATS", "STDIN", "Tally", "expand_inputs", "format_name", "read"]

# A format's name and its module. The first that recognises an input reads it.
FORMATS = {
    "pdf": "pdf",
    "xlsx": "xlsx",
    "brat": "standoff",
    "pubmed-xml": "pubmed_xml",
    "jats": "jats",
    "bioc-xml": "bioc_xml",
    "endnote-xml": "endnote_xml",
    "bioc-json": "bioc_json",
    "jsonl": "jsonl",
    "bibtex": "bibtex",
    "wos-text": "wos_text",
    "ris": "ris",
    "medline": "medline",
    "pubtator": "pubtator",
    "pubmed-text": "pubmed_text",
    "csv": "delimited",
    "text": "plain_text",
}
_ALIASES = {
    "abstract": "pubmed-text", "bioc": "bioc-xml", "excel": "xlsx", "json": "jsonl",
    "nbib": "medline", "nxml": "jats", "pmc": "jats", "pubmed": "pubmed-xml", "standoff": "brat",
    "tsv": "csv", "txt": "text", "bib": "bibtex", "biblatex": "bibtex", "endnote": "endnote-xml",
    "wos": "wos-text", "web-of-science": "wos-text", "isi": "wos-text", "ciw": "wos-text",
}  # fmt: skip
_MOST_NAMED = 10_000  # Python remembers each distinct warning, so more would only fill memory


class _Reader(Protocol):
    """What a format's module offers. `read` raises InputError where it cannot go on."""

    def recognises(self, source: Source) -> bool: ...
    def read(self, source: Source) -> Iterator[Document | Skipped]: ...


def read(
    *inputs: str | os.PathLike[str],
    format: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    id_column: str | None = None,
    title_column: str | None = None,
    abstract_column: str | None = None,
    deletions: bool = False,
    tally: Tally | None = None,
) -> Iterator[Document]:
    """Yield the documents in files, folders and standard input (`-`), in order and lazily.

    Each file's format is recognised by its content, unless `format` names it. A bad record is
    skipped with a BiosiftWarning and counted in `tally`; if no record at all can be used,
    InputError is raised. PubMed's deletions are yielded only with `deletions`.
    """
    check_encoding(encoding)
    name = None if format is None else format_name(format)
    columns = Columns(id_column, title_column, abstract_column)
    return _read(expand_inputs(inputs), name, encoding, columns, deletions, tally or Tally())


def format_name(spelling: str) -> str:
    """Return the key of FORMATS that a user means."""
    name = spelling.strip().lower().lstrip(".").replace("_", "-")
    if (name := _ALIASES.get(name, name)) not in FORMATS:
        raise InputError(f"{spelling!r} is not an input format. Choose from {', '.join(FORMATS)}.")
    return name


def _read(
    files: list[Path],
    format: str | None,
    encoding: str,
    columns: Columns,
    deletions: bool,
    tally: Tally,
) -> Iterator[Document]:
    usable, unusable, first_fault = 0, 0, ""
    for file in files:
        name = "stdin" if file is STDIN else printable_path(file)
        for record in _records(file, format, encoding, columns):
            if isinstance(record, Document):
                usable += 1
                tally.count(record)
                if deletions or not record.deleted:
                    yield record
            elif not record.where and len(files) == 1 and not (usable or tally.read):
                raise InputError(f"{name}: {record.cause}")
            else:
                unusable += 1
                tally.skipped += 1
                first_fault = first_fault or record.describe(name)
                if unusable <= _MOST_NAMED:
                    warnings.warn(f"skipped {record.describe(name)}", BiosiftWarning, stacklevel=2)
                elif unusable == _MOST_NAMED + 1:
                    message = (
                        f"over {_MOST_NAMED:,} records were skipped; the rest are only counted"
                    )
                    warnings.warn(message, BiosiftWarning, stacklevel=2)
    if unusable and not (usable or tally.read):
        raise InputError(f"no record could be read. The first fault is in {first_fault}")


def _records(
    file: Path, format: str | None, encoding: str, columns: Columns
) -> Iterator[Document | Skipped]:
    """Yield a file's records. A fault that ends the file comes last, so those before are kept."""
    number = 0
    try:
        path = None if file is STDIN else file
        with open_source(path, encoding=encoding, columns=columns) as source:
            format = format or _recognise(source)
            for record in _reader(format).read(source):
                number += 1
                yield record if isinstance(record, Skipped) else _completed(record, number, source)
        # A table has warned with its headings. An empty pipe is a search that found nothing.
        if not number and format not in ("csv", "xlsx") and (path or source.opening):
            state = f"holds no {format} record" if source.opening.strip() else "is empty"
            warnings.warn(f"{source.name} {state}", BiosiftWarning, stacklevel=3)
        return
    except InputError as error:
        cause = str(error)
    except UnicodeError:
        cause = undecodable(encoding)
    except MemoryError:
        cause = "there is not enough memory to read it; split it"
    except OSError as error:
        cause = f"it cannot be read ({error.strerror or error}); check the file and its permissions"
    yield Skipped(f"after record {number:,}" if number else "", cause)


def _recognise(source: Source) -> str:
    name = next(name for name in FORMATS if _reader(name).recognises(source))
    if name == "text" and (cause := refusal(source)):
        raise InputError(cause)
    return name


def _reader(name: str) -> _Reader:
    return cast(_Reader, importlib.import_module(f"{__name__}.{FORMATS[name]}"))


def _completed(document: Document, number: int, source: Source) -> Document | Skipped:
    if not is_valid([document.id, document.text, document.meta]):
        id = repaired(document.id[:80])
        where = f"record {number:,}" + (f" ({id})" if id else "")
        return Skipped(where, undecodable(source.codec))
    meta = document.meta
    if source.path and not document.deleted and "source" not in meta:
        meta = {**meta, "source": source.name}
    return replace(document, id=document.id or f"{source.stem}-{number}", meta=meta)
