"""A learner, simulated from every start against every answer that the class allows.

Where it has a choice, the learner predicts the favourite, the successor that most functions give,
unless the proof's advice names another.
"""

import functools
import itertools
import random
from collections import deque
from collections.abc import Callable

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll
from shatterproof_verify.evolution.layout import PlaneLayout
from shatterproof_verify.evolution.rules import NONE, Pairs
from shatterproof_verify.evolution.starts import has_bit_factors, starts
from shatterproof_verify.evolution.walk import WalkRules, walk
from shatterproof_verify.evolution.walker import Opening, Walker, has_short_form
from shatterproof_verify.flat import Effort, Machine
from shatterproof_verify.rejection import Rejected, fields, items, whole
from shatterproof_verify.shell.switch import on_best_machine
from shatterproof_verify.shell.tasks import finish_all

MEASURES = {"evolution"}
USES_EFFORT = True

LARGE = 1 << 61  # more rounds and mistakes than can be played; and the most states when compiled
OPENINGS = 2048  # a long check is cut into about this many tasks
GLANCE, MOST_BRANCHES = 1 << 9, 1 << 14  # in positions
ROWS_PER_POLL = 1 << 14

Columns = tuple[list[int], list[int], list[int]]  # of sorted pairs, and their values


class LearnerRuns:
    """Run k checks ceiling k, and the last run checks the claim from every start.

    A run may lean on the ceilings of earlier runs alone, so the runs can be checked in any order.
    """

    def __init__(self, problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
        _, ceilings, advice = fields(proof, "a learner proof", "kind", "ceilings", "advice")
        self.problem, cls = problem, problem.cls
        self.advice, self.predictions = _read_advice(advice, cls.state_count or 0, poll)
        # A class that is too large is refused before its starts are listed.
        self.cls = cls if has_short_form(cls) else cls.listable()
        self.origins: list[Opening] = []
        for run, pair in enumerate(items(ceilings, "the ceilings")):
            start, ceiling = items(pair, "a ceiling", 2)
            budget = min(whole(ceiling, "a ceiling"), LARGE)
            self.origins.append(Opening(run, budget, (cls.index(cls.state(start)),)))
        last = _last_bucket(len(self.origins))
        runs = sorted(self.origins, key=lambda r: (r.states[0] & last, r.states[0], r.run))
        self.ceilings = [r.states[0] for r in runs], [r.run for r in runs], [r.budget for r in runs]
        for start in starts(problem):
            poll()
            self.origins.append(Opening(len(runs), min(bound, LARGE), (cls.index(start),)))

    def walkers(self, machine: Machine) -> Callable[[Poll], Walker]:
        """A way to make one for each thread."""
        cls, horizon = self.cls, self.problem.horizon
        layout = None if has_short_form(cls) else PlaneLayout(cls, machine)
        game = WalkRules(
            LARGE if horizon is None else min(horizon, LARGE),
            cls.base or 2,
            cls.n if cls.monotone and (not layout or has_bit_factors(cls)) else 0,
            _pairs(self.ceilings, _last_bucket(len(self.ceilings[0])), machine),
            _pairs(self.advice, _last_bucket(len(self.predictions)), machine),
            machine.words(self.predictions),
        )
        return functools.partial(Walker, cls, layout, game, machine)

    def play(self, machine: Machine, poll: Poll, effort: Effort) -> None:
        new_walker = self.walkers(machine)
        if openings := self._openings(new_walker(poll)):
            about = self.problem.to_json(), self.advice, self.predictions, self.ceilings
            finish_all(openings, lambda p: new_walker(p).finish, machine, poll, effort, about)

    def _openings(self, walker: Walker) -> list[Opening]:
        """Those that are left once the short ones are finished and the long ones are cut up."""
        waiting, left = deque(self.origins), []
        for _ in range(2 * OPENINGS):
            if 0 < len(waiting) < OPENINGS and not walker.finish(
                opening := waiting.popleft(), GLANCE
            ):
                branches = walker.branches(opening, MOST_BRANCHES)
                if branches is None:
                    left.append(opening)
                else:
                    waiting += branches
        left += waiting
        random.Random(0).shuffle(left)  # so that the share of them done tells the time left
        return left


def _read_advice(raw: Json, states: int, poll: Poll) -> tuple[Columns, list[int]]:
    """Rows [depth, state, prediction or null] list a trie in preorder. Row 0 is its root.

    A prediction that is no state's number becomes `states`, so that it fits in a word.
    """
    parents, answers, predictions, trail = [NONE], [NONE], [NONE], [0]
    for number, row in enumerate(items(raw, "the advice"), 1):
        if number % ROWS_PER_POLL == 0:
            poll()
        try:
            depth, state, prediction = items(row, "it", 3)
            del trail[whole(depth, "its depth", len(trail)) + 1 :]
            answers.append(whole(state, "its state"))
            predictions.append(
                NONE if prediction is None else min(whole(prediction, "its prediction"), states)
            )
        except Rejected as fault:
            raise Rejected("format", f"in advice row {number - 1}, {fault.detail}") from None
        parents.append(trail[-1])
        trail.append(number)
    rows = sorted(range(1, len(parents)), key=answers.__getitem__)
    rows.sort(key=parents.__getitem__)
    for before, row in itertools.pairwise(rows):
        if parents[before] == parents[row] and answers[before] == answers[row]:
            raise Rejected("format", f"advice row {row - 1} repeats a history")
    rows = [row for row in rows if answers[row] < states]
    return ([parents[row] for row in rows], [answers[row] for row in rows], rows), predictions


def _last_bucket(count: int) -> int:
    return (1 << count.bit_length()) - 1


def _pairs(columns: Columns, last_bucket: int, machine: Machine) -> Pairs:
    sizes = [0] * (last_bucket + 1)
    for first in columns[0]:
        sizes[first & last_bucket] += 1
    begins = itertools.accumulate(sizes, initial=0)
    return Pairs(last_bucket, *map(machine.words, (begins, *columns)))


def upper(problem: Problem, bound: int, proof: Json, poll: Poll, effort: Effort) -> None:
    simulation = LearnerRuns(problem, bound, proof, poll)
    if (problem.cls.state_count or 0) > LARGE:
        return simulation.play(Machine(), poll, effort)
    on_best_machine(
        lambda machine, poll: simulation.play(machine, poll, effort), [walk], effort, poll
    )
