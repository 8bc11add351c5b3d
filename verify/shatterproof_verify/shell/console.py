"""How both command lines end. Exit code 1 means "rejected" or "refuted", so no mishap gives it."""

import contextlib
import io
import mmap
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any

INTERRUPTED = 128 + signal.SIGINT
READER_LEFT = 141  # as a shell reports SIGPIPE, when `head` has seen enough
SPARE_BYTES, PROBE_SECONDS = 16 << 20, 0.01


class OutputLost(Exception):
    """Standard output failed. It is no OSError, which typer would turn into exit code 1."""


class _Stream(io.FileIO):
    """Once a write has failed, the rest are dropped."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        if self.failure is None:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error
                if self.fileno() == 1:
                    raise OutputLost from error
        return len(data)


def exit_code(command: Callable[[], int]) -> int:
    """Run a command as the whole process. SIGTERM and SIGHUP stop it as Ctrl-C does."""
    output, received = _take_over("stdout", 1), []
    _take_over("stderr", 2)

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup has its way
            signal.signal(number, interrupt)
    try:
        try:
            with _sparing_memory():
                code = command()
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        code = INTERRUPTED
    except OutputLost:
        code = 2
    except Exception as error:
        if is_out_of_memory(error):
            print("error: out of memory", file=sys.stderr)
            return 2
        traceback.print_exc()
        print("internal error, please report it", file=sys.stderr)
        return 70
    if isinstance(output.failure, BrokenPipeError):
        return READER_LEFT
    if output.failure:
        print(f"error: cannot write standard output: {output.failure.strerror}", file=sys.stderr)
        return 2
    return 128 + received[0] if received and code == INTERRUPTED else code


def is_out_of_memory(error: BaseException | None) -> bool:
    """Also where a thread or a library could not be given any."""
    signs = ("can't start new thread", "failed to map segment", "Cannot allocate memory")
    while error and not isinstance(error, MemoryError):
        if any(sign in str(error) for sign in signs):
            return True
        error = error.__cause__
    return error is not None


@contextlib.contextmanager
def _sparing_memory() -> Iterator[None]:
    """Under `ulimit`, raise MemoryError while some is left.

    With none at all, Python cannot even unwind its stack: it then hangs, or exits with 1.
    """
    if not is_memory_limited():
        yield
        return
    had_room = True

    def probe(*_: object) -> None:
        nonlocal had_room
        try:
            mmap.mmap(-1, SPARE_BYTES, mmap.MAP_PRIVATE).close()
            had_room = True
        except OSError:
            if had_room:  # just once, so that the results so far can be saved
                had_room = False
                raise MemoryError from None

    signal.signal(signal.SIGVTALRM, probe)
    signal.setitimer(signal.ITIMER_VIRTUAL, PROBE_SECONDS, PROBE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def is_memory_limited() -> bool:
    try:
        import resource
    except ImportError:  # Windows
        return False
    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return any(limit != resource.RLIM_INFINITY for limit in limits)


def _take_over(name: str, descriptor: int) -> _Stream:
    old = getattr(sys, name)
    if old is None:  # closed: the next file that is opened must not take its place
        os.dup2(os.open(os.devnull, os.O_RDONLY), descriptor)
    raw = _Stream(descriptor, "w", closefd=False)
    encoding, by_line = old and old.encoding, descriptor == 2 or raw.isatty()
    text = io.TextIOWrapper(io.BufferedWriter(raw), encoding, "backslashreplace", None, by_line)
    setattr(sys, name, text)
    return raw
