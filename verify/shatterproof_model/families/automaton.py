"""The 256 elementary cellular automata on a ring of n cells."""

import itertools

from shatterproof_model.circuits.symbolic import Bit, Builder
from shatterproof_model.classes.circuit import CircuitClass
from shatterproof_model.keys import NODES

KEYS = {"n": NODES}


def build(n: int) -> CircuitClass:
    """Parameter 4l + 2c + r is a cell's next value when it reads (l, c, r): Wolfram's code."""
    builder = Builder(parameter_bits=8, state_bits=n)
    x = builder.state

    def next_value(cell: int) -> Bit:
        neighbours = x[cell - 1], x[cell], x[(cell + 1) % n]
        patterns = itertools.product(*((~bit, bit) for bit in neighbours))
        return builder.any(
            builder.all([rule, *pattern])
            for rule, pattern in zip(builder.parameters, patterns, strict=True)
        )

    automata = CircuitClass(builder.circuit([next_value(cell) for cell in range(n)]))
    cells = range(0, 2 * n, 2)  # turn the ring, mirror it, or swap on and off
    automata.symmetries = [(*cells[1:], 0), tuple(cells[::-1]), tuple(c + 1 for c in cells)]
    return automata
