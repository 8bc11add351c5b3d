"""Spread a check over several processes, with the outcome that one process would have."""

import contextlib
import heapq
import os
import signal
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from shatterproof_model.errors import InputError
from shatterproof_model.terms import Poll
from shatterproof_verify.rejection import Rejected

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
Step = Callable[[T, Poll], list[T]]  # does some of a task, and returns the rest as tasks, in order
Place = tuple[int, ...]  # a task's place in that order

ALONE_SECONDS = 0.1  # a shorter check is not worth a second process
POLL_SECONDS = 0.05


def finish_all(step: Step[T], tasks: Iterable[T], jobs: int, poll: Poll) -> None:
    """Return only once every task is done. If some fail, raise the error of the first in order."""
    fresh = (((number,), task) for number, task in enumerate(tasks))
    waiting: list[tuple[Place, T]] = []  # a heap
    errors: dict[Place, Exception] = {}
    began = time.monotonic()

    def record(place: Place, outcome: list[T] | Exception) -> None:
        if isinstance(outcome, Exception):
            errors[place] = outcome
        else:
            for number, task in enumerate(outcome):
                heapq.heappush(waiting, ((*place, number), task))

    with contextlib.closing(_Workers(step, jobs)) as workers:
        while True:
            poll()
            job = heapq.heappop(waiting) if waiting else None if errors else next(fresh, None)
            if job and errors and job[0] > min(errors):
                continue
            if job and time.monotonic() - began >= ALONE_SECONDS and workers.take(*job):
                continue
            if workers.busy:
                if job:
                    heapq.heappush(waiting, job)
                for place, outcome in workers.outcomes():
                    record(place, outcome)
            elif job:
                record(job[0], _attempt(step, job[1], poll))
            else:
                break
    if errors:
        raise errors[min(errors)]


def _attempt(step: Step[T], task: T, poll: Poll) -> list[T] | Exception:
    try:
        return step(task, poll)
    except (Rejected, InputError) as error:
        return error


class _Workers:
    """Forked copies of this process, so that only the tasks need to be sent."""

    def __init__(self, step: Step[Any], jobs: int) -> None:
        self.step, self.unborn = step, jobs if jobs > 1 and hasattr(os, "fork") else 0
        self.pids: dict[Connection, int] = {}
        self.idle: list[Connection] = []
        self.busy: dict[Connection, tuple[Place, Any]] = {}

    def take(self, place: Place, task: object) -> bool:
        """Hand over a task, if a worker is free."""
        if not self.idle and self.unborn:
            self.unborn -= 1
            with contextlib.suppress(OSError):  # the system has no room for another
                self._fork()
        if not self.idle:
            return False
        pipe = self.idle.pop()
        self.busy[pipe] = place, task
        with contextlib.suppress(OSError):  # `outcomes` will find that it has died
            pipe.send(task)
        return True

    def outcomes(self) -> Iterable[tuple[Place, Any]]:
        """A worker that has died leaves its whole task to be done."""
        from multiprocessing.connection import wait

        ready = wait(self.busy, POLL_SECONDS)
        for pipe in [pipe for pipe in self.busy if pipe in ready]:
            place, task = self.busy.pop(pipe)
            try:
                outcome = pipe.recv()
                self.idle.append(pipe)
            except (EOFError, OSError):
                outcome = [task]
            yield place, outcome

    def close(self) -> None:
        for pipe, pid in self.pids.items():
            pipe.close()
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)

    def _fork(self) -> None:
        """The copy hears no signals. It ends when it is killed, or when its pipe closes."""
        from multiprocessing.connection import Pipe

        ours, theirs = Pipe()
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            if (pid := os.fork()) == 0:
                try:
                    for pipe in (ours, *self.pids):
                        pipe.close()
                    while True:
                        theirs.send(_attempt(self.step, theirs.recv(), lambda: None))
                finally:
                    os._exit(0)
            self.pids[ours] = pid
            self.idle.append(ours)
        finally:
            theirs.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
