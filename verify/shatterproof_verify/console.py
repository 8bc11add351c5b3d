"""How both command lines end. Exit code 1 means "rejected" or "refuted", so no mishap gives it."""

import io
import os
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any

INTERRUPTED = 128 + signal.SIGINT
READER_LEFT = 141  # as a shell reports SIGPIPE, when `head` has seen enough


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
            code = command()
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        code = INTERRUPTED
    except OutputLost:
        code = 2
    except Exception:
        traceback.print_exc()
        print("internal error, please report it", file=sys.stderr)
        return 70
    if isinstance(output.failure, BrokenPipeError):
        return READER_LEFT
    if output.failure:
        print(f"error: cannot write standard output: {output.failure.strerror}", file=sys.stderr)
        return 2
    return 128 + received[0] if received and code == INTERRUPTED else code


def _take_over(name: str, descriptor: int) -> _Stream:
    old = getattr(sys, name)
    if old is None:  # closed: the next file that is opened must not take its place
        os.dup2(os.open(os.devnull, os.O_RDONLY), descriptor)
    raw = _Stream(descriptor, "w", closefd=False)
    encoding, by_line = old and old.encoding, descriptor == 2 or raw.isatty()
    text = io.TextIOWrapper(io.BufferedWriter(raw), encoding, "backslashreplace", None, by_line)
    setattr(sys, name, text)
    return raw
