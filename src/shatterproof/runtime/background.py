"""Call compiled code in another thread, so that this one can be stopped while it compiles."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from shatterproof.runtime.run import Run

T = TypeVar("T")


class Background:
    """The thread ends when this object is dropped and its last call has returned."""

    def __init__(self, run: Run) -> None:
        self.run, self.thread = run, ThreadPoolExecutor(1, "shatterproof")

    def __call__(self, function: Callable[..., T], *arguments: object) -> T:
        future = self.thread.submit(function, *arguments)
        while wait([future], 0.05).not_done:
            self.run.poll()
        return future.result()
