"""A learner, simulated from every start against every answer that the class allows.

Where it has a choice, the learner predicts the favourite, the successor that most functions give,
unless the proof's advice names another.
"""

import bisect
import itertools
import time
from collections.abc import Iterator

from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.cores import finish_all
from shatterproof_verify.flat import Effort
from shatterproof_verify.play import Stream, play_for, starts
from shatterproof_verify.rejection import Rejected, fields, items, require, whole

MEASURES = {"evolution"}
USES_EFFORT = True

STARTS_PER_TASK, TASK_SECONDS, TASK_PARTS = 256, 0.1, 4
NO_ADVICE, ROOT = 0, 1

# A line of play: which run it is part of, its stream, the version space, the mistakes still
# allowed, and its node of the advice.
Line = tuple[int, Stream, Space, int, int]
Task = tuple[list[Line], dict[int, State]]  # a stack, and the states at which its lines stand


class Advice:
    """A trie over the start and the answers in the rounds that had a choice, as state indices."""

    def __init__(self, raw: Json) -> None:
        """Rows [depth, state, prediction or null] list the trie's nodes in preorder."""
        self.predictions: list[int | None] = [None, None]
        self.after: list[dict[int, int]] = [{}, {}]
        trail = [ROOT]
        for number, row in enumerate(items(raw, "the advice")):
            place = f"advice row {number}"
            depth, state, prediction = items(row, place, 3)
            del trail[whole(depth, f"the depth of {place}", len(trail)) + 1 :]
            siblings = self.after[trail[-1]]
            require(whole(state, place) not in siblings, "format", f"{place} repeats a history")
            siblings[state] = len(self.after)
            trail.append(len(self.after))
            self.predictions.append(None if prediction is None else whole(prediction, place))
            self.after.append({})


class Simulation:
    """Run k checks ceiling k, and the last run checks the claim from every start.

    A run may lean on the ceilings of earlier runs alone, so the runs can be checked in any order.
    """

    def __init__(self, problem: Problem, bound: int, ceilings: Json, advice: Json) -> None:
        self.problem, self.advice, self.play = problem, Advice(advice), play_for(problem)
        self.origins: list[tuple[int, State]] = []
        self.budgets: list[int] = []
        self.runs_from: dict[int, list[int]] = {}
        for run, pair in enumerate(items(ceilings, "the ceilings")):
            raw_start, ceiling = items(pair, "a ceiling", 2)
            self.origins.append((run, start := problem.cls.state(raw_start)))
            self.budgets.append(whole(ceiling, "a ceiling"))
            self.runs_from.setdefault(self.play.index(start), []).append(run)
        self.budgets.append(bound)

    def tasks(self) -> Iterator[Task]:
        last = zip(itertools.repeat(len(self.origins)), starts(self.problem))
        origins, play = itertools.chain(self.origins, last), self.play
        while batch := list(itertools.islice(origins, STARTS_PER_TASK)):
            lines: list[Line] = []
            for run, state in reversed(batch):
                x = play.index(state)
                here = self.advice.after[ROOT].get(x, NO_ADVICE)
                lines.append((run, (x,), play.spaces.everything, self.budgets[run], here))
            yield self._task(lines)

    def step(self, task: Task, poll: Poll) -> list[Task]:
        """Follow the task's lines for a moment, and return those that are still open."""
        (pending, states), play, advice = task, self.play, self.advice
        horizon, until = self.problem.horizon, time.monotonic() + TASK_SECONDS
        play.states.update(states)
        while pending:
            run, stream, space, spare, here = pending.pop()
            if spare < 0:
                errs = self.budgets[run] + 1
                detail = f"the learner errs {errs} times on the states numbered {stream}"
                raise Rejected("mistake bound", detail)
            if horizon is not None and horizon - (len(stream) - 1) <= spare:
                continue
            if stream[-1] in self.runs_from and self._has_ceiling(stream[-1], run, spare):
                continue
            if play.is_safe(space, stream, spare):
                continue
            poll()
            prediction, answers = play.answers(space, stream)
            if len(answers) == 1:
                pending.append((run, (*stream, prediction), space, spare, here))
                continue
            if (advised := advice.predictions[here]) is not None:
                prediction = advised
                legal = prediction in answers and play.is_alone(stream, prediction)
                require(legal, "prediction", f"{prediction} is not one to make after {stream}")
            after = advice.after[here]
            for y, part in answers.items():
                left = spare - (y != prediction)
                pending.append((run, (*stream, y), part, left, after.get(y, NO_ADVICE)))
            if time.monotonic() >= until:
                break
        size = len(pending) // TASK_PARTS + 1
        return [self._task(pending[at : at + size]) for at in range(0, len(pending), size)][::-1]

    def _has_ceiling(self, x: int, run: int, spare: int) -> bool:
        """Whether the last run from x before this one shows that `spare` mistakes are enough."""
        earlier = bisect.bisect_left(self.runs_from[x], run)
        return earlier > 0 and self.budgets[self.runs_from[x][earlier - 1]] <= spare

    def _task(self, lines: list[Line]) -> Task:
        known, ends = self.play.states, (stream[-1] for _, stream, *_ in lines)
        return lines, {x: known[x] for x in ends if x in known}


def upper(problem: Problem, bound: int, proof: Json, poll: Poll, effort: Effort) -> None:
    _, ceilings, advice = fields(proof, "a learner proof", "kind", "ceilings", "advice")
    simulation = Simulation(problem, bound, ceilings, advice)
    if effort.jobs > 1:
        return finish_all(simulation.step, simulation.tasks(), effort.jobs, poll)
    for task in simulation.tasks():  # so that a check on one core does not rest on cores.py
        stack = [task]
        while stack:
            poll()
            stack += reversed(simulation.step(stack.pop(), poll))
