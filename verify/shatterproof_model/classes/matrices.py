"""Classes whose members are n x n matrices, and among those the linear maps."""

from shatterproof_model.classes.base import FunctionClass, read_vector
from shatterproof_model.classes.fields import Ring, field
from shatterproof_model.classes.shapes import Linear
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.terms import Function, Json, State, Vector, vector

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
