"""A size of class, such as 4 functions on 3 states, and how many classes have it."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.families import load_class
from shatterproof_model.terms import Json

MAX_POINTS = MAX_LABELS = 16  # an image is one hexadecimal digit
MAX_FUNCTIONS = 62  # a version space is one machine word
MAX_LISTED_POINTS = 8  # a listing tries every renaming
FEW_STEPS = 3000  # so many renamed classes are compared before compiled code would have loaded

Rows = tuple[tuple[int, ...], ...]  # each function's images


class Size(NamedTuple):
    """Sizes compare in the order in which they are examined."""

    points: int
    functions: int
    labels: int
    dynamical: bool  # the labels are the points themselves

    @property
    def keys(self) -> dict[str, int]:
        if self.dynamical:
            return {"states": self.points, "size": self.functions}
        return {"points": self.points, "labels": self.labels, "size": self.functions}

    def __str__(self) -> str:
        return ",".join(f"{key}={value}" for key, value in self.keys.items())

    @property
    def maps(self) -> int:
        """How many functions there are to choose from."""
        return int(self.labels**self.points)

    @property
    def is_tiny(self) -> bool:
        return math.comb(self.maps, self.functions) * math.factorial(self.points) <= FEW_STEPS

    def every_map(self) -> Iterator[tuple[int, ...]]:
        return itertools.product(range(self.labels), repeat=self.points)

    def first(self) -> Rows:
        return tuple(itertools.islice(self.every_map(), self.functions))

    def table(self, rows: Rows) -> FunctionClass:
        """The class, under a name that the command line reads back."""
        points = [str(x) if self.dynamical else f"x{x}" for x in range(self.points)]
        names = [f"f{f}" for f in range(len(rows))]
        cells = [list(map(str, row)) for row in rows]
        table: Json = {"family": "table", "states": points, "names": names, "rows": cells}
        if len(used := set().union(*cells)) == 1 < self.labels and not self.dynamical:
            table["unused"] = int("0" in used)  # so that a round can be wrong
        cls = load_class(table)
        spelled = "+".join("".join(f"{y:x}" for y in row) for row in rows)
        cls.source, cls.parameters = f"all:{self},rows={spelled}", {**self.keys, "rows": spelled}
        return cls

    def renamed(self, rows: Rows, order: Sequence[int]) -> Rows:
        """The class in which the point order[i] is called i."""
        name = list(map(order.index, range(self.points))) if self.dynamical else range(self.labels)
        return tuple(sorted(tuple(name[row[x]] for x in order) for row in rows))

    def canonical(self, rows: Rows) -> Rows:
        """The least of its renamings, which is the one that is listed."""
        orders = itertools.permutations(range(self.points))
        return min(self.renamed(rows, order) for order in orders)


def as_rows(rows: Iterable[Iterable[int]]) -> Rows:
    """Sorted, and with each function once."""
    return tuple(sorted({tuple(map(int, row)) for row in rows}))


@cache
def class_count(size: Size) -> int:
    """By Burnside's lemma: the mean, over the renamings, of the classes that one leaves alone."""
    total, renamings = 0, math.factorial(size.points)
    for cycles in _partitions(size.points, size.points):
        alike = math.prod(n**k * math.factorial(k) for n, k in Counter(cycles).items())
        total += renamings // alike * _fixed_classes(size, cycles)
    return total // renamings


def _fixed_classes(size: Size, cycles: tuple[int, ...]) -> int:
    """A renaming leaves a class alone if it is a union of the renaming's orbits of functions."""
    ways = [1] + [0] * size.functions
    lying: dict[int, int] = {}  # the functions that lie on orbits of each length
    for length in range(1, size.functions + 1):
        if math.lcm(*cycles) % length == 0:
            shorter = sum(count for period, count in lying.items() if length % period == 0)
            lying[length] = _fixed_maps(size, cycles, length) - shorter
            picks = [math.comb(lying[length] // length, k) for k in range(len(ways))]
            ways = [
                sum(ways[total - k * length] * picks[k] for k in range(total // length + 1))
                for total in range(len(ways))
            ]
    return ways[-1]


def _fixed_maps(size: Size, cycles: tuple[int, ...], power: int) -> int:
    """A function that a power of the renaming keeps is free at one point of each of its cycles."""
    lengths = [n // math.gcd(n, power) for n in cycles for _ in range(math.gcd(n, power))]
    if not size.dynamical:
        return int(size.labels ** len(lengths))
    return math.prod(sum(image for image in lengths if n % image == 0) for n in lengths)


def _partitions(total: int, most: int) -> Iterator[tuple[int, ...]]:
    if total == 0:
        yield ()
    for part in range(1, min(total, most) + 1):
        yield from ((part, *rest) for rest in _partitions(total - part, part))
