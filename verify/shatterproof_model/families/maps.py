"""Functions on vectors, each given as the numbers of its images."""

import math
from collections.abc import Sequence

from shatterproof_model.classes.base import MAX_LISTED_STATES, FunctionClass, read_vector
from shatterproof_model.classes.structure import adopt
from shatterproof_model.classes.table import MAX_CELLS
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.keys import Key
from shatterproof_model.terms import Function, Json, Poll, State, Vector

KEYS = {
    "values": Key(list, required=True),
    "rows": Key(list, required=True),
    "structure": Key(dict),
}


class Maps(FunctionClass):
    """A function is the number of its row."""

    def __init__(self, values: Vector, rows: Sequence[Vector]) -> None:
        self.values, self.rows, self.n, self.base = values, rows, len(values), max(values)
        self.listed = list(self.states())
        self.numbers = {state: number for number, state in enumerate(self.listed)}

    def index(self, state: State) -> int:
        return self.numbers[state]

    def function(self, raw: Json) -> Function:
        if type(raw) is not int or not 0 <= raw < len(self.rows):
            raise InputError(f"{brief(raw)} is not the number of a row")
        return raw

    def apply(self, function: Function, state: State) -> State:
        return self.listed[self.rows[function][self.numbers[state]]]

    @property
    def size_bound(self) -> int:
        return len(self.rows)

    def members(self) -> Sequence[Function]:
        return range(len(self.rows))

    def count(self, poll: Poll) -> int:
        return len(set(self.rows))


def build(values: list[Json], rows: list[Json], structure: Json) -> Maps:
    Key(least=1).validate("the number of coordinates", len(values))
    Key(least=1, most=MAX_CELLS).validate("the number of rows", len(rows))
    counts = read_vector(values, "values", len(values), range(1, MAX_LISTED_STATES + 1))
    if (states := math.prod(counts)) * len(rows) > MAX_CELLS:
        raise TooLarge(f"a table may have at most {MAX_CELLS} cells")
    maps = Maps(counts, [read_vector(row, "a row", states, range(states)) for row in rows])
    adopt(maps, structure)
    return maps
