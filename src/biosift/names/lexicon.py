"""The bundled lexicon, which is unpacked into the cache once and then looked up on disk."""

import lzma
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import cast
from zlib import crc32

from biosift.files.cache import cached
from biosift.names import spelling
from biosift.names.identifiers import Kind
from biosift.names.index import Form, NameIndex, NameRecord, Sense, write_index

DATA = Path(__file__).with_name("data")
ADDITIONS, USAGE, VOCABULARIES = "additions.txt", "usage.tsv.xz", "vocabularies.tsv.xz"
ORDINARY = "word"  # the kind, and the identifier's prefix, of ordinary English words
UNLINKED = "none"  # the identifier of names that mean nothing in the lexicon
_OPENING = threading.Lock()


@dataclass(frozen=True, slots=True)
class Concept:
    """A thing that has an identifier.

    `members` are a family's direct members, and `namesakes` the families that bear a gene's
    former symbol. `papers` counts the training abstracts that mention it.
    """

    identifier: str
    kind: Kind
    name: str
    names: tuple[tuple[str, str], ...]  # (source, name)
    members: tuple[str, ...] = ()
    namesakes: tuple[str, ...] = ()
    is_drug: bool = False
    papers: int = 0


class Lexicon:
    """Names and what they mean. Where its parts differ on a concept, the first is right."""

    def __init__(self, parts: Sequence[NameIndex]) -> None:
        self._parts = parts
        self.senses = lru_cache(maxsize=8192)(self._senses)
        self.concept = lru_cache(maxsize=4096)(self._concept)
        self.members = lru_cache(maxsize=256)(self._members)

    def may_have(self, key: str) -> bool:
        """Say quickly whether a name may have this key. A no is certain."""
        return any(part.may_have(key) for part in self._parts)

    def is_ordinary(self, word: str) -> bool:
        """Say whether a word is common in prose, and there is seldom a name."""
        return any(
            each.kind == cast(Kind, ORDINARY) for each in self.senses("key", spelling.key(word))
        )

    def _senses(self, form: Form, value: str) -> tuple[Sense, ...]:
        return tuple(each for part in self._parts for each in part.senses(form, value) if value)

    def _concept(self, identifier: str) -> Concept | None:
        records = [record for part in self._parts for record in part.records(identifier)]
        if not (named := next((record for record in records if record.name), None)):
            return None
        facts = {name: value for record in records[::-1] for name, value in record.facts.items()}
        return Concept(
            identifier,
            cast(Kind, named.kind),
            named.name,
            tuple(name for record in records for name in record.names),
            members=tuple(filter(None, facts.get("members", "").split(","))),
            namesakes=tuple(filter(None, facts.get("namesakes", "").split(","))),
            # The list of drugs also holds the receptors that they act on.
            is_drug="drug" in facts and not named.name.startswith("Receptor"),
            papers=int(facts.get("papers", 0)),
        )

    def _members(self, identifier: str) -> frozenset[str]:
        found, waiting = set[str](), [identifier]
        while waiting:
            if (each := waiting.pop()).startswith("fplx:") and (family := self.concept(each)):
                waiting += set(family.members) - found
                found.update(family.members)
        return frozenset(found)


def bundled() -> Lexicon:
    """Return the lexicon that comes with biosift. The first call on a machine takes seconds."""
    with _OPENING:
        return _bundled()


@cache
def _bundled() -> Lexicon:
    return Lexicon([unpacked(DATA / name) for name in (ADDITIONS, USAGE, VOCABULARIES)])


def unpacked(path: Path) -> NameIndex:
    """Open a part of the lexicon, and unpack it first if the cache lacks it."""
    with path.open("rb") as file:
        # An xz file ends with a checksum of all that it holds.
        file.seek(max(path.stat().st_size - 65_536, 0))
        ending = crc32(file.read())

    def unpack(folder: Path) -> None:
        if path.name == ADDITIONS:
            write_index((record.to_line() for record in additions()), folder)
        else:
            with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
                write_index(lines, folder)

    name = path.name.partition(".")[0]
    return NameIndex(cached(f"{name}-{spelling.VERSION}-{ending:08x}", unpack, "lexicon"))


def additions() -> Iterator[NameRecord]:
    """Yield the names that biosift adds to the vocabularies. Their file gives its own layout."""
    kind = ""
    for line in _statements((DATA / ADDITIONS).read_text(encoding="utf-8").split("\n")):
        if line.startswith("["):
            kind = line.strip("[]")
        else:
            heading, _, names = line.partition(" = ")
            identifier, _, name = heading.partition(" ")
            written = (each.strip() for each in " ".join(names.split()).split(", "))
            yield NameRecord(identifier, kind, name, {}, [("added", each) for each in written])


def _statements(lines: Iterable[str]) -> list[str]:
    found: list[str] = []
    for line in lines:
        if line.startswith(" "):
            found[-1] += line
        elif line and not line.startswith("#"):
            found.append(line)
    return found
