"""The best learner of any game that the plain solver can solve."""

import functools
from collections.abc import Sequence
from typing import Any

from shatterproof.engines import games, minimax
from shatterproof.engines.forcing import Forcing
from shatterproof.play.learners.base import Bound, BuiltIn, poll_of
from shatterproof.play.learners.distributions import sample
from shatterproof_model.errors import InputError
from shatterproof_model.game import Guess, Label, Position, Round
from shatterproof_model.games import MEASURES
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, State, Value


class _Solver:
    def __init__(self, problem: Problem) -> None:
        self.game, self.coins = problem.game(poll_of(problem)), MEASURES[problem.measure].randomized
        self.exact, self.forcing = minimax.Minimax(self.game), Forcing(self.game)
        self.round = functools.lru_cache(1 << 12)(self.game.round)

    def value(self, position: Position, left: int | None) -> Value:
        if self.coins:
            return self.exact.solved(position, left).value
        loss = 0
        while self.forcing.forces(position, left, loss + 1):
            loss += 1
        return loss

    def odds(self, position: Position, left: int | None) -> dict[Label, Value]:
        turn = self.round(position)
        later = left and left - turn.timed
        costs = {y: self.value(after, later) for y, after in turn.after.items()}
        if self.coins and isinstance(turn, Guess):
            return minimax.best_guess(turn, costs)[1]
        worst = {m: max(loss + costs[y] for y, loss in turn.replies(m)) for m in turn.moves}
        return {min(worst, key=worst.__getitem__): 1}


_solver = functools.lru_cache(1)(_Solver)  # all the copies of a learner share its work


class Minimax(BuiltIn):
    """It follows the game's positions. Under a randomized measure it tosses coins."""

    needs_whole_states = False

    def __init__(self, problem: Problem) -> None:
        if {"observe", "resets"} <= dict(problem.options).keys():
            raise InputError("this learner would have to be told of a reset that it cannot see")
        self.problem, self.left = problem, problem.horizon
        solver = _solver(problem)
        self.last: State | None = None
        dynamical = MEASURES[problem.measure].dynamical
        self.position = None if dynamical else solver.game.opening(None)
        if not MEASURES[problem.measure].randomized:
            self.distribution = None  # type: ignore[assignment,method-assign]

    def _at(self, state: State) -> tuple[Position, Round] | None:
        """The round in which this state is shown; None if a self-directed point is settled."""
        solver = _solver(self.problem)
        position = solver.game.opening(state) if self.position is None else self.position
        if not (turn := solver.round(position)).timed:
            goes_on = None in turn.after and (self.position is None or state == self.last)
            position = turn.after.get(None if goes_on else state)
        elif None in turn.after:
            return None
        return None if position is None else (position, solver.round(position))

    def _odds(self, state: State) -> dict[Label, Value]:
        solver = _solver(self.problem)
        if found := self._at(state):
            return solver.odds(found[0], self.left)
        return {self.problem.cls.apply(solver.game.witness(self.position), state): 1}

    def distribution(self, state: State) -> dict[Label, Value]:
        return self._odds(state)

    def predict(self, state: State) -> State:
        return sample(self._odds(state))

    def member(self) -> Function:
        return next(iter(_solver(self.problem).odds(self.position, self.left)))

    def choose(self, points: Sequence[State]) -> Any:
        [point] = _solver(self.problem).odds(self.position, self.left)
        return points[0] if point is None else point

    def update(self, state: State, next_state: State) -> None:
        self._hear(state, next_state, False)

    def wrong(self, state: State, prediction: State) -> None:
        self._hear(state, prediction, True)

    def _hear(self, state: State, answer: State, denied: bool) -> None:
        if "proper" in dict(self.problem.options):
            found = self.position, _solver(self.problem).round(self.position)
        else:
            found = self._at(state) or (None, Guess({}))
        for reply, position in found[1].after.items():
            if found[1].example(state, reply)[:3] == (state, answer, denied):
                self.position = position
        self.left = self.left and self.left - 1
        self.last = answer if "resets" in dict(self.problem.options) else None

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """The game's value."""
        solver = _solver(problem)
        openings = map(solver.game.opening, games.starts(solver.game))
        return max(solver.value(position, problem.horizon) for position in openings)
