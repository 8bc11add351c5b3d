"""Classes that the checker knows only through their circuit."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.coding import Coding
from shatterproof_model.classes.base import VectorClass, read_vector
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.spaces import Space, VersionSpaces, set_bits
from shatterproof_model.terms import Function, Json, State

MAX_LISTED_PARAMETERS = 22
MAX_WIRE_BITS = 1 << 33  # every wire holds one bit per assignment


class CircuitSpaces(VersionSpaces):
    """A space is a bit mask over all assignments of the parameters, evaluated side by side."""

    def __init__(self, circuit: Circuit, decode: Callable[[Sequence[int]], Function]) -> None:
        bits = circuit.parameter_bits
        if bits > MAX_LISTED_PARAMETERS:
            raise TooLarge(f"{bits} parameter bits are past the {MAX_LISTED_PARAMETERS} to list")
        if (len(circuit.gates) + circuit.state_bits) << bits > MAX_WIRE_BITS:
            raise TooLarge(f"the circuit is too large to list its {bits} parameter bits")
        self.circuit, self.decode = circuit, decode
        self.lanes = 1
        self.parameters: list[int] = []
        for width in (1 << bit for bit in range(bits)):
            self.parameters = [column | column << width for column in self.parameters]
            self.parameters.append(self.lanes << width)
            self.lanes |= self.lanes << width
        [self.everything] = self._evaluate([circuit.member], [0] * circuit.state_bits)
        if not self.everything:
            raise InputError("the class has no members")
        kept = min(1 << 16, (1 << 30 - bits) // len(circuit.outputs))
        self.outputs = lru_cache(kept)(lambda x: self._evaluate(circuit.outputs, x))

    def _evaluate(self, literals: Sequence[int], state: State) -> list[int]:
        spread = [self.lanes if bit else 0 for bit in state]
        return self.circuit.evaluate(literals, self.parameters, spread, self.lanes)

    def successors(self, space: int, state: State) -> Iterator[tuple[State, Space]]:
        parts: list[tuple[tuple[int, ...], int]] = [((), space)]
        for ones in self.outputs(state):
            parts = [
                ((*image, bit), part)
                for image, alive in parts
                for bit, part in enumerate((alive & ~ones, alive & ones))
                if part
            ]
        return ((y[0] if self.circuit.classifier else y, part) for y, part in parts)

    def members(self, space: int) -> Iterator[Function]:
        bits = range(self.circuit.parameter_bits)
        return (self.decode([lane >> bit & 1 for bit in bits]) for lane in set_bits(space))

    def count(self, space: int) -> int:
        return space.bit_count()


class CircuitClass(VectorClass):
    """A function is a tuple of parameter bits. A classifier's label is 0 or 1."""

    def __init__(self, family: str, parameters: dict[str, Any], circuit: Circuit) -> None:
        super().__init__(family, parameters)
        self.circuit, self.n, self.dynamical = circuit, circuit.state_bits, not circuit.classifier

    def label(self, raw: Json) -> State:
        if self.dynamical:
            return self.state(raw)
        if type(raw) is not int or raw not in (0, 1):
            raise InputError(f"a label must be 0 or 1, not {brief(raw)}")
        return raw

    def function(self, raw: Json) -> Function:
        bits = read_vector(raw, "the parameters", self.circuit.parameter_bits, range(2))
        if self.circuit.evaluate([self.circuit.member], bits, [0] * self.n) != [1]:
            raise InputError("the parameters break the class's membership constraint")
        return bits

    def apply(self, function: Function, state: State) -> State:
        image = self.circuit.evaluate(self.circuit.outputs, function, state)
        return tuple(image) if self.dynamical else image[0]

    @property
    def size_bound(self) -> int:
        return 1 << self.circuit.parameter_bits

    @cached_property
    def spaces(self) -> VersionSpaces:
        return CircuitSpaces(self.circuit, tuple)

    @cached_property
    def coding(self) -> Coding:
        return Coding(self.circuit)
