"""Version spaces: the functions still consistent with a stream, and the successors they allow."""

import itertools
import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from shatterproof_model.terms import Function, State

Space = Any  # hashable, and opaque outside its VersionSpaces


class VersionSpaces(ABC):
    """A space is never empty. One map may be counted several times if it has several spellings."""

    everything: Space

    @abstractmethod
    def successors(self, space: Space, state: State) -> Iterator[tuple[State, Space]]:
        """Each image of `state`, in a fixed order, with the members of `space` that give it."""

    @abstractmethod
    def members(self, space: Space) -> Iterator[Function]: ...

    @abstractmethod
    def count(self, space: Space) -> int: ...

    def witness(self, space: Space) -> Function:
        return next(self.members(space))

    def narrow(self, space: Space, state: State, image: State) -> Space | None:
        """The members that map `state` to `image`, or None if there are none."""
        return next((part for y, part in self.successors(space, state) if y == image), None)


def mask_of(flags: Iterable[bool]) -> int:
    return int("0" + "".join("01"[flag] for flag in flags)[::-1], 2)


def set_bits(mask: int) -> Iterator[int]:
    """The positions of the ones, lowest first."""
    yield (mask & -mask).bit_length() - 1
    digits = bin(mask & (mask - 1))[::-1]
    position = -1
    while (position := digits.find("1", position + 1)) >= 0:
        yield position


class ListedSpaces(VersionSpaces):
    """A space is a bit mask over a list of all the functions."""

    def __init__(self, functions: Sequence[Function], apply: Callable[[Function, State], State]):
        self.functions, self.apply = functions, apply
        self.everything = (1 << len(functions)) - 1
        self.partition = cache(self._partition)

    def _partition(self, state: State) -> dict[State, int]:
        size = len(self.functions) // 8 + 1
        masks: dict[State, bytearray] = defaultdict(lambda: bytearray(size))
        for position, function in enumerate(self.functions):
            masks[self.apply(function, state)][position >> 3] |= 1 << (position & 7)
        return {image: int.from_bytes(mask, "little") for image, mask in masks.items()}

    def successors(self, space: int, state: State) -> Iterator[tuple[State, Space]]:
        return ((y, part) for y, mask in self.partition(state).items() if (part := space & mask))

    def members(self, space: int) -> Iterator[Function]:
        return (self.functions[position] for position in set_bits(space))

    def count(self, space: int) -> int:
        return space.bit_count()


class RowSpaces(VersionSpaces):
    """Networks whose rows are chosen independently. A space is one mask per node, over its rows."""

    def __init__(self, rows: Sequence[Sequence[tuple[int, ...]]]) -> None:
        self.rows = rows
        self.everything = tuple((1 << len(candidates)) - 1 for candidates in rows)
        self.firing = cache(self._firing)

    def _firing(self, state: State) -> list[int]:
        masks: dict[int, int] = {}
        for rows in self.rows:
            if id(rows) not in masks:  # nodes often share one list of rows
                masks[id(rows)] = mask_of(sum(itertools.compress(row, state)) > 0 for row in rows)
        return [masks[id(rows)] for rows in self.rows]

    def successors(self, space: Space, state: State) -> Iterator[tuple[State, Space]]:
        choices = [
            [(bit, part) for bit, part in enumerate((alive & ~firing, alive & firing)) if part]
            for alive, firing in zip(space, self.firing(state), strict=True)
        ]
        for choice in itertools.product(*choices):
            image, part = zip(*choice, strict=True)
            yield image, part

    def narrow(self, space: Space, state: State, image: State) -> Space | None:
        part = tuple(
            alive & firing if bit else alive & ~firing
            for alive, firing, bit in zip(space, self.firing(state), image, strict=True)
        )
        return part if all(part) else None

    def members(self, space: Space) -> Iterator[Function]:
        alive = zip(self.rows, space, strict=True)
        return itertools.product(*([rows[i] for i in set_bits(mask)] for rows, mask in alive))

    def witness(self, space: Space) -> Function:
        return tuple(rows[next(set_bits(m))] for rows, m in zip(self.rows, space, strict=True))

    def count(self, space: Space) -> int:
        return math.prod(mask.bit_count() for mask in space)
