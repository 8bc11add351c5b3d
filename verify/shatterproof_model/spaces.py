"""Version spaces: the functions still consistent with a stream, and the successors they allow."""

import itertools
import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from shatterproof_model.terms import Function, State, Vector, vector

Space = Any  # hashable, and opaque outside its VersionSpaces

FEW_ONES = 100  # up to this many, clearing each is quicker than spelling out the mask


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


def mask_of(flags: Iterable[int]) -> int:
    return int("0" + "".join("01"[flag] for flag in flags)[::-1], 2)


def _mask_at(rising: list[int]) -> int:
    first = rising[0] >> 3
    mask = bytearray((rising[-1] >> 3) - first + 1)
    for position in rising:
        mask[(position >> 3) - first] |= 1 << (position & 7)
    return int.from_bytes(mask, "little") << 8 * first


def set_bits(mask: int) -> Iterator[int]:
    """The positions of the ones, lowest first."""
    if mask.bit_count() > FEW_ONES:
        return _many_set_bits(mask)
    positions = []
    while mask:
        positions.append(top := mask.bit_length() - 1)
        mask ^= 1 << top
    return reversed(positions)


def _many_set_bits(mask: int) -> Iterator[int]:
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

    def images(self, state: State) -> Iterable[State]:
        return map(self.apply, self.functions, itertools.repeat(state))

    def _partition(self, state: State) -> dict[State, int]:
        givers: dict[State, list[int]] = defaultdict(list)
        for position, image in enumerate(self.images(state)):
            givers[image].append(position)
        return {image: _mask_at(positions) for image, positions in givers.items()}

    def successors(self, space: int, state: State) -> Iterator[tuple[State, Space]]:
        return ((y, part) for y, mask in self.partition(state).items() if (part := space & mask))

    def members(self, space: int) -> Iterator[Function]:
        return (self.functions[position] for position in set_bits(space))

    def count(self, space: int) -> int:
        return space.bit_count()


@dataclass(eq=False)
class Factor:
    """One node's rules. `step(rule, state)` is below `values`, and reads only the `inputs`."""

    rules: Sequence[Any]
    step: Callable[[Any, Vector], int]
    inputs: Sequence[int]
    values: int = 2

    def __post_init__(self) -> None:
        self.split = cache(self._split)

    def _split(self, state: Vector) -> list[int]:
        """For each value, the mask of the rules that give it."""
        images = [self.step(rule, state) for rule in self.rules]
        return [mask_of(image == value for image in images) for value in range(self.values)]


class TabledFactor(Factor):
    """Rule r gives `tables[r][p]` on pattern p of the inputs, of which the first counts least."""

    def __init__(
        self, tables: Sequence[bytes], inputs: Sequence[int], radices: Sequence[int], values: int
    ) -> None:
        super().__init__(range(len(tables)), self._look_up, inputs, values)
        self.tables, self.cells, self.radices = tables, b"".join(tables), radices
        self.strides = [math.prod(radices[:place]) for place in range(len(radices))]

    def _pattern(self, state: Vector) -> int:
        return sum([state[j] * step for j, step in zip(self.inputs, self.strides, strict=True)])

    def _look_up(self, rule: int, state: Vector) -> int:
        return self.tables[rule][self._pattern(state)]

    def _split(self, state: Vector) -> list[int]:
        images = self.cells[self._pattern(state) :: len(self.tables[0])][::-1]
        marks = (b"1".rjust(value + 1, b"0").ljust(256, b"0") for value in range(self.values))
        return [int(images.translate(mark), 2) for mark in marks]


class ListedProduct(ListedSpaces):
    """The list is of every choice of one rule for each node, so each rule need be stepped once."""

    def __init__(self, factors: Sequence[Factor], apply: Callable[[Function, State], State]):
        super().__init__(list(itertools.product(*[factor.rules for factor in factors])), apply)
        self.factors = factors

    def images(self, state: State) -> Iterable[State]:
        x = vector(state)
        return itertools.product(*[[int(f.step(r, x)) for r in f.rules] for f in self.factors])


class FactorSpaces(VersionSpaces):
    """A space is one mask per node, over its rules. A function is one rule per node."""

    def __init__(self, factors: Sequence[Factor]) -> None:
        self.factors = factors
        self.everything = tuple((1 << len(factor.rules)) - 1 for factor in factors)
        self.splits = cache(lambda state: [factor.split(state) for factor in factors])

    def successors(self, space: Space, state: State) -> Iterator[tuple[State, Space]]:
        nodes = [
            {value: part for value, rules in enumerate(split) if (part := alive & rules)}
            for alive, split in zip(space, self.splits(state), strict=True)
        ]
        parts = itertools.product(*map(dict.values, nodes))
        return zip(itertools.product(*nodes), parts, strict=True)

    def narrow(self, space: Space, state: State, image: State) -> Space | None:
        nodes = zip(space, self.splits(state), vector(image), strict=True)
        part = tuple(alive & split[value] for alive, split, value in nodes)
        return part if all(part) else None

    def members(self, space: Space) -> Iterator[Function]:
        alive = zip(self.factors, space, strict=True)
        return itertools.product(*([f.rules[i] for i in set_bits(mask)] for f, mask in alive))

    def witness(self, space: Space) -> Function:
        return tuple(f.rules[next(set_bits(m))] for f, m in zip(self.factors, space, strict=True))

    def count(self, space: Space) -> int:
        return math.prod(map(int.bit_count, space))
