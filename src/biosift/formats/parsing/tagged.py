"""A record of tagged lines, as MEDLINE and RIS have."""

from collections.abc import Iterable
from typing import Self

from biosift.errors import InputError
from biosift.files.limits import MAX_OVERRUN, MAX_RECORD, TOO_LONG, grown


class Tagged:
    """Collects fields. Past the size limit it keeps nothing more, and `is_too_large` is set."""

    def __init__(self, where: str) -> None:
        self.where = where
        self._fields: dict[str, list[list[str]]] = {}  # tag -> its occurrences -> their lines
        self._open: list[str] = []
        self._size = 0

    @classmethod
    def of(cls, where: str, fields: Iterable[tuple[str, str]]) -> Self:
        """Hold the (tag, value) pairs of a format that has already applied the limit."""
        record = cls(where)
        for tag, value in fields:
            if value := value.strip():
                record._fields.setdefault(tag, []).append([value])
        return record

    def add(self, tag: str | None, text: str) -> None:
        """Start a field, or with no tag continue the last one."""
        self._size = grown(self._size, text)
        if self._size > MAX_OVERRUN:
            raise InputError(TOO_LONG)
        if tag and not self.is_too_large:
            self._open = []
            self._fields.setdefault(tag, []).append(self._open)
        if not self.is_too_large and (text := text.strip()):
            self._open.append(text)

    @property
    def is_too_large(self) -> bool:
        return self._size > MAX_RECORD

    def __contains__(self, tag: str) -> bool:
        return tag in self._fields

    def all(self, *tags: str) -> list[str]:
        """The values under `tags`, unwrapped and not empty."""
        return [" ".join(lines) for tag in tags for lines in self._fields.get(tag, ()) if lines]

    def first(self, *tags: str) -> str:
        return next(iter(self.all(*tags)), "")

    def lines(self, *tags: str) -> list[str]:
        present = filter(None, map(self._fields.get, tags))
        values = (value for field in present for lines in field for value in lines)
        return [line.strip() for value in values for line in value.splitlines()]
