"""Linear maps x -> Wx over GF(q), of bounded rank."""

import itertools
from collections.abc import Sequence
from functools import cached_property

from shatterproof_model.circuits.coding import (
    Coding,
    chunks,
    digit_width,
    limit_matrix,
    read_digits,
)
from shatterproof_model.circuits.symbolic import Builder, Number
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.higher_order import ORDER, HigherOrder
from shatterproof_model.classes.matrices import LinearMaps
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.keys import NODES, Key
from shatterproof_model.spaces import Factor, ListedProduct, VersionSpaces
from shatterproof_model.terms import Function, Poll, Vector, vector

KEYS = {"n": NODES, "q": Key(default=2, least=2, most=2**32), "rank": Key(), "order": ORDER}
MAX_PRODUCTS = MAX_LISTED_MATRICES = 1 << 16


class FieldMatrices(LinearMaps):
    base: int

    @property
    def size_bound(self) -> int:
        return 1 << (self.base - 1).bit_length() * self.n * min(self.n, 2 * self.linear.rank)

    def members(self) -> Sequence[Function]:
        n, rank = self.n, self.linear.rank
        matrices = itertools.product(self._rows(), repeat=n)
        return [w for w in matrices if rank == n or self.linear.rank_of(w) <= rank]

    def _rows(self) -> list[Vector]:
        if self.n > 4 or self.base ** (self.n * self.n) > MAX_LISTED_MATRICES:
            raise TooLarge(f"{self.name} has more than {MAX_LISTED_MATRICES} matrices to list")
        return list(map(vector, self.states()))

    @cached_property
    def spaces(self) -> VersionSpaces:
        if self.linear.rank < self.n:
            return super().spaces
        node = Factor(self._rows(), self.linear.ring.dot, range(self.n), self.base)
        return ListedProduct([node] * self.n, self.apply)

    @cached_property
    def coding(self) -> Coding:
        if self.linear.ring.polynomial:
            return super().coding
        return _coding(self.n, self.base, self.linear.rank)

    def count(self, poll: Poll) -> int:
        n, q = self.n, self.base
        if self.linear.rank == n:
            return int(q ** (n * n))
        total = of_rank = 1
        for r in range(self.linear.rank):
            poll()
            of_rank = of_rank * (q ** (n - r) - 1) ** 2 * q**r // (q ** (r + 1) - 1)
            total += of_rank
        return total


def build(n: int, q: int, rank: int | None, order: int) -> FunctionClass:
    if order == 1:
        return FieldMatrices(n, rank, q)
    if rank is not None and rank < n:
        raise InputError("a limit on the rank needs order 1")
    wide = FieldMatrices(n * order, None, q)
    return HigherOrder(wide, order, lambda: list(map(vector, wide.states())))


def _coding(n: int, q: int, rank: int) -> Coding:
    """The parameters are the entries of W, row by row, each a digit below q."""
    width = digit_width(q)
    limit_matrix(n * n * width)
    if (n * width) ** 2 * (n if rank < n else 1) > MAX_PRODUCTS:
        raise TooLarge(f"the class's circuit is past the limit of {MAX_PRODUCTS} products of bits")
    builder = Builder(n * n * width, n * width)
    entries = [builder.integer(digit) for digit in chunks(builder.parameters, width)]
    w = chunks(entries, n)

    rules = [entry < q for entry in entries]
    if rank < n:
        rules.append(_rank(builder, w, q) <= rank)
    member = builder.all(rules)
    x = [builder.integer(digit) for digit in chunks(builder.state, width)]
    outputs = [bit for total in builder.matvec(w, x) for bit in total.residue_bits(q)]

    def matrix(bits: Sequence[int]) -> tuple[Sequence[int], ...]:
        return tuple(chunks(read_digits(bits, q), n))

    return Coding(builder.circuit(outputs, member), matrix, q, "basis")


def _rank(builder: Builder, rows: Sequence[Sequence[Number]], q: int) -> Number:
    """Gaussian elimination without division. Each pass clears a column, and its pivot's row."""
    pivots = []
    while rows[0]:
        found, first = builder.bit(0), []
        for row in rows:
            nonzero = row[0] > 0
            first.append(nonzero & ~found)
            found |= nonzero
        pivots.append(found)
        lead, *pivot = (builder.dot(first, column) % q for column in zip(*rows, strict=True))
        scale = builder.bit(1) if q == 2 else lead + ~found
        rows = [
            [(scale * a - row[0] * b) % q for a, b in zip(row[1:], pivot, strict=True)]
            for row in rows
        ]
    return builder.sum(pivots)
