"""Every failure as a status and one sentence, in the form {"detail": ...}."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from biosift.errors import BiosiftError, InputError
from biosift.library.store.schema import LibraryBusyError, LibraryError
from biosift.web.errands import Stopped
from biosift.web.messages import with_fields
from biosift.web.replies import Json

_MOST_FAULTS = 3


def explain_failures(app: FastAPI) -> None:
    for kind in (RequestValidationError, BiosiftError, OSError, Stopped, Exception):
        app.add_exception_handler(kind, _explain)


async def _explain(_: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError():
            status, detail = 422, " ".join(map(_fault, error.errors()[:_MOST_FAULTS]))
        case LibraryBusyError():
            status, detail = 409, str(error)
        case InputError() if not isinstance(error, LibraryError):  # that one is not the client's
            status, detail = 422, str(error)
        case BiosiftError():
            status, detail = 500, str(error)
        case OSError():
            status, detail = 500, f"The server cannot use its disk: {error.strerror or error}."
        case Stopped():
            status, detail = 400, "The request was abandoned."
        case _:  # Starlette raises it again, for the log
            status, detail = 500, "biosift failed. The server's log says why."
    return refusal(status, detail)


def refusal(status: int, detail: str, notes: Sequence[str] = ()) -> Response:
    return Json({"detail": with_fields(detail)} | ({"notes": notes} if notes else {}), status)


def _fault(fault: Mapping[str, Any]) -> str:
    """Word a fault in a request. The input is not echoed, as it may be a megabyte long."""
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']}, at character {fault['loc'][1]}."
    if fault["type"] == "string_unicode":
        return "The body is not valid Unicode: it holds half a character (a lone surrogate)."
    if len(fault["loc"]) == 1:
        return "The body must be a JSON object, sent with Content-Type: application/json."
    name = str(fault["loc"][1])[:80]
    if fault["type"] == "missing":
        return f'"{name}" is missing.'
    if fault["type"] == "extra_forbidden":
        return f'"{name}" is not a field of this route; /openapi.json lists them.'
    return f'"{name}": {fault["msg"].removeprefix("Value error, ")}.'
