"""The best learner of any game that can be solved."""

import functools
from collections.abc import Sequence
from typing import Any

from shatterproof.engines.games.deterministic import DeterministicSolver
from shatterproof.engines.games.positions import obstacle
from shatterproof.engines.games.randomized import END, RandomizedSolver
from shatterproof.play.learners.base import Bound, BuiltIn, poll_of
from shatterproof.play.learners.distributions import sample
from shatterproof_model.errors import InputError
from shatterproof_model.games.rounds import Example, Round
from shatterproof_model.games.tree import Position
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Label, State, Value


class _Solver:
    def __init__(self, problem: Problem) -> None:
        self.game, self.coins = problem.game(poll_of(problem)), problem.rules.randomized
        self.randomized = RandomizedSolver(self.game)
        self.deterministic = DeterministicSolver(self.game)
        self.round = functools.lru_cache(1 << 12)(self.game.round)
        if reason := obstacle(problem):
            raise InputError(reason)

    def value(self, position: Position, left: int | None) -> Value:
        if self.coins:
            value = self.randomized.solved(position, left).value
            if not self.randomized.is_exact:
                raise InputError("this game's value is a limit, so this learner needs a horizon")
            return value
        attacks = self.deterministic.attacks(position, left, 0)
        return max((spot.least for spot in attacks), default=0)

    def odds(self, position: Position, left: int | None) -> dict[Label, Value]:
        turn, solver = self.round(position), self.randomized
        if self.coins and not solver.shortcuts.is_forced(turn):
            node = solver.solved(position, left)
            if node is not END:
                return solver.play(node).moves
        later = left and left - turn.timed
        costs = {y: self.value(after, later) for y, after in turn.after.items()}
        moves = turn.choices if solver.shortcuts.is_guess(turn) else turn.moves
        worst = {m: max(loss + costs[y] for y, loss in turn.replies(m).items()) for m in moves}
        return {min(worst, key=worst.__getitem__, default=None): 1}


_solver = functools.lru_cache(1)(_Solver)  # all the copies of a learner share its work


class Minimax(BuiltIn):
    """It follows the game's positions. Under a randomized measure it tosses coins."""

    plays_any_game = True

    def __init__(self, problem: Problem) -> None:
        rules = problem.rules
        if rules.resets and (rules.view or rules.regret == "flow"):
            raise InputError("this learner would have to be told of a reset that it cannot see")
        self.problem, self.left = problem, problem.horizon
        game = _solver(problem).game
        self.position = None if rules.on_trajectory else game.opening(None)
        if not rules.randomized:
            self.distribution = None  # type: ignore[assignment,method-assign]

    def _at(self, state: State) -> tuple[Position, Round] | None:
        """The round in which this state is shown; None if a self-directed point is settled."""
        solver = _solver(self.problem)
        position = self.position or solver.game.opening(state)
        if not (turn := solver.round(position)).timed:
            goes_on = None in turn.after and state in (None, solver.game.shown(position))
            if not (goes_on or state in turn.after):
                return None
            position = turn.after[None if goes_on else state]
        return position, solver.round(position)

    def _odds(self, state: State) -> dict[Label, Value]:
        solver = _solver(self.problem)
        if found := self._at(state):
            return solver.odds(found[0], self.left)
        assert self.position
        game = solver.game
        label = game.cls.apply(game.witness(self.position), state)
        return {min(game.moves, key=lambda move: game.rules.loss(move, label)): 1}

    def distribution(self, state: State) -> dict[Label, Value]:
        return self._odds(state)

    def predict(self, state: State) -> State:
        return sample(self._odds(state))

    def member(self) -> Function:
        assert self.position
        return sample(_solver(self.problem).odds(self.position, self.left))

    def choose(self, points: Sequence[State]) -> Any:
        assert self.position
        [point] = _solver(self.problem).odds(self.position, self.left)
        return points[0] if point is None else point

    def update(self, state: State, next_state: State) -> None:
        self._hear(Example(state, next_state))

    def told(self, state: State, move: Label, signal: Label) -> None:
        self._hear(Example(state, None, (move, signal)))

    def _hear(self, example: Example) -> None:
        if found := self._at(example.shown):
            turn = found[1]
            for reply, position in turn.after.items():
                if turn.example(example.shown, reply) == example:
                    self.position = position
        self.left = self.left and self.left - 1

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """The game's value."""
        solver = _solver(problem)
        openings = map(solver.game.opening, solver.randomized.shortcuts.starts())
        return max(solver.value(position, problem.horizon) for position in openings)
