"""Call compiled code in another thread, so that this one can be stopped while it runs."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from shatterproof.runtime.run import Run

T = TypeVar("T")
THREAD_BYTES = 256 << 20  # of address space: a stack, the allocator's arena, a board and its proofs
LEAST_BYTES = 1 << 30


def _address_space() -> float:
    """The bytes that `ulimit -v` allows."""
    try:
        import resource
    except ImportError:  # Windows
        return math.inf
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return math.inf if limit == resource.RLIM_INFINITY else limit


def require_room_for_kernels() -> None:
    """Call it before importing numba, which aborts the process if it cannot map memory."""
    if _address_space() < LEAST_BYTES:
        raise MemoryError


def affordable_threads(jobs: int) -> int:
    """Under `ulimit -v`, threads may reserve half of the address space."""
    return max(1, int(min(jobs, _address_space() / 2 / THREAD_BYTES)))


def pausing(future: Future[None]) -> Iterator[Future[None]]:
    """For a search that yields its steps: yield what it is waiting for, until that is done."""
    while not future.done():
        yield future


class Background:
    """The thread ends when this object is dropped and its last call has returned."""

    def __init__(self, run: Run) -> None:
        self.run, self.thread = run, ThreadPoolExecutor(1, "shatterproof")

    def __call__(self, function: Callable[..., T], *arguments: object) -> T:
        return self.run.wait(self.thread.submit(function, *arguments))
