"""A formula in conjunctive normal form, which grows gate by gate and clause by clause."""

from collections.abc import Iterable

from shatterproof_model.circuits.circuit import FALSE, TRUE, Gate
from shatterproof_model.circuits.gates import Gates

Clause = list[int]


def dimacs(literal: int) -> int:
    """Wire w is the variable w, and its negation is -w."""
    return -(literal >> 1) if literal & 1 else literal >> 1


class Formula(Gates):
    """Methods take a circuit's literals. `clauses` holds DIMACS literals, and never a constant."""

    def __init__(self) -> None:
        super().__init__()
        self.clauses: list[Clause] = []

    def define(self, gate: Gate) -> int:
        """Tseitin's clauses, which make a new variable equal to the gate."""
        literal = self.input()
        g, inputs = literal >> 1, list(map(dimacs, gate[1]))
        if gate[0] == "and":
            self.clauses += [[-g, a] for a in inputs]
            self.clauses.append([g] + [-a for a in inputs])
        else:
            a, b = inputs
            self.clauses += [[-g, a, b], [-g, -a, -b], [g, -a, b], [g, a, -b]]
        return literal

    def require(self, *literals: int) -> None:
        """Add the clause that one of the literals holds, unless one always does."""
        clause = set(literals) - {FALSE}
        if TRUE not in clause and not any(literal ^ 1 in clause for literal in clause):
            self.clauses.append(list(map(dimacs, sorted(clause))))

    def equate(self, left: Iterable[int], right: Iterable[int]) -> None:
        for a, b in zip(left, right, strict=True):
            self.require(a ^ 1, b)
            self.require(a, b ^ 1)
