"""C_T >= k for integer matrices of bounded rank, in SMT-LIB's non-linear integer arithmetic.

The lines and forks are those of forks.py. An integer matrix has rank at most r exactly when it is
a product AB of integer matrices with r columns and r rows.
"""

from collections.abc import Sequence

from shatterproof_encodings.formats import smt_term
from shatterproof_encodings.shapes import line_of, whole_tree

Vector = list[str]

MAX_PRODUCTS = 2_000_000


def product_bound(n: int, lines: int, rounds: int) -> int:
    return lines * (rounds + 1) * 2 * n * n


def numeral(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


class IntegerFormula:
    """`factors[line]` lists the matrices of the line's function, in the order that they apply."""

    def __init__(
        self, n: int, rank: int, horizon: int, mistakes: int, start: Sequence[int] | None = None
    ) -> None:
        self.n, self.horizon = n, horizon
        self.shapes = {"W": (n, n)} if rank >= n else {"B": (rank, n), "A": (n, rank)}
        self.unknowns: list[str] = []
        self.assertions: list[str] = []
        self.factors: dict[str, list[list[Vector]]] = {}
        self.states: dict[str, list[Vector]] = {}
        first = self._vector("x_L_0", n) if start is None else list(map(numeral, start))
        self._line("", [first])
        for u in whole_tree(mistakes):
            self._line(u + "1", self.states[line_of(u)][: len(u) + 1])
            deadline = len(u) + 1 + horizon - mistakes
            self.assertions.append(f"(not {self._together(u, deadline)})")
            for t in range(len(u) + 1, deadline + 1) if u else ():
                earlier = self._together(u[:-1], t - 1)
                self.assertions.append(f"(=> {earlier} {self._together(u, t)})")

    def lines(self) -> list[str]:
        declarations = [f"(declare-const {name} Int)" for name in self.unknowns]
        return declarations + [f"(assert {term})" for term in self.assertions]

    def _vector(self, name: str, length: int) -> Vector:
        entries = [f"{name}_{i}" for i in range(length)]
        self.unknowns += entries
        return entries

    def _line(self, line: str, shared: list[Vector]) -> None:
        factors = self.factors[line] = [
            [self._vector(f"{letter}_L{line}_{i}", columns) for i in range(rows)]
            for letter, (rows, columns) in self.shapes.items()
        ]
        own = range(len(shared), self.horizon + 1)
        states = self.states[line] = shared + [self._vector(f"x_L{line}_{t}", self.n) for t in own]
        for t in range(1, self.horizon + 1):
            x = states[t - 1]
            if len(factors) == 2:
                inner = self._vector(f"z_L{line}_{t}", len(factors[0]))
                self._multiply(factors[0], x, inner)
                x = inner
            self._multiply(factors[-1], x, states[t])

    def _multiply(self, matrix: list[Vector], x: Vector, result: Vector) -> None:
        for row, y in zip(matrix, result, strict=True):
            products = (f"(* {a} {b})" for a, b in zip(row, x, strict=True))
            self.assertions.append(f"(= {y} {smt_term('+', products, '0')})")

    def _together(self, u: str, t: int) -> str:
        """The lines of the fork u agree up to round t."""
        left, right = self.states[line_of(u)], self.states[u + "1"]
        rounds = range(len(u) + 1, t + 1)
        pairs = (pair for r in rounds for pair in zip(left[r], right[r], strict=True))
        return smt_term("and", (f"(= {a} {b})" for a, b in pairs), "true")
