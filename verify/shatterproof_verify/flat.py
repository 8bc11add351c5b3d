"""Loops over flat arrays of integers, which run as they are or compiled: one source for both.

Such code keeps to what means the same in both. Its integers stay below 2^63, since compiled ones
wrap. It indexes an array only from 0 to its end, since compiled code does not test that. It
allocates nothing, raises nothing and does not recurse. A kernel returns after a moment's work, so
that the check can be stopped.
"""

import time
from collections.abc import Callable, Iterable, MutableSequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
Words = MutableSequence[int]

HELPERS: list[Callable[..., Any]] = []


def popcount(word: int) -> int:
    """Of a number that is not negative."""
    return word.bit_count()


def bit_length(word: int) -> int:
    """Of a number that is not negative."""
    return word.bit_length()


def helper(function: F) -> F:
    """Mark a function that kernels call."""
    HELPERS.append(function)
    return function


class Machine:
    """Python itself. Its integers have any size, so one word holds a whole set."""

    word_bits: int | None = None
    threads = 1

    def words(self, values: Iterable[int]) -> Words:
        return list(values)

    def zeros(self, length: int) -> Words:
        return [0] * length

    def runnable(self, kernel: F) -> F:
        return kernel

    def width(self, size: int) -> int:
        """How many words hold a set of so many bits."""
        return 1 if self.word_bits is None else max(1, -(-size // self.word_bits))

    def split(self, mask: int, width: int) -> list[int]:
        """A set as words, lowest first."""
        if (bits := self.word_bits) is None:
            return [mask]
        # Eight words fill as many bytes as a word has bits. Shifting the whole set is quadratic.
        data = mask.to_bytes(-(-width * bits // 8), "little")
        eights = (int.from_bytes(data[i : i + bits], "little") for i in range(0, len(data), bits))
        shifts, full = range(0, 8 * bits, bits), (1 << bits) - 1
        return [eight >> shift & full for eight in eights for shift in shifts][:width]


@dataclass
class Effort:
    """What a check may use, and what it did use."""

    jobs: int = 1
    compile: bool | None = None  # None: if numba is installed and the check is long
    checkpoint: Path | None = None
    was_compiled: bool = False
    was_resumed: bool = False
    may_restart: bool = False  # it runs in Python, and compiled code will take over if it lasts
    began: float = field(default_factory=time.monotonic)
    share: float = 0.0  # of the work since then

    def begin(self) -> None:
        self.began, self.share = time.monotonic(), 0.0

    def report(self, share: float) -> None:
        """Roughly what share of the check is done."""
        self.share = share

    @property
    def expected_seconds(self) -> float | None:
        """In all, at the pace so far."""
        known = self.share > 0 and not self.may_restart
        return (time.monotonic() - self.began) / self.share if known else None

    @property
    def progress(self) -> str:
        """Words to follow what is being checked."""
        if (expected := self.expected_seconds) is None:
            return ""
        return f": {self.share:.0%} done, about {duration(expected * (1 - self.share))} to go"


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.0f} s"
