"""Threshold networks: node i is on next when its weighted input, (Wx)_i, is above 0."""

import itertools
import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from shatterproof_model.circuits.coding import Coding
from shatterproof_model.classes.base import VectorClass
from shatterproof_model.classes.table import positions
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.families import wiring
from shatterproof_model.keys import MAX_NODES
from shatterproof_model.spaces import ListedSpaces, RowSpaces, VersionSpaces
from shatterproof_model.terms import Function, Json, State

MAX_LISTED_ROWS, MAX_LISTED_ENTRIES = 1 << 18, 1 << 23
DECIMAL = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")


class Networks(VectorClass):
    def apply(self, function: Function, state: State) -> State:
        return tuple([1 if sum(itertools.compress(row, state)) > 0 else 0 for row in function])

    def _refuse_rows(self, count: int) -> None:
        if count > (most := min(MAX_LISTED_ROWS, MAX_LISTED_ENTRIES // self.n)):
            raise TooLarge(f"{self.name} has more than {most} rows to list")


class ThresholdNetworks(Networks):
    interchangeable_nodes = True

    def __init__(self, family: str, parameters: dict[str, Any]) -> None:
        super().__init__(family, parameters)
        self.n, self.symmetric = parameters["n"], parameters["symmetric"]
        self.signed = parameters["weights"] == "signed"
        self.degree = self.n if parameters["degree"] is None else min(self.n, parameters["degree"])
        self.unrestricted = self.degree == self.n and not self.signed and not self.symmetric

    def function(self, raw: Json) -> Function:
        matrix = self.read_matrix(raw, range(-self.signed, 2))
        if any(self.n - row.count(0) > self.degree for row in matrix):
            raise InputError(f"a row has more than {self.degree} non-zero entries")
        if self.symmetric and matrix != tuple(zip(*matrix, strict=True)):
            raise InputError("the matrix is not symmetric")
        return matrix

    @cached_property
    def row_count(self) -> int:
        if self.degree == self.n:
            return int((2 + self.signed) ** self.n)
        return sum(math.comb(self.n, d) << d * self.signed for d in range(self.degree + 1))

    @cached_property
    def size_bound(self) -> int:
        if (bits := self.n * (self.row_count - 1).bit_length()) > 1 << 20:
            return 1 << bits  # the exact power would take seconds
        if self.symmetric:
            return int(min(self.row_count**self.n, (2 + self.signed) ** math.comb(self.n + 1, 2)))
        return int(self.row_count**self.n)

    @cached_property
    def spaces(self) -> VersionSpaces:
        self._refuse_rows(self.row_count)
        rows = []
        for degree in range(self.degree + 1):
            for inputs in itertools.combinations(range(self.n), degree):
                for signs in itertools.product((1, -1)[: 1 + self.signed], repeat=degree):
                    weights = dict(zip(inputs, signs, strict=True))
                    rows.append(tuple(weights.get(j, 0) for j in range(self.n)))
        if not self.symmetric:
            return RowSpaces([rows] * self.n)
        self._refuse_rows(self.size_bound)
        matrices: list[tuple[tuple[int, ...], ...]] = [()]
        for i in range(self.n):
            matrices = [
                (*top, row)
                for top in matrices
                for row in rows
                if all(row[j] == top[j][i] for j in range(i))
            ]
        return ListedSpaces(matrices, self.apply)


class WiredNetworks(Networks):
    """Each edge is present or absent. Weights are scaled by their common denominator."""

    def __init__(self, family: str, parameters: dict[str, Any]) -> None:
        super().__init__(family, parameters)
        self.nodes: Sequence[str] = parameters["nodes"]
        position, self.n = positions(self.nodes, "nodes of a wiring"), len(self.nodes)
        if self.n > MAX_NODES:
            raise TooLarge(f"a wiring may have at most {MAX_NODES} nodes")
        weights: dict[tuple[int, int], Fraction] = {}
        for edge in parameters["edges"]:
            if type(edge) is not list or list(map(type, edge)) != [str] * 3:
                raise InputError(f"an edge must be [source, target, weight], not {brief(edge)}")
            source, target, weight = edge
            if source not in position or target not in position or not DECIMAL.fullmatch(weight):
                raise InputError(f"the edge {brief(edge)} needs two nodes and a decimal weight")
            if (position[target], position[source]) in weights:
                raise InputError(f"the edge {brief(edge)} is given twice")
            weights[position[target], position[source]] = Fraction(weight)
        scale = math.lcm(*(weight.denominator for weight in weights.values()))
        self.inputs: list[dict[int, int]] = [{} for _ in self.nodes]
        for (i, j), exact in weights.items():
            if exact:
                self.inputs[i][j] = int(exact * scale)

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
    def spaces(self) -> VersionSpaces:
        self._refuse_rows(sum(1 << len(row) for row in self.inputs))
        entries = [[sorted({0, row.get(j, 0)}) for j in range(self.n)] for row in self.inputs]
        return RowSpaces([list(itertools.product(*row)) for row in entries])

    @cached_property
    def coding(self) -> Coding:
        return wiring.coding(self.inputs)

    def show(self, state: State) -> str:
        return "{" + ", ".join(itertools.compress(self.nodes, state)) + "}"
