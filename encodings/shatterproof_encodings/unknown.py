"""An unknown member of a class, inside a formula."""

from collections.abc import Sequence

from shatterproof_encodings.formula import Formula
from shatterproof_model.circuits.circuit import FALSE
from shatterproof_model.circuits.gates import renamed
from shatterproof_model.circuits.split import SplitCircuit


class UnknownFunction:
    """New parameter variables, required to spell a member."""

    def __init__(self, formula: Formula, split: SplitCircuit) -> None:
        self.formula, self.split = formula, split
        self.parameters = [formula.input() for _ in range(split.circuit.parameter_bits)]
        self.image = dict(enumerate([FALSE, *self.parameters]))
        formula.copy(split.per_function, self.image)
        formula.require(*renamed([split.circuit.member], self.image))

    def __call__(self, state: Sequence[int]) -> list[int]:
        """The literals of the next state."""
        self.image.update(zip(self.split.circuit.state_wires, state, strict=True))
        self.formula.copy(self.split.per_step, self.image)
        return renamed(self.split.circuit.outputs, self.image)
