"""What a game is. Each module of `games/` defines some, and names the measures and options.

The adversary picks a start. In each round the learner moves, the adversary replies, and the learner
pays a loss. The value is the total that the best learner pays at worst, within the horizon if there
is one. It must be finite.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.spaces import ListedSpaces, VersionSpaces
from shatterproof_model.terms import Function, Json, Poll, State

MAX_LISTED_FUNCTIONS = 1 << 16

Label = Any  # a start, a move or a reply: None, an integer, a string, or a tuple of labels
Position = Any  # hashable, and opaque outside its game; None once the game is over


class Example(NamedTuple):
    """What one round tells the learner."""

    shown: Label
    answer: Label
    denied: bool = False  # the truth is anything but `answer`
    chosen: bool = False  # a player chose `shown`; otherwise it is the start or the last answer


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

    def replies(self, move: Label) -> Iterable[tuple[Label, int]]:
        """Those that can follow the move, each with its loss."""
        return [(y, loss) for y in self.after if (loss := self.loss(move, y)) is not None]

    def example(self, shown: Label, reply: Label) -> Example:
        return Example(shown, reply)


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


class Choose(Round):
    """The learner alone chooses, at no cost. The reply repeats its move."""

    timed = False

    def __init__(self, after: Mapping[Label, Position]) -> None:
        super().__init__(after, after.keys(), lambda move, reply: 0 if move == reply else None)

    def replies(self, move: Label) -> Iterable[tuple[Label, int]]:
        return [(move, 0)]


class Game(ABC):
    """Making a game costs nothing: it lists nothing before it is played."""

    symmetric = False  # the starts are states, and the rules treat all coordinates alike
    realizable = False  # a loss needs a wrong Guess, whose replies divide the suspects
    eliminating = False  # a learner that follows one suspect loses only in a round that clears it
    skippable = False  # a play with some rounds left out is still a play
    hidden = False  # the learner sees only part of each state
    masked = False  # its version spaces must be bit masks, so that `|` joins two
    stake: int | None = None  # the most that one round can cost
    # If a loss needs a wrong Guess: how many functions have 0, 1, 2, ... errors left to make.
    spares: Callable[[Position], tuple[int, ...]] | None = None

    def __init__(self, cls: FunctionClass, start: State | None, poll: Poll) -> None:
        self.cls, self.start, self.poll = cls, start, poll

    @cached_property
    def listed(self) -> ListedSpaces:
        cls, spaces = self.cls, self.cls.spaces
        if spaces.count(spaces.everything) > MAX_LISTED_FUNCTIONS:
            raise TooLarge(f"{cls.name} has more than {MAX_LISTED_FUNCTIONS} functions to list")
        return ListedSpaces(list(spaces.members(spaces.everything)), cls.apply)

    @cached_property
    def spaces(self) -> VersionSpaces:
        return self.listed if self.masked else self.cls.spaces

    @cached_property
    def answers(self) -> list[State]:
        """Whatever the learner may predict."""
        return list(self.cls.states())

    @cached_property
    def most_suspects(self) -> int | None:
        return self.cls.size_bound

    def starts(self) -> Iterable[Label]:
        return self.cls.states() if self.start is None else [self.start]

    @abstractmethod
    def opening(self, start: Label) -> Position: ...

    @abstractmethod
    def round(self, position: Position) -> Round: ...

    def suspects(self, position: Position) -> int | None:
        """If the learner can lose nothing more once it knows the function: how many it may be."""
        return None

    def restart(self, position: Position, shown: Label) -> Position:
        """In a game on a trajectory, the position after a jump to any state."""
        return position[0], shown

    def witness(self, position: Position) -> Function:
        """A function that explains the play so far as well as any."""
        return self.spaces.witness(position[0])

    def misses(self, function: Function, examples: Sequence[Example]) -> int:
        """The rounds in which the function is wrong."""
        return sum((self.cls.apply(function, e.shown) == e.answer) == e.denied for e in examples)


class Variant(Game):
    """Another game with some rule changed. Of that game's promises it keeps only the weaker."""

    def __init__(self, game: Game) -> None:
        super().__init__(game.cls, game.start, game.poll)
        self.game, self.eliminating, self.most_suspects = game, game.eliminating, None
        self.skippable, self.hidden = game.skippable, game.hidden

    @cached_property
    def answers(self) -> list[State]:
        return self.game.answers

    @cached_property
    def spaces(self) -> VersionSpaces:
        return self.game.spaces

    def starts(self) -> Iterable[Label]:
        return self.game.starts()

    def opening(self, start: Label) -> Position:
        return self.game.opening(start)

    def suspects(self, position: Position) -> int | None:
        return self.game.suspects(position)

    def witness(self, position: Position) -> Function:
        return self.game.witness(position)

    def misses(self, function: Function, examples: Sequence[Example]) -> int:
        return self.game.misses(function, examples)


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
    refusal: Callable[[FunctionClass], str | None] | None = None  # why a class has none


@dataclass(frozen=True)
class Option:
    """`read` takes the value as typed or as a certificate has it. None means the plain game."""

    help: str
    metavar: str | None  # None for a switch
    measures: tuple[str, ...]
    read: Callable[[Json, FunctionClass], Hashable]
    change: Callable[[Game, Any], Game] | None
    order: int = 0  # the changes are made in this order
    needs_horizon: tuple[str, ...] = ()  # under these measures
    clashes: Mapping[str, str] = field(default_factory=dict)  # other options, each with the reason
    harder: bool = False  # the adversary of the plain game forces as much in this one
