"""What the solvers of any game share: the positions that hold a choice."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from shatterproof.engines.games.shortcuts import Shortcuts
from shatterproof.engines.limits import capacity
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.rounds import Round
from shatterproof_model.games.tree import GameTree, Position
from shatterproof_model.problem import Problem

MASKS_PER_REGRET = 4  # a regret's position keeps more than a version space

N = TypeVar("N")


def obstacle(problem: Problem) -> str | None:
    try:
        game = problem.game()
        game.cls.states(), game.opening(next(iter(game.starts())))
        if problem.rules.proper:
            _ = game.member_labels
        if problem.horizon is None and Shortcuts(game).loss_is_unbounded():
            return "the loss can grow for ever, so give a horizon"
    except TooLarge as error:
        return str(error)
    return None


class Positions(ABC, Generic[N]):
    """Remembers every position that it has met."""

    end: N

    def __init__(self, game: GameTree) -> None:
        self.game, self.shortcuts, self.room = game, Shortcuts(game), 1.0
        masks = MASKS_PER_REGRET if game.rules.regret else 1
        if game.rules.hides_states:
            masks = len(game.points) // (len(game.answers) if game.rules.view else 1)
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
        shortcuts, regret = self.shortcuts, self.game.rules.regret
        passed: dict[Position, int | None] = {}
        node: N | None = None
        while left is None or left > 0:
            if left and regret:
                position = shortcuts.contenders(position, left)
            if node := self.nodes.get((position, left)):
                break
            self.game.poll()
            if position in passed or shortcuts.is_over(position):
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
            if not shortcuts.is_forced(turn):
                node = self.make(position, turn, left) if turn.after else None
                break
            [position], left = turn.after.values(), left and left - 1
        if left is not None and not regret:
            self.leaps |= {p: (position, n - left) for p, n in passed.items() if n and n > left}
        self.nodes.update(dict.fromkeys(passed.items(), node or self.end))
        return node or self.end
