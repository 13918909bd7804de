"""PMIDs as people give them: typed, pasted, in a list, or in a column of a table."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from biosift.errors import BiosiftWarning, InputError, option
from biosift.files.decoding import DEFAULT_ENCODING, is_valid, undecodable
from biosift.files.source import Columns, Skipped, Source, open_source
from biosift.formats.parsing import table
from biosift.formats.parsing.article import parse_pmid
from biosift.formats.parsing.layout import find_layout
from biosift.formats.readers import delimited, xlsx

_LABELLED = re.compile(r"\bPMID[:-]\s*(\d+)")
_GROUPED = re.compile(
    r"(?:^|[\r\n])[\"']?([1-9]\d?([, \xa0\u202f])\d{3}\2\d{3})[\"']? *(?![^\r\n])"
)


def listed_pmids(
    arguments: Iterable[str], *, encoding: str = DEFAULT_ENCODING, column: str | None = None
) -> list[str]:
    """Return the PMIDs that the arguments hold, or that their files do. `-` is standard input."""
    pmids: list[str] = []
    for argument in arguments:
        is_file = os.path.exists(argument) and not parse_pmid(argument)  # noqa: PTH110
        try:
            if argument == "-" or is_file:
                path = Path(argument) if is_file and argument != "-" else None
                with open_source(path, encoding=encoding, columns=Columns(id=column)) as source:
                    if not (found := list(_in_file(source))):
                        raise InputError("it lists no PMIDs")
                pmids += found
            else:
                pmids += _in_text(argument)
        except UnicodeError:
            raise InputError(f"{_named(argument)}: {undecodable(encoding)}") from None
        except InputError as error:
            raise InputError(f"{_named(argument)}: {error}") from None
    if not pmids:
        raise InputError(
            f"{option('pmid')} is empty. Give PMIDs such as 31452104, or a file that lists them."
        )
    return pmids


def _named(argument: str) -> str:
    return f"{option('pmid')} {argument[:200]}"


def _in_text(text: str) -> Iterator[str]:
    if grouped := _GROUPED.search(text):
        raise InputError(
            f"{grouped[1]!r} could be one PMID or three. Write {parse_pmid(grouped[1])}, "
            "or put semicolons between them."
        )
    for word in re.split(r"[\s,;]+", re.sub(r"(?i)\bpmids?\b:?", " ", text)):
        if pmid := parse_pmid(word.strip("\"'")):
            yield pmid
        elif word:
            raise InputError(
                f"{word[:60]!r} is not a PMID. Give numbers such as 31452104, or a file of them."
            )


def _in_file(source: Source) -> Iterator[str]:
    if xlsx.recognises(source):
        tables = xlsx.tables(source)
    elif find_layout(source):
        tables = delimited.tables(source)
    else:
        if not is_valid(text := source.text()) or "\0" in text:
            raise InputError(undecodable(source.codec))
        try:
            yield from list(_in_text(text))
        except InputError:
            if not (labelled := _LABELLED.findall(text)):  # citations, as in PubMed's summary
                raise
            yield from labelled
        return
    for header, rows in tables:
        field = "id" if header.is_id_named else "pmid"
        if field not in header.columns:
            raise InputError(f"it has no PMID column; name one with {option('id_column')}")
        without = []
        for row in rows:
            if isinstance(row, Skipped):
                raise InputError(f"{row.where}: {row.cause}")
            if pmid := parse_pmid(table.fields(row.cells, header).get(field, "")):
                yield pmid
            elif table.is_data(row.cells, header):
                without.append(row.where)
        if without:
            message = f"{source.name}, {without[0]}: left out, as it has no PMID"
            message += f" ({len(without):,} rows in all)" if without[1:] else ""
            warnings.warn(message, BiosiftWarning, stacklevel=2)
