"""Classes given by listing their functions."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.shapes import FunctionTable
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.terms import Function, Json, Poll, State

MAX_CELLS = 1 << 24


def positions(names: Sequence[Json], what: str) -> dict[Any, int]:
    """Number a list of distinct names."""
    if set(map(type, names)) != {str} or len(set(names)) != len(names):
        raise InputError(f"the {what} must be distinct strings, and there must be at least one")
    return {name: position for position, name in enumerate(names)}


class TableClass(FunctionClass):
    """States, labels and functions are their names."""

    table: FunctionTable
    labels: set[str]

    def __init__(self, table: FunctionTable) -> None:
        self.table, self.state_count = table, len(table.states)
        if len(table.states) * len(table.rows) > MAX_CELLS:
            raise TooLarge(f"a table may have at most {MAX_CELLS} cells")
        self.column = positions(table.states, "states of a table")
        self.row = positions(table.names, "names of a table's functions")
        if len(table.rows) != len(table.names):
            raise InputError("a table needs one row per function")
        self.labels = set()
        for name, row in zip(table.names, table.rows, strict=True):
            if type(row) is not list or len(row) != len(self.column):
                raise InputError(f"function {brief(name)} needs one name per state")
        with contextlib.suppress(TypeError):  # a list or an object, which leaves no labels
            self.labels = set(itertools.chain.from_iterable(table.rows))
        if set(map(type, self.labels)) != {str}:
            raise InputError("every function of a table needs one name per state")
        self.dynamical = self.labels <= self.column.keys()

    def state(self, raw: Json) -> State:
        if type(raw) is not str or raw not in self.column:
            raise InputError(f"{brief(raw)} is not a state of the table")
        return raw

    def label(self, raw: Json) -> State:
        return raw if type(raw) is str and raw in self.labels else self.state(raw)

    def function(self, raw: Json) -> Function:
        if type(raw) is not str or raw not in self.row:
            raise InputError(f"{brief(raw)} is not a function of the table")
        return raw

    def apply(self, function: Function, state: State) -> State:
        return self.table.rows[self.row[function]][self.column[state]]

    def states(self) -> Iterator[State]:
        return iter(self.column)

    def index(self, state: State) -> int:
        return self.column[state]

    @property
    def size_bound(self) -> int:
        return len(self.row)

    def members(self) -> Sequence[Function]:
        return self.table.names

    def count(self, poll: Poll) -> int:
        return len(set(map(tuple, self.table.rows)))
