"""A member as a row of integers, of which a template may leave some to the path.

A place is a parameter bit of a circuit, entry (i, j) of a threshold matrix at i n + j, or else a
node of a network, where it holds the number of the node's rule.
"""

from collections.abc import Mapping

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError
from shatterproof_model.terms import Function

Filling = Mapping[int, int]  # by place; any other place holds 0


def place_count(cls: FunctionClass) -> int:
    """Raises InputError if the class's members have no places."""
    if cls.dynamical and cls.circuit:
        return cls.circuit.parameter_bits
    if cls.weights:
        return cls.n * cls.n
    if cls.dynamical and cls.base and cls.factors:
        return cls.n
    raise InputError(f"{cls.name} is neither a circuit nor a network, so it has no templates")


def filled(cls: FunctionClass, filling: Filling) -> Function:
    """The function with these values. It need not be a member."""
    row = [0] * place_count(cls)
    for place, value in filling.items():
        row[place] = value
    if cls.circuit:
        return tuple(row)
    if cls.weights:
        return tuple(tuple(row[i * cls.n : (i + 1) * cls.n]) for i in range(cls.n))
    return tuple(factor.rules[rule] for factor, rule in zip(cls.factors or (), row, strict=True))
