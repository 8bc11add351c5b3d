"""A journal of finished subgames, from which a killed search resumes. See docs/search.md."""

import contextlib
import json
import os
import time
import warnings
import zlib
from pathlib import Path
from typing import IO

from shatterproof.engines.search.outcomes import Outcome, Subgame
from shatterproof.runtime.output import json_bytes
from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem

FORMAT = 1
SYNC_SECONDS = 10


class Checkpoint:
    """Lines are only ever appended. With no path, nothing is kept."""

    def __init__(self, path: Path | None, problem: Problem) -> None:
        self.outcomes: dict[tuple[Subgame, int], Outcome] = {}
        self.file: IO[bytes] | None = None
        self.path, self.synced = path, time.monotonic()
        if path is None:
            return
        header = json_bytes({"checkpoint": FORMAT, "problem": problem.to_json()})
        try:
            saved = path.read_bytes() if path.is_file() else b""
            if not saved.startswith(header) and not header.startswith(saved):
                raise InputError(f"{path} is not a checkpoint of this problem; name another file")
            whole = saved[: saved.rfind(b"\n") + 1]  # a kill may have cut the last line short
            for number, line in enumerate(whole.splitlines()[1:], 2):
                self._read(line, number)
            self.file = path.open("ab", buffering=0)
            if saved:
                self.file.truncate(len(whole))
        except OSError as error:
            raise InputError(f"cannot use the checkpoint {path}: {error.strerror}") from None
        self._append(b"" if whole else header)

    def _read(self, line: bytes, number: int) -> None:
        checksum, _, record = line.partition(b" ")
        if checksum != _checksum(record):
            raise InputError(f"{self.path}, line {number}, is damaged; delete that line to resume")
        first, last, answers, need, budget, *outcome = json.loads(record)
        self.outcomes[Subgame(first, last, tuple(answers), need), budget] = Outcome(*outcome)

    def record(self, task: tuple[Subgame, int], outcome: Outcome) -> None:
        if self.file:
            record = json_bytes([*task[0], task[1], *outcome]).rstrip()
            self._append(b"%s %s\n" % (_checksum(record), record))

    def _append(self, data: bytes) -> None:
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
