"""List the assignments that meet a constraint, through its binary decision diagram."""

from collections.abc import Sequence

from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.gates import needed, wires_under
from shatterproof_model.errors import TooLarge

MAX_BITS = 400  # the operations recurse once for each
MAX_STEPS = 1 << 18


class Diagram:
    """Nodes 0 and 1 are false and true. Any other tests a bit, and lower bits come after it."""

    def __init__(self) -> None:
        self.nodes: list[tuple[int, int, int]] = [(-1, 0, 0), (-1, 1, 1)]  # bit, if 0, if 1
        self.numbers: dict[tuple[int, int, int], int] = {}
        self.results: dict[tuple[str, int, int], int] = {}

    def node(self, bit: int, off: int, on: int) -> int:
        if off == on:
            return off
        if (number := self.numbers.setdefault((bit, off, on), len(self.nodes))) == len(self.nodes):
            self.nodes.append((bit, off, on))
        return number

    def combine(self, kind: str, a: int, b: int) -> int:
        a, b = min(a, b), max(a, b)
        if kind == "and" and (a < 2 or a == b):
            return b if a else 0
        if kind == "xor" and a in (0, b):
            return a ^ b
        if (kind, a, b) not in self.results:
            if len(self.results) > MAX_STEPS:
                raise TooLarge("the requirements are too intricate to list what meets them")
            bit = max(self.nodes[a][0], self.nodes[b][0])
            (a0, a1), (b0, b1) = self.halves(a, bit), self.halves(b, bit)
            off, on = self.combine(kind, a0, b0), self.combine(kind, a1, b1)
            self.results[kind, a, b] = self.node(bit, off, on)
        return self.results[kind, a, b]

    def halves(self, node: int, bit: int) -> tuple[int, int]:
        tested, off, on = self.nodes[node]
        return (off, on) if tested == bit else (node, node)


def assignments(
    circuit: Circuit, constraints: Sequence[int], bits: Sequence[int], most: int
) -> list[int]:
    """In rising order, the values of these parameter bits that make every literal true."""
    too_many = TooLarge(f"{len(bits)} parameter bits have more than {most} values to list")
    gates = needed(circuit.gates_by_wire(), constraints)
    read = wires_under(gates, constraints)
    if len(bits) > MAX_BITS or 1 << sum(1 + bit not in read for bit in bits) > most:
        raise too_many
    diagram = Diagram()
    wires = {0: 0} | {1 + bit: diagram.node(place, 0, 1) for place, bit in enumerate(bits)}

    def fold(kind: str, literals: Sequence[int]) -> int:
        result = int(kind == "and")
        for literal in literals:
            value = diagram.combine("xor", wires[literal >> 1], literal & 1)
            result = diagram.combine(kind, result, value)
        return result

    for wire, gate in gates.items():
        wires[wire] = fold(*gate)
    root = fold("and", constraints)
    counts = [0, 1]  # of the assignments to a node's own bit and those below it
    for bit, *halves in diagram.nodes[2:]:
        counts.append(sum(counts[h] << bit - 1 - diagram.nodes[h][0] for h in halves))
    if counts[root] << len(bits) - 1 - diagram.nodes[root][0] > most:
        raise too_many
    prefixes = {root: [0]}
    for bit in reversed(range(len(bits))):
        longer: dict[int, list[int]] = {}
        for node, values in prefixes.items():
            for on, half in enumerate(diagram.halves(node, bit)):
                if half:
                    longer.setdefault(half, []).extend([v | on << bit for v in values])
        prefixes = longer
    return sorted(prefixes.get(1, []))


def columns(values: Sequence[int], width: int) -> list[int]:
    """For each bit, the mask of the values that have it."""
    digits = "".join([f"{value:0{width}b}" for value in reversed(values)])
    return [int(digits[width - 1 - bit :: width], 2) for bit in range(width)]


def conjuncts(circuit: Circuit) -> list[int]:
    """The membership constraint, as literals that must all be true."""
    gates, waiting, seen, found = circuit.gates_by_wire(), [circuit.member], set(), []
    while waiting:
        if (literal := waiting.pop()) not in seen:
            seen.add(literal)
            kind, reads = gates.get(literal >> 1, ("input", ()))
            if kind == "and" and not literal & 1:
                waiting += reads
            else:
                found.append(literal)
    return sorted(found)
