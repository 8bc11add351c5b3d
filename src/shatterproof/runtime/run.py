"""The resources that a piece of work may use, and how it is stopped."""

import contextlib
import itertools
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from shatterproof.runtime.bounds import Bounds
from shatterproof_model.errors import InputError
from shatterproof_model.resources import Stop as Stop
from shatterproof_model.resources import alarm, deadline_after, job_count
from shatterproof_model.terms import Poll

ANY_PROOF = 1 << 62  # positions
QUICK_CONFLICTS, SAVED_CONFLICTS = 100_000, 50_000_000
OVERRUN_SECONDS = 0.5  # past the deadline, work that has not polled is broken off
LEAST_SECONDS = 0.2  # but no sooner than this after it began
GRACE_SECONDS = 1.0  # the checker's time once the clock or Ctrl-C has stopped the engine
POLL_SECONDS = 0.05  # between polls, while waiting for another thread or process

T = TypeVar("T")
Progress = Callable[[Bounds], None]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. What was found so far was saved, and is in `result`."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def check_budget(budget: int | None) -> None:
    if budget is not None and budget < 0:
        raise InputError(f"the budget must be a number of steps, not {budget}")


class _Left(Exception):
    pass


@contextlib.contextmanager
def leaving_when(is_enough: Callable[[], bool], outer: Poll = lambda: None) -> Iterator[Poll]:
    """Yield a poll that leaves the block once `is_enough`. The work goes on after the block."""
    left = _Left()

    def poll() -> None:
        outer()
        if is_enough():
            raise left

    try:
        yield poll
    except _Left as raised:
        if raised is not left:  # an enclosing block is being left
            raise


def after_polls(count: int) -> Callable[[], bool]:
    """A limit on work that, unlike one on time, falls at the same place in every run."""
    polls = itertools.count()
    return lambda: next(polls) >= count


@dataclass
class Run:
    deadline: float = math.inf  # on the clock of time.monotonic
    jobs: int = field(default_factory=job_count)
    executor: Executor | None = None
    checkpoint: Path | None = None
    proof_limit: int = ANY_PROOF  # an engine need not write out a proof of more positions
    proof_conflicts: int = QUICK_CONFLICTS  # what a SAT solver may spend on a refutation
    positions: int = 0  # engines add the positions that they visit
    repeatable: bool = False  # its files must not depend on what happens to be compiled
    meanwhile: Poll | None = None  # other work, which gets its turn at each poll

    def __post_init__(self) -> None:
        job_count(self.jobs)  # refuses too few or too many

    @staticmethod
    def within(
        timeout: float | None, jobs: int | None = None, executor: Executor | None = None
    ) -> "Run":
        """From a user's options. The clock starts now."""
        return Run(deadline_after(timeout), job_count(jobs), executor)

    def part(self, seconds: float) -> "Run":
        """The same resources, for at most so long."""
        return replace(self, deadline=min(self.deadline, time.monotonic() + seconds))

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def is_over(self) -> bool:
        """Whether new work can have no time at all, not even for its lemmas."""
        return self.seconds_left < -OVERRUN_SECONDS

    @contextlib.contextmanager
    def until_stopped(self) -> Iterator[None]:
        """The block ends quietly when it is stopped, as it will be soon after the deadline."""
        latest = max(self.deadline + OVERRUN_SECONDS, time.monotonic() + LEAST_SECONDS)
        with contextlib.suppress(Stop), alarm(latest):
            yield

    def poll(self) -> None:
        """Engines call this several times a second."""
        if time.monotonic() > self.deadline:
            raise Stop
        if self.meanwhile:
            self.meanwhile()

    def wait(self, future: Future[T]) -> T:
        while wait([future], POLL_SECONDS).not_done:
            self.poll()
        return future.result()
