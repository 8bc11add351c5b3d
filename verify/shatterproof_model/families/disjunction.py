"""Monotone disjunctions of at most k of n variables, the empty one included."""

from shatterproof_model.circuits.symbolic import Builder
from shatterproof_model.classes.circuit import CircuitClass
from shatterproof_model.classes.shapes import Clauses
from shatterproof_model.keys import NODES, Key

KEYS = {"n": NODES, "k": Key()}


def build(n: int, k: int | None) -> CircuitClass:
    """Parameter i says whether variable i is in the disjunction."""
    builder = Builder(parameter_bits=n, state_bits=n)
    label = builder.any(used & x for used, x in zip(builder.parameters, builder.state, strict=True))
    member = None if k is None else builder.sum(builder.parameters) <= k
    cls = CircuitClass(builder.circuit([label], member, classifier=True))
    cls.interchangeable_nodes = True
    cls.clauses = Clauses(n if k is None else min(n, k), disjunctive=True)
    return cls
