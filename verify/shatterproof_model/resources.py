"""A user's timeout and number of jobs, which the engines and the checker read alike."""

import contextlib
import math
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from types import FrameType

from shatterproof_model.errors import InputError

MAX_JOBS = 4096
LONGEST_ALARM = 1e8  # seconds; the system's timer overflows not far above
RINGING_SECONDS = 0.25  # between rings, since code may catch one and go on


class Stop(BaseException):
    """Ends work early. What it has reported stands.

    Like KeyboardInterrupt it may be raised on any line, so `except Exception` lets it pass.
    """


def deadline_after(timeout: float | None) -> float:
    """A time on the clock of `time.monotonic`."""
    if timeout is not None and not timeout >= 0:
        raise InputError(f"the timeout must be a number of seconds, not {timeout}")
    return math.inf if timeout is None else time.monotonic() + timeout


@contextlib.contextmanager
def alarm(deadline: float) -> Iterator[None]:
    """Raise Stop at the deadline, even in code that never polls. The innermost alarm holds.

    That takes the main thread, and an alarm signal that nobody else is using.
    """
    able = threading.current_thread() is threading.main_thread() and hasattr(signal, "SIGALRM")
    outer = signal.getsignal(signal.SIGALRM) if able else None
    free = outer == signal.SIG_DFL or isinstance(outer, _Alarm)
    if not free or deadline - time.monotonic() > LONGEST_ALARM:
        yield
        return
    try:
        _Alarm(deadline, _imports(sys._getframe())).set()
        yield
    finally:
        if isinstance(outer, _Alarm):
            outer.set()
        else:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)


class _Alarm:
    def __init__(self, deadline: float, imports: int) -> None:
        self.deadline, self.imports = deadline, imports

    def set(self) -> None:
        signal.signal(signal.SIGALRM, self)
        signal.setitimer(signal.ITIMER_REAL, max(self.deadline - time.monotonic(), 1e-6))

    def __call__(self, _: int, frame: FrameType | None) -> None:
        """It waits while an alarm is being changed, and for a library that is half imported."""
        files = [call.f_code.co_filename for call, _ in traceback.walk_stack(frame)]
        changing = __file__ in files or files[:1] == [contextlib.__file__]
        if changing or _imports(frame) > self.imports:
            signal.setitimer(signal.ITIMER_REAL, 0.02)
        else:
            signal.setitimer(signal.ITIMER_REAL, RINGING_SECONDS)
            raise Stop


def _imports(frame: FrameType | None) -> int:
    """How many of the calls that led here are part of an import."""
    return sum("importlib" in call.f_code.co_filename for call, _ in traceback.walk_stack(frame))


def job_count(jobs: int | None = None) -> int:
    """By default, one for each core that this process may use."""
    if jobs is None:
        limited = hasattr(os, "sched_getaffinity")
        return len(os.sched_getaffinity(0)) if limited else os.cpu_count() or 1
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}")
    return jobs
