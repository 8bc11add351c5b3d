"""A circuit cut into the part that reads the state and the part that does not."""

from collections.abc import Mapping

from shatterproof_model.circuits.circuit import Circuit, Gate
from shatterproof_model.circuits.gates import needed, reading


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
