"""`--errors K`: some one function explains all but K of the rounds."""

import itertools
from collections.abc import Iterator
from functools import cache, cached_property

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.game import Game, Option, Position
from shatterproof_model.keys import Key
from shatterproof_model.spaces import Space, VersionSpaces
from shatterproof_model.terms import Function, Json, State

MAX_BITS = 1 << 18


class Lies(VersionSpaces):
    """Of N functions, bit k N + f of a space says that f may still be wrong in k more rounds."""

    def __init__(self, game: Game, errors: int) -> None:
        self.game, self.errors, self.right = game, errors, cache(self._right)

    @cached_property
    def size(self) -> int:
        if (size := len(self.game.listed.functions)) * (self.errors + 1) > MAX_BITS:
            raise TooLarge(f"the functions times the errors are past the limit of {MAX_BITS}")
        return size

    @cached_property
    def everything(self) -> Space:
        return (1 << self.size * (self.errors + 1)) - 1

    def _right(self, state: State) -> dict[State, int]:
        """For each answer that can be shown, the bits of the functions that give it."""
        parts, levels = self.game.listed.partition(state), range(self.errors + 1)
        answers = (y for y in self.game.answers if self.game.cls.may_follow(state, y))
        return {y: sum(parts.get(y, 0) << k * self.size for k in levels) for y in answers}

    def successors(self, space: int, state: State) -> Iterator[tuple[State, Space]]:
        wrong = space >> self.size
        return ((y, part) for y, fs in self.right(state).items() if (part := space & fs | wrong))

    def members(self, space: int) -> Iterator[Function]:
        """Those that have been wrong least."""
        return self.game.listed.members(space >> (space.bit_length() - 1) // self.size * self.size)

    def count(self, space: int) -> int:
        return space.bit_count()

    def spares(self, position: Position) -> tuple[int, ...]:
        level = (1 << self.size) - 1
        at_least = [
            (position[0] >> k * self.size & level).bit_count() for k in range(self.errors + 2)
        ]
        return tuple([more - fewer for more, fewer in itertools.pairwise(at_least)])


def tolerate(game: Game, errors: int) -> Game:
    game.spaces = lies = Lies(game, errors)
    game.spares, game.realizable, game.most_suspects = lies.spares, False, None
    return game


def read(raw: Json, cls: FunctionClass) -> int | None:
    return Key(most=1000).whole("errors", raw) or None


OPTIONS = {
    "errors": Option(
        "Some function explains all but K rounds.",
        "K",
        ("evolution", "littlestone", "randomized"),
        read,
        tolerate,
        order=1,
        needs_horizon=("randomized",),  # without one, no finite strategy need reach the value
        harder=True,
    )
}
