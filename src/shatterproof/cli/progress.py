"""Progress on standard error, for work that takes more than a moment."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Progress
from shatterproof_model.problem import statement

QUIET_SECONDS = 2.0
LOG_SECONDS = 30.0  # between repeats of a line, when standard error is not a terminal


@contextlib.contextmanager
def showing_progress() -> Iterator[Progress]:
    """Yield a callback for the bounds so far. A thread shows the latest, with the time spent."""
    latest: list[Bounds] = []
    finished, began, terminal = threading.Event(), time.monotonic(), sys.stderr.isatty()

    def remember(bounds: Bounds) -> None:
        latest[:] = [bounds]

    def show() -> None:
        shown, shown_at = "", began
        while not finished.wait(QUIET_SECONDS if not shown else 0.5):
            for bounds in latest:
                text, now = statement(bounds.problem, bounds.lower, bounds.upper), time.monotonic()
                if terminal or text != shown or now - shown_at > LOG_SECONDS:
                    line = f"[{now - began:.0f} s] {text}"
                    sys.stderr.write(f"\033[K{line}\r" if terminal else f"{line}\n")
                    sys.stderr.flush()
                    shown, shown_at = text, now
        if terminal and shown:
            sys.stderr.write("\033[K")

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield remember
    finally:
        finished.set()
        thread.join()
