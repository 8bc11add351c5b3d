"""The learners that meet the class's own measures: C_T, M_T and L."""

import functools
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from shatterproof.engines.measures.littlestone import Littlestone
from shatterproof.engines.measures.minimax import OptimalRandomized
from shatterproof.engines.search.game import Game
from shatterproof.play.learners.base import (
    Bound,
    Consistent,
    Randomized,
    need_trajectory,
    poll_of,
    within_horizon,
)
from shatterproof.play.learners.span import Span
from shatterproof_model.classes.linear import Matrices
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space
from shatterproof_model.terms import State
from shatterproof_verify.games import starts_of

CACHED_VALUES = 1 << 18


# The oracles remember their work, so all the copies of a learner share one.
@functools.lru_cache(1)
def _evolution(problem: Problem) -> Callable[[Space, State, int | None], int]:
    return functools.lru_cache(CACHED_VALUES)(Game(problem.cls.spaces, poll_of(problem)).value)


@functools.lru_cache(1)
def _randomized(problem: Problem) -> OptimalRandomized:
    return OptimalRandomized(problem.cls, poll_of(problem))


@functools.lru_cache(1)
def _littlestone(problem: Problem) -> Littlestone:
    return Littlestone(problem.cls, poll_of(problem))


def _openings(problem: Problem) -> Iterator[tuple[Space, State, int | None]]:
    return ((problem.cls.spaces.everything, x, problem.horizon) for x in starts_of(problem))


def _is_large_linear(problem: Problem) -> bool:
    try:
        return isinstance(problem.cls, Matrices) and not problem.cls.spaces
    except TooLarge:
        return True


class _Timed(Consistent):
    def __init__(self, problem: Problem) -> None:
        need_trajectory(problem)
        super().__init__(problem)
        self.rounds_left = problem.horizon

    def update(self, state: State, next_state: State) -> None:
        super().update(state, next_state)
        self.rounds_left = self.rounds_left and self.rounds_left - 1


class Optimal(_Timed):
    """Algorithm 1 of Raman, Subedi and Tewari: predict the successor that leaves the hardest game.

    A linear class too large to list gets `Span`, which meets the same bound.
    """

    def __new__(cls, problem: Problem | None = None) -> Any:
        if problem is not None and _is_large_linear(problem):
            need_trajectory(problem)
            return Span(problem)
        return super().__new__(cls)

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        # Nodes of one kind have been equal in every state, so swapping them changes no value.
        self.kinds = (0,) * problem.parameters["n"] if problem.cls.interchangeable_nodes else ()

    def predict(self, state: State) -> State:
        options: dict[object, tuple[Space, State]] = {}
        for y, part in self.problem.cls.spaces.successors(self.space, state):
            orbit = tuple(sorted(zip(self.kinds, state, y, strict=True))) if self.kinds else y
            options.setdefault(orbit, (part, y))
        if len(options) == 1:
            return options.popitem()[1][1]
        value, rounds = _evolution(self.problem), self.rounds_left and self.rounds_left - 1
        return max(options.values(), key=lambda option: value(option[0], option[1], rounds))[1]

    def update(self, state: State, next_state: State) -> None:
        super().update(state, next_state)
        if self.kinds:
            traits = list(zip(self.kinds, state, next_state, strict=True))
            self.kinds = tuple(map(traits.index, traits))

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """C_T."""
        if isinstance(problem.cls, Matrices):
            return Span.bound(problem)
        return max(_evolution(problem)(*opening) for opening in _openings(problem))


class RandomizedOptimal(_Timed, Randomized):
    """Spreads its prediction so that the costliest answers all cost the same."""

    def distribution(self, state: State) -> dict[State, Fraction]:
        return _randomized(self.problem).distribution(self.space, state, self.rounds_left)

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """M_T."""
        return max(_randomized(problem).value(*opening) for opening in _openings(problem))


class StandardOptimal(Consistent):
    """Littlestone's Standard Optimal Algorithm, which is ready for any sequence of inputs."""

    def predict(self, state: State) -> State:
        return _littlestone(self.problem).prediction(self.space, state)

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """L."""
        dimension = _littlestone(problem).dimension(problem.cls.spaces.everything)
        return within_horizon(problem, dimension)
