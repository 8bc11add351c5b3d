"""What the built-in learners share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from shatterproof.learners.distributions import sample
from shatterproof_verify.classes.spaces import State
from shatterproof_verify.problem import Problem


class BuiltIn(ABC):
    """The constructor raises InputError if the learner does not apply to the problem."""

    repeatable = True  # its predictions, or its distributions, depend only on the stream

    @abstractmethod
    def __init__(self, problem: Problem) -> None: ...

    @abstractmethod
    def predict(self, state: State) -> State: ...

    @abstractmethod
    def update(self, state: State, next_state: State) -> None: ...

    @classmethod
    @abstractmethod
    def bound(cls, problem: Problem) -> float | Fraction:
        """The most mistakes, or expected mistakes, that it makes on a realizable stream."""


class Randomized(BuiltIn):
    @abstractmethod
    def distribution(self, state: State) -> Mapping[State, Any]: ...

    def predict(self, state: State) -> State:
        return sample(self.distribution(state))


def within_horizon(problem: Problem, mistakes: float | None) -> float:
    return min(math.inf if most is None else most for most in (mistakes, problem.horizon))
