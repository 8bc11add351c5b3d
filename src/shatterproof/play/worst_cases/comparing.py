"""Learners' worst cases side by side."""

import math
from collections.abc import Iterator, Sequence

from shatterproof.play.learners import LEARNERS, get_learner
from shatterproof.play.learners.base import Task
from shatterproof.play.learners.experts import FlowWeights, MarkovWeights
from shatterproof.play.learners.player import Player, show
from shatterproof.play.worst_cases.result import WorstCase, setting
from shatterproof.report.tables import Table
from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem


def applicable_learners(task: Task) -> Iterator[str]:
    """The built-in learners that take the task and have a finite bound on it."""
    for name in (name for name in LEARNERS if name != "minimax" or name == _optimum(task)):
        learner = get_learner(name)
        try:
            Player.start(task, learner)
        except InputError:
            continue
        if task.horizon is not None or learner not in (MarkovWeights, FlowWeights):
            yield name


def _optimum(problem: Problem) -> str:
    return {"evolution": "optimal", "littlestone": "soa"}.get(problem.question, "minimax")


def comparison(cases: Sequence[WorstCase]) -> str:
    problem = cases[0].problem
    optimal = _optimum(problem)
    headings, rows = ["learner", "worst case", "its bound", "shortest stream", ""], []
    for case in cases:
        bound = "" if case.bound is None or case.bound == math.inf else show(case.bound)
        notes = ["expected"] * case.randomized + ["the optimum"] * (case.learner == optimal)
        note = "; ".join(filter(None, [*notes, case.cut_short]))
        rows.append([case.learner, case.value, bound, str(case.rounds), note])
    return Table.of_rows(headings, rows, setting(problem)).text()
