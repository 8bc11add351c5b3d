"""A large question, shared out among threads or a cluster, and kept in a checkpoint.

The leader searches the top of the game tree. It hands each new position to a worker, and goes
into the position itself only if that takes more than the worker's budget. Each worker has its own
memory. An outcome is a pair of true bounds, so the order of the work changes no value.
"""

import functools
import json
import math
import threading
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from shatterproof.engines.games.kernels import layout
from shatterproof.engines.games.searcher import Answer, Path, Question, Searcher
from shatterproof.engines.games.tabulating import Tables
from shatterproof.runtime.background import affordable_threads
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.run import Run, Stop
from shatterproof.runtime.workers import Flag, Workers, new_flag
from shatterproof_model.problem import Problem
from shatterproof_model.resources import job_count
from shatterproof_model.terms import Json

CHECKPOINT_FORMAT = 1
BUDGET = 1 << 20  # steps: about a second

_PREPARING = threading.Lock()


class Outcome(NamedTuple):
    bounds: tuple[int, int] | None  # None if the budget ran out
    work: int
    positions: int


class Crew(threading.local):
    """A searcher for each thread."""

    def __init__(self, tables: Tables, sharers: int) -> None:
        self.tables, self.sharers = tables, sharers

    @functools.cached_property
    def searcher(self) -> Searcher:
        return Searcher(self.tables.board, self.tables.everything, lambda: None, self.sharers)

    def attempt(self, path: Path, stop: Flag) -> Outcome:
        def poll() -> None:
            if stop[0]:
                raise Stop

        searcher = self.searcher
        searcher.poll, work, positions = poll, searcher.work, searcher.positions
        answer = searcher.attempt(path, BUDGET)
        bounds = answer and (answer.least, answer.most)
        return Outcome(bounds, searcher.work - work, searcher.positions - positions)


@functools.lru_cache(2)
def _crew_elsewhere(text: str) -> Crew:
    problem = Problem.from_json(json.loads(text))
    return Crew(Tables(problem.game(), problem.horizon), job_count())


class Team(Workers[Path, Outcome]):
    def __init__(self, problem: Problem, tables: Tables, leader: Searcher, run: Run) -> None:
        super().__init__(problem, run)
        self.unit, self.leader = tables.unit, leader
        self.crew = Crew(tables, affordable_threads(run.jobs))
        self.guesses: dict[bytes, Path] = {}  # by canonical form
        self.ahead: Iterator[Path] | None = None
        # A record says how many rounds are left, so it is true at any horizon.
        endless = run.checkpoint and replace(problem, horizon=None).to_json()
        heading = {"game checkpoint": CHECKPOINT_FORMAT, "problem": endless}
        self.journal = Journal(run.checkpoint, heading)
        self.recorded = {json.dumps(asked): heard for asked, *heard in self.journal.records}
        self.journal.records.clear()

    def work(self, task: Path, stop: Flag) -> Outcome:
        return self.crew.attempt(task, stop)

    @staticmethod
    def work_elsewhere(problem: str, task: Path) -> Outcome:
        with _PREPARING:
            crew = _crew_elsewhere(problem)
        return crew.attempt(task, new_flag())

    def receive(self, task: Path, outcome: Outcome) -> None:
        self.run.positions += outcome.positions

    def close(self) -> None:
        super().close()
        self.journal.close()

    def ask(self, question: Question) -> Answer:
        leader = self.leader
        if answer := leader.attempt((question,), BUDGET // 4):
            return answer
        leader.pose(0, question, layout.LEADER)
        try:
            while (status := leader.go_on(0, leader.steps)) != layout.ANSWERED:
                leader.poll()
                if status == layout.DELEGATED:
                    self._settle(*leader.delegated())
        finally:
            self.drop(lambda task: True)
            self.guesses, self.outcomes, self.ahead = {}, {}, None
        return leader.answer(0)

    def _settle(self, key: bytes, path: Path) -> None:
        asked = self._spelled(path)
        if (heard := self.recorded.pop(json.dumps(asked), None)) is None:
            heard = self._consult(key, path)
            self.journal.append([asked, *heard])
        least, most, is_final, work = heard
        least, most = math.floor(Fraction(least) / self.unit), math.ceil(Fraction(most) / self.unit)
        self.leader.hear(least, most, is_final, work)
        if most >= path[-1].need:  # the guesses took it that it would fail
            self.ahead = None

    def _spelled(self, path: Path) -> Json:
        """In terms that no other layout of the tables would change."""
        steps = [[q.shown, q.label, q.point, q.resets, q.left] for q in path]
        return [steps, str(path[-1].need * self.unit)]

    def _consult(self, key: bytes, path: Path) -> Json:
        """A worker may have the position already, but perhaps with another need."""
        self.drop(lambda task: not _is_beside(task, path))
        if self.ahead is None:
            self.ahead = (self.guesses.setdefault(*guess) for guess in self.leader.look_ahead())
        task = self.guesses.pop(key, path)
        with self.expecting(self.ahead):
            bounds, work, _ = self.outcome(task)
        least, most = bounds or (0, path[-1].most)
        is_final = bounds is None or task[-1].need == path[-1].need
        return [str(least * self.unit), str(most * self.unit), is_final, work]


def _is_beside(task: Path, path: Path) -> bool:
    """Whether the questions that lead to the task are still open."""
    return len(task) <= len(path) and all(
        one[:6] == other[:6] for one, other in zip(task[:-1], path, strict=False)
    )
