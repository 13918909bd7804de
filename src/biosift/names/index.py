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
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, Self, cast
from zlib import crc32

from biosift.files.decoding import encoded
from biosift.names import spelling
from biosift.names.identifiers import Kind

Form = Literal["key", "bag", "stems"]
FORMS: dict[Form, Callable[[str], str]] = {
    "key": spelling.key,
    "bag": spelling.bag,
    "stems": spelling.stems,
}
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

    numbers, offset, lines = array("Q"), 1, iter(lines)
    with (folder / "records").open("wb") as records:
        records.write(b"\n")  # so that every record follows a line end
        while batch := list(islice(lines, 5000)):
            numbers.extend(_numbers(batch, offset))
            offset += records.write("".join(batch).encode())
    numpy.frombuffer(numbers, "uint64").sort()
    (folder / "index").write_bytes(numbers)


def _numbers(lines: list[str], offset: int) -> list[int]:
    """Return the index's numbers for some records, of which the first starts at `offset`."""
    identifiers, starts, offsets, diseases = [], [], [], []
    names: list[str] = []
    wordy: list[int] = []  # the places of the names that get a bag. `diseases` get stems too
    for line in lines:
        identifier, kind, _, _, *fields = line[:-1].split("\t")
        identifiers.append(identifier)
        starts.append(offset)
        offset += len(line.encode())
        # The order of its parts is what tells one systematic chemical name from another.
        is_systematic = kind == "chemical" and identifier.startswith("mesh:C")
        at = offset
        for field in reversed(fields):
            at -= len(field.encode()) + 1
            name = field.partition(":")[2]
            if kind == "disease":
                diseases.append(len(wordy))
            if kind == "disease" or (not is_systematic and _LONG_WORD.search(name)):
                wordy.append(len(names))
            names.append(name)
            offsets.append(at)
    bags = spelling.bags([names[n] for n in wordy]) if wordy else []
    stems = [spelling.stems_of_bag(bags[n]) for n in diseases]
    return [
        crc32(value.encode(), seed) << 32 | at
        for seed, values, places in (
            (_SEEDS["identifier"], identifiers, starts),
            (_SEEDS["key"], spelling.keys(names) if names else [], offsets),
            (_SEEDS["bag"], bags, [offsets[n] for n in wordy]),
            (_SEEDS["stems"], stems, [offsets[wordy[n]] for n in diseases]),
        )
        for value, at in zip(values, places, strict=True)
    ]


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

    def may_have(self, key: str) -> bool:
        """Say, from the index alone, whether a name has this key. One in 4,000 is a false yes."""
        return any(self._offsets("key", key))

    def records(self, identifier: str) -> Iterator[NameRecord]:
        for offset in self._offsets("identifier", identifier):
            line = self._records[offset : self._records.find(b"\n", offset)].decode()
            if line.startswith(identifier + "\t"):
                yield NameRecord.from_line(line)

    def _offsets(self, form: str, value: str) -> Iterator[int]:
        numbers, wanted = self._numbers, crc32(encoded(value), _SEEDS[form])
        at = bisect_left(numbers, wanted << 32)
        while at < len(numbers) and numbers[at] >> 32 == wanted:
            yield numbers[at] & 0xFFFFFFFF
            at += 1


def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
