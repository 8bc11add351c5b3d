"""A class as a Boolean circuit: parameter bits, a membership constraint and a step function.

Wire 0 is the constant false. The parameter bits follow, then the state bits, then one wire per
gate. The literal 2w is wire w, and 2w + 1 is its negation.
"""

from collections.abc import Sequence
from dataclasses import dataclass

FALSE, TRUE = 0, 1
MAX_SIZE = 1 << 20  # of the input bits, and of the inputs of all gates together

Gate = tuple[str, tuple[int, ...]]  # ("and", literals) or ("xor", two literals)


@dataclass(frozen=True)
class Circuit:
    parameter_bits: int
    state_bits: int
    gates: tuple[Gate, ...]
    outputs: tuple[int, ...]
    member: int = TRUE  # depends on the parameters alone
    classifier: bool = False  # the single output is a label, not a state

    @property
    def state_wires(self) -> range:
        return range(1 + self.parameter_bits, 1 + self.parameter_bits + self.state_bits)

    def gates_by_wire(self) -> dict[int, Gate]:
        return dict(enumerate(self.gates, self.state_wires.stop))

    def evaluate(
        self,
        literals: Sequence[int],
        parameters: Sequence[int],
        state: Sequence[int],
        lanes: int = 1,
    ) -> list[int]:
        """The values of `literals`, computed in every bit of the mask `lanes` at once."""
        wires = [0, *parameters, *state]

        def value(literal: int) -> int:
            return wires[literal >> 1] ^ lanes if literal & 1 else wires[literal >> 1]

        for kind, inputs in self.gates:
            result = value(inputs[0])
            for literal in inputs[1:]:
                result = result & value(literal) if kind == "and" else result ^ value(literal)
            wires.append(result)
        return [value(literal) for literal in literals]
