"""1-decision lists on n variables, with at most `length` clauses.

A shorter list is spelled by ending it with clauses that give the default label.
"""

from shatterproof_model.circuits.symbolic import Builder
from shatterproof_model.classes.circuit import CircuitClass
from shatterproof_model.classes.shapes import Clauses
from shatterproof_model.keys import NODES, Key

KEYS = {"n": NODES, "length": Key(required=True, most=64)}


def build(n: int, length: int) -> CircuitClass:
    """A clause "if x_i = a then b" is a, b and i in binary, low bit first. The default is last."""
    width = 2 + (n - 1).bit_length()
    builder = Builder(parameter_bits=length * width + 1, state_bits=n)
    label, valid = builder.parameters[-1], []
    for clause in reversed(range(length)):
        a, b, *index = builder.parameters[clause * width : (clause + 1) * width]
        reads = [builder.spells(index, i) for i in range(n)]
        passed = a ^ builder.any(read & x for read, x in zip(reads, builder.state, strict=True))
        label = ~passed & b | passed & label
        valid.append(builder.any(reads))
    cls = CircuitClass(builder.circuit([label], builder.all(valid), classifier=True))
    cls.interchangeable_nodes = True
    cls.clauses = Clauses(length)
    return cls
