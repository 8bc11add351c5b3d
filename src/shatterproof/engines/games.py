"""What the solvers of any game share: the starts to try, and the positions that hold a choice."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Generic, TypeVar

from shatterproof.engines.limits import capacity
from shatterproof_model.errors import TooLarge
from shatterproof_model.game import Game, Guess, Label, Position, Round
from shatterproof_model.games import MEASURES
from shatterproof_model.games.regret import Regret
from shatterproof_model.problem import Problem

MASKS_PER_POSITION = 4  # in a game that keeps more than a version space

N = TypeVar("N")


def obstacle(problem: Problem, randomized: bool) -> str | None:
    if MEASURES[problem.measure].randomized != randomized:
        return "it plays another kind of learner"
    try:
        game = problem.game()
        game.cls.states(), game.opening(next(iter(game.starts())))
    except TooLarge as error:
        return str(error)
    return None


def starts(game: Game) -> Iterable[Label]:
    """One start from each orbit of the nodes' permutations: the one whose entries rise."""
    few = game.start is None and game.symmetric and game.cls.interchangeable_nodes
    return (x for x in game.starts() if not few or x == tuple(sorted(x)))


class Positions(ABC, Generic[N]):
    """Remembers every position that it has met."""

    end: N

    def __init__(self, game: Game) -> None:
        self.game, self.room = game, 1.0
        masks = MASKS_PER_POSITION if isinstance(game, Regret) else 1
        if game.hidden:
            masks = (game.cls.state_count or 1) // len(game.answers)
        # The share of memory that a reply takes. One that only picks makes no new version space.
        self.share = {
            True: masks / max(1, capacity(game.spaces.everything)),
            False: 1 / capacity(0),
        }
        self.nodes: dict[tuple[Position, int | None], N] = {}
        self.leaps: dict[Position, tuple[Position, int]] = {}  # over so many forced rounds

    @abstractmethod
    def make(self, position: Position, turn: Round, left: int | None) -> N: ...

    def at(self, position: Position, left: int | None) -> N:
        """The next choice. Rounds with one free answer are passed, and end play if they repeat."""
        passed: dict[Position, int | None] = {}
        node: N | None = None
        while position is not None and (left is None or left > 0):
            if isinstance(self.game, Regret):
                position = contenders(position, left)
            if node := self.nodes.get((position, left)):
                break
            self.game.poll()
            if position in passed or self.game.suspects(position) == 1:
                break
            passed[position] = left
            if left and position in self.leaps:
                position, rounds = self.leaps[position]
                left -= rounds
                continue
            turn = self.game.round(position)
            self.room -= len(turn.after) * self.share[turn.timed]
            if self.room < 0:
                raise TooLarge("the game has too many positions to keep in memory")
            if not (isinstance(turn, Guess) and len(turn.after) == 1 and not turn.refunded):
                node = self.make(position, turn, left)
                break
            [position], left = turn.after.values(), left and left - 1
        if left is not None and not isinstance(self.game, Regret):
            self.leaps |= {p: (position, n - left) for p, n in passed.items() if n and n > left}
        self.nodes.update(dict.fromkeys(passed.items(), node or self.end))
        return node or self.end


def contenders(position: Position, left: int | None) -> Position:
    """Only functions that trail by less than the rounds left can still change the refunds."""
    standings, running = list(position[0][:left]), 0
    while standings[-1] == 0:
        standings.pop()
    for functions in standings:
        running |= functions
    return tuple(standings), frozenset([(y, p) for y, fs in position[1] if (p := fs & running)])
