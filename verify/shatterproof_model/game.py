"""What a game is. Each module of `games/` defines some, and names the measures and options.

The adversary picks a start. In each round the learner moves, the adversary replies, and the learner
pays a loss. The value is the total that the best learner pays at worst, within the horizon if there
is one. It must be finite.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.terms import Json, Poll, State

Label = Any  # a start, a move or a reply: None, an integer, a string, or a tuple of labels
Position = Any  # hashable, and opaque outside its game; None once the game is over


class Round:
    """`after` has every reply. `loss(move, reply)` is None if the reply cannot follow the move."""

    timed = True  # it uses up a round of the horizon

    def __init__(
        self,
        after: Mapping[Label, Position],
        moves: Collection[Label],
        loss: Callable[[Label, Label], int | None],
    ) -> None:
        self.after, self.moves, self.loss = after, moves, loss


class Guess(Round):
    """The learner guesses the reply, and pays 1 if it is wrong, less the reply's refund."""

    def __init__(self, after: Mapping[Label, Position], refunded: Collection[Label] = ()) -> None:
        super().__init__(after, after.keys(), lambda move, y: (move != y) - (y in refunded))
        self.refunded = refunded


class Pick(Round):
    """The adversary alone chooses, at no cost."""

    timed = False

    def __init__(self, after: Mapping[Label, Position]) -> None:
        super().__init__(after, [None], lambda move, reply: 0)


class Game(ABC):
    """Making a game costs nothing: it lists nothing before it is played."""

    symmetric = False  # the starts are states, and the rules treat all coordinates alike
    realizable = False  # a loss needs a wrong Guess, whose replies divide the class's members
    stake: int | None = None  # the most that one round can cost

    def __init__(self, cls: FunctionClass, start: State | None, poll: Poll) -> None:
        self.cls, self.start, self.poll = cls, start, poll

    def starts(self) -> Iterable[Label]:
        return self.cls.states() if self.start is None else [self.start]

    @abstractmethod
    def opening(self, start: Label) -> Position: ...

    @abstractmethod
    def round(self, position: Position) -> Round: ...

    def suspects(self, position: Position) -> int | None:
        """If the learner can lose nothing more once it knows the function: how many it may be."""
        return None


class Variant(Game):
    """Another game with some rule changed. It promises nothing that the other game does."""

    def __init__(self, game: Game) -> None:
        super().__init__(game.cls, game.start, game.poll)
        self.game = game

    def starts(self) -> Iterable[Label]:
        return self.game.starts()

    def opening(self, start: Label) -> Position:
        return self.game.opening(start)


@dataclass(frozen=True)
class Measure:
    title: str
    symbol: str
    game: type[Game] | None  # None for a dimension that is not a game's value
    dynamical: bool = True  # played along a trajectory, so it may have a start
    timed: bool = True  # may have a horizon
    needs_horizon: bool = False
    randomized: bool = False  # the learner may toss coins, so the value is a fraction
    scale: str | None = None  # an option that it needs, as in E(gamma)


@dataclass(frozen=True)
class Option:
    """`read` takes the value as typed or as a certificate has it. None means the plain game."""

    help: str
    metavar: str | None  # None for a switch
    measures: tuple[str, ...]
    read: Callable[[Json, FunctionClass], Hashable]
    change: Callable[[Game, Any], Game] | None
    order: int = 0  # the changes are made in this order
