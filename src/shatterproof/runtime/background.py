"""Call compiled code in another thread, so that this one can be stopped while it runs."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from shatterproof.runtime.run import Run
from shatterproof_model.kernel_cache import affordable_threads as affordable_threads
from shatterproof_model.kernel_cache import has_room_for_kernels

T = TypeVar("T")


def require_room_for_kernels() -> None:
    """Call it before importing numba, which aborts the process if it cannot map memory."""
    if not has_room_for_kernels():
        raise MemoryError


class Background:
    """The thread ends when this object is dropped and its last call has returned."""

    def __init__(self, run: Run) -> None:
        self.run, self.thread = run, ThreadPoolExecutor(1, "shatterproof")

    def __call__(self, function: Callable[..., T], *arguments: object) -> T:
        return self.run.wait(self.thread.submit(function, *arguments))
