"""The version spaces of a circuit, as bit masks over the assignments of its parameters."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.members import assignments, columns
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.spaces import Space, VersionSpaces, set_bits
from shatterproof_model.terms import Function, Poll, State, Vector

CACHED_BITS = 1 << 28
COMPARED_AT_ONCE = 1 << 22
MAX_LISTED_PARAMETERS = 22
MAX_LISTED_MEMBERS = 1 << 20
MAX_WIRE_BITS = 1 << 33  # every wire holds one bit per assignment


class CircuitSpaces(VersionSpaces):
    """A space is a bit mask over assignments of the parameters, evaluated side by side.

    They are all the assignments, or if those are too many the ones that meet the constraint.
    """

    def __init__(self, circuit: Circuit) -> None:
        self.circuit, bits = circuit, circuit.parameter_bits
        self.spellings: Sequence[int] = (  # the assignment in each lane
            range(1 << bits)
            if bits <= MAX_LISTED_PARAMETERS
            else assignments(circuit, [circuit.member], range(bits), MAX_LISTED_MEMBERS)
        )
        if (len(circuit.gates) + circuit.state_bits) * len(self.spellings) > MAX_WIRE_BITS:
            raise TooLarge(f"the circuit is too large to list its {bits} parameter bits")
        self.lanes = (1 << len(self.spellings)) - 1
        self.parameters: list[int] = []
        if bits > MAX_LISTED_PARAMETERS:
            self.parameters = columns(self.spellings, bits)
        for width in (1 << bit for bit in range(bits - len(self.parameters))):
            self.parameters = [column | column << width for column in self.parameters]
            self.parameters.append((1 << width) - 1 << width)
        [self.everything] = self._evaluate([circuit.member], (0,) * circuit.state_bits)
        if not self.everything:
            raise InputError("the class has no members")
        kept = min(1 << 16, (1 << 30) // len(self.spellings) // len(circuit.outputs))
        self.outputs = lru_cache(kept)(lambda x: self._evaluate(circuit.outputs, x))

    def _evaluate(self, literals: Sequence[int], state: Vector) -> list[int]:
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
        return (tuple(self.spellings[lane] >> bit & 1 for bit in bits) for lane in set_bits(space))

    def count(self, space: int) -> int:
        return space.bit_count()


class DistinctSpaces(CircuitSpaces):
    """Keeps one lane for each function: the least assignment that gives it."""

    def __init__(self, circuit: Circuit, states: Iterable[State], poll: Poll) -> None:
        super().__init__(circuit)
        self._keep(list(set_bits(self.everything)), poll)

        # Two lanes stay in one group, named by its first lane, while their outputs agree.
        width = len(self.spellings)
        groups = [0] * width
        outputs = (f"{ones:0{width}b}"[::-1] for x in states for ones in self.outputs(x))
        while batch := list(itertools.islice(outputs, 1 + min(64, COMPARED_AT_ONCE // width))):
            poll()
            first: dict[object, int] = {}
            keys = zip(groups, *batch, strict=True)
            groups = [first.setdefault(key, lane) for lane, key in enumerate(keys)]
            if len(first) == width:
                break
        self._keep(sorted(set(groups)), poll)

    def _keep(self, lanes: list[int], poll: Poll) -> None:
        if len(lanes) == len(self.spellings):
            return
        self.spellings = [self.spellings[lane] for lane in lanes]
        poll()
        self.parameters = columns(self.spellings, self.circuit.parameter_bits)
        self.everything = self.lanes = (1 << len(lanes)) - 1
        self.outputs = lru_cache(CACHED_BITS // len(lanes))(self.outputs.__wrapped__)
