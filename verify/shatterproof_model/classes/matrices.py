"""Classes whose members are n x n matrices, and among those the linear maps."""

from shatterproof_model.classes.base import FunctionClass, read_vector
from shatterproof_model.classes.fields import Ring, field
from shatterproof_model.classes.shapes import Linear
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.terms import Function, Json, State, Vector, vector
from shatterproof_model.words import Description, Line, linear_rows, raised

MAX_LISTED_ROWS, MAX_LISTED_ENTRIES = 1 << 18, 1 << 23


class Matrices(FunctionClass):
    def read_matrix(self, raw: Json, entries: range | None) -> tuple[Vector, ...]:
        if type(raw) not in (list, tuple) or len(raw) != self.n:
            raise InputError(f"a matrix must have {self.n} rows")
        return tuple(read_vector(row, "a row", self.n, entries) for row in raw)

    def limit_rows(self, count: int) -> None:
        if count > (most := min(MAX_LISTED_ROWS, MAX_LISTED_ENTRIES // self.n)):
            raise TooLarge(f"{self.name} has more than {most} rows to list")

    def some_function(self) -> Function:
        return ((0,) * self.n,) * self.n


class LinearMaps(Matrices):
    linear: Linear

    def __init__(self, n: int, rank: int | None, q: int | None = None) -> None:
        self.n, self.base = n, q
        self.linear = Linear(n, n if rank is None else min(n, rank), field(q) if q else Ring())

    def function(self, raw: Json) -> Function:
        matrix = self.read_matrix(raw, range(self.base) if self.base else None)
        if self.linear.rank < self.n and self.linear.rank_of(matrix) > self.linear.rank:
            raise InputError(f"the matrix has rank above {self.linear.rank}")
        return matrix

    def apply(self, function: Function, state: State) -> State:
        x = vector(state)
        return tuple([self.linear.ring.dot(row, x) for row in function])

    def describe(self) -> Description:
        n, q, rank = self.n, self.base, self.linear.rank
        ring, arithmetic = self.linear.ring, f", with arithmetic mod {q}" if q else ""
        if terms := [f"{c}·t^{i}" for i, c in enumerate(ring.polynomial) if c]:
            arithmetic = (
                f". A number's digits in base {ring.prime} are the coefficients of a polynomial "
                f"in t, modulo {ring.prime} and {' + '.join(reversed(terms))}"
            )
        limit = f" of rank at most {rank}" * (rank < n)
        return Description(
            f"linear maps{limit} on {f'GF({q})' if q else 'ℤ'}{raised(n)}",  # noqa: RUF001
            f"A state is a vector x of length {n}, of integers{f' from 0 to {q - 1}' if q else ''}."
            f" A member is any {n}-by-{n} matrix W of such numbers{limit}, and the next state is Wx"
            f"{arithmetic}.",
        )

    def describe_member(self, function: Function) -> list[Line]:
        ending = f" in GF({self.base})" if self.linear.ring.polynomial else f" (mod {self.base})"
        return linear_rows(function, ending if self.base else "")
