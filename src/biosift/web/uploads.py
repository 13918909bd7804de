"""Uploaded files, on disk for as long as the readers need them."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from starlette.exceptions import HTTPException

from biosift.errors import InputError
from biosift.files.decoding import DEFAULT_ENCODING
from biosift.files.output_folder import folded, safe_name
from biosift.files.scratch import scratch_folder
from biosift.formats.readers import Tally, read
from biosift.formats.writers.jsonl import line
from biosift.text.document import Document
from biosift.web import limits
from biosift.web.bodies import Upload
from biosift.web.errands import Errand

# The library takes a source that exists for that very file, so a bare name could make an upload
# replace a paper that was indexed from the server's working folder.
_SOURCE = "(uploaded)/"
_AFTER_A_NAME = re.compile(r"[,: ]|$")


class SavedFiles:
    """Call `close` when done. The temporary folder shows in no record, and `plain` hides it."""

    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._paths: list[Path] = []
        uses = Counter[str]()
        with ExitStack() as stack:
            folder = stack.enter_context(scratch_folder())
            for file in upload.files:
                name = safe_name(PureWindowsPath(file.filename or "").name or "upload")
                # One folder keeps a text beside its annotations. A repeated name opens another.
                path = folder / str(uses[folded(name)]) / name
                uses[folded(name)] += 1
                path.parent.mkdir(exist_ok=True)
                with path.open("wb") as copy:
                    shutil.copyfileobj(file.file, copy)
                self._paths.append(path)
            self.close = stack.pop_all().close
        self._folder, self._names = str(folder), set(map(str, self._paths))
        self._prefixes = {f"{path.parent}{os.sep}" for path in self._paths}

    def notes(self, errand: Errand) -> list[str]:
        """Return an errand's warnings, among which every file with a fault is named."""
        return list(map(self.plain, errand.notes(self._subject)))

    def plain(self, message: str, folder: str = "") -> str:
        for prefix in self._prefixes:
            message = message.replace(prefix, folder)
        return message

    def documents(
        self, tally: Tally | None = None, *, deletions: bool = False
    ) -> Iterator[Document]:
        upload = self._upload
        try:
            for document in read(
                *self._paths,
                format=upload.source_format or None,
                encoding=upload.encoding or DEFAULT_ENCODING,
                id_column=upload.id_column or None,
                title_column=upload.title_column or None,
                abstract_column=upload.abstract_column or None,
                deletions=deletions,
                tally=tally,
            ):
                if isinstance(source := document.meta.get("source"), str):
                    meta = {**document.meta, "source": self.plain(source, _SOURCE)}
                    document = replace(document, meta=meta)
                yield document
        except InputError as error:
            raise InputError(self.plain(str(error))) from None

    def _subject(self, message: str) -> str | None:
        """Return the file that a message is about."""
        start = message.find(self._folder)
        named = (message[start : end.start()] for end in _AFTER_A_NAME.finditer(message))
        return next((name for name in named if name in self._names), None)


def one_reply(documents: Iterator[Document]) -> list[Document]:
    """Collect the documents, or refuse as soon as they are more than a reply may hold."""
    taken: list[Document] = []
    size = stored = 0
    for document in documents:
        taken.append(document)
        size += len(document.text)
        stored += len(line(document))  # metadata and annotations count too
        if len(taken) > limits.DOCUMENTS or size > limits.CHARACTERS or stored > limits.RECORDS:
            raise HTTPException(
                413,
                f"The files are over the limit of {limits.DOCUMENTS:,} documents or "
                f"{limits.CHARACTERS:,} characters at a time ({limits.RECORDS:,} with metadata). "
                "Add them to the library and search it, or use the command line.",
            )
    return taken
