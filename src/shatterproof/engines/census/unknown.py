"""A formula in which the class itself is unknown, and its measures are circuits.

Every version space is named by one of its functions and by what that function was asked, so the
formula grows as a polynomial in the number of functions. Its models are only candidates.
"""

import itertools
from collections.abc import Iterable, Sequence
from functools import cache

from shatterproof.engines.census.compiled import Ask
from shatterproof.engines.census.sizes import Rows, Size, as_rows
from shatterproof_encodings.formula import Formula, dimacs
from shatterproof_model.circuits.circuit import FALSE, TRUE, Gate
from shatterproof_model.terms import Poll

MAX_POINTS, MAX_FUNCTIONS = 8, 16
ENCODED = ("size", "K", "evolution", "littlestone", "ds")


def possible_values(size: Size, ask: Ask) -> range:
    if ask[0] == "size":
        return range(size.functions, size.functions + 1)
    if ask[0] == "K":
        return range(1, min(size.functions, size.labels) + 1)
    return range(min(size.functions.bit_length() - 1, size.points) + 1)


class UnknownClass(Formula):
    """maps[f][x][y] says that the function f maps x to y."""

    def __init__(self, size: Size, poll: Poll = lambda: None) -> None:
        super().__init__()
        self.poll = poll
        self.shape, self.points, self.functions = size, range(size.points), range(size.functions)
        self.maps = [
            [[self.input() for _ in range(size.labels)] for _ in self.points]
            for _ in self.functions
        ]
        for method in ("same", "at", "together", "forced", "leads", "shattered", "splits"):
            setattr(self, method, cache(getattr(self, method)))
        for cell in itertools.chain(*self.maps):
            self.require(*cell)
            for a, b in itertools.combinations(cell, 2):
                self.require(a ^ 1, b ^ 1)
        for f, g in itertools.pairwise(self.functions):  # the rows strictly increase
            self.require(self.agree(f, g, self.points) ^ 1)
            for x, (y, lower) in itertools.product(
                self.points, itertools.combinations(reversed(range(size.labels)), 2)
            ):
                tied = self.agree(f, g, range(x))
                self.require(tied ^ 1, self.maps[f][x][y] ^ 1, self.maps[g][x][lower] ^ 1)

    def define(self, gate: Gate) -> int:
        self.poll()
        return super().define(gate)

    def want(self, asks: Sequence[Ask], vectors: Iterable[Sequence[int]]) -> None:
        """Require that the quantities have one of these vectors of values."""
        least = cache(self.at_least)

        def has(vector: Sequence[int]) -> int:
            pairs = zip(asks, vector, strict=True)
            return self.all([self.all([least(a, k), least(a, k + 1) ^ 1]) for a, k in pairs])

        self.require(*map(has, vectors))

    def rows(self, model: set[int]) -> Rows:
        return as_rows(
            [[dimacs(literal) in model for literal in cell].index(True) for cell in row]
            for row in self.maps
        )

    def at_least(self, ask: Ask, k: int) -> int:
        (kind, horizon), possible = ask, possible_values(self.shape, ask)
        if k not in possible[1:]:
            return TRUE if k <= possible[0] else FALSE
        if kind == "evolution":  # no fork follows a repeated state
            rounds = len(self.points) if horizon is None else min(horizon, len(self.points))
            return self.any([self.forced(start, 0, 0, k, rounds) for start in self.points])
        if kind == "littlestone":
            return self.shattered(frozenset(), 0, k)
        if kind == "ds":
            return self.any(list(map(self.pseudo_cube, itertools.combinations(self.points, k))))
        columns = [[row[x] for row in self.maps] for x in self.points]
        used = [list(map(self.any, zip(*column, strict=True))) for column in columns]
        return self.any([self.all(some) for x in used for some in itertools.combinations(x, k)])

    def same(self, f: int, g: int, x: int) -> int:
        pairs = zip(self.maps[f][x], self.maps[g][x], strict=True)
        return TRUE if f == g else self.any(list(map(self.all, pairs)))

    def agree(self, f: int, g: int, points: Iterable[int]) -> int:
        return self.all([self.same(f, g, x) for x in points])

    def at(self, start: int, t: int, f: int, y: int) -> int:
        """After t rounds from the start, f is at y."""
        if t == 0:
            return TRUE if y == start else FALSE
        steps = ([self.at(start, t - 1, f, x), self.maps[f][x][y]] for x in self.points)
        return self.any(list(map(self.all, steps)))

    def together(self, start: int, t: int, f: int, g: int) -> int:
        """f and g have made the same stream for t rounds."""
        if t == 0 or f >= g:
            return TRUE if t == 0 or f == g else self.together(start, t, g, f)
        steps = ([self.at(start, t - 1, f, x), self.same(f, g, x)] for x in self.points)
        return self.all([self.together(start, t - 1, f, g), self.any(list(map(self.all, steps)))])

    def forced(self, start: int, t: int, f: int, k: int, rounds: int) -> int:
        """After t rounds of f's stream, the adversary can force k more mistakes."""
        if k == 0 or k > rounds - t:
            return TRUE if k == 0 else FALSE
        ways = (
            [self.together(start, t, f, g), self.leads(start, t, g, k, rounds)]
            for g in self.functions
        )
        return self.any(list(map(self.all, ways)))

    def leads(self, start: int, t: int, f: int, k: int, rounds: int) -> int:
        """f's next answer forces k, or it and another answer force k - 1."""
        fewer = [self.forced(start, t + 1, g, k - 1, rounds) for g in self.functions]
        rivals = (
            [self.together(start, t, f, g), self.together(start, t + 1, f, g) ^ 1, fewer[g]]
            for g in self.functions
        )
        fork = self.all([fewer[f], self.any(list(map(self.all, rivals)))])
        return self.any([self.forced(start, t + 1, f, k, rounds), fork])

    def shattered(self, asked: frozenset[int], f: int, k: int) -> int:
        """The functions that agree with f on the asked points shatter a tree of depth k."""
        if k == 0:
            return TRUE
        ways = ([self.agree(f, g, asked), self.splits(asked, g, k)] for g in self.functions)
        return self.any(list(map(self.all, ways)))

    def splits(self, asked: frozenset[int], f: int, k: int) -> int:
        """At some new point, f's label and another both leave a tree of depth k - 1."""
        forks = []
        for x in sorted(set(self.points) - asked):
            deep = [self.shattered(asked | {x}, g, k - 1) for g in self.functions]
            rivals = (
                [self.agree(f, g, asked), self.same(f, g, x) ^ 1, deep[g]] for g in self.functions
            )
            forks.append(self.all([deep[f], self.any(list(map(self.all, rivals)))]))
        return self.any(forks)

    def pseudo_cube(self, points: Sequence[int]) -> int:
        """Some function survives the peeling of those that lack a neighbour."""
        neighbour = {
            (f, g, x): self.all([self.agree(f, g, set(points) - {x}), self.same(f, g, x) ^ 1])
            for f, g, x in itertools.product(self.functions, self.functions, points)
        }
        alive = [TRUE for _ in self.functions]

        def has_neighbour(f: int, x: int) -> int:
            return self.any([self.all([alive[g], neighbour[f, g, x]]) for g in self.functions])

        for _ in self.functions:
            alive = [self.all([has_neighbour(f, x) for x in points]) for f in self.functions]
        return self.any(alive)
