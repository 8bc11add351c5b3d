"""Monotone disjunctions of at most k of n variables, the empty one included."""

from shatterproof_model.circuits.symbolic import Builder
from shatterproof_model.classes.circuit import CircuitClass
from shatterproof_model.keys import NODES, Key
from shatterproof_model.terms import Function
from shatterproof_model.words import Description, Line, count

KEYS = {"n": NODES, "k": Key()}


def build(n: int, k: int | None) -> CircuitClass:
    """Parameter i says whether variable i is in the disjunction."""
    builder = Builder(parameter_bits=n, state_bits=n)
    label = builder.any(used & x for used, x in zip(builder.parameters, builder.state, strict=True))
    member = None if k is None else builder.sum(builder.parameters) <= k
    return Disjunctions(builder.circuit([label], member, classifier=True))


class Disjunctions(CircuitClass):
    interchangeable_nodes = True

    def describe(self) -> Description:
        limit = "" if (k := self.parameters["k"]) is None else f"at most {k} of "
        return Description(
            f"monotone disjunctions of {limit}{count(self.n, 'variable')}",
            f"A point gives each variable 0 or 1. A member picks {limit or 'any of '}the "
            "variables, or none, and labels a point 1 if one of those is 1 there.",
        )

    def describe_member(self, function: Function) -> list[Line]:
        used = {i: f"x[{i}]" for i, bit in enumerate(function) if bit}
        return [Line("label = 0", used, ("label = ", " or ", ""))]
