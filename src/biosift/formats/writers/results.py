"""One way to write any result: documents, relation rows or groups."""

import os
from collections.abc import Iterable
from itertools import chain, islice
from typing import IO, Any

from biosift.errors import InputError
from biosift.files.atomic import StrPath, check_output
from biosift.formats import writers
from biosift.formats.relation_groups import RelationGroup
from biosift.formats.relation_rows import RelationRow
from biosift.formats.writers import relations
from biosift.text.document import Document


def write(
    documents: Iterable[Document] | Iterable[RelationRow] | Iterable[RelationGroup],
    destination: StrPath | IO[Any],
    format: str | None = None,
) -> None:
    """Write documents, relation rows or groups to a path, atomically, or to an open stream.

    Without `format`, a path's extension picks it; a terminal gets text for people, and any
    other stream JSON Lines. A path that ends in `.gz` is compressed.
    """
    formats = relations.FORMATS | writers.FORMATS
    name = writers.choose_format(destination, format, formats)
    if isinstance(destination, str | os.PathLike) and formats[name].kind != "folder":
        check_output(destination)
    rest: Any = iter([documents] if isinstance(documents, Document) else documents)
    first = list(islice(rest, 1))
    are_relations = isinstance(first[0], RelationRow | RelationGroup) if first else None
    if are_relations is False and name not in writers.FORMATS:
        raise InputError(f"{name} holds relations. Write biosift.relations(documents) instead.")
    write_them = relations.write if are_relations or name not in writers.FORMATS else writers.write
    write_them(chain(first, rest), destination, format)
