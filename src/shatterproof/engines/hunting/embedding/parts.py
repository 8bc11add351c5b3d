"""The parts of a class whose rules are chosen independently, and the search for a fitting rule.

A rule is an integer: a part's parameter bits, lowest first, or its number in a node's list.
"""

import functools
import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from shatterproof.engines.evolution.solvers.oracle import Bits, Oracle
from shatterproof_model.circuits.circuit import FALSE, TRUE, Circuit, Gate
from shatterproof_model.circuits.coding import Coding, digit_width, read_digits
from shatterproof_model.circuits.gates import renamed
from shatterproof_model.circuits.members import conjuncts
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.places import Filling
from shatterproof_model.spaces import Factor, set_bits
from shatterproof_model.terms import Poll

Columns = Sequence[int]  # for each bit, the mask of the probes at which it is on


class Probes:
    """The states at which rules are compared, all at once."""

    def __init__(self, states: Sequence[Bits]) -> None:
        self.states, self.all = states, (1 << len(states)) - 1
        self.columns = columns_of(states)


def columns_of(rows: Sequence[Sequence[int]]) -> list[int]:
    octets = np.packbits(np.array(rows, np.uint8).T, axis=1, bitorder="little")
    return [int.from_bytes(column.tobytes(), "little") for column in octets]


def mismatches(have: Columns, wanted: Columns, care: int) -> int:
    return care & functools.reduce(operator.or_, map(operator.xor, have, wanted), 0)


class CoupledNodes(NamedTuple):
    outputs: list[int]  # bits of the next state
    places: list[int]
    rules: "CircuitRules | ListedRules"

    def filling(self, rule: int) -> Filling:
        if isinstance(self.rules, ListedRules):
            return {self.places[0]: rule}
        return {self.places[bit]: 1 for bit in set_bits(rule)}


class ListedRules:
    def __init__(self, factor: Factor, base: int, probes: Probes) -> None:
        self.factor, self.base, self.probes = factor, base, probes

    def find(self, wanted: Columns, care: int) -> int | None:
        """A rule that gives the wanted bits at the probes in `care`."""
        rules = (1 << len(self.factor.rules)) - 1
        for probe in set_bits(care):
            value = sum((column >> probe & 1) << place for place, column in enumerate(wanted))
            givers = self.factor.split(read_digits(self.probes.states[probe], self.base))
            if value >= len(givers) or not (rules := rules & givers[value]):
                return None
        return (rules & -rules).bit_length() - 1


class CircuitRules:
    """The solver is told only of those probes at which one of its earlier answers was wrong."""

    def __init__(self, circuit: Circuit, probes: Probes, poll: Poll) -> None:
        self.circuit, self.probes, self.poll = circuit, probes, poll
        self.oracle = Oracle(Coding(circuit), poll, patient=False)
        self.told = 0
        self.images: dict[int, Columns] = {}  # of the rules that are known to be members

    def fits(self, rule: int, wanted: Columns, care: int) -> bool:
        if rule not in self.images:
            self.poll()
            member, *image = images(self.circuit, rule, self.probes.columns, self.probes.all)
            if not member:
                return False
            self.images[rule] = image
        return not mismatches(self.images[rule], wanted, care)

    def find(self, wanted: Columns, care: int) -> int | None:
        """A rule with the wanted bits at the probes in `care`. Raises TooLarge if that is hard."""
        for rule, image in reversed(self.images.items()):
            if not mismatches(image, wanted, care):
                return rule
        while (answer := self._ask(wanted, self.told & care)) is not None:
            if self.fits(answer, wanted, care):
                return answer
            wrong = mismatches(self.images.pop(answer), wanted, care)
            self.told |= wrong & -wrong
        return None

    def find_near(self, other: int, wanted: Columns, care: int) -> int | None:
        """The same, with no difference from the other rule that it can spare."""
        rule, before = self.find(wanted, care), None
        while rule is not None and rule != before:
            before = rule
            for bit in set_bits(rule ^ other):
                if self.fits(rule ^ 1 << bit, wanted, care):
                    rule ^= 1 << bit
        return rule

    def _ask(self, wanted: Columns, probes: int) -> int | None:
        examples = tuple(
            (self.probes.states[probe], tuple([column >> probe & 1 for column in wanted]))
            for probe in set_bits(probes)
        )
        for bits in self.oracle.members(examples):
            return sum(bit << place for place, bit in enumerate(bits))
        return None


