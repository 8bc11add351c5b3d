"""What the built-in learners share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from shatterproof.play.learners.distributions import sample
from shatterproof_model.errors import InputError
from shatterproof_model.games import MEASURES
from shatterproof_model.keys import Key
from shatterproof_model.problem import MAX_HORIZON, Problem
from shatterproof_model.terms import Poll, State

Bound = int | Fraction | float


@dataclass(frozen=True)
class Task(Problem):
    """A problem put to a learner. Unlike a claim, it may have a horizon under any measure."""

    poll: Poll = lambda: None

    def __post_init__(self) -> None:
        timed = self.measure in MEASURES and MEASURES[self.measure].timed
        Problem(self.cls, self.measure, self.horizon if timed else None, self.start, self.options)
        if self.horizon is not None:
            Key(most=MAX_HORIZON).validate("horizon", self.horizon)


class BuiltIn(ABC):
    """The constructor raises InputError if the learner does not apply to the problem."""

    repeatable = True  # its predictions, or its distributions, depend only on the stream
    plays_any_game = False  # otherwise it must see whole states, and its moves are answers

    @abstractmethod
    def __init__(self, problem: Problem) -> None: ...

    @abstractmethod
    def predict(self, state: State) -> State: ...

    @abstractmethod
    def update(self, state: State, next_state: State) -> None: ...

    @classmethod
    @abstractmethod
    def bound(cls, problem: Problem) -> Bound:
        """The most mistakes, or expected mistakes, that it makes on a realizable stream."""


class Randomized(BuiltIn):
    @abstractmethod
    def distribution(self, state: State) -> Mapping[State, Any]: ...

    def predict(self, state: State) -> State:
        return sample(self.distribution(state))


class Consistent(BuiltIn):
    """Keeps the version space. It ignores a round that would leave no function at all."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.space = problem, problem.cls.spaces.everything

    def update(self, state: State, next_state: State) -> None:
        self.space = self.problem.cls.spaces.narrow(self.space, state, next_state) or self.space


def on_trajectory(problem: Problem) -> bool:
    """Whether each answer is the next input. Otherwise a player picks the inputs."""
    return MEASURES[problem.measure].dynamical and problem.cls.dynamical


def need_trajectory(problem: Problem) -> None:
    if not on_trajectory(problem):
        raise InputError("this learner follows trajectories; for chosen inputs, try soa")


def poll_of(problem: Problem) -> Poll:
    return problem.poll if isinstance(problem, Task) else lambda: None


def listed_size(problem: Problem) -> int:
    """N, the members of the class. One function counts as often as the class spells it."""
    return problem.cls.spaces.count(problem.cls.spaces.everything)


def within_horizon(problem: Problem, mistakes: Bound | None) -> Bound:
    return min(math.inf if most is None else most for most in (mistakes, problem.horizon))
