"""Keep to a timeout in code that is not ours: a user's class or learner, or a library's reader.

The alarm breaks into Python code. A call into a compiled library cannot be broken into, so on the
command line a second process watches the clock, and ends the command if it is stuck in one.
"""

import contextlib
import os
import select
import signal
import time
from collections.abc import Callable, Iterator

from shatterproof.runtime.run import GRACE_SECONDS, Run
from shatterproof_model.resources import LONGEST_ALARM, Stop, alarm
from shatterproof_model.terms import Poll

STUCK_SECONDS = 0.3  # after the alarm
READING = "the class was being read"
PLAYING = f"{READING} or the learner was playing"

_may_end_process = False
_unprinted: list[Callable[[], str]] = []


def own_the_process() -> None:
    """The command line calls this. A program that uses the library is never ended."""
    global _may_end_process
    _may_end_process = hasattr(os, "fork")


@contextlib.contextmanager
def printing_if_stuck(results: Callable[[], str]) -> Iterator[None]:
    """`results` gives the text that would be lost if the command were ended."""
    _unprinted.append(results)
    try:
        yield
    finally:
        _unprinted.pop()


@contextlib.contextmanager
def foreign_code(deadline: float, doing: str = READING) -> Iterator[Poll]:
    """Raise TimeoutError once the grace is over, so that a small file is read at any timeout.

    The poll serves where no alarm can.
    """
    latest, message = deadline + GRACE_SECONDS, f"the time ran out while {doing}"
    poll = Run(latest).poll
    try:
        with _watchdog(latest + STUCK_SECONDS, message), alarm(latest):
            poll()
            yield poll
    except Stop:
        raise TimeoutError(message) from None


@contextlib.contextmanager
def _watchdog(deadline: float, message: str) -> Iterator[None]:
    if not _may_end_process or not 0 < deadline - time.monotonic() < LONGEST_ALARM:
        yield
        return
    _exit_3_on_sigquit()
    command, (watched, alive) = os.getpid(), os.pipe()
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(os.close, watched)
        cleanup.callback(os.close, alive)
        with contextlib.suppress(OSError):  # with no room for a process, the alarm must do
            if (watchdog := os.fork()) == 0:
                os.close(alive)
                _watch(command, watched, deadline, message)
            cleanup.callback(_dismiss, watchdog)
        yield


def _dismiss(watchdog: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(watchdog, signal.SIGKILL)
        os.waitpid(watchdog, 0)


def _watch(command: int, pipe: int, deadline: float, message: str) -> None:
    """The watchdog's whole life. The pipe closes if the command ends first."""
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        closed, _, _ = select.select([pipe], [], [], max(0, deadline - time.monotonic()))
        if not closed and os.getppid() == command:
            with contextlib.suppress(OSError):
                os.write(1, "".join(results() for results in _unprinted).encode())
                os.write(2, f"{message}\n".encode())
            os.kill(command, signal.SIGQUIT)
    finally:
        os._exit(0)


def _exit_3_on_sigquit() -> None:
    """No handler in Python would run, so C's `_exit` is the handler.

    Its argument is then the signal's number, which POSIX fixes at 3: the exit code for undecided.
    """
    import ctypes

    libc = ctypes.CDLL(None)
    libc.signal(signal.SIGQUIT, libc._exit)
