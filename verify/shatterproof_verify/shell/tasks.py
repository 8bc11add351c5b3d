"""Finish a list of tasks on several threads, with the outcome that one thread would have."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from shatterproof_model.terms import Poll
from shatterproof_verify.flat import Effort, Machine
from shatterproof_verify.shell.checkpoint import Checkpoint

T = TypeVar("T")
POLL_SECONDS = 0.05


class _Dropped(Exception):
    """The task no longer matters."""


def finish_all(
    tasks: Sequence[T],
    new_worker: Callable[[Poll], Callable[[T], object]],
    machine: Machine,
    poll: Poll,
    effort: Effort,
    about: object,
) -> None:
    """Return only once every task is done. If some fail, raise the error of the first in order.

    `about` and the tasks must say all that is being checked, since they identify a checkpoint.
    """
    checkpoint = Checkpoint(effort, (about, tasks))
    done = resumed = checkpoint.resumed  # every task before this one is finished
    numbers, lock = iter(range(done, len(tasks))), threading.Lock()
    finished: set[int] = set()
    errors: dict[int, Exception] = {}
    end = len(tasks)  # no task from this one on matters

    def work(between: Poll) -> None:
        nonlocal end
        number = done

        def look_up() -> None:
            between()
            if number >= end:
                raise _Dropped

        try:
            worker = new_worker(look_up)
            for number in numbers:
                worker(tasks[number])
                finished.add(number)
        except _Dropped:
            pass
        except Exception as error:
            with lock:
                errors[number], end = error, min(end, number)

    def advance() -> None:
        nonlocal done
        while done in finished:
            finished.remove(done)
            done += 1

    def supervise() -> None:
        advance()
        effort.report((done + len(finished) - resumed) / max(1, len(tasks) - resumed))
        checkpoint.note(done)
        poll()

    helpers = []
    effort.begin()  # the time to set up tells nothing of the pace
    try:
        with contextlib.suppress(RuntimeError):  # the system has no room for another
            for _ in range(min(machine.threads, len(tasks)) - 1):
                (thread := threading.Thread(target=work, args=[lambda: None], daemon=True)).start()
                helpers.append(thread)
        work(supervise)
        for thread in helpers:
            while thread.is_alive():
                thread.join(POLL_SECONDS)
                supervise()
        if errors:
            raise errors[min(errors)]
        supervise()
        if done != len(tasks):
            raise AssertionError("a task was lost")
    finally:
        end = 0
        for thread in helpers:
            thread.join()
        advance()
        checkpoint.save(done)
