"""Reading JSON strictly, within a limit of size."""

import contextlib
import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NoReturn

from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.terms import Json

MAX_BYTES = 256 << 20
READ_ERRORS = (OSError, EOFError, zlib.error)

File = IO[bytes] | gzip.GzipFile


def open_bytes(path: Path) -> File:
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


@contextlib.contextmanager
def reading(path: Path) -> Iterator[File]:
    try:
        with open_bytes(path) as file:
            yield file
    except READ_ERRORS as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', 0) or error}") from None


def read_json(path: Path) -> Json:
    with reading(path) as file:
        return finish_json(b"", file, path)


def finish_json(head: bytes, file: File, path: Path) -> Json:
    """The JSON in a file of which `head` has been read."""
    data = head + file.read(max(0, MAX_BYTES + 1 - len(head)))
    if len(data) > MAX_BYTES:
        raise TooLarge(f"{path} is past the limit of {MAX_BYTES >> 20} MiB, uncompressed")
    return parse_json(data, str(path))


def parse_json(data: bytes | str, place: str) -> Json:
    try:
        return json.loads(data, object_pairs_hook=_unique, parse_constant=_refuse)
    except RecursionError:
        raise TooLarge(f"{place} is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{place} is not valid JSON, or is cut short: {error}") from None


def _unique(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    """Two readers could disagree on which of two equal keys counts."""
    result = dict(pairs)
    if len(result) < len(pairs):
        raise ValueError(f"an object repeats one of the keys {brief(list(result))}")
    return result


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")
