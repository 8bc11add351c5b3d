"""Monotone disjunctions of at most k of n variables, the empty one included."""

from shatterproof_encodings.circuit import Circuit
from shatterproof_encodings.keys import NODES, Key
from shatterproof_encodings.symbolic import Builder

KEYS = {"n": NODES, "k": Key(most=64)}


def build(n: int, k: int | None) -> Circuit:
    """Parameter i says whether variable i is in the disjunction."""
    builder = Builder(parameter_bits=n, state_bits=n)
    label = builder.any(used & x for used, x in zip(builder.parameters, builder.state, strict=True))
    if k is None:
        return builder.circuit([label], classifier=True)
    at_least = [builder.all([])] + [builder.any([])] * (k + 1)
    for used in builder.parameters:
        at_least[1:] = [at_least[j + 1] | at_least[j] & used for j in range(k + 1)]
    return builder.circuit([label], ~at_least[-1], classifier=True)
