"""Step many members of a class side by side, each from its own state."""

import itertools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from shatterproof.engines.lanes import Bits, Layers, Wires
from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.split import SplitCircuit
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.terms import Function, State


class Members:
    """Any class, one member at a time. States travel in the form that `pack` gives them."""

    def __init__(self, cls: FunctionClass) -> None:
        self.cls = cls
        self.size = cls.n**2 if cls.weights or cls.linear else max(cls.n, 1)  # of a member
        self.step_cost = 8 + self.size

    def load(self, functions: Sequence[Function]) -> int | None:
        """Take these functions. If one breaks a requirement of the class, return its number."""
        self.functions = functions
        return None

    def pack(self, state: State) -> Hashable:
        return state

    def unpack(self, packed: Any, answer: bool = False) -> State:
        return packed  # type: ignore[no-any-return]

    def step(self, states: Sequence[Any]) -> list[Hashable]:
        return list(map(self.cls.apply, self.functions, states))


class OnBits(Members):
    def pack(self, state: State) -> bytes:
        return bytes(state if type(state) is tuple else [int(state)])  # type: ignore[arg-type]

    def unpack(self, packed: bytes, answer: bool = False) -> State:
        return packed[0] if answer and not self.cls.dynamical else tuple(packed)

    def step(self, states: Sequence[bytes]) -> list[Hashable]:
        images = self.images(np.frombuffer(b"".join(states), np.uint8).reshape(len(states), -1))
        flat, width = images.tobytes(), images.shape[1]
        return [flat[first : first + width] for first in range(0, len(flat), width)]

    def images(self, states: Bits) -> Bits:
        raise NotImplementedError


class CircuitMembers(OnBits):
    """The circuit is the class's own, or one for some of its members."""

    def __init__(self, cls: FunctionClass, circuit: Circuit) -> None:
        super().__init__(cls)
        self.circuit, split = circuit, SplitCircuit(circuit)
        self.per_function, self.per_step = Layers(split.per_function), Layers(split.per_step)
        self.size = circuit.parameter_bits + split.function_clauses // 64
        self.step_cost = 8 + cls.n + split.step_clauses // 512

    def load(self, functions: Sequence[Function]) -> int | None:
        bits = np.frombuffer(b"".join(map(bytes, functions)), np.uint8)
        self.wires = Wires(self.circuit, len(functions))
        self.wires.set_parameters(bits.reshape(len(functions), self.circuit.parameter_bits))
        self.per_function.run(self.wires.values)
        outside = np.flatnonzero(self.wires.get([self.circuit.member ^ 1]))
        return int(outside[0]) if len(outside) else None

    def images(self, states: Bits) -> Bits:
        self.wires.set_state(states)
        self.per_step.run(self.wires.values)
        return self.wires.get(self.circuit.outputs)


class ThresholdMembers(OnBits):
    """All the matrices as one sparse matrix, on as many copies of the nodes."""

    def __init__(self, cls: FunctionClass) -> None:
        super().__init__(cls)
        self.step_cost = 8 + cls.n

    def load(self, functions: Sequence[Function]) -> int | None:
        n, starts, columns, weights = self.cls.n, [], list[int](), list[int]()
        for copy, matrix in enumerate(functions):
            for row in matrix:
                read = list(itertools.compress(range(n), row)) or [0]  # numpy sums no empty run
                starts.append(len(columns))
                columns += [copy * n + j for j in read]
                weights += [row[j] for j in read]
        self.starts, self.columns = np.array(starts), np.array(columns)
        self.weights = np.array(weights, np.int16)
        return None

    def images(self, states: Bits) -> Bits:
        terms = self.weights * states.ravel().take(self.columns)
        inputs = np.add.reduceat(terms, self.starts, dtype=np.int16)
        return (inputs > 0).astype(np.uint8).reshape(states.shape)


def members_of(cls: FunctionClass) -> Members:
    if cls.circuit:
        return CircuitMembers(cls, cls.circuit)
    return ThresholdMembers(cls) if cls.weights and cls.weights.complete else Members(cls)
