"""The special shapes that a class may say it has."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from shatterproof_model.classes.fields import Ring


@dataclass(frozen=True)
class FunctionTable:
    """`rows[f][x]` is the image of `states[x]` under the function called `names[f]`."""

    states: Sequence[str]
    names: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Clauses:
    """The members are decision lists of at most this length. Only learners ask."""

    length: int
    disjunctive: bool = False  # each is a monotone disjunction


@dataclass(frozen=True)
class Weights:
    """The members are the networks x -> [Wx > 0] of the matrices W that keep to these limits."""

    n: int
    degree: int  # the most non-zero entries in a row
    signed: bool = False  # some entry may be negative
    symmetric: bool = False
    edges: Sequence[Mapping[int, int]] | None = None  # entry (i, j) is 0 or edges[i][j]

    @property
    def complete(self) -> bool:
        """Whether any entry may be 1, and if signed -1."""
        return self.edges is None

    @property
    def unrestricted(self) -> bool:
        """Whether the members are all the matrices of zeros and ones."""
        return self.complete and self.degree == self.n and not self.signed and not self.symmetric

    def allows(self, i: int, j: int, weight: int) -> bool:
        if self.edges is None:
            return -self.signed <= weight <= 1
        return weight in (0, self.edges[i].get(j))

    def row_count(self) -> int:
        """The rows that one node may have, if the weights are `complete`."""
        if self.degree == self.n:
            return int((2 + self.signed) ** self.n)
        return sum(math.comb(self.n, d) << d * self.signed for d in range(self.degree + 1))


@dataclass(frozen=True)
class Linear:
    """The members are all maps x -> Wx up to this rank, over a finite field or the integers."""

    n: int
    rank: int
    ring: Ring

    def rank_of(self, matrix: Sequence[Sequence[int]]) -> int:
        """Gaussian elimination without fractions."""
        rows, rank = [row for row in matrix if any(row)], 0
        while rows:
            pivot, rank = rows.pop(), rank + 1
            j = next(j for j, entry in enumerate(pivot) if entry)
            for i, row in enumerate(rows):
                if row[j]:
                    rows[i] = self.ring.cleared(row, pivot, row[j], pivot[j])
            rows = [row for row in rows if any(row)]
        return rank
