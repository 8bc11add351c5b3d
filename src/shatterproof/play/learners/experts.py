"""Learners that weigh experts, and so survive streams that no function explains."""

import functools
import math
from abc import abstractmethod
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from shatterproof.engines import symmetry
from shatterproof.play.learners.base import (
    Bound,
    BuiltIn,
    Randomized,
    listed_size,
    need_trajectory,
    poll_of,
    within_horizon,
)
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, State

MAX_EXPERTS = 1 << 18


class Predictions:
    """What each expert predicts in one round."""

    def __init__(self, predictions: Iterable[State]) -> None:
        self.numbers: dict[State, int] = {}
        self.choices = np.array(
            [self.numbers.setdefault(y, len(self.numbers)) for y in predictions]
        )

    def weigh(self, weights: NDArray[np.floating]) -> dict[State, float]:
        totals = np.bincount(self.choices, weights)
        return dict(zip(self.numbers, (totals / totals.sum()).tolist(), strict=True))

    def wrong(self, answer: State) -> NDArray[np.bool_]:
        return np.asarray(self.choices != self.numbers.get(answer, -1))


@functools.lru_cache(1)
def _members(problem: Problem) -> list[Function]:
    if listed_size(problem) > MAX_EXPERTS:
        raise TooLarge(f"{problem.cls.name} has more than {MAX_EXPERTS} functions to weigh")
    return list(problem.cls.spaces.members(problem.cls.spaces.everything))


@functools.lru_cache(128)
def _images(problem: Problem, state: State) -> Predictions:
    poll_of(problem)()
    return Predictions(problem.cls.apply(function, state) for function in _members(problem))


@functools.lru_cache(64)
def trajectories(problem: Problem, start: State) -> list[tuple[State, ...]]:
    """The realizable trajectories from a start, each up to the horizon or its first repeat."""
    spaces, poll, finished = problem.cls.spaces, poll_of(problem), []
    pending: list[tuple[tuple[State, ...], object]] = [((start,), spaces.everything)]
    while pending:
        poll()
        states, space = pending.pop()
        if len(states) - 1 == problem.horizon or states[-1] in states[:-1]:
            finished.append(states)
        else:
            pending += [((*states, y), part) for y, part in spaces.successors(space, states[-1])]
        if len(finished) + len(pending) > MAX_EXPERTS:
            raise TooLarge(f"{problem.cls.name} has more than {MAX_EXPERTS} trajectories to weigh")
    return finished


@functools.lru_cache(128)
def flows(problem: Problem, start: State, t: int) -> Predictions:
    def at_time(states: tuple[State, ...]) -> State:
        if t < len(states):
            return states[t]
        entry = states.index(states[-1])
        return states[entry + (t - entry) % max(1, len(states) - 1 - entry)]

    return Predictions(map(at_time, trajectories(problem, start)))


class WeightedMajority(BuiltIn):
    """After each of its own mistakes, it halves the weight of every function that was wrong too."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.halvings = problem, np.zeros(len(_members(problem)), np.int32)

    def predict(self, state: State) -> State:
        votes = _images(self.problem, state).weigh(0.5**self.halvings)
        return max(votes, key=votes.__getitem__)

    def update(self, state: State, next_state: State) -> None:
        if self.predict(state) != next_state:
            halvings = self.halvings + _images(self.problem, state).wrong(next_state)
            self.halvings = halvings - halvings.min()

    @classmethod
    def bound(cls, problem: Problem, best_loss: int = 0) -> Bound:
        """(m + log2 N) / log2(4/3), where m is the best function's Markovian loss."""
        mistakes = (best_loss + math.log2(listed_size(problem))) / math.log2(4 / 3)
        return within_horizon(problem, mistakes)


class _ExponentialWeights(Randomized):
    """Follows an expert with probability proportional to exp(-rate * its loss).

    The rate is sqrt(8 ln N / T). With no horizon, the round's number stands in for T.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.round = problem, 1
        self.losses = np.zeros(1, np.int32)  # broadcasts until the experts are known

    @abstractmethod
    def advice(self, state: State) -> Predictions: ...

    @classmethod
    @abstractmethod
    def expert_count(cls, problem: Problem) -> int: ...

    def distribution(self, state: State) -> dict[State, float]:
        advice = self.advice(state)
        experts = len(advice.choices)
        rate = math.sqrt(8 * math.log(experts) / (self.problem.horizon or self.round))
        return advice.weigh(np.broadcast_to(np.exp(-rate * self.losses), experts))

    def update(self, state: State, next_state: State) -> None:
        losses = self.losses + self.advice(state).wrong(next_state)
        self.losses, self.round = losses - losses.min(), self.round + 1

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """sqrt(T ln N / 2), which also bounds the expected regret on any stream."""
        if problem.horizon is None:
            return math.inf
        return math.sqrt(problem.horizon * math.log(cls.expert_count(problem)) / 2)


class MarkovWeights(_ExponentialWeights):
    """One expert per function, which predicts f(x_(t-1))."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        _members(problem)

    def advice(self, state: State) -> Predictions:
        return _images(self.problem, state)

    @classmethod
    def expert_count(cls, problem: Problem) -> int:
        return listed_size(problem)


class FlowWeights(_ExponentialWeights):
    """One expert per realizable trajectory from x_0, which predicts f^t(x_0).

    These are the experts of Appendix J, less the repeats and those that follow no function.
    """

    def __init__(self, problem: Problem) -> None:
        need_trajectory(problem)
        super().__init__(problem)
        self.start: State | None = None
        listed_size(problem)

    def advice(self, state: State) -> Predictions:
        self.start = state if self.start is None else self.start
        return flows(self.problem, self.start, self.round)

    @classmethod
    def expert_count(cls, problem: Problem) -> int:
        return max(len(trajectories(problem, start)) for start in symmetry.starts(problem))
