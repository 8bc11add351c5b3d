"""Paths: strings of k bits, one for each branching."""

import os
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from shatterproof.runtime.output import PathLike
from shatterproof_model.errors import InputError, brief

DEFAULT_COUNT = 100
SHUFFLED_BITS = 64  # distinct in these first bits, so memory does not grow with k


def draw_paths(k: int, count: int | None, rng: random.Random) -> Iterator[str]:
    """Distinct, uniformly random paths. A larger count only adds paths at the end."""
    head = min(k, SHUFFLED_BITS)
    if count is None:
        count = min(DEFAULT_COUNT, 1 << head)
    if count < 1:
        raise InputError(f"the count must be at least 1, not {count}")
    if count > 1 << head:
        limit = f"a lower bound of {k} has only {1 << k}" if k == head else "the limit is 2^64"
        raise InputError(f"cannot draw {count} distinct paths: {limit}")

    def shuffled() -> Iterator[str]:
        moved: dict[int, int] = {}  # a Fisher-Yates shuffle that stores only what has moved
        for i in range(count):
            j = rng.randrange(i, 1 << head)
            number, moved[j] = moved.get(j, j), moved.pop(i, i)
            yield bin((1 << head | number) << k - head | rng.getrandbits(k - head))[3:]

    return shuffled()


def given_paths(k: int, paths: PathLike | Iterable[str]) -> list[str]:
    """The paths in a file, one to a line, or in a list. All are checked before any is used."""
    if isinstance(paths, str | os.PathLike):
        try:
            lines = Path(paths).read_text(encoding="utf-8-sig").splitlines()
        except (OSError, UnicodeError) as error:
            reason = getattr(error, "strerror", None) or "it is not UTF-8 text"
            raise InputError(f"cannot read {paths}: {reason}") from None
        stripped = ((f"{paths}, line {i}", line.strip()) for i, line in enumerate(lines, 1))
        numbered = [(place, line) for place, line in stripped if line]
    else:
        numbered = [(f"path {i}", path) for i, path in enumerate(paths, 1)]
    if not numbered:
        raise InputError("there are no paths to follow")
    for place, path in numbered:
        if type(path) is not str or path.strip("01"):
            raise InputError(f"{place}: a path is a string of 0s and 1s, not {brief(path)}")
        if len(path) != k:
            raise InputError(f"{place}: a path needs {k} bits, one per branching, not {len(path)}")
    return [path for _, path in numbered]
