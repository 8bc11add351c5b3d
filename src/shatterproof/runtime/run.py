"""The resources that a piece of work may use, and how it is stopped."""

import math
import os
import time
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path

from shatterproof.runtime.bounds import Bounds
from shatterproof_model.errors import InputError
from shatterproof_model.terms import Poll

# Positions that the checker may have to visit for an upper bound: a blink, and a few minutes.
QUICK_PROOF_LIMIT = 100_000
SAVED_PROOF_LIMIT = 50_000_000
GRACE_SECONDS = 1.0  # the checker's time once the clock or Ctrl-C has stopped the engine

Progress = Callable[[Bounds], None]


class Stop(Exception):
    """Ends an engine's work early. The bounds that it has reported stand."""


class Unread(TimeoutError):
    """The time ran out before the class was read, so there are no bounds to give."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def deadline_after(timeout: float | None) -> float:
    if timeout is not None and not timeout >= 0:
        raise InputError(f"the timeout must be a number of seconds, not {timeout}")
    return math.inf if timeout is None else time.monotonic() + timeout


def reading_until(deadline: float) -> Poll:
    """A poll for reading a class. With the grace, a small file gets bounds at any timeout."""

    def poll() -> None:
        if time.monotonic() > deadline + GRACE_SECONDS:
            raise Unread("the time ran out while the class's file was being read")

    return poll


@dataclass
class Run:
    deadline: float = math.inf  # on the clock of time.monotonic
    jobs: int = field(default_factory=usable_cores)
    executor: Executor | None = None
    checkpoint: Path | None = None
    proof_limit: int = QUICK_PROOF_LIMIT
    positions: int = 0  # engines add the positions that they visit
    repeatable: bool = False  # its files must not depend on what happens to be compiled
    meanwhile: Poll | None = None  # other work, which gets its turn at each poll

    def __post_init__(self) -> None:
        if not 1 <= self.jobs <= 4096:
            raise InputError(f"jobs must be from 1 to 4096, not {self.jobs}")

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def poll(self) -> None:
        """Engines call this several times a second."""
        if time.monotonic() > self.deadline:
            raise Stop
        if self.meanwhile:
            self.meanwhile()
