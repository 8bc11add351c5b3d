"""The types that every layer speaks in."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

State = Any
Function = Any  # a member as its class spells it: a matrix, parameter bits, or a table's row name
Value = int | Fraction
Json = Any
Poll = Callable[[], None]  # called often during long work; may raise to abandon it
