"""Run tasks ahead of the order in which their outcomes are asked for, on threads or a cluster."""

import contextlib
import functools
import json
import queue
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from shatterproof.runtime.background import affordable_threads
from shatterproof.runtime.cluster import release, require_release
from shatterproof.runtime.run import POLL_SECONDS, Run, Stop
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem

CLUSTER_TASKS = 256  # in flight at least, since an executor does not tell its size

Task = TypeVar("Task")
Done = TypeVar("Done")  # an outcome
Flag = bytearray  # of one byte, which a kernel can read


def new_flag() -> Flag:
    return bytearray(1)


@functools.lru_cache(1)
def problem_text(problem: Problem) -> str:
    """JSON, for a worker on another machine."""
    return json.dumps(problem.to_json())


class Workers(ABC, Generic[Task, Done]):
    """The guesses at what comes next affect only speed. `outcomes` are those not yet asked for."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.threads = ThreadPoolExecutor(affordable_threads(run.jobs), "shatterproof")
        self.most_running = max(CLUSTER_TASKS, 4 * run.jobs) if run.executor else 3 * run.jobs
        self.plans: list[Iterator[Task]] = []
        self.running: dict[Task, tuple[Future[Done], Flag]] = {}
        self.finished: queue.SimpleQueue[tuple[Task, Future[Done]]] = queue.SimpleQueue()
        self.outcomes: dict[Task, Done] = {}
        self.closed = new_flag()

    @abstractmethod
    def work(self, task: Task, stop: Flag) -> Done:
        """In a thread. It should end soon after `stop` is raised."""

    @abstractmethod
    def portable(self, task: Task) -> Callable[[], Done]:
        """The same work, in a form that can be sent to another process or machine."""

    @abstractmethod
    def receive(self, task: Task, outcome: Done) -> None:
        """Each outcome, as it arrives."""

    def close(self) -> None:
        self.closed[0] = 1
        self.drop(lambda task: True)
        self.threads.shutdown(wait=False)

    @contextlib.contextmanager
    def expecting(self, plan: Iterator[Task]) -> Iterator[None]:
        """Within the block, these tasks are the likeliest to be asked for."""
        self.plans.append(plan)
        try:
            yield
        finally:
            self.plans.pop()

    def drop(self, unwanted: Callable[[Task], bool]) -> None:
        for task in list(filter(unwanted, self.running)):
            future, stop = self.running.pop(task)
            stop[0] = 1
            future.cancel()

    def outcome(self, task: Task) -> Done:
        while task not in self.outcomes:
            self.run.poll()
            self.advance(task)
        return self.outcomes.pop(task)

    def advance(self, task: Task) -> None:
        """Start the task and those that are expected, and wait a moment for any of them."""
        self._start(task)
        for plan in reversed(self.plans):
            while len(self.running) < self.most_running and (ahead := next(plan, None)):
                self._start(ahead)
        with contextlib.suppress(queue.Empty):
            self._collect(*self.finished.get(timeout=POLL_SECONDS))

    def _start(self, task: Task) -> None:
        if task in self.running or task in self.outcomes:
            return
        stop = new_flag()
        if self.run.executor:
            with self._stopping_on_failure():
                future = self.run.executor.submit(_on_same_release, release(), self.portable(task))
        else:
            future = self.threads.submit(self.work, task, stop)
        self.running[task] = future, stop
        future.add_done_callback(lambda done: self.finished.put((task, done)))

    def _collect(self, task: Task, future: Future[Done]) -> None:
        if task in self.running and self.running[task][0] is future:
            del self.running[task]
            with self._stopping_on_failure():
                self.outcomes[task] = future.result()
            self.receive(task, self.outcomes[task])

    @contextlib.contextmanager
    def _stopping_on_failure(self) -> Iterator[None]:
        """A cluster that goes down must not take the results so far with it."""
        try:
            yield
        except Exception as error:
            if isinstance(error, TooLarge) or not self.run.executor:
                raise
            warnings.warn(f"the executor failed, so the search stops: {error!r}", stacklevel=1)
            raise Stop from error


def _on_same_release(sender: str, work: Callable[[], Done]) -> Done:
    require_release(sender)
    return work()
