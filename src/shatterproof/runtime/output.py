"""Writing files, so that none is ever left half-written."""

import contextlib
import gzip
import json
import os
import re
import secrets
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from shatterproof_model.errors import InputError
from shatterproof_model.games.options import option_text
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json

PathLike = str | os.PathLike[str]


def writable(path: PathLike, *inputs: object) -> Path:
    """Make the file's folder and refuse a bad path now, before any work is at stake."""
    file = Path(path)
    for source in inputs:
        if isinstance(source, str | os.PathLike) and _real(source) == _real(file):
            raise InputError(f"cannot write {file}: it is an input")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.is_dir():
            raise InputError(f"cannot write {file}: it is a folder")
        if not _is_device(file):
            draft = _draft(file)
            draft.touch()
            draft.unlink()
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    return file


def prepare_folder(folder: PathLike | None) -> None:
    """The same for a folder of certificates, whose names are not yet known."""
    if folder is not None:
        writable(Path(folder, "certificate.json"))


class OutputPaths:
    """Where each case's file goes. With a range, `output` names a folder."""

    def __init__(self, output: PathLike | None, ranged: bool) -> None:
        self.output, self.ranged, self.uses = output, ranged, Counter[str]()

    def next(self, problem: Problem, *inputs: object) -> Path | None:
        if self.output is None:
            return None
        path = Path(self.output, self.next_name(problem)) if self.ranged else self.output
        return writable(path, problem.cls.file, problem.cls.side_file, *inputs)

    def next_name(self, problem: Problem) -> str:
        """Classes may share their names, so repeats are numbered: `table_2.json`."""
        name = file_name(problem)
        self.uses[key := name.lower()] += 1  # some file systems ignore letter case
        return name if self.uses[key] == 1 else f"{Path(name).stem}_{self.uses[key]}.json"


def file_name(problem: Problem) -> str:
    """A certificate's name inside a folder, such as `threshold-n4-T6.json`."""
    words = [problem.cls.name.rpartition("/")[2].replace("=", "")]
    words += [] if problem.measure == "evolution" else [problem.measure]
    words += [f"{name}{option_text(value)}" for name, value in problem.options]
    words += [] if problem.horizon is None else [f"T{problem.horizon}"]
    return re.sub(r"[^A-Za-z0-9+]+", "-", "-".join(words))[-200:] + ".json"


@contextlib.contextmanager
def atomic_file(path: PathLike) -> Iterator[IO[bytes]]:
    """A file that takes its name only once it is whole. Gzipped if the name ends in `.gz`."""
    file = writable(path)
    draft = file if _is_device(file) else _draft(file)
    try:
        with draft.open("wb") as raw:
            if file.suffix == ".gz":
                with gzip.GzipFile("", "wb", 6, raw, mtime=0) as zipped:
                    yield cast(IO[bytes], zipped)
            else:
                yield raw
            if draft != file:
                raw.flush()
                os.fsync(raw.fileno())
        if draft != file:
            draft.replace(file.resolve())
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    finally:
        if draft != file:
            draft.unlink(missing_ok=True)


def json_bytes(data: Json) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode() + b"\n"


def write_bytes(path: PathLike, data: bytes) -> None:
    with atomic_file(path) as file:
        file.write(data)


def _real(path: PathLike) -> str:
    return os.path.realpath(os.path.expanduser(path))


def _is_device(file: Path) -> bool:
    """Renaming over /dev/null or a pipe would destroy it, so those are written in place."""
    return file.exists() and not file.is_file()


def _draft(file: Path) -> Path:
    return file.resolve().with_name(f".shatterproof-{secrets.token_hex(8)}.part")
