"""The one place where a check passes from Python to compiled code."""

import importlib.util
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from shatterproof_model.kernel_cache import has_room_for_kernels
from shatterproof_model.terms import Poll
from shatterproof_verify.flat import Effort, Machine

T = TypeVar("T")

PATIENCE_SECONDS = 0.3  # of work: a shorter check is over before numba would have loaded


class _Ready(Exception):
    """The compiled kernels can take over."""


def on_best_machine(
    work: Callable[[Machine, Poll], T],
    kernels: Sequence[Callable[..., Any]],
    effort: Effort,
    poll: Poll,
) -> T:
    """Do the work in Python. If it lasts, begin it again once its kernels are compiled.

    So no check waits for the compiler, and a verdict comes wholly from one machine.
    """
    if effort.compile is False or not (effort.compile or _can_compile()):
        return work(Machine(), poll)
    began = time.thread_time()
    compiling: Future[None] | None = None

    def poll_or_switch() -> None:
        nonlocal compiling
        poll()
        if time.thread_time() - began >= PATIENCE_SECONDS:
            from shatterproof_verify.shell.compiled import prepare

            compiling = compiling or prepare(kernels)
            if compiling.done():
                raise _Ready

    if not effort.compile:
        effort.may_restart = True
        try:
            return work(Machine(), poll_or_switch)
        except _Ready:
            pass
        finally:
            effort.may_restart = False
    from shatterproof_verify.shell.compiled import Compiled

    effort.begin()
    outcome = work(Compiled(effort.jobs), poll)
    effort.was_compiled = True
    return outcome


def _can_compile() -> bool:
    return importlib.util.find_spec("numba") is not None and has_room_for_kernels()
