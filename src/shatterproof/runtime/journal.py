"""A file of records that only grows, to resume killed work. See docs/reference/search.md."""

import contextlib
import json
import os
import time
import warnings
import zlib
from pathlib import Path
from typing import IO

from shatterproof.runtime.output import json_bytes
from shatterproof_model.errors import InputError
from shatterproof_model.terms import Json

SYNC_SECONDS = 10


class Journal:
    """`records` are those that the file held. With no path, nothing is kept."""

    def __init__(self, path: Path | None, heading: Json) -> None:
        self.records: list[Json] = []
        self.file: IO[bytes] | None = None
        self.path, self.synced = path, time.monotonic()
        if path is None:
            return
        header = json_bytes(heading)
        try:
            saved = path.read_bytes() if path.is_file() else b""
            if not saved.startswith(header) and not header.startswith(saved):
                raise InputError(f"{path} is not a checkpoint of this problem; name another file")
            whole = saved[: saved.rfind(b"\n") + 1]  # a kill may have cut the last line short
            self.records = [self._read(line, k) for k, line in enumerate(whole.splitlines()[1:], 2)]
            self.file = path.open("ab", buffering=0)
            if saved:
                self.file.truncate(len(whole))
        except OSError as error:
            raise InputError(f"cannot use the checkpoint {path}: {error.strerror}") from None
        self._write(b"" if whole else header)

    def _read(self, line: bytes, number: int) -> Json:
        checksum, _, record = line.partition(b" ")
        if checksum != _checksum(record):
            raise InputError(f"{self.path}, line {number}, is damaged; delete that line to resume")
        return json.loads(record)

    def append(self, record: Json) -> None:
        if self.file:
            text = json_bytes(record).rstrip()
            self._write(b"%s %s\n" % (_checksum(text), text))

    def _write(self, data: bytes) -> None:
        assert self.file
        try:
            while data:
                data = data[self.file.write(data) :]
            if time.monotonic() - self.synced > SYNC_SECONDS:
                os.fsync(self.file.fileno())
                self.synced = time.monotonic()
        except OSError as error:
            self.close()
            failure = f"cannot write the checkpoint {self.path}: {error.strerror}"
            warnings.warn(f"{failure}; the search goes on without it", stacklevel=1)

    def close(self) -> None:
        if self.file:
            file, self.file = self.file, None
            with contextlib.suppress(OSError):
                file.close()


def _checksum(record: bytes) -> bytes:
    return b"%08x" % zlib.crc32(record)
