"""A name that a user typed, as a test of annotations."""

from dataclasses import dataclass
from functools import cached_property

from biosift.names import spelling
from biosift.names.identifiers import Kind
from biosift.text.annotations import Mark


@dataclass(frozen=True)
class NameQuery:
    """Matches by `identifiers`: those of the name, of a family's members, and of a gene's
    namesake family. With none, it matches a mention that holds the name's words in a row."""

    name: str
    identifiers: frozenset[str] = frozenset()

    @cached_property
    def key(self) -> str:
        return spelling.key(self.name)

    @cached_property
    def _words(self) -> str:
        return _spaced(self.name)

    def __call__(self, mark: Mark) -> bool:
        return self.accepts(mark.text, mark.identifier)

    def accepts(self, text: str, identifier: str | None) -> bool:
        """Say whether a mention, given as its words and its identifier, is of this name."""
        if self.identifiers and identifier:
            return identifier in self.identifiers
        if not self.key:
            return False
        if identifier == self.name or spelling.key(text) == self.key:
            return True
        return not self.identifiers and self._words in _spaced(text)


@dataclass(frozen=True, slots=True)
class NamedThing:
    """A name found in a question: where it stands, what it means, and how else it is written."""

    start: int
    end: int
    text: str
    kind: Kind | None  # None for a lab's own name of another type, such as a cell line
    identifier: str
    name: str
    synonyms: tuple[str, ...]
    query: NameQuery


def _spaced(text: str) -> str:
    return f" {' '.join(spelling.words(text))} "
