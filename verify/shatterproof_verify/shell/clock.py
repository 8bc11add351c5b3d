"""Progress on standard error."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator

QUIET_SECONDS = 2.0
LOG_SECONDS = 30.0  # between repeats of a line, when standard error is not a terminal


@contextlib.contextmanager
def showing(status: Callable[[], str], detail: Callable[[], str] = str) -> Iterator[None]:
    """If the block takes more than a moment, a thread shows its status and the time spent.

    The `detail` follows the status, and may change without adding a line to a log.
    """
    finished, began, terminal = threading.Event(), time.monotonic(), sys.stderr.isatty()

    def show() -> None:
        shown, shown_at = "", began
        while not finished.wait(0.5 if shown else QUIET_SECONDS):
            text, now = status(), time.monotonic()
            if text and (terminal or text != shown or now - shown_at > LOG_SECONDS):
                line = f"[{now - began:.0f} s] {text}{detail()}"
                sys.stderr.write(f"\033[K{line}\r" if terminal else f"{line}\n")
                sys.stderr.flush()
                shown, shown_at = text, now
        if terminal and shown:
            sys.stderr.write("\033[K")
            sys.stderr.flush()

    thread = threading.Thread(target=show, daemon=True)
    with contextlib.suppress(RuntimeError):  # with no room for a thread, the work still goes on
        thread.start()
    try:
        yield
    finally:
        finished.set()
        if thread.is_alive():
            thread.join()
