"""Evaluate a circuit on many inputs at once: one in each bit of a word, a layer of gates a call."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from shatterproof_model.circuits.circuit import Circuit, Gate

Bits = NDArray[np.uint8]  # [lane, wire]
Words = NDArray[np.uint64]  # [literal, word]


def packed(bits: Bits) -> Words:
    octets = np.zeros((bits.shape[1], -(-len(bits) // 64) * 8), np.uint8)
    octets[:, : -(-len(bits) // 8)] = np.packbits(bits.T, axis=1, bitorder="little")
    return octets.view(np.uint64)


def unpacked(words: Words, lanes: int) -> Bits:
    return np.unpackbits(words.view(np.uint8), axis=1, count=lanes, bitorder="little").T


class Layers:
    """Gates in groups, each of which reads only those before it."""

    def __init__(self, gates: Mapping[int, Gate]) -> None:
        depths: dict[int, int] = {}
        groups = defaultdict(list)
        for wire, (kind, reads) in gates.items():
            depths[wire] = 1 + max([depths.get(read >> 1, 0) for read in reads])
            groups[depths[wire], kind, len(reads)].append((2 * wire, *reads))
        self.groups = [(key[1], np.array(groups[key]).T.copy()) for key in sorted(groups)]

    def run(self, values: Words) -> None:
        for kind, group in self.groups:
            literals, reads = group[0], group[1:]
            operation = np.bitwise_and if kind == "and" else np.bitwise_xor
            values[literals] = results = operation.reduce(values[reads], axis=0)
            values[literals + 1] = ~results


class Wires:
    """The values of all a circuit's literals, in so many lanes."""

    def __init__(self, circuit: Circuit, lanes: int) -> None:
        self.circuit, self.lanes = circuit, lanes
        count = circuit.state_wires.stop + len(circuit.gates)
        self.values: Words = np.zeros((2 * count, -(-lanes // 64)), np.uint64)
        self.values[1::2] = ~self.values[0]

    def set_parameters(self, bits: Bits) -> None:
        self._set(1, bits)

    def set_state(self, bits: Bits) -> None:
        self._set(self.circuit.state_wires.start, bits)

    def _set(self, first_wire: int, bits: Bits) -> None:
        words = packed(np.broadcast_to(bits, (self.lanes, bits.shape[-1])))
        rows = self.values[2 * first_wire : 2 * (first_wire + len(words))]
        rows[::2], rows[1::2] = words, ~words

    def get(self, literals: Sequence[int]) -> Bits:
        return unpacked(self.values[list(literals)], self.lanes)
