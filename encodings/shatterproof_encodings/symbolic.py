"""Symbolic bits, which record a circuit as Python operators combine them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from shatterproof_encodings.circuit import FALSE, TRUE, Circuit, Gate


@dataclass(frozen=True, eq=False)
class Bit:
    builder: "Builder"
    literal: int

    def __invert__(self) -> "Bit":
        return Bit(self.builder, self.literal ^ 1)

    def __and__(self, other: "Bit") -> "Bit":
        return self.builder.all([self, other])

    def __or__(self, other: "Bit") -> "Bit":
        return self.builder.any([self, other])

    def __xor__(self, other: "Bit") -> "Bit":
        return self.builder.gate(("xor", (self.literal, other.literal)))


class Builder:
    def __init__(self, parameter_bits: int, state_bits: int) -> None:
        self.inputs = 1 + parameter_bits + state_bits
        self.parameters = [Bit(self, 2 * wire) for wire in range(1, 1 + parameter_bits)]
        self.state = [Bit(self, 2 * wire) for wire in range(1 + parameter_bits, self.inputs)]
        self.wires: dict[Gate, int] = {}

    def gate(self, gate: Gate) -> Bit:
        return Bit(self, 2 * self.wires.setdefault(gate, self.inputs + len(self.wires)))

    def all(self, bits: Iterable[Bit]) -> Bit:
        literals = {bit.literal for bit in bits} - {TRUE}
        if FALSE in literals or any(literal ^ 1 in literals for literal in literals):
            return Bit(self, FALSE)
        if len(literals) <= 1:
            return Bit(self, min(literals, default=TRUE))
        return self.gate(("and", tuple(sorted(literals))))

    def any(self, bits: Iterable[Bit]) -> Bit:
        return ~self.all(~bit for bit in bits)

    def circuit(
        self, outputs: Sequence[Bit], member: Bit | None = None, classifier: bool = False
    ) -> Circuit:
        return Circuit(
            len(self.parameters),
            len(self.state),
            tuple(self.wires),
            tuple(bit.literal for bit in outputs),
            TRUE if member is None else member.literal,
            classifier,
        )
