"""The one recursion behind the optimal randomized learner and both regrets.

If the answers leave the learner r_1 >= r_2 >= ... still to pay, the position is worth the largest
(r_1 + ... + r_m + m - 1) / m. docs/measures.md proves it.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction

from shatterproof.engines.measures.limits import capacity
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space
from shatterproof_model.terms import Json, Poll, State, Value
from shatterproof_verify.games import (
    Answers,
    Game,
    Position,
    Realizable,
    game_of,
    outright_ceiling,
    starts_of,
)
from shatterproof_verify.proofs.strategy import UNGUIDED

MASKS_PER_REGRET_POSITION = 4
WARM_UP_HORIZONS = (1, 2)  # cheap lower bounds, in case the time runs out

Odds = dict[State, Value]


def round_value(costs: Iterable[Value]) -> Value:
    first, *others = sorted(costs, reverse=True)
    value, total = first, first
    for m, cost in enumerate(others, 2):
        if cost + 1 <= value:
            break
        total += cost + 1
        value = Fraction(total, m)
    return value


class Minimax:
    """Values and both players' optimal strategies, for every position met so far."""

    def __init__(self, game: Game) -> None:
        self.game, self.room = game, capacity(game.cls.spaces.everything)
        self.weight = 1 if isinstance(game, Realizable) else MASKS_PER_REGRET_POSITION
        self.values: dict[Position, Value] = {None: 0}
        self.answers: dict[Position, Answers] = {}

    def value(self, root: Position) -> Value:
        pending = [root]
        while pending:
            position = pending[-1]
            if position in self.values:
                pending.pop()
            elif position in self.answers:
                self.values[position] = round_value(self.costs(position).values())
            elif self.room < 0:
                raise TooLarge("the game has too many positions to keep in memory")
            else:
                self.answers[position] = self.game.answers(position)
                self.room -= len(self.answers[position]) * self.weight
                pending += [after for _, after in self.answers[position].values() if after]
        return self.values[root]

    def costs(self, position: Position) -> dict[State, Value]:
        """What the learner still pays after each answer, not counting this round's mistake."""
        return {
            y: self.values[after] - refund if refund else self.values[after]
            for y, (refund, after) in self.answers[position].items()
        }

    def predictions(self, position: Position) -> Odds:
        """The learner levels the costliest answers, so that each leaves it paying the value."""
        level = self.value(position) - 1
        return {y: cost - level if cost > level else 0 for y, cost in self.costs(position).items()}

    def attack(self, position: Position) -> Odds:
        """The adversary draws uniformly from the answers that the learner may predict."""
        level = self.value(position) - 1
        costly = [y for y, cost in self.costs(position).items() if cost > level]
        return dict.fromkeys(costly, Fraction(1, len(costly)))

    def proof(self, openings: dict[State, Position], odds_at: Callable[[Position], Odds]) -> Json:
        """A `strategy` proof. Positions that are played alike share a node."""
        numbers: dict[Position, int | None] = {None: None}
        nodes: dict[tuple[tuple[State, str, int | None], ...], int] = {}
        entered: dict[Position, Odds] = {}
        pending = list(openings.values())
        while pending:
            self.game.poll()
            position = pending[-1]
            if position in numbers:
                pending.pop()
            elif position in entered:
                answers, odds = self.answers[position], entered.pop(position)
                moves = [(y, str(p), numbers[answers[y][1]]) for y, p in odds.items()]
                node = tuple(move for move in moves if move[1:] != ("0", None))
                numbers[position] = nodes.setdefault(node, len(nodes))
            else:
                entered[position] = odds_at(position)
                pending += [self.answers[position][y][1] for y in entered[position]]
        starts = [[x, numbers[position]] for x, position in openings.items()]
        return {"kind": "strategy", "starts": starts, "nodes": list(nodes)}


class OptimalRandomized:
    """The best randomized learner in the realizable game. `rounds` is None with no horizon."""

    def __init__(self, cls: FunctionClass, poll: Poll = lambda: None) -> None:
        self.game = Realizable(cls, poll)
        self.minimax = Minimax(self.game)

    def value(self, space: Space, state: State, rounds: int | None) -> Fraction:
        """Its expected mistakes from here, at worst."""
        return Fraction(self.minimax.value(self.game.next_choice(space, state, rounds)))

    def distribution(self, space: Space, state: State, rounds: int | None) -> dict[State, Fraction]:
        """Its prediction. `rounds` includes this one."""
        odds = self.minimax.predictions((space, state, None if rounds is None else max(rounds, 1)))
        return {y: Fraction(p) for y, p in odds.items() if p}


def obstacle(problem: Problem) -> str | None:
    try:
        problem.cls.states(), problem.cls.spaces, game_of(problem, lambda: None)
    except TooLarge as error:
        return str(error)
    return None


def solve(bounds: Bounds, run: Run) -> None:
    problem = bounds.problem
    bounds.cut_upper(Fraction(outright_ceiling(problem)), UNGUIDED)
    minimax = Minimax(game_of(problem, run.poll))
    game, horizon = minimax.game, problem.horizon

    def play(rounds: int | None) -> dict[State, Position]:
        openings = {}
        for start in starts_of(problem):
            run.poll()
            opening = openings[start] = game.opening(start, rounds)
            if (value := Fraction(minimax.value(opening))) > bounds.lower:
                bounds.raise_lower(value, minimax.proof({start: opening}, minimax.attack))
        return openings

    try:
        for rounds in WARM_UP_HORIZONS:
            if horizon is None or 2 * rounds < horizon:
                play(rounds)
        openings = play(horizon)
        bounds.cut_upper(Fraction(bounds.lower))
        if len(minimax.answers) <= run.proof_limit:
            bounds.cut_upper(bounds.lower, minimax.proof(openings, minimax.predictions))
    finally:
        run.positions += len(minimax.answers)
