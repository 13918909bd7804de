"""The checks that every request passes before any of its body is read."""

import asyncio
import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from biosift.web import limits
from biosift.web.address import is_loopback

_HEADERS = {
    # Trusted Types makes the browser refuse innerHTML and its kin, so text cannot become markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",  # or a browser keeps the scripts of an older biosift
}
_UPLOADS = ("/api/events/files", "/api/triggers/files", "/api/convert", "/api/library/additions")
_HOST = re.compile(r"(\[[0-9a-fA-F:.]+\]|[^:]+)(?::[0-9]{1,5})?")


class Guard:
    """Checks who asks and how much, and keeps the queue bounded. It runs on the event loop."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token
        self._taken = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        # The page's own files and the health check hold nothing of the user's, and cost nothing.
        is_open = scope["method"] in ("GET", "HEAD") and (
            scope["path"] == "/api/health" or not scope["path"].startswith("/api/")
        )
        limit = limits.UPLOAD_BYTES if scope["path"] in _UPLOADS else limits.JSON_BYTES
        headers = Headers(scope=scope)
        try:
            self._check_host(headers)
            if not is_open:
                _check_origin(headers)
                self._check_token(headers)
                _check_size(int(headers.get("content-length", 0)), limit)
                self._check_room()
        except HTTPException as refusal:
            response = JSONResponse(
                {"detail": refusal.detail}, refusal.status_code, refusal.headers
            )
            await response(scope, receive, send_with_headers)
            return
        self._taken += not is_open
        try:
            await self._app(scope, _metered(receive, limit), send_with_headers)
        finally:
            self._taken -= not is_open

    def _check_host(self, headers: Headers) -> None:
        """Refuse another host name, unless there is a token. A site could point its name here."""
        found = _HOST.fullmatch(headers.get("host", ""))
        if self._token is None and not (found and is_loopback(found[1])):
            raise HTTPException(
                403,
                "The Host header names another computer. Open the page at localhost or 127.0.0.1. "
                "To serve it under another name, set BIOSIFT_TOKEN.",
            )

    def _check_token(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self._token is not None and not (
            scheme.lower() == "bearer"
            and secrets.compare_digest(given.strip().encode(), self._token.encode())
        ):
            raise HTTPException(
                401,
                "The token is missing or wrong. Send the header Authorization: Bearer TOKEN.",
                {"WWW-Authenticate": "Bearer"},
            )

    def _check_room(self) -> None:
        if self._taken >= limits.PLACES:
            raise HTTPException(
                503,
                f"The server is busy with {limits.PLACES} other requests. Try again in a moment.",
                {"Retry-After": "2"},
            )


def _check_origin(headers: Headers) -> None:
    """Refuse a request from another site's page. Only browsers say where one comes from."""
    if site := headers.get("sec-fetch-site"):  # it stays right behind a proxy that changes Host
        is_own = site in ("same-origin", "none")
    else:
        origin, host = headers.get("origin"), headers.get("host", "").lower()
        is_own = origin is None or origin.lower() in (f"http://{host}", f"https://{host}")
    if not is_own:
        raise HTTPException(403, "Pages of other sites may not use this server. Open its own page.")


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(
            413,
            f"The request is over the limit of {limit // 10**6} MB. Split it, or use the command "
            "line, which takes files of any size.",
        )


def _metered(receive: Receive, limit: int) -> Receive:
    """Enforce the size limit on a chunked body too, and give up on one that stalls."""
    size, is_whole = 0, False

    async def metered() -> Message:
        nonlocal size, is_whole
        try:
            async with asyncio.timeout(None if is_whole else limits.SILENT_SECONDS):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, "The request stopped arriving. Send it again.") from None
        size, is_whole = size + len(message.get("body", b"")), not message.get("more_body")
        _check_size(size, limit)
        return message

    return metered
