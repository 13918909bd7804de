"""An open input, as every reader receives it, and the mark that one leaves for a bad record."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from biosift.errors import InputError
from biosift.files.decoding import DEFAULT_ENCODING, MARK_BAD_BYTES, codec_for, printable_path
from biosift.files.limits import FILE_TOO_LARGE, MAX_OVERRUN, MAX_RECORD, MAX_WHOLE, TOO_LARGE
from biosift.files.scratch import scratch_file

HEAD_BYTES = 65_536
_CHUNK_BYTES = 262_144


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that cannot be used: where it is in its file, and the cause with its fix."""

    where: str  # empty for the whole file
    cause: str

    def describe(self, file: str) -> str:
        return f"{file}, {self.where}: {self.cause}" if self.where else f"{file}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Columns:
    """The headings that the user chose in a table. None leaves the choice to the reader."""

    id: str | None = None
    title: str | None = None
    abstract: str | None = None


@dataclass(frozen=True)
class Source:
    """A file or standard input, unzipped. `head` is its start, which `stream` still holds."""

    path: Path | None
    stream: io.BufferedReader
    head: bytes
    encoding: str
    columns: Columns

    @cached_property
    def name(self) -> str:
        return printable_path(self.path) if self.path else "stdin"

    @cached_property
    def stem(self) -> str:
        return Path(re.sub(r"(?i)\.gz$", "", self.name)).stem

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def codec(self) -> str:
        """What the bytes are read as: a byte order mark overrules `encoding`."""
        return codec_for(self.head, self.encoding)

    @cached_property
    def head_text(self) -> str:
        return self.head.decode(self.codec, "replace").removeprefix("\ufeff")

    @cached_property
    def opening(self) -> str:
        """The head as text with plain line ends, for recognising a format."""
        text = self.head_text.lstrip("\ufeff \t\r\n")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def characters(self) -> io.TextIOWrapper:
        # Bad bytes pass as surrogates, so that they cost their own record and not the file.
        return io.TextIOWrapper(self.stream, self.codec, MARK_BAD_BYTES, newline="")

    def text(self) -> str:
        """The whole input as one record, with its line ends as they are."""
        text = self.characters().read(MAX_RECORD + 1)
        if len(text) > MAX_RECORD:
            raise InputError(TOO_LARGE)
        return text.removeprefix("\ufeff")

    def chunks(self, encoding: str | None = None) -> Iterator[str]:
        """The text in pieces of any size, for formats in which lines mean nothing."""
        blocks = iter(lambda: self.stream.read1(_CHUNK_BYTES), b"")
        for number, chunk in enumerate(
            codecs.iterdecode(blocks, encoding or self.codec, MARK_BAD_BYTES)
        ):
            yield chunk if number else chunk.removeprefix("\ufeff")

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes as a file, for formats that keep their index at the end."""
        with ExitStack() as stack:
            if self.path and self.path.is_file():
                file = stack.enter_context(self.path.open("rb"))
                if file.read(len(self.head)) == self.head:  # it is not zipped
                    file.seek(0)
                    yield file
                    return
            copy = stack.enter_context(scratch_file())
            while block := self.stream.read(_CHUNK_BYTES):
                if copy.tell() > MAX_WHOLE:
                    raise InputError(FILE_TOO_LARGE)
                copy.write(block)
            copy.seek(0)
            yield copy

    def lines(self) -> Iterator[str]:
        """Lines with their ends. An oversized line comes cut to just over the limit.

        Its number of quotes stays odd or even, so that a table can still find the end of its row.
        """
        characters = self.characters()
        while line := characters.readline(MAX_RECORD + 1):
            rest, overrun = line, 0
            while len(rest) > MAX_RECORD and rest[-1] not in "\r\n":
                if (overrun := overrun + len(rest)) > MAX_OVERRUN:
                    raise InputError(TOO_LARGE)
                rest = characters.readline(MAX_RECORD + 1)
                line += '"' * (rest.count('"') % 2)
            # Files joined with `cat` have a byte order mark at each seam.
            yield line if overrun else line.removeprefix("\ufeff")


class _Rewound(io.RawIOBase):
    """Reads a stream's head ahead and serves it again: a pipe cannot seek.

    Damage to a gzip is raised only when reading reaches it, so the records before it are kept.
    """

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._fault: InputError | None = None
        self.head = b""
        while len(self.head) < HEAD_BYTES and (more := self._next(HEAD_BYTES)):
            self.head += more
        self._unread = self.head

    def _next(self, size: int) -> bytes:
        try:
            return b"" if self._fault else bytes(self._stream.read1(size))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            self._fault = InputError(f"the gzip is cut short or damaged ({error}); fetch it again")
            return b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread[: len(buffer)] or self._next(len(buffer))
        self._unread = self._unread[len(data) :]
        if not data and self._fault:
            raise self._fault
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_source(
    path: Path | None, *, encoding: str = DEFAULT_ENCODING, columns: Columns | None = None
) -> Iterator[Source]:
    """Open a file, or standard input for None, and unzip it if its content is a gzip."""
    with ExitStack() as stack:
        raw = _Rewound(stack.enter_context(path.open("rb")) if path else sys.stdin.buffer)
        if raw.head.startswith(b"\x1f\x8b"):
            raw = _Rewound(stack.enter_context(gzip.open(io.BufferedReader(raw))))
            if not raw.head:
                raw.read(1)  # raises if the gzip is damaged from its start
        yield Source(path, io.BufferedReader(raw), raw.head, encoding, columns or Columns())
