"""PubTator: a title line, an abstract line, and a line for each annotation."""

import re
from collections.abc import Iterable
from typing import TextIO

from biosift.text.document import Document, Entity, Trigger
from biosift.text.spans import one_line, without_controls


def write(documents: Iterable[Document], file: TextIO) -> None:
    for document in documents:
        id = re.sub(r"[\s|]", "_", without_controls(document.id)) or "_"
        # Offsets count the title, one character, and the abstract: just as ours do.
        title, _, abstract = document.text.partition("\n")
        lines = [f"{id}|t|{_field(title)}", f"{id}|a|{_field(abstract)}"]
        spans: list[Trigger | Entity] = [*document.entities, *document.triggers]
        # PubTator has no discontinuous mention, so each fragment gets a line.
        pieces = [
            (*at, span) for span in spans for at in span.fragments or [(span.start, span.end)]
        ]
        for start, end, span in sorted(pieces, key=lambda piece: piece[:2]):
            fields = (id, str(start), str(end), document.text[start:end], span.type)
            lines.append("\t".join(map(_field, (*fields, span.identifier or "-"))))
        lines += ("\t".join(map(_field, (id, *fields))) for fields in _relations(document))
        file.write("\n".join(lines) + "\n\n")


def _relations(document: Document) -> list[list[str]]:
    """The relation lines of PubTator input, which its reader keeps under `meta`."""
    listed = document.meta.get("relations")
    return [
        fields
        for fields in (listed if isinstance(listed, list) else ())
        if isinstance(fields, list) and len(fields) >= 3
        if all(isinstance(field, str) for field in fields) and not fields[0].isdecimal()
    ]


def _field(text: str) -> str:
    return without_controls(one_line(text))
