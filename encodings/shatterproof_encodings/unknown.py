"""An unknown member of a class, inside a formula."""

from collections.abc import Mapping, Sequence

from shatterproof_encodings.circuit import FALSE, Circuit, Gate
from shatterproof_encodings.formula import Formula
from shatterproof_encodings.gates import needed, reading, renamed


class SplitCircuit:
    """The gates that matter: those copied once per function, and those copied once per step."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        gates = needed(circuit.gates_by_wire(), [*circuit.outputs, circuit.member])
        varying = reading(gates, circuit.state_wires)
        self.per_function = {wire: gate for wire, gate in gates.items() if wire not in varying}
        self.per_step = {wire: gate for wire, gate in gates.items() if wire in varying}
        self.function_clauses = _clauses(self.per_function) + circuit.parameter_bits + 1
        self.step_clauses = _clauses(self.per_step)


def _clauses(gates: Mapping[int, Gate]) -> int:
    return sum(len(reads) + 1 if kind == "and" else 4 for kind, reads in gates.values())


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
