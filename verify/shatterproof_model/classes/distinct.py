"""Version spaces that count a circuit's functions once each, however many spellings they have."""

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.circuit import CircuitClass, CircuitSpaces
from shatterproof_model.spaces import VersionSpaces, mask_of, set_bits
from shatterproof_model.terms import Function, Poll

CACHED_BITS = 1 << 28
COMPARED_AT_ONCE = 1 << 22


class DistinctSpaces(CircuitSpaces):
    """A space is a bit mask over `spellings`, the least assignment that gives each function."""

    def __init__(self, cls: CircuitClass, poll: Poll) -> None:
        super().__init__(cls.circuit, tuple)
        self.spellings: Sequence[int] = range(1 << cls.circuit.parameter_bits)
        self._keep(list(set_bits(self.everything)), poll)

        # Two lanes stay in one group, named by its first lane, while their outputs agree.
        width = len(self.spellings)
        groups = [0] * width
        outputs = (f"{ones:0{width}b}"[::-1] for x in cls.states() for ones in self.outputs(x))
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
        for bit in range(self.circuit.parameter_bits):
            poll()
            self.parameters[bit] = mask_of(bool(s >> bit & 1) for s in self.spellings)
        self.everything = self.lanes = (1 << len(lanes)) - 1
        self.outputs = lru_cache(CACHED_BITS // len(lanes))(self.outputs.__wrapped__)

    def members(self, space: int) -> Iterator[Function]:
        bits = range(self.circuit.parameter_bits)
        return (tuple(self.spellings[lane] >> bit & 1 for bit in bits) for lane in set_bits(space))


def distinct_spaces(cls: FunctionClass, poll: Poll) -> VersionSpaces:
    """Other classes keep their own spaces, where a member is a matrix or a table's row."""
    return DistinctSpaces(cls, poll) if isinstance(cls, CircuitClass) else cls.spaces
