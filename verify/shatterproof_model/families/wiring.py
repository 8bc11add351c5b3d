"""The threshold networks made of any subset of a diagram's weighted edges."""

from collections.abc import Mapping, Sequence

from shatterproof_model.circuits.coding import Coding, limit_matrix
from shatterproof_model.circuits.symbolic import Builder
from shatterproof_model.keys import Key

# An edge is [source, target, weight]: two node names, and a decimal number as text.
KEYS = {"nodes": Key(list, required=True), "edges": Key(list, required=True)}


def coding(inputs: Sequence[Mapping[int, int]]) -> Coding:
    """`inputs[i][j]` weighs the edge from j to i. Each edge has a bit, in the order of (i, j)."""
    edges = [(i, j) for i, row in enumerate(inputs) for j in sorted(row)]
    limit_matrix(len(edges))
    builder = Builder(len(edges), len(inputs))
    present, x = dict(zip(edges, builder.parameters, strict=True)), builder.state
    outputs = [
        builder.sum((present[i, j] & x[j]) * row[j] for j in sorted(row)) > 0
        for i, row in enumerate(inputs)
    ]

    def matrix(bits: Sequence[int]) -> tuple[tuple[int, ...], ...]:
        w = [[0] * len(inputs) for _ in inputs]
        for (i, j), bit in zip(edges, bits, strict=True):
            w[i][j] = bit * inputs[i][j]
        return tuple(map(tuple, w))

    return Coding(builder.circuit(outputs), matrix)
