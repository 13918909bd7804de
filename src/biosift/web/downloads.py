"""Results as a file to save, in any output format."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from starlette.responses import FileResponse
from starlette.types import Receive, Scope, Send

from biosift.files.scratch import scratch_folder
from biosift.formats.writers import FORMATS, choose_format, write
from biosift.text.document import Document

DESCRIBED: dict[int | str, dict[str, Any]] = {
    200: {"description": "The file. A folder format comes as a zip.", "content": {"*/*": {}}}
}


class Download(FileResponse):
    """A file that is written whole before it is sent, so that a fault never gives half of one."""

    def __init__(self, write: Callable[[Path], None], name: str) -> None:
        with ExitStack() as stack:
            path = stack.enter_context(scratch_folder()) / name
            write(path)
            if path.is_dir():
                path = Path(shutil.make_archive(str(path), "zip", path))
            self._folder = stack.pop_all()
        super().__init__(path, filename=path.name, media_type="application/octet-stream")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._folder:
            await super().__call__(scope, receive, send)


def of_documents(documents: Iterable[Document], to: str, stem: str) -> Download:
    name = choose_format(stem, to)
    ending = FORMATS[name].suffixes[0] if FORMATS[name].suffixes else f"-{name}"
    return Download(lambda path: write(documents, path, name), stem + ending)
