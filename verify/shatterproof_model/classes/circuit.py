"""Classes that are known only through their circuit."""

from collections.abc import Sequence
from functools import cached_property

from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.coding import Coding
from shatterproof_model.circuits.nodes import NodeSpaces
from shatterproof_model.circuits.spaces import CircuitSpaces, DistinctSpaces
from shatterproof_model.classes.base import FunctionClass, read_vector
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.spaces import VersionSpaces
from shatterproof_model.terms import Function, Json, Poll, State, vector


class CircuitClass(FunctionClass):
    """A function is a tuple of parameter bits. A classifier's label is 0 or 1."""

    circuit: Circuit

    def __init__(self, circuit: Circuit, parts: Sequence[Sequence[int]] | None = None) -> None:
        self.circuit, self.n, self.base = circuit, circuit.state_bits, 2
        if circuit.classifier:
            self.dynamical, self.labels = False, (0, 1)
        self.refusal = ""
        if parts is not None:
            spaces = NodeSpaces(circuit, parts)
            self.spaces, self.factors = spaces, spaces.factors

    def function(self, raw: Json) -> Function:
        bits = read_vector(raw, "the parameters", self.circuit.parameter_bits, range(2))
        if self.circuit.evaluate([self.circuit.member], bits, [0] * self.n) != [1]:
            raise InputError("the parameters break the class's membership constraint")
        return bits

    def apply(self, function: Function, state: State) -> State:
        image = self.circuit.evaluate(self.circuit.outputs, function, vector(state))
        return tuple(image) if self.dynamical else image[0]

    @property
    def size_bound(self) -> int:
        return 1 << self.circuit.parameter_bits

    @cached_property
    def spaces(self) -> VersionSpaces:
        try:
            if not self.refusal:
                return CircuitSpaces(self.circuit)
        except TooLarge as error:
            self.refusal = str(error)  # it may have taken a second, and every method asks
        raise TooLarge(self.refusal)

    def distinct_spaces(self, poll: Poll) -> VersionSpaces:
        if self.factors:
            return self.spaces
        # States with few ones tell most functions apart, which ends the comparison early.
        states = sorted(self.states(), key=lambda x: sum(vector(x)))
        return DistinctSpaces(self.circuit, states, poll)

    def count(self, poll: Poll) -> int:
        spaces = self.distinct_spaces(poll)
        return spaces.count(spaces.everything)

    @cached_property
    def coding(self) -> Coding:
        return Coding(self.circuit)
