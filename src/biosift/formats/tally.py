"""The count with which a run ends."""

import sqlite3
import weakref
from dataclasses import dataclass, field

from biosift.files.decoding import encoded
from biosift.text.document import Document


class _Ids:
    """A set of ids that spills to a temporary file, so that memory stays flat over all PubMed."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("PRAGMA journal_mode = OFF")
        self._database.execute("CREATE TABLE ids (id BLOB PRIMARY KEY) WITHOUT ROWID")
        weakref.finalize(self, self._database.close)

    def is_new(self, id: str) -> bool:
        key = encoded(id)
        try:
            return bool(
                self._database.execute("INSERT OR IGNORE INTO ids VALUES (?)", (key,)).rowcount
            )
        except sqlite3.DatabaseError:  # a full temporary folder may cost the count, not the run
            return True


@dataclass
class Tally:
    """What became of the records. `read` includes `no_abstract` and `repeated`."""

    read: int = 0
    no_abstract: int = 0
    repeated: int = 0
    skipped: int = 0
    deleted: int = 0
    _ids: _Ids = field(default_factory=_Ids, init=False, repr=False, compare=False)

    def count(self, document: Document) -> None:
        if document.deleted:
            self.deleted += 1
            return
        self.read += 1
        self.no_abstract += document.meta.get("has_abstract") is False
        self.repeated += not self._ids.is_new(document.id)

    def __str__(self) -> str:
        return (
            f"{self.read:,} record{'' if self.read == 1 else 's'} read, "
            f"{self.no_abstract:,} without an abstract, {self.repeated:,} repeated, "
            f"{self.skipped:,} skipped"
        ) + (f", {self.deleted:,} listed as deleted" if self.deleted else "")