def images(circuit: Circuit, rule: int, state: Columns, lanes: int) -> list[int]:
    """Whether the rule is a member, and then its columns."""
    parameters = [lanes * (rule >> bit & 1) for bit in range(circuit.parameter_bits)]
    return circuit.evaluate([circuit.member, *circuit.outputs], parameters, state, lanes)


class Cones:
    """Cuts from a circuit what some of its literals depend on."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit, self.gates = circuit, circuit.gates_by_wire()

    def wires(self, literals: Iterable[int]) -> set[int]:
        found, pending = set(), [literal >> 1 for literal in literals]
        while pending:
            if (wire := pending.pop()) not in found:
                found.add(wire)
                if wire in self.gates:
                    pending += [read >> 1 for read in self.gates[wire][1]]
        return found

    def parameters(self, wires: Iterable[int]) -> list[int]:
        return sorted(wire - 1 for wire in wires if 0 < wire <= self.circuit.parameter_bits)

    def cut(
        self, outputs: Sequence[int], required: Sequence[int] = ()
    ) -> tuple[list[int], Circuit]:
        """The parameter bits that they read, and the circuit on those alone."""
        wires = self.wires([*outputs, *required])
        bits, inner = self.parameters(wires), sorted(wires & self.gates.keys())
        kept = [FALSE, *(1 + bit for bit in bits), *self.circuit.state_wires, *inner]
        image: Mapping[int, int] = {wire: 2 * number for number, wire in enumerate(kept)}
        gates: list[Gate] = [
            (kind, tuple(renamed(reads, image)))
            for kind, reads in map(self.gates.__getitem__, inner)
        ]
        gates.append(("and", (TRUE, *renamed(required, image))))
        return bits, Circuit(
            len(bits),
            self.circuit.state_bits,
            tuple(gates),
            tuple(renamed(outputs, image)),
            member=2 * len(kept),
        )


class ClassParts:
    """A class's parts. In a circuit, nodes that share a parameter or a requirement form one."""

    def __init__(self, cls: FunctionClass) -> None:
        self.cls, self.base = cls, cls.base or 2
        self.width = digit_width(self.base)  # the bits of a node
        self.pieces = _pieces(cls.circuit) if cls.circuit else []

    def at(self, probes: Probes, poll: Poll) -> list[CoupledNodes]:
        if self.cls.circuit:
            shapes = {shape: CircuitRules(shape, probes, poll) for shape in self._shapes}
            return [CoupledNodes(nodes, bits, shapes[shape]) for nodes, bits, shape in self.pieces]
        return [
            CoupledNodes(
                list(range(node * self.width, (node + 1) * self.width)),
                [node],
                ListedRules(factor, self.base, probes),
            )
            for node, factor in enumerate(self.cls.factors or ())
        ]

    @functools.cached_property
    def _shapes(self) -> set[Circuit]:
        """Nodes that the same code has made have the same circuit, and so share a solver."""
        return {shape for _, _, shape in self.pieces}


def _pieces(circuit: Circuit) -> list[tuple[list[int], list[int], Circuit]]:
    """Each part's nodes, its parameter bits, and its circuit."""
    cones, n = Cones(circuit), circuit.state_bits
    literals = [*circuit.outputs, *conjuncts(circuit)]
    groups: list[tuple[set[int], list[int]]] = []  # parameter bits, and numbers of literals
    for number, literal in enumerate(literals):
        bits, numbers = set(cones.parameters(cones.wires([literal]))), [number]
        for group in [group for group in groups if not bits.isdisjoint(group[0])]:
            groups.remove(group)
            bits, numbers = bits | group[0], group[1] + numbers
        groups.append((bits, sorted(numbers)))
    pieces = []
    for _, numbers in groups:
        nodes = [number for number in numbers if number < n]
        required = [literals[number] for number in numbers[len(nodes) :]]
        pieces.append((nodes, *cones.cut([literals[node] for node in nodes], required)))
    return pieces
