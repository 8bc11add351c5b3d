"""Run tasks ahead of the order in which their outcomes are asked for, on threads or a cluster."""

import contextlib
import functools
import json
import queue
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from shatterproof.runtime.background import affordable_threads
from shatterproof.runtime.cluster import (
    release,
    require_release,
    stopping_on_failure,
    tasks_in_flight,
)
from shatterproof.runtime.run import POLL_SECONDS, Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem

Task = TypeVar("Task")
Done = TypeVar("Done")  # an outcome
Flag = NDArray[np.uint8]  # a kernel can read it


def new_flag() -> Flag:
    return np.zeros(1, np.uint8)


class Workers(ABC, Generic[Task, Done]):
    """The guesses at what comes next affect only speed. `outcomes` are those not yet asked for."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.problem, self.run = problem, run
        self.threads = ThreadPoolExecutor(affordable_threads(run.jobs), "shatterproof")
        self.most_running = tasks_in_flight(run)
        self.plans: list[Iterator[Task]] = []
        self.running: dict[Task, tuple[Future[Done], Flag]] = {}
        self.finished: queue.SimpleQueue[tuple[Task, Future[Done]]] = queue.SimpleQueue()
        self.outcomes: dict[Task, Done] = {}
        self.closed = new_flag()

    @abstractmethod
    def work(self, task: Task, stop: Flag) -> Done:
        """In a thread. It should end soon after `stop` is raised."""

    @staticmethod
    @abstractmethod
    def work_elsewhere(problem: str, task: Task) -> Done:
        """In another process or on another machine. `problem` is JSON."""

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
        self._start(task)
        while task not in self.outcomes:
            self.run.poll()
            for plan in reversed(self.plans):
                while len(self.running) < self.most_running and (ahead := next(plan, None)):
                    self._start(ahead)
            with contextlib.suppress(queue.Empty):
                self._collect(*self.finished.get(timeout=POLL_SECONDS))
        return self.outcomes.pop(task)

    @functools.cached_property
    def _problem_json(self) -> str:
        return json.dumps(self.problem.to_json())

    def _start(self, task: Task) -> None:
        if task in self.running or task in self.outcomes:
            return
        stop = new_flag()
        if self.run.executor:
            with stopping_on_failure(self.run, "search", TooLarge):
                work = functools.partial(self.work_elsewhere, self._problem_json, task)
                future = self.run.executor.submit(_on_same_release, release(), work)
        else:
            future = self.threads.submit(self.work, task, stop)
        self.running[task] = future, stop
        future.add_done_callback(lambda done: self.finished.put((task, done)))

    def _collect(self, task: Task, future: Future[Done]) -> None:
        if task in self.running and self.running[task][0] is future:
            del self.running[task]
            with stopping_on_failure(self.run, "search", TooLarge):
                self.outcomes[task] = future.result()
            self.receive(task, self.outcomes[task])


def _on_same_release(sender: str, work: Callable[[], Done]) -> Done:
    require_release(sender)
    return work()
