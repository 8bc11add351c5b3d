"""The version spaces of a game in which the member may be wrong in some rounds."""

from collections.abc import Iterator, Sequence
from functools import cache

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.spaces import ListedSpaces, Space, VersionSpaces
from shatterproof_model.terms import Function, State

MAX_BITS = 1 << 18


class Lies(VersionSpaces):
    """Of N functions, bit k N + f of a space says that f may still be wrong in k more rounds."""

    def __init__(
        self, cls: FunctionClass, listed: ListedSpaces, images: Sequence[State], errors: int
    ) -> None:
        self.cls, self.listed, self.images, self.errors = cls, listed, images, errors
        self.size = len(listed.functions)
        if self.size * (errors + 1) > MAX_BITS:
            raise TooLarge(f"the functions times the errors are past the limit of {MAX_BITS}")
        self.everything = (1 << self.size * (errors + 1)) - 1
        self.right = cache(self._right)

    def _right(self, state: State) -> dict[State, int]:
        """For each image that can be shown, the bits of the functions that give it."""
        parts, levels = self.listed.partition(state), range(self.errors + 1)
        images = (y for y in self.images if self.cls.may_follow(state, y))
        return {y: sum(parts.get(y, 0) << k * self.size for k in levels) for y in images}

    def successors(self, space: int, state: State) -> Iterator[tuple[State, Space]]:
        wrong = space >> self.size
        return ((y, part) for y, fs in self.right(state).items() if (part := space & fs | wrong))

    def members(self, space: int) -> Iterator[Function]:
        """Those that have been wrong least."""
        top_level = (space.bit_length() - 1) // self.size
        return self.listed.members(space >> top_level * self.size)

    def count(self, space: int) -> int:
        return space.bit_count()

    def levels(self, space: int) -> list[int]:
        """The masks of the functions that may still be wrong in at least 0, 1, 2, ... rounds."""
        level = (1 << self.size) - 1
        return [space >> k * self.size & level for k in range(self.errors + 1)]
