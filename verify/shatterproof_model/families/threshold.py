"""Threshold networks x -> [Wx > 0] on {0,1}^n."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property

from shatterproof_model.circuits.coding import Coding, limit_matrix
from shatterproof_model.circuits.symbolic import Builder
from shatterproof_model.classes.base import MAX_LISTED_STATES, FunctionClass
from shatterproof_model.classes.circuit import CircuitClass
from shatterproof_model.classes.higher_order import ORDER, HigherOrder
from shatterproof_model.classes.matrices import Matrices
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.keys import NODES, Key
from shatterproof_model.spaces import Factor
from shatterproof_model.terms import Function, Json, Poll, State, Vector, vector

KEYS = {
    "n": NODES,
    "degree": Key(),
    "weights": Key(str, default="binary", choices=("binary", "signed")),
    "symmetric": Key(bool, default=False),
    "order": ORDER,
}
MAX_COUNT_BITS = 1 << 21  # a larger power takes seconds, and cannot be interrupted


def fires(row: Vector, state: Vector) -> bool:
    return sum(itertools.compress(row, state)) > 0


class ThresholdNetworks(Matrices):
    weights: Weights

    def __init__(self, weights: Weights) -> None:
        self.n, self.base, self.weights = weights.n, 2, weights
        self.monotone, self.interchangeable_nodes = not weights.signed, weights.complete
        self.entries = range(-weights.signed, 2)

    def apply(self, function: Function, state: State) -> State:
        x = vector(state)
        return tuple([1 if sum(itertools.compress(row, x)) > 0 else 0 for row in function])

    def _is_row(self, row: Vector) -> bool:
        return self.n - row.count(0) <= self.weights.degree

    def function(self, raw: Json) -> Function:
        matrix = self.read_matrix(raw, self.entries)
        if not all(map(self._is_row, matrix)):
            raise InputError(f"a row has more than {self.weights.degree} non-zero entries")
        if self.weights.symmetric and matrix != tuple(zip(*matrix, strict=True)):
            raise InputError("the matrix is not symmetric")
        return matrix

    @cached_property
    def size_bound(self) -> int:
        n, rows = self.n, self.weights.row_count()
        if (bits := n * (rows - 1).bit_length()) > 1 << 20:
            return 1 << bits  # the exact power would take seconds
        if self.weights.symmetric:
            return int(min(rows**n, (2 + self.weights.signed) ** math.comb(n + 1, 2)))
        return int(rows**n)

    def _rows(self) -> list[Vector]:
        self.limit_rows(self.weights.row_count())
        rows = []
        for degree in range(self.weights.degree + 1):
            for inputs in itertools.combinations(range(self.n), degree):
                for signs in itertools.product((1, -1)[: 1 + self.weights.signed], repeat=degree):
                    entries = dict(zip(inputs, signs, strict=True))
                    rows.append(tuple(entries.get(j, 0) for j in range(self.n)))
        return rows

    def rows(self) -> list[Vector]:
        """A search and its checker both read this list, so it is held to the definition."""
        rows = self._rows()
        members = {row for row in rows if self._is_row(row) and {*row} <= {*self.entries}}
        if not len(rows) == len(members) == self.weights.row_count():
            raise AssertionError("the listed rows are not those of the class")
        return rows

    @cached_property
    def factors(self) -> Sequence[Factor] | None:
        if self.weights.symmetric:
            return None
        return [Factor(self.rows(), fires, range(self.n if self.weights.degree else 0))] * self.n

    def members(self) -> Sequence[Function]:
        """The symmetric matrices. The others have factors."""
        self.limit_rows(self.size_bound)
        rows, matrices = self.rows(), [tuple[Vector, ...]()]
        for i in range(self.n):
            matrices = [
                (*top, row)
                for top in matrices
                for row in rows
                if all(row[j] == top[j][i] for j in range(i))
            ]
        return matrices

    def listable(self) -> FunctionClass:
        """A circuit steps its members side by side, so it can list more symmetric matrices."""
        try:
            return super().listable()
        except TooLarge:
            if not self.weights.symmetric or 1 << self.n > MAX_LISTED_STATES:
                raise
        circuit = CircuitClass(self.coding.circuit)
        circuit.description, circuit.parameters = self.description, self.parameters
        circuit.interchangeable_nodes = self.interchangeable_nodes
        return circuit.listable()

    @cached_property
    def coding(self) -> Coding:
        w = self.weights
        return _coding(w.n, self.parameters["degree"], w.signed, w.symmetric)

    def count(self, poll: Poll) -> int | None:
        n, w = self.n, self.weights
        if w.degree == n and not w.signed:
            return 1 << (math.comb(n + 1, 2) if w.symmetric else n * n)
        if w.symmetric:
            return super().count(poll)
        # Rows with no positive entry never fire. Any other two differ on some e_i or e_i + e_j.
        if n * w.row_count().bit_length() > MAX_COUNT_BITS:
            raise TooLarge(f"{self.name} has more than about 2^{MAX_COUNT_BITS} functions to count")
        signs = (2**d - 1 if w.signed else 1 for d in range(1, w.degree + 1))
        return int((1 + sum(math.comb(n, d) * s for d, s in enumerate(signs, 1))) ** n)


def build(n: int, degree: int | None, weights: str, symmetric: bool, order: int) -> FunctionClass:
    if symmetric and order > 1:
        raise InputError("a matrix of order above 1 is not square, so it cannot be symmetric")
    degree = n * order if degree is None else min(n * order, degree)
    cls = ThresholdNetworks(Weights(n * order, degree, weights == "signed", symmetric))
    return cls if order == 1 else HigherOrder(cls, order, cls.rows)


def _coding(n: int, degree: int | None, signed: bool, symmetric: bool) -> Coding:
    """A bit per entry says that it is 1. With signs, as many more bits follow for the -1s.

    Entries run row by row. A symmetric matrix has bits only for its lower triangle.
    """
    limit_matrix(n * n << signed)

    def entry(i: int, j: int) -> int:
        return max(i, j) * (max(i, j) + 1) // 2 + min(i, j) if symmetric else i * n + j

    entries = entry(n - 1, n - 1) + 1
    rows = [[entry(i, j) for j in range(n)] for i in range(n)]
    builder = Builder(entries << signed, n)
    plus = builder.parameters[:entries]
    minus = builder.parameters[entries:] or [builder.bit(0)] * entries

    rules = [~(p & m) for p, m in zip(plus, minus, strict=True)]
    if degree is not None:
        rules += [builder.sum(plus[e] | minus[e] for e in row) <= degree for row in rows]
    member = builder.all(rules)
    w = [[plus[e] - minus[e] for e in row] for row in rows]
    outputs = [total > 0 for total in builder.matvec(w, builder.state)]

    def matrix(bits: Sequence[int]) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(bits[e] - (signed and bits[entries + e]) for e in row) for row in rows)

    return Coding(builder.circuit(outputs, member), matrix, symmetry="nodes")
