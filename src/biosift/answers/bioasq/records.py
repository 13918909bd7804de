"""The JSON frame that BioASQ's question files and submissions share."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from biosift.answers.question import QuestionType
from biosift.errors import InputError
from biosift.files.decoding import decoded
from biosift.files.limits import MAX_PARTS
from biosift.files.source import open_source

_MAX_BYTES = 100_000_000  # a file is parsed whole; ten years of golden questions take half this


def _type_name(value: Any) -> Any:
    return "".join(filter(str.isalpha, value.lower())) if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def _document_id(address: str) -> str:
    """A URL's last part. Any other id, such as a DOI, is kept whole."""
    address = address.strip()
    is_url = address.lower().startswith(("http://", "https://"))
    return address.rstrip("/").rpartition("/")[2] if is_url else address


TypeName = Annotated[QuestionType, BeforeValidator(_type_name)]  # also `Yes/No`
Texts = Annotated[list[str], BeforeValidator(_as_list)]  # one text, or a list of them
DocumentId = Annotated[str, AfterValidator(_document_id)]


class Record(BaseModel):
    """Unknown keys are ignored, and a number is read as its text."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


R = TypeVar("R", bound=Record)


def read_text(path: Path, encoding: str, *, limit: int | None = None) -> str:
    """The text of a file, gzipped or not, of at most `limit` bytes."""
    try:
        with open_source(path) as source:
            data = source.stream.read(None if limit is None else limit + 1)
        if limit is not None and len(data) > limit:
            raise InputError(f"it is over the limit of {limit // 10**6} MB; split it")
        return decoded(data, encoding)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Name a BioASQ JSON file.") from None


def load_records(path: Path, encoding: str) -> list[Any]:
    """The items of a file's `questions` list, not yet validated."""
    text = read_text(path, encoding, limit=_MAX_BYTES)
    if text.count("{") + text.count("[") > MAX_PARTS:
        raise InputError(f"{path}: it is over the limit of {MAX_PARTS:,} lists; split it")
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise InputError(f"{path}: the file is empty. Name a BioASQ JSON file.") from None
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
            'Mend it there: a BioASQ file is one object, {"questions": [...]}.'
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{path}: the JSON is nested too deeply, or a number is too long. Name a BioASQ file."
        ) from None
    if not isinstance(content, dict) or not isinstance(content.get("questions"), list):
        raise InputError(
            f'{path}: no "questions" list. A BioASQ file is one object, {{"questions": [...]}}.'
        )
    return list(content["questions"])


def name_record(record: Any, number: int) -> str:
    """How a message refers to a record. `number` counts from 1."""
    id = record.get("id") if isinstance(record, dict) else None
    return f"question {number}" + (f" ({id})" if id and isinstance(id, str | int) else "")


def validate(model: type[R], record: Any, where: str, forms: Mapping[str, str]) -> R:
    """Return a record as `model`, or raise InputError.

    `forms` says, for each key, what it should hold.
    """
    if not isinstance(record, dict):
        raise InputError(f'{where}: not a JSON object. Write it as {{"id": ..., ...}}.')
    try:
        return model.model_validate(record)
    except ValidationError as error:
        fault = error.errors()[0]
        key, *inside = fault["loc"]
        item = f", item {inside[0] + 1}," if inside and isinstance(inside[0], int) else ""
        if fault["type"] == "missing":
            cause = f'has no "{inside[-1]}"' if inside else "is missing"
        else:
            cause = f"cannot be {json.dumps(fault['input'], ensure_ascii=False)[:60]}"
        raise InputError(f'{where}: "{key}"{item} {cause}. Give {forms[str(key)]}.') from None
