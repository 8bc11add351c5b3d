"""Time limits, and progress on standard error."""

import contextlib
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from types import FrameType

QUIET_SECONDS = 2.0
LOG_SECONDS = 30.0  # between repeats of a line, when standard error is not a terminal
LONGEST_ALARM = 1e8  # seconds; the system's timer overflows not far above


class OutOfTime(BaseException):
    """Like KeyboardInterrupt it may be raised on any line, so `except Exception` lets it pass."""


@contextlib.contextmanager
def alarm(deadline: float) -> Iterator[None]:
    """Raise OutOfTime at the deadline, even in code that never looks at the clock.

    That takes the main thread, and an alarm signal that nobody else is using.
    """
    seconds = max(deadline - time.monotonic(), 1e-6)
    able = threading.current_thread() is threading.main_thread() and hasattr(signal, "SIGALRM")
    if seconds > LONGEST_ALARM or not able or signal.getsignal(signal.SIGALRM) != signal.SIG_DFL:
        yield
        return

    def disarm() -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)

    def ring(_: int, frame: FrameType | None) -> None:
        if _imports(frame) > imports:  # a library that is half imported stays broken
            signal.setitimer(signal.ITIMER_REAL, 0.02)
        else:
            disarm()
            raise OutOfTime

    imports = _imports(sys._getframe())
    signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        disarm()


def _imports(frame: FrameType | None) -> int:
    """How many of the calls that led here are part of an import."""
    return sum("importlib" in call.f_code.co_filename for call, _ in traceback.walk_stack(frame))


@contextlib.contextmanager
def showing(status: Callable[[], str]) -> Iterator[None]:
    """If the block takes more than a moment, a thread shows its status and the time spent."""
    finished, began, terminal = threading.Event(), time.monotonic(), sys.stderr.isatty()

    def show() -> None:
        shown, shown_at = "", began
        while not finished.wait(0.5 if shown else QUIET_SECONDS):
            text, now = status(), time.monotonic()
            if text and (terminal or text != shown or now - shown_at > LOG_SECONDS):
                line = f"[{now - began:.0f} s] {text}"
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
