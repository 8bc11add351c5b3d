"""A large question, shared out among threads or a cluster, and kept in a checkpoint.

The leader searches the top of the game tree. It hands each new position to a worker, and goes
into the position itself only if that takes more than the worker's budget. The threads of a process
share one memory. An outcome is a pair of true bounds, so the order of the work changes no value.
"""

import functools
import json
import math
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from shatterproof.engines.games.kernels import layout
from shatterproof.engines.games.searcher import Path, Question, Searcher
from shatterproof.engines.games.store import Store
from shatterproof.engines.games.tabulating import GameTables
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.run import Run, Stop
from shatterproof.runtime.workers import Flag, Workers, new_flag, problem_text
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json

CHECKPOINT_FORMAT = 1
BUDGET = 1 << 20  # steps: about a second

_PREPARING = threading.Lock()


class Report(NamedTuple):
    bounds: tuple[int, int] | None  # None if the budget ran out
    work: int
    positions: int = 0  # met in another process


class Searchers(threading.local):
    """A searcher for each thread."""

    def __init__(self, tables: GameTables, store: Store) -> None:
        self.tables, self.store = tables, store

    @functools.cached_property
    def searcher(self) -> Searcher:
        return Searcher(self.tables.board, self.tables.everything, self.store, lambda: None)

    def attempt(self, path: Path, stop: Flag) -> Report:
        def poll() -> None:
            if stop[0]:
                raise Stop

        searcher = self.searcher
        searcher.poll, work = poll, searcher.work
        answer = searcher.attempt(path, BUDGET)
        return Report(answer and (answer.least, answer.most), searcher.work - work)


@functools.lru_cache(2)
def _searchers_elsewhere(text: str) -> Searchers:
    problem = Problem.from_json(json.loads(text))
    tables = GameTables(problem.game(), problem.horizon)
    return Searchers(tables, Store(len(tables.everything)))


def _attempt_elsewhere(problem: str, task: Path) -> Report:
    with _PREPARING:
        searchers = _searchers_elsewhere(problem)
    met = searchers.store.positions
    report = searchers.attempt(task, new_flag())
    return report._replace(positions=searchers.store.positions - met)


class Team(Workers[Path, Report]):
    def __init__(self, problem: Problem, tables: GameTables, leader: Searcher, run: Run) -> None:
        super().__init__(run)
        self.problem, self.unit, self.leader = problem, tables.unit, leader
        self.searchers = Searchers(tables, leader.store)
        self.guesses: dict[Hashable, Path] = {}  # by canonical form, or by start
        self.ahead: Iterator[Path] | None = None
        # A record says how many rounds are left, so it is true at any horizon.
        endless = run.checkpoint and replace(problem, horizon=None).to_json()
        heading = {"game checkpoint": CHECKPOINT_FORMAT, "problem": endless}
        self.journal = Journal(run.checkpoint, heading)
        self.recorded = {json.dumps(asked): heard for asked, *heard in self.journal.records}
        self.journal.records.clear()

    def work(self, task: Path, stop: Flag) -> Report:
        return self.searchers.attempt(task, stop)

    def portable(self, task: Path) -> Callable[[], Report]:
        return functools.partial(_attempt_elsewhere, problem_text(self.problem), task)

    def receive(self, task: Path, outcome: Report) -> None:
        self.run.positions += outcome.positions

    def close(self) -> None:
        super().close()
        self.journal.close()

    def ask(self, question: Question, later: Iterable[Question]) -> tuple[int, int]:
        """Bounds that answer a question about a start. The `later` starts are likely to follow."""
        leader = self.leader
        if leader.work < BUDGET and (answer := leader.attempt((question,), BUDGET // 4)):
            return answer.least, answer.most
        with self.expecting(self.guesses.setdefault(q.point, (q,)) for q in later):
            least, most, _, _ = self._heard(question.point, (question,))
            if most < question.need or least >= question.need:
                return least, most
            return self._lead(question)

    def _lead(self, question: Question) -> tuple[int, int]:
        leader = self.leader
        leader.pose(0, question, layout.LEADER)
        try:
            while (status := leader.go_on(0, leader.steps)) != layout.ANSWERED:
                leader.poll()
                if status == layout.DELEGATED:
                    self._delegate(*leader.delegated())
        finally:
            self.drop(lambda task: len(task) > 1)
            self.guesses = {key: task for key, task in self.guesses.items() if len(task) == 1}
            self.outcomes = {task: done for task, done in self.outcomes.items() if len(task) == 1}
            self.ahead = None
        return leader.answer(0)[:2]

    def _delegate(self, key: bytes, path: Path) -> None:
        self.drop(lambda task: not _is_beside(task, path))
        if self.ahead is None:
            self.ahead = (self.guesses.setdefault(*guess) for guess in self.leader.look_ahead())
        with self.expecting(self.ahead):  # a guess that did not answer gets no second turn
            least, most, is_final, work = self._heard(None if self.leader.has_heard else key, path)
        self.leader.hear(least, most, is_final, work)
        if most >= path[-1].need:  # the guesses took it that it would fail
            self.ahead = None

    def _heard(self, key: Hashable, path: Path) -> tuple[int, int, bool, int]:
        """From the checkpoint, or else from a worker."""
        asked = self._spelled(path)
        if (heard := self.recorded.get(text := json.dumps(asked))) is None:
            heard = self._consult(key, path)
            self.journal.append([asked, *heard])
        elif not heard[2]:  # it is not final, so the question may come again for a worker
            del self.recorded[text]
        least, most = (Fraction(bound) / self.unit for bound in heard[:2])
        return math.floor(least), math.ceil(most), heard[2], heard[3]

    def _spelled(self, path: Path) -> Json:
        """In terms that no other layout of the tables would change."""
        steps = [[q.shown, q.label, q.point, q.resets, q.left] for q in path]
        return [steps, str(path[-1].need * self.unit)]

    def _consult(self, key: Hashable, path: Path) -> Json:
        """A worker may have the position already, but perhaps with another need."""
        task = self.guesses.pop(key, path)
        bounds, work, _ = self.outcome(task)
        least, most = bounds or (0, path[-1].most)
        is_final = bounds is None or task[-1].need == path[-1].need
        return [str(least * self.unit), str(most * self.unit), is_final, work]


def _is_beside(task: Path, path: Path) -> bool:
    """Whether the questions that lead to the task are still open."""
    return len(task) <= len(path) and all(
        one[:6] == other[:6] for one, other in zip(task[:-1], path, strict=False)
    )
