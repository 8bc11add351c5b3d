"""1-decision lists on n variables, with at most `length` clauses.

A shorter list is spelled by ending it with clauses that give the default label.
"""

from shatterproof_model.circuits.symbolic import Builder
from shatterproof_model.classes.circuit import CircuitClass
from shatterproof_model.keys import NODES, Key
from shatterproof_model.terms import Function
from shatterproof_model.words import Description, Line, count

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
    return DecisionLists(builder.circuit([label], builder.all(valid), classifier=True))


class DecisionLists(CircuitClass):
    interchangeable_nodes = True

    def describe(self) -> Description:
        clauses = count(self.parameters["length"], "clause")
        return Description(
            f"decision lists of at most {clauses} on {count(self.n, 'variable')}",
            "A point gives each variable 0 or 1. A member is a list of clauses that each test "
            "one variable. The first test that passes gives the label, or else a default does.",
        )

    def describe_member(self, function: Function) -> list[Line]:
        width, lines = 2 + (self.n - 1).bit_length(), list[Line]()
        for at in range(0, len(function) - 1, width):
            a, b, *index = function[at : at + width]
            i = sum(bit << place for place, bit in enumerate(index))
            lines.append(Line(f"clause {len(lines) + 1}: if x[{i}] = {a} then {b}"))
        return [*lines, Line(f"otherwise {function[-1]}")]
