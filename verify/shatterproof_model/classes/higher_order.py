"""Systems whose next state depends on the last few, as systems of order 1 on windows of states."""

from collections.abc import Callable, Sequence
from functools import cached_property

from shatterproof_model.classes.matrices import Matrices
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.keys import MAX_NODES, Key
from shatterproof_model.spaces import Factor
from shatterproof_model.terms import Function, Json, State, Vector, vector

ORDER = Key(default=1, least=1)


class HigherOrder(Matrices):
    """A state is the last `order` states, oldest first. A function is a companion matrix.

    Its first rows shift the window. The others are any rows of `wide`, the class of square matrices
    as wide as the window, whose `rows` lists them.
    """

    def __init__(self, wide: Matrices, order: int, rows: Callable[[], Sequence[Vector]]) -> None:
        if wide.n > MAX_NODES:
            raise TooLarge(f"n times the order is past the limit of {MAX_NODES}")
        self.wide, self.order, self.rows = wide, order, rows
        self.n, self.base, self.width = wide.n, wide.base, wide.n // order
        self.additive, self.monotone = wide.linear is not None, wide.monotone

    @cached_property
    def shift(self) -> tuple[Vector, ...]:
        return tuple(tuple(int(j == i) for j in range(self.n)) for i in range(self.width, self.n))

    def function(self, raw: Json) -> Function:
        matrix = self.read_matrix(raw, None)
        if matrix[: -self.width] != self.shift:
            raise InputError(f"the first {len(self.shift)} rows must shift the window")
        self.wide.function(((0,) * self.n,) * len(self.shift) + matrix[-self.width :])
        return matrix

    def apply(self, function: Function, state: State) -> State:
        return self.wide.apply(function, state)

    def some_function(self) -> Function:
        return self.shift + ((0,) * self.n,) * self.width

    @cached_property
    def size_bound(self) -> int | None:
        try:
            return int(len(self.factors[-1].rules) ** self.width)
        except TooLarge:
            return self.wide.size_bound  # zeros for the shift make each member one of those

    @cached_property
    def factors(self) -> Sequence[Factor]:
        def step(row: Vector, x: Vector) -> int:
            return vector(self.wide.apply([row], x))[0]

        self.wide.description = self.description  # so that its refusals name this class
        values = self.base or 0
        free = Factor(self.rows(), step, range(self.n), values)
        copies = (Factor([row], step, [row.index(1)], values) for row in self.shift)
        return [*copies, *[free] * self.width]
