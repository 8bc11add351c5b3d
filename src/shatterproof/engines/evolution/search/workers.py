"""The subgames of the plain search, as tasks for threads or a cluster, and their checkpoint."""

import functools
import json
import threading
from collections.abc import Callable
from pathlib import Path

from shatterproof.engines.evolution.search.arena import Arena
from shatterproof.engines.evolution.search.outcomes import Outcome, Subgame
from shatterproof.engines.evolution.search.start_bounds import StartBounds
from shatterproof.runtime.background import Background
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.run import Run
from shatterproof.runtime.workers import Flag, Workers, new_flag, problem_text
from shatterproof_model.problem import Problem

Job = tuple[Subgame, int]  # with its budget

CHECKPOINT_FORMAT = 1

_PREPARING = threading.Lock()


class SubgameJournal(Journal):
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


class SubgameWorkers(Workers[Job, Outcome]):
    """An outcome depends only on its task."""

    def __init__(self, arena: Arena, run: Run, checkpoint: SubgameJournal) -> None:
        super().__init__(run)
        self.arena, self.checkpoint, self.outcomes = arena, checkpoint, checkpoint.outcomes
        self.call = Background(run)

    def work(self, task: Job, stop: Flag) -> Outcome:
        return self.arena.search(*task, stop)

    def portable(self, task: Job) -> Callable[[], Outcome]:
        return functools.partial(_search_elsewhere, problem_text(self.arena.problem), task)

    def receive(self, task: Job, outcome: Outcome) -> None:
        self.run.positions += outcome.positions
        self.checkpoint.record(task, outcome)


def _search_elsewhere(problem: str, task: Job) -> Outcome:
    with _PREPARING:
        arena = _arena_with_start_bounds(problem)
    return arena.search(*task, new_flag())


@functools.lru_cache(2)
def _arena_with_start_bounds(problem: str) -> Arena:
    start_bounds = StartBounds(Arena(Problem.from_json(json.loads(problem))))
    while not start_bounds.finished:
        start_bounds.wave(new_flag())
    return start_bounds.arena
