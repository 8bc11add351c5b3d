"""A growing list of gates, with constants folded away and equal gates shared."""

from collections.abc import Iterable, Mapping, Sequence

from shatterproof_model.circuits.circuit import FALSE, MAX_SIZE, TRUE, Gate
from shatterproof_model.errors import TooLarge


class Gates:
    """Arguments and results are literals. Wires are numbered in the order that they are made."""

    def __init__(self, inputs: int = 0) -> None:
        self.last_wire = inputs
        self.size = 0  # the inputs of all gates together
        self.literals: dict[Gate, int] = {}

    def input(self) -> int:
        self.last_wire += 1
        return 2 * self.last_wire

    def define(self, gate: Gate) -> int:
        """Give a new gate its wire."""
        self.size += len(gate[1])
        if self.size > MAX_SIZE:
            raise TooLarge(f"the class's circuit is past the limit of {MAX_SIZE} gate inputs")
        return self.input()

    def gate(self, gate: Gate) -> int:
        literal = self.literals.get(gate)
        if literal is None:
            literal = self.literals[gate] = self.define(gate)
        return literal

    def all(self, literals: Iterable[int]) -> int:
        inputs = set(literals)
        inputs.discard(TRUE)
        if FALSE in inputs or not inputs.isdisjoint([literal ^ 1 for literal in inputs]):
            return FALSE
        if len(inputs) <= 1:
            return min(inputs, default=TRUE)
        return self.gate(("and", tuple(sorted(inputs))))

    def any(self, literals: Iterable[int]) -> int:
        return self.all([literal ^ 1 for literal in literals]) ^ 1

    def xor(self, a: int, b: int) -> int:
        negated = (a ^ b) & 1
        a, b = sorted((a & ~1, b & ~1))
        if a in (FALSE, b):
            return a ^ b ^ negated
        return self.gate(("xor", (a, b))) ^ negated

    def copy(self, gates: Mapping[int, Gate], image: dict[int, int]) -> None:
        """Copy another circuit's gates. `image` maps its wires to literals here, and grows."""
        for wire, (kind, reads) in gates.items():
            literals = renamed(reads, image)
            image[wire] = self.all(literals) if kind == "and" else self.xor(*literals)


def renamed(literals: Iterable[int], image: Mapping[int, int]) -> list[int]:
    return [image[literal >> 1] ^ literal & 1 for literal in literals]


def needed(gates: Mapping[int, Gate], literals: Iterable[int]) -> dict[int, Gate]:
    """The gates that the literals depend on, in the order of their wires."""
    wires, pending = set(), list(literals)
    while pending:
        wire = pending.pop() >> 1
        if wire not in wires and wire in gates:
            wires.add(wire)
            pending += gates[wire][1]
    return {wire: gates[wire] for wire in sorted(wires)}


def wires_under(gates: Mapping[int, Gate], literals: Sequence[int]) -> set[int]:
    """The wires of the literals, and all that they depend on."""
    read = (literal for _, reads in needed(gates, literals).values() for literal in reads)
    return {literal >> 1 for literal in (*literals, *read)}


def reading(gates: Mapping[int, Gate], inputs: Iterable[int]) -> set[int]:
    """These input wires, and the wires that depend on them."""
    wires = set(inputs)
    for wire, (_, reads) in gates.items():
        if any(literal >> 1 in wires for literal in reads):
            wires.add(wire)
    return wires
