"""Reading JSON strictly, within a limit of size."""

import contextlib
import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.strict_json import parse_json
from shatterproof_model.terms import Json

MAX_BYTES = 256 << 20
PIECE_BYTES = 1 << 20
# A list costs some 80 bytes of memory, and gzip can pack 340 of them into one byte.
FREE_LISTS, LISTS_PER_BYTE = 1 << 20, 32
READ_ERRORS = (OSError, EOFError, zlib.error)


class Source:
    """A file that is read in pieces, so that one past a limit is refused before it is parsed."""

    def __init__(self, path: Path, file: IO[bytes] | gzip.GzipFile) -> None:
        self.path = path
        # Latin-1 keeps every byte, and the wrapper ends a line at CR too.
        self.file = io.TextIOWrapper(file, encoding="latin-1", newline="")
        packed = path.suffix == ".gz" and path.is_file()
        self.most_lists = FREE_LISTS + LISTS_PER_BYTE * path.stat().st_size if packed else MAX_BYTES
        self.size = self.lists = 0

    def line(self) -> bytes:
        pieces = [self._counted(self.file.readline(PIECE_BYTES))]
        while pieces[-1] and not pieces[-1].endswith((b"\n", b"\r")):
            pieces.append(self._counted(self.file.readline(PIECE_BYTES)))
        return b"".join(pieces)

    def json(self, head: bytes = b"") -> Json:
        """The file as one value. `head` has been read already."""
        pieces = iter(lambda: self._counted(self.file.read(PIECE_BYTES)), b"")
        return parse_json(b"".join([head, *pieces]), str(self.path))

    def forget(self) -> None:
        """What has been read is no longer held, so it no longer counts."""
        self.size = self.lists = 0

    def _counted(self, text: str) -> bytes:
        piece = text.encode("latin-1")
        self.size += len(piece)
        self.lists += piece.count(b"[") + piece.count(b"{")
        if self.size > MAX_BYTES:
            raise TooLarge(f"{self.path} is past the limit of {MAX_BYTES >> 20} MiB, uncompressed")
        if self.lists > self.most_lists:
            raise TooLarge(
                f"{self.path} is past the limit of {LISTS_PER_BYTE} lists and objects to a "
                "compressed byte; if you trust it, unpack it first"
            )
        return piece


def open_bytes(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


@contextlib.contextmanager
def reading(path: Path) -> Iterator[Source]:
    try:
        with open_bytes(path) as file:
            yield Source(path, file)
    except READ_ERRORS as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', 0) or error}") from None


def read_json(path: Path) -> Json:
    with reading(path) as source:
        return source.json()
