"""The learners that meet the class's own measures: C_T, M_T and L."""

import functools
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from shatterproof.engines import symmetry
from shatterproof.engines.dimensions.littlestone import Littlestone
from shatterproof.engines.evolution.midgame import Midgame, MidgameSearch
from shatterproof.engines.games.randomized import RandomizedSolver
from shatterproof.engines.limits import spaces_obstacle
from shatterproof.play.learners.base import (
    Bound,
    Consistent,
    Randomized,
    need_trajectory,
    poll_of,
    within_horizon,
)
from shatterproof.play.learners.span import Span
from shatterproof_model.games.rules import Rules
from shatterproof_model.games.tree import GameTree, Position
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State

CACHED_PREDICTIONS = 1 << 16


# The oracles remember their work, so all the copies of a learner share one.
@functools.lru_cache(1)
def _evolution(problem: Problem) -> MidgameSearch:
    return MidgameSearch(problem, poll_of(problem))


@functools.lru_cache(CACHED_PREDICTIONS)
def _hardest(problem: Problem, position: Midgame, kinds: symmetry.Kinds) -> State:
    space, state, rounds = position
    options: dict[object, Midgame] = {}
    for y, part in problem.cls.spaces.successors(space, state):
        options.setdefault(symmetry.orbit_of(kinds, y), Midgame(part, y, rounds and rounds - 1))
    return _evolution(problem).hardest(options.values(), position).state


@functools.lru_cache(1)
def _randomized(problem: Problem) -> RandomizedSolver:
    return RandomizedSolver(GameTree(problem.cls, Rules(randomized=True), None, poll_of(problem)))


@functools.lru_cache(1)
def _littlestone(problem: Problem) -> Littlestone:
    return Littlestone(problem.cls, poll_of(problem))


def _openings(problem: Problem) -> Iterator[Midgame]:
    everything = problem.cls.spaces.everything
    return (Midgame(everything, x, problem.horizon) for x in symmetry.starts(problem))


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
        if problem is not None and problem.cls.linear and spaces_obstacle(problem):
            need_trajectory(problem)
            return Span(problem)
        return super().__new__(cls)

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.kinds = symmetry.all_alike(problem.cls)

    def predict(self, state: State) -> State:
        kinds = self.kinds and symmetry.parted(self.kinds, state)
        return _hardest(self.problem, Midgame(self.space, state, self.rounds_left), kinds)

    def update(self, state: State, next_state: State) -> None:
        before = Midgame(self.space, state, self.rounds_left)
        super().update(state, next_state)
        self.kinds = self.kinds and symmetry.parted(self.kinds, state, next_state)
        if self.problem.cls.spaces.narrow(before.space, state, next_state):
            after = Midgame(self.space, next_state, self.rounds_left)
            _evolution(self.problem).step(before, after)

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """C_T."""
        if problem.cls.linear:
            return Span.bound(problem)
        most = 0
        for opening in _openings(problem):
            most = _evolution(problem).value(opening, (opening.state,), most)
        return most


class RandomizedOptimal(_Timed, Randomized):
    """Spreads its prediction so that the costliest answers all cost the same."""

    def distribution(self, state: State) -> dict[State, Fraction]:
        images = [y for y, _ in self.problem.cls.spaces.successors(self.space, state)]
        if len(images) == 1:
            return {images[0]: Fraction(1)}
        solver, left = _randomized(self.problem), self.rounds_left
        node = solver.solved(
            Position(((state, self.space),)), None if left is None else max(left, 1)
        )
        return {y: Fraction(p) for y, p in solver.play(node).moves.items()}

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """M_T."""
        solved = _randomized(problem).solved
        return Fraction(
            max(solved(Position(((x, v),)), rounds).value for v, x, rounds in _openings(problem))
        )


class StandardOptimal(Consistent):
    """Littlestone's Standard Optimal Algorithm, which is ready for any sequence of inputs."""

    def predict(self, state: State) -> State:
        return _littlestone(self.problem).prediction(self.space, state)

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """L."""
        dimension = _littlestone(problem).dimension(problem.cls.spaces.everything)
        return within_horizon(problem, dimension)
