"""Linear maps x -> Wx of bounded rank, over GF(q) and over the integers."""

import itertools
import math
import operator
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from shatterproof_model.circuits.coding import Coding
from shatterproof_model.classes.base import VectorClass
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.spaces import ListedSpaces, VersionSpaces
from shatterproof_model.terms import Function, Json, State

MAX_LISTED_MATRICES = 1 << 16


class Matrices(VectorClass):
    def __init__(self, family: str, parameters: dict[str, Any]) -> None:
        super().__init__(family, parameters)
        self.n, self.base = parameters["n"], parameters.get("q")
        self.rank = self.n if parameters["rank"] is None else min(self.n, parameters["rank"])

    def reduce(self, number: int) -> int:
        return number % self.base if self.base else number

    def rank_of(self, matrix: Sequence[Sequence[int]]) -> int:
        """Gaussian elimination without fractions."""
        rows, rank = [row for row in matrix if any(row)], 0
        while rows:
            pivot, rank = rows.pop(), rank + 1
            j = next(j for j, entry in enumerate(pivot) if entry)
            for i, row in enumerate(rows):
                if row[j]:
                    pairs = zip(row, pivot, strict=True)
                    cleared = [self.reduce(a * pivot[j] - b * row[j]) for a, b in pairs]
                    divisor = math.gcd(*cleared) or 1
                    rows[i] = [entry // divisor for entry in cleared]
            rows = [row for row in rows if any(row)]
        return rank

    def function(self, raw: Json) -> Function:
        matrix = self.read_matrix(raw, range(self.base) if self.base else None)
        if self.rank < self.n and self.rank_of(matrix) > self.rank:
            raise InputError(f"the matrix has rank above {self.rank}")
        return matrix

    def apply(self, function: Function, state: State) -> State:
        return tuple([self.reduce(sum(map(operator.mul, row, state))) for row in function])


class IntegerMatrices(Matrices):
    @property
    def size_bound(self) -> None:
        return None

    @property
    def spaces(self) -> VersionSpaces:
        raise TooLarge(f"{self.name} is infinite, so its functions cannot be listed")

    @cached_property
    def coding(self) -> Coding:
        raise TooLarge(f"{self.name} is infinite, so it has no circuit")


class PrimeFieldMatrices(Matrices):
    base: int

    def __init__(self, family: str, parameters: dict[str, Any]) -> None:
        super().__init__(family, parameters)
        if any(self.base % d == 0 for d in range(2, math.isqrt(self.base) + 1)):
            raise InputError(f"q must be a prime, not {self.base}")

    @property
    def size_bound(self) -> int:
        return 1 << (self.base - 1).bit_length() * self.n * min(self.n, 2 * self.rank)

    @cached_property
    def spaces(self) -> VersionSpaces:
        if self.n > 4 or self.base ** (self.n**2) > MAX_LISTED_MATRICES:
            raise TooLarge(f"{self.name} has more than {MAX_LISTED_MATRICES} matrices to list")
        matrices = itertools.product(self.states(), repeat=self.n)
        members = [w for w in matrices if self.rank == self.n or self.rank_of(w) <= self.rank]
        return ListedSpaces(members, self.apply)
