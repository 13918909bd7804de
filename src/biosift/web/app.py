"""The application, put together, and the server that runs it."""

import mimetypes
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib import resources
from pathlib import Path
from typing import Literal

import uvicorn
from fastapi import APIRouter, Depends, FastAPI
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from biosift import __version__
from biosift.web import event_routes, library_routes, relation_routes
from biosift.web.errands import routing_warnings
from biosift.web.guard import Guard
from biosift.web.problems import explain_failures
from biosift.web.replies import Health, Problem
from biosift.web.site import Site

_STATIC = Path(__file__).with_name("static")
_GRACE_SECONDS = 5  # for the requests under way when the server is told to stop


def create_app(site: Site, token: str | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with routing_warnings(), closing(site):
            yield

    app = FastAPI(
        title="biosift",
        version=__version__,
        summary="Find events and relations in biomedical literature, and answer questions from it.",
        lifespan=lifespan,
        docs_url=None,  # both viewers load their scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = site

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.get("/report/{name}", include_in_schema=False)
    async def shared(name: Literal["hues.css", "matching.js"]) -> FileResponse:
        """The colours and the word matching that the page shares with the HTML report."""
        return FileResponse(str(resources.files("biosift.formats.writers") / "templates" / name))

    @app.get("/api/health")
    async def health() -> Health:
        """It needs no token, and answers even when the queue is full."""
        return Health(status="ok", version=app.version)

    api = APIRouter(
        prefix="/api",
        # The guard checks the token. This only puts it in the OpenAPI document.
        dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],
        responses={
            "4XX": {"model": Problem, "description": "Bad or oversized input, or no access."},
            503: {"model": Problem, "description": "The queue is full."},
        },
    )
    api.include_router(event_routes.router)
    api.include_router(relation_routes.router)
    api.include_router(library_routes.router)
    app.include_router(api)
    # The Windows registry may call these plain text, which a browser then refuses to use.
    for suffix, kind in (
        (".js", "text/javascript"),
        (".css", "text/css"),
        (".svg", "image/svg+xml"),
    ):
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(directory=_STATIC))
    explain_failures(app)
    app.add_middleware(Guard, token=token)
    return app


def serve(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        ws="none",
        log_level="warning",  # so no question or search word is written to a log
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    uvicorn.Server(config).run([listener])
