"""What the compiled recursion asks of a class's version spaces."""

import functools
from typing import Any, Protocol

from numba import types
from numba.extending import overload_method

from shatterproof.engines.evolution.search.play import Numbers, Play
from shatterproof.runtime.compiling import INLINE, inline, leading_zeros

NONE = -1


@inline
def floor_log2(count: int) -> int:
    """And 0 for 0."""
    return int(63 - leading_zeros(count | 1))


@inline
def parted_by(x: int) -> int:
    """Bit i says that bits i and i - 1 of x differ, so that those nodes are twins no more."""
    return x ^ (x << 1)


class Board(Protocol):
    """The version space at each round t of a line of play: a named tuple of arrays.

    States are their indices. An *answer* is the board's own handle on a successor.
    """

    def begin(self, play: Play) -> None:
        """Set round 0 to the whole class, at play.stream[0]."""

    def hopeless(self, play: Play, t: int) -> bool:
        """Whether a cheap rule shows that round t cannot yield play.need[t] mistakes."""

    def split(self, play: Play, t: int) -> bool:
        """Divide the version space by successor. Return whether there are several."""

    def is_filtered_out(self, play: Play, t: int) -> bool:
        """Like `hopeless`, but costlier, and only after a split into several."""

    def favourite(self, t: int) -> int:
        """The answer with the most functions, and among those the greatest state."""

    def next_answer(self, play: Play, t: int, previous: int) -> int:
        """The answers but the favourite, one per orbit, from NONE to NONE."""

    def answer_for(self, play: Play, t: int, state: int) -> int: ...

    def take(self, play: Play, t: int, answer: int) -> None:
        """Set round t + 1, and play.stream[t + 1]."""

    def mirror(self, t: int, answer: int) -> int:
        """Two neighbouring nodes whose swap gives an equivalent answer, as `swapped` takes them,
        or 0."""

    def witness(self, play: Play, t: int, out: Numbers) -> None:
        """Write the indices that pick one function of round t."""


def _compile_method(name: str) -> None:
    @functools.wraps(getattr(Board, name))
    def implementation(board: Any, *arguments: Any) -> Any:
        return getattr(board.instance_class, name)

    overload_method(types.NamedTuple, name, jit_options=INLINE, strict=False)(implementation)


for _name in vars(Board):
    if not _name.startswith("_"):
        _compile_method(_name)
