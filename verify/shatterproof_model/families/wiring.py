"""The threshold networks made of any subset of a diagram's weighted edges."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from shatterproof_model.circuits.coding import Coding, limit_matrix
from shatterproof_model.circuits.symbolic import Builder
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.matrices import Matrices
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.classes.table import positions
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.families import load_class
from shatterproof_model.keys import MAX_NODES, Key
from shatterproof_model.spaces import Factor
from shatterproof_model.terms import Function, Json, Poll, State, Vector, vector

# An edge is [source, target, weight]: two node names, and a decimal number as text.
KEYS = {
    "nodes": Key(list, required=True),
    "edges": Key(list, required=True),
    "thresholds": Key(dict),  # from a node's name to a decimal number as text
    "ties": Key(str, default="off", choices=("off", "keep")),
}
DECIMAL = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
MAX_COUNTED_INPUTS = 12


class Gate(NamedTuple):
    """A node is on next if its input, plus its own value if it `keeps` it, is above `level`."""

    node: int
    level: int = 0
    keeps: bool = False

    def fires(self, row: Vector, x: Vector) -> bool:
        return sum(itertools.compress(row, x)) + self.keeps * x[self.node] > self.level


class WiredNetworks(Matrices):
    """Each edge is present or absent. `inputs[i][j]` weighs the edge from j to i."""

    nodes: Sequence[str]

    def __init__(self, nodes: Sequence[str], inputs: list[dict[int, int]], gates: list[Gate]):
        self.n, self.base, self.nodes, self.inputs, self.gates = len(nodes), 2, nodes, inputs, gates
        if not any(gate.level or gate.keeps for gate in gates):  # what these offers promise
            signed = any(weight < 0 for row in inputs for weight in row.values())
            self.weights, self.monotone = Weights(self.n, self.n, signed, edges=inputs), not signed

    def apply(self, function: Function, state: State) -> State:
        x = vector(state)
        return tuple([int(g.fires(row, x)) for g, row in zip(self.gates, function, strict=True)])

    def function(self, raw: Json) -> Function:
        matrix = self.read_matrix(raw, None)
        for node, row, inputs in zip(self.nodes, matrix, self.inputs, strict=True):
            if any(weight not in (0, inputs.get(j)) for j, weight in enumerate(row)):
                raise InputError(f"the row of {brief(node)} has a weight that the wiring lacks")
        return matrix

    @property
    def size_bound(self) -> int:
        return 1 << sum(map(len, self.inputs))

    @cached_property
    def factors(self) -> Sequence[Factor]:
        self.limit_rows(sum(1 << len(row) for row in self.inputs))
        factors = []
        for row, gate in zip(self.inputs, self.gates, strict=True):
            inputs = sorted({*row, *[gate.node] * gate.keeps})
            entries = [sorted({0, row.get(j, 0)}) for j in range(self.n)]
            factors.append(Factor(list(itertools.product(*entries)), gate.fires, inputs))
        return factors

    @cached_property
    def coding(self) -> Coding:
        return _coding(self.inputs, self.gates)

    def part(self, nodes: Sequence[int]) -> FunctionClass:
        names = [self.nodes[i] for i in nodes]
        edges = [edge for name in names for edge in self._edges_into[name]]
        return load_class({"family": "wiring", "nodes": names, "edges": edges})

    @cached_property
    def _edges_into(self) -> Mapping[str, list[Json]]:
        into: dict[str, list[Json]] = {name: [] for name in self.nodes}
        for edge in self.description["edges"]:
            if Fraction(edge[2]):
                into[edge[1]].append(edge)
        return into

    def show(self, state: State) -> str:
        return "{" + ", ".join(itertools.compress(self.nodes, vector(state))) + "}"

    def count(self, poll: Poll) -> int:
        return math.prod(_rule_count(self.inputs[gate.node], gate, poll) for gate in self.gates)


def build(nodes: list[Json], edges: list[Json], thresholds: Json, ties: str) -> WiredNetworks:
    """Weights are scaled by their common denominator."""
    position = positions(nodes, "nodes of a wiring")
    if len(nodes) > MAX_NODES:
        raise TooLarge(f"a wiring may have at most {MAX_NODES} nodes")
    rows: list[dict[int, Fraction]] = [{} for _ in nodes]
    for edge in edges:
        if type(edge) is not list or list(map(type, edge)) != [str] * 3:
            raise InputError(f"an edge must be [source, target, weight], not {brief(edge)}")
        source, target, weight = edge
        if source not in position or target not in position or not DECIMAL.fullmatch(weight):
            raise InputError(f"the edge {brief(edge)} needs two nodes and a decimal weight")
        if position[source] in rows[position[target]]:
            raise InputError(f"the edge {brief(edge)} is given twice")
        rows[position[target]][position[source]] = Fraction(weight)
    scale = math.lcm(*(weight.denominator for row in rows for weight in row.values()))
    levels = [Fraction(0)] * len(nodes)
    for node, value in (thresholds or {}).items():
        if node not in position or type(value) is not str or not DECIMAL.fullmatch(value):
            raise InputError(f"the threshold of {brief(node)} needs a node and a decimal number")
        levels[position[node]] = Fraction(value) * scale
    # An input is a whole number, so only a whole threshold can tie with it.
    gates = [Gate(i, math.floor(t), ties == "keep" and t % 1 == 0) for i, t in enumerate(levels)]
    scaled = [{j: int(w * scale) for j, w in row.items() if w} for row in rows]
    return WiredNetworks(nodes, scaled, gates)


def _rule_count(weights: Mapping[int, int], gate: Gate, poll: Poll) -> int:
    """The distinct Boolean functions of one node, over the subsets of its edges."""
    if len(weights) > MAX_COUNTED_INPUTS:
        raise TooLarge(f"size needs every node to have at most {MAX_COUNTED_INPUTS} inputs")
    sums, own = [0], {gate.node: 0} if gate.keeps else {}
    for weight in (own | dict(weights)).values():  # the node itself is the lowest bit
        sums += [total + weight for total in sums]
    subsets, rules = range(len(sums)), set()
    for present in subsets:
        poll()
        rules.add(bytes([sums[present & on] + (on & gate.keeps) > gate.level for on in subsets]))
    return len(rules)


def _coding(inputs: Sequence[Mapping[int, int]], gates: Sequence[Gate]) -> Coding:
    """Each edge has a bit, in the order of (i, j)."""
    edges = [(i, j) for i, row in enumerate(inputs) for j in sorted(row)]
    limit_matrix(len(edges))
    builder = Builder(len(edges), len(inputs))
    present, x = dict(zip(edges, builder.parameters, strict=True)), builder.state
    outputs = []
    for row, (i, level, keeps) in zip(inputs, gates, strict=True):
        total = builder.sum((present[i, j] & x[j]) * row[j] for j in sorted(row))
        outputs.append((total + x[i] if keeps else total) > level)

    def matrix(bits: Sequence[int]) -> tuple[tuple[int, ...], ...]:
        w = [[0] * len(inputs) for _ in inputs]
        for (i, j), bit in zip(edges, bits, strict=True):
            w[i][j] = bit * inputs[i][j]
        return tuple(map(tuple, w))

    return Coding(builder.circuit(outputs), matrix)
