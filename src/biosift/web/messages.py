"""The parameters that the package's messages name, worded as the API's fields.

They keep the form `encoding=...`, which the page turns into the label of its own field.
"""

from biosift.errors import reworded

_FIELDS = {"format": "source_format", "write.format": "to", "types": "type", "years": "year"}


def with_fields(message: str) -> str:
    return reworded(message, _field)


def _field(name: str, value: str | None) -> str | None:
    return f"`{_FIELDS[name]}={value or '...'}`" if name in _FIELDS else None
