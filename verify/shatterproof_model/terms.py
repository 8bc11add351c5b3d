"""The types that every layer speaks in."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

Vector = tuple[int, ...]
State = Vector | str | int  # coordinates, or a name; also a classifier's label
Function = Any  # a member as its class spells it: a matrix, parameter bits, or a table's row name
Label = Any  # a start, a move or a reply: None, an integer, a string, or a tuple of labels
Value = int | Fraction
Json = Any
Poll = Callable[[], None]  # called often during long work; may raise to abandon it


def vector(state: State | None) -> Vector:
    """A state of a class that is known to have coordinates."""
    assert type(state) is tuple
    return state
