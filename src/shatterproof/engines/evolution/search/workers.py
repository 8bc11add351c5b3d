"""Run subgames ahead of the order in which their outcomes are asked for."""

import contextlib
import functools
import json
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from shatterproof.engines.evolution.search.arena import Arena, Flag, new_flag
from shatterproof.engines.evolution.search.outcomes import Outcome, Subgame
from shatterproof.engines.evolution.search.start_bounds import StartBounds
from shatterproof.runtime.background import Background, affordable_threads
from shatterproof.runtime.cluster import (
    release,
    require_release,
    stopping_on_failure,
    tasks_in_flight,
)
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.run import POLL_SECONDS, Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem

Job = tuple[Subgame, int]  # with its budget

CHECKPOINT_FORMAT = 1

_PREPARING = threading.Lock()


class Checkpoint(Journal):
    """The finished subgames, to resume a killed search. See docs/reference/search.md."""

    def __init__(self, path: Path | None, problem: Problem) -> None:
        header = path and {"checkpoint": CHECKPOINT_FORMAT, "problem": problem.to_json()}
        super().__init__(path, header)
        self.outcomes = {
            (Subgame(first, last, tuple(answers), need), budget): Outcome(*outcome)
            for first, last, answers, need, budget, *outcome in self.records
        }
        self.records.clear()

    def record(self, task: Job, outcome: Outcome) -> None:
        self.append([*task[0], task[1], *outcome])


class Workers:
    """An outcome depends only on its task, so the guesses at what comes next affect only speed."""

    def __init__(self, arena: Arena, run: Run, checkpoint: Checkpoint) -> None:
        self.arena, self.run, self.checkpoint = arena, run, checkpoint
        self.threads = ThreadPoolExecutor(affordable_threads(run.jobs), "shatterproof")
        self.call = Background(run)
        self.most_running = tasks_in_flight(run)
        self.plans: list[Iterator[Job]] = []
        self.running: dict[Job, tuple[Future[Outcome], Flag]] = {}
        self.finished: queue.SimpleQueue[tuple[Job, Future[Outcome]]] = queue.SimpleQueue()
        self.outcomes, self.closed = checkpoint.outcomes, new_flag()

    def close(self) -> None:
        self.closed[0] = 1
        self.drop(lambda subgame: True)
        self.threads.shutdown(wait=False)

    @contextlib.contextmanager
    def expecting(self, plan: Iterator[Job]) -> Iterator[None]:
        """Within the block, these tasks are the likeliest to be asked for."""
        self.plans.append(plan)
        try:
            yield
        finally:
            self.plans.pop()

    def drop(self, unwanted: Callable[[Subgame], bool]) -> None:
        for task in [task for task in self.running if unwanted(task[0])]:
            future, stop = self.running.pop(task)
            stop[0] = 1
            future.cancel()

    def outcome(self, task: Job) -> Outcome:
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
        return json.dumps(self.arena.problem.to_json())

    def _start(self, task: Job) -> None:
        if task in self.running or task in self.outcomes:
            return
        stop = new_flag()
        if self.run.executor:
            with stopping_on_failure(self.run, "search", TooLarge):
                question = self._problem_json, *task, release()
                future = self.run.executor.submit(search_elsewhere, *question)
        else:
            future = self.threads.submit(self.arena.search, *task, stop)
        self.running[task] = future, stop
        future.add_done_callback(lambda done: self.finished.put((task, done)))

    def _collect(self, task: Job, future: Future[Outcome]) -> None:
        if task in self.running and self.running[task][0] is future:
            del self.running[task]
            with stopping_on_failure(self.run, "search", TooLarge):
                outcome = self.outcomes[task] = future.result()
            self.run.positions += outcome.positions
            self.checkpoint.record(task, outcome)


def search_elsewhere(problem: str, subgame: Subgame, budget: int, sender: str) -> Outcome:
    """The task that another process or machine runs. `problem` is JSON."""
    require_release(sender)
    with _PREPARING:
        arena = _arena_with_start_bounds(problem)
    return arena.search(subgame, budget, new_flag())


@functools.lru_cache(2)
def _arena_with_start_bounds(problem: str) -> Arena:
    start_bounds = StartBounds(Arena(Problem.from_json(json.loads(problem))))
    while not start_bounds.finished:
        start_bounds.wave(new_flag())
    return start_bounds.arena
