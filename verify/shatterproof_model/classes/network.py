"""Networks in which each node picks its own rule, whatever the others pick."""

import math
from collections.abc import Sequence

from shatterproof_model.classes.base import FunctionClass, read_vector
from shatterproof_model.errors import InputError, brief
from shatterproof_model.spaces import Factor
from shatterproof_model.terms import Function, Json, State, vector


class Network(FunctionClass):
    """A function is the number of each node's rule."""

    factors: Sequence[Factor]

    def __init__(self, factors: Sequence[Factor]) -> None:
        self.factors, self.n = factors, len(factors)
        self.values = tuple(factor.values for factor in factors)
        self.base = max(factor.values for factor in factors)

    def function(self, raw: Json) -> Function:
        rules = read_vector(raw, "a function", self.n, None)
        if not all(rule in f.rules for rule, f in zip(rules, self.factors, strict=True)):
            raise InputError(f"{brief(raw)} gives some node a rule that it lacks")
        return rules

    def apply(self, function: Function, state: State) -> State:
        x = vector(state)
        return tuple([f.step(rule, x) for f, rule in zip(self.factors, function, strict=True)])

    @property
    def size_bound(self) -> int:
        return math.prod(len(factor.rules) for factor in self.factors)
