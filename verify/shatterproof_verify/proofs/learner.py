"""A learner, simulated from every start against every answer that the class allows.

Where it has a choice, the learner predicts the favourite, the successor that most functions give,
unless the proof's advice names another.
"""

import functools
import random
from collections import deque
from collections.abc import Callable

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll
from shatterproof_verify.evolution.layout import Layout
from shatterproof_verify.evolution.rules import NONE, Pairs
from shatterproof_verify.evolution.starts import has_bit_factors, starts
from shatterproof_verify.evolution.walk import Game, walk
from shatterproof_verify.evolution.walker import Opening, Walker, has_short_form
from shatterproof_verify.flat import Effort, Machine
from shatterproof_verify.rejection import fields, items, require, whole
from shatterproof_verify.shell.switch import on_best_machine
from shatterproof_verify.shell.tasks import finish_all

MEASURES = {"evolution"}
USES_EFFORT = True

LARGE = 1 << 61  # more rounds and mistakes than can be played; and the most states when compiled
OPENINGS = 2048  # a long check is cut into about this many tasks
GLANCE, MOST_BRANCHES = 1 << 9, 1 << 14  # in positions

Triples = list[tuple[int, int, int]]


class Simulation:
    """Run k checks ceiling k, and the last run checks the claim from every start.

    A run may lean on the ceilings of earlier runs alone, so the runs can be checked in any order.
    """

    def __init__(self, problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
        _, ceilings, advice = fields(proof, "a learner proof", "kind", "ceilings", "advice")
        self.problem, cls = problem, problem.cls
        self.advice, self.predictions = _read_advice(advice, cls.state_count or 0)
        if not has_short_form(cls):
            _ = cls.spaces  # refuses a class that is too large, before its starts are listed
        self.ceilings: Triples = []
        for run, pair in enumerate(items(ceilings, "the ceilings")):
            start, ceiling = items(pair, "a ceiling", 2)
            budget = min(whole(ceiling, "a ceiling"), LARGE)
            self.ceilings.append((cls.index(cls.state(start)), run, budget))
        self.origins = [Opening(run, budget, (x,)) for x, run, budget in self.ceilings]
        for start in starts(problem):
            poll()
            self.origins.append(Opening(len(self.ceilings), min(bound, LARGE), (cls.index(start),)))

    def walkers(self, machine: Machine) -> Callable[[Poll], Walker]:
        """A way to make one for each thread."""
        cls, horizon = self.problem.cls, self.problem.horizon
        layout = None if has_short_form(cls) else Layout(cls, machine)
        game = Game(
            LARGE if horizon is None else min(horizon, LARGE),
            cls.base or 2,
            cls.n if cls.monotone and (not layout or has_bit_factors(cls)) else 0,
            _pairs(self.ceilings, machine),
            _pairs(self.advice, machine),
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


def _read_advice(raw: Json, states: int) -> tuple[Triples, list[int]]:
    """Rows [depth, state, prediction or null] list a trie in preorder. Row 0 is its root.

    A number that is no state's becomes `states`, so that it fits in a word.
    """
    after: dict[tuple[int, int], int] = {}
    predictions, trail = [NONE], [0]
    for number, row in enumerate(items(raw, "the advice")):
        place = f"advice row {number}"
        depth, state, prediction = items(row, place, 3)
        del trail[whole(depth, f"the depth of {place}", len(trail)) + 1 :]
        history = trail[-1], whole(state, place)
        require(history not in after, "format", f"{place} repeats a history")
        after[history] = len(predictions)
        trail.append(len(predictions))
        predictions.append(NONE if prediction is None else min(whole(prediction, place), states))
    return [(row, y, child) for (row, y), child in after.items() if y < states], predictions


def _pairs(triples: Triples, machine: Machine) -> Pairs:
    firsts, seconds, values = zip(*sorted(triples), strict=True) if triples else ((), (), ())
    return Pairs(len(triples), machine.words(firsts), machine.words(seconds), machine.words(values))


def upper(problem: Problem, bound: int, proof: Json, poll: Poll, effort: Effort) -> None:
    simulation = Simulation(problem, bound, proof, poll)
    if (problem.cls.state_count or 0) > LARGE:
        return simulation.play(Machine(), poll, effort)
    on_best_machine(
        lambda machine, poll: simulation.play(machine, poll, effort), [walk], effort, poll
    )
