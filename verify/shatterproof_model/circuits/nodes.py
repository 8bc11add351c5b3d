"""A circuit whose parameter bits fall into one part for each node, as a network of tables."""

import itertools
from collections.abc import Iterator, Sequence

from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.gates import needed, wires_under
from shatterproof_model.circuits.members import assignments, columns, conjuncts
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.spaces import FactorSpaces, Space, TabledFactor
from shatterproof_model.terms import Function

MAX_NODES = 256
MAX_RULES = 1 << 18
MAX_CELLS = 1 << 24
MAX_WIRE_BITS = 1 << 33


class NodeSpaces(FactorSpaces):
    """Raises InputError unless each output, and each constraint, reads the bits of one part."""

    def __init__(self, circuit: Circuit, parts: Sequence[Sequence[int]]) -> None:
        if len(parts) > MAX_NODES:
            raise TooLarge(f"a circuit may have at most {MAX_NODES} parts")
        self.bits, self.gates = range(circuit.parameter_bits), circuit.gates_by_wire()
        if circuit.classifier or len(parts) != circuit.state_bits:
            raise InputError("a circuit needs one part for each bit of its next state")
        if sorted(itertools.chain(*parts)) != list(self.bits):
            raise InputError("the parts must hold each parameter bit once")
        owner = {1 + bit: node for node, part in enumerate(parts) for bit in part}
        constraints: list[list[int]] = [[] for _ in parts]
        for literal in conjuncts(circuit):
            reads = wires_under(self.gates, [literal])
            node, *others = {owner[w] for w in reads if w in owner} or {0}
            if others:
                raise InputError("a constraint reads the bits of two parts")
            constraints[node].append(literal)
        factors, room = [], MAX_CELLS
        self.spellings: list[list[int]] = []  # of each rule, in its place among all the bits
        for node, (part, output) in enumerate(zip(parts, circuit.outputs, strict=True)):
            reads = wires_under(self.gates, [output])
            if any(owner.get(wire, node) != node for wire in reads):
                raise InputError(f"output {node} reads the bits of another part")
            inputs = [j for j, wire in enumerate(circuit.state_wires) if wire in reads]
            values = assignments(circuit, constraints[node], part, MAX_RULES)
            cells = len(values) << len(inputs)
            if (room := room - cells) < 0 or cells * len(reads) > MAX_WIRE_BITS:
                raise TooLarge(f"the nodes' tables have more than {MAX_CELLS} cells")
            rules: dict[bytes, int] = {}
            for table, value in zip(self._tables(circuit, output, part, inputs, values), values):  # noqa: B905
                rules.setdefault(table, sum((value >> k & 1) << b for k, b in enumerate(part)))
            factors.append(TabledFactor(list(rules), inputs, [2] * len(inputs), 2))
            self.spellings.append(list(rules.values()))
        super().__init__(factors)

    def _tables(
        self,
        circuit: Circuit,
        output: int,
        part: Sequence[int],
        inputs: list[int],
        values: list[int],
    ) -> Iterator[bytes]:
        """Evaluate one lane for each pattern of the inputs and each assignment."""
        count, patterns = len(values), 1 << len(inputs)
        lanes, wires = (1 << count * patterns) - 1, {0: 0}
        for bit, column in zip(part, columns(values, len(part)), strict=True):
            wires[1 + bit] = int(f"{column:0{count}b}" * patterns, 2)
        for place, j in enumerate(inputs):
            run = count << place
            wires[circuit.state_wires[j]] = int(
                ("1" * run + "0" * run) * (patterns >> place + 1), 2
            )
        for wire, (kind, reads) in needed(self.gates, [output]).items():
            result, *rest = (wires[read >> 1] ^ lanes * (read & 1) for read in reads)
            for value in rest:
                result = result & value if kind == "and" else result ^ value
            wires[wire] = result
        digits = f"{wires[output >> 1] ^ lanes * (output & 1):0{count * patterns}b}"[::-1]
        cells = digits.encode().translate(bytes.maketrans(b"01", b"\0\1"))
        return (cells[lane::count] for lane in range(count))

    def members(self, space: Space) -> Iterator[Function]:
        return map(self._spelled, super().members(space))

    def witness(self, space: Space) -> Function:
        return self._spelled(super().witness(space))

    def _spelled(self, rules: Sequence[int]) -> Function:
        bits = sum(spellings[rule] for spellings, rule in zip(self.spellings, rules, strict=True))
        return tuple([bits >> bit & 1 for bit in self.bits])
