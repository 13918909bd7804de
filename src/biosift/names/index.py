"""One part of the lexicon on disk: its records, and a sorted index of their names.

A record is one line of tab-separated fields: identifier, kind, standard name, facts, and then
its names, each as `source:name`. Facts are `name=value`, with spaces between them.

Each 64-bit number of the index holds a checksum of a form of a name, above that name's offset
in the records. Both files are mapped, so they open at once, and threads and processes share them.
"""

import mmap
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, cast
from zlib import crc32

from biosift.files.decoding import encoded
from biosift.names import spelling
from biosift.names.identifiers import Kind

Form = Literal["key", "bag", "stems"]
FORMS = {"key": spelling.key, "bag": spelling.bag, "stems": spelling.stems}
_SEEDS = {"key": 0, "bag": 1, "stems": 2, "identifier": 3}
_LONG_WORD = re.compile("[A-Za-z][a-z]{4}")


@dataclass(frozen=True, slots=True)
class Sense:
    """One thing that a `written` name can mean, and the `source` that says so."""

    identifier: str
    kind: Kind
    source: str
    written: str


@dataclass(frozen=True, slots=True)
class NameRecord:
    """One line of a part. `names` holds (source, name) pairs."""

    identifier: str
    kind: str
    name: str
    facts: dict[str, str]
    names: list[tuple[str, str]]

    @classmethod
    def from_line(cls, line: str) -> Self:
        identifier, kind, name, facts, *names = line.rstrip("\n").split("\t")
        return cls(
            identifier,
            kind,
            name,
            dict(fact.partition("=")[::2] for fact in facts.split()),
            [each.partition(":")[::2] for each in names],
        )

    def to_line(self) -> str:
        facts = " ".join(f"{name}={value}" for name, value in self.facts.items())
        names = (f"{source}:{name}" for source, name in self.names)
        return "\t".join((self.identifier, self.kind, self.name, facts, *names)) + "\n"


def write_index(lines: Iterable[str], folder: Path) -> None:
    """Write records and their index into an empty folder."""
    import numpy

    numbers, offset = array("Q"), 1
    with (folder / "records").open("wb") as records:
        records.write(b"\n")  # so that every record follows a line end
        for line in lines:
            fields = line.rstrip("\n").split("\t")
            identifier, kind = fields[:2]
            numbers.append(_checksum("identifier", identifier) << 32 | offset)
            for number, field in enumerate(fields):
                if number > 3:
                    name = field.partition(":")[2]
                    for form in _forms(identifier, kind, name):
                        numbers.append(_checksum(form, FORMS[form](name)) << 32 | offset)
                offset += len(field.encode()) + 1
            records.write("\t".join(fields).encode() + b"\n")
    numpy.frombuffer(numbers, "uint64").sort()
    (folder / "index").write_bytes(numbers)


class NameIndex:
    """Looks up what `write_index` wrote."""

    def __init__(self, folder: Path) -> None:
        self._records = _mapped(folder / "records")
        self._numbers = memoryview(_mapped(folder / "index")).cast("Q")

    def senses(self, form: Form, value: str) -> Iterator[Sense]:
        """Yield the senses of the names whose `form` is `value`."""
        records = self._records
        for offset in self._offsets(form, value):
            line = records[records.rfind(b"\n", 0, offset) + 1 : offset]
            field = records[offset : records.find(b"\n", offset)].partition(b"\t")[0]
            source, _, written = field.decode().partition(":")
            if source and FORMS[form](written) == value:  # two values can share a checksum
                identifier, kind, _ = line.decode().split("\t", 2)
                yield Sense(identifier, cast(Kind, kind), source, written)

    def records(self, identifier: str) -> Iterator[NameRecord]:
        for offset in self._offsets("identifier", identifier):
            line = self._records[offset : self._records.find(b"\n", offset)].decode()
            if line.startswith(identifier + "\t"):
                yield NameRecord.from_line(line)

    def _offsets(self, form: str, value: str) -> Iterator[int]:
        numbers, wanted = self._numbers, _checksum(form, value)
        at = bisect_left(numbers, wanted << 32)
        while at < len(numbers) and numbers[at] >> 32 == wanted:
            yield numbers[at] & 0xFFFFFFFF
            at += 1


def _forms(identifier: str, kind: str, name: str) -> tuple[Form, ...]:
    if kind == "disease":
        return "key", "bag", "stems"
    # The order of its parts is what tells one systematic chemical name from another.
    is_rare_chemical = kind == "chemical" and identifier.startswith("mesh:C")
    return ("key",) if is_rare_chemical or not _LONG_WORD.search(name) else ("key", "bag")


def _checksum(form: str, value: str) -> int:
    return crc32(encoded(value), _SEEDS[form])


def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
