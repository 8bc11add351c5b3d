"""Clauses that can be satisfied exactly if a template fails on some path b. Variable j + 1 is b_j.

Let y_t be the image of y_(t-1) under the path that has the bits of b shown by round t, and zeros
for the rest. The template fails if b's function is not a member, if it takes some y_(t-1) anywhere
but to y_t, or if the bit that a round shows makes no difference to that y_t.
"""

import bisect
from collections.abc import Sequence

from shatterproof_encodings.formula import Clause, Formula
from shatterproof_model.circuits.circuit import FALSE, TRUE, Circuit
from shatterproof_model.circuits.gates import needed, renamed
from shatterproof_model.errors import TooLarge
from shatterproof_model.terms import Poll

MAX_COPIED_INPUTS = 1 << 25
MAX_CLAUSES = 4_000_000


def failure_clauses(
    circuit: Circuit, start: Sequence[int], rounds: Sequence[int], poll: Poll
) -> list[Clause]:
    formula, last_round = Formula(), max(rounds, default=0)
    path = [formula.input() for _ in rounds]
    size = len(rounds) + len(start) + sum(len(reads) for _, reads in circuit.gates)
    if 2 * (last_round + len(rounds)) * size > MAX_COPIED_INPUTS:
        raise TooLarge("the template is too large for a refutation")
    stepping = needed(circuit.gates_by_wire(), circuit.outputs)

    def step(first_bits: list[int], state: list[int]) -> list[int]:
        poll()
        if len(formula.clauses) > MAX_CLAUSES:
            raise TooLarge(f"the template's formula is past the limit of {MAX_CLAUSES:,} clauses")
        zeros = [FALSE] * (len(path) - len(first_bits))
        image = dict(enumerate([FALSE, *first_bits, *zeros, *state]))
        formula.copy(stepping, image)
        return renamed(circuit.outputs, image)

    def differ(one: list[int], other: list[int]) -> int:
        return formula.any([formula.xor(a, b) for a, b in zip(one, other, strict=True)])

    image = dict(enumerate([FALSE, *path, *start]))
    formula.copy(needed(circuit.gates_by_wire(), [circuit.member]), image)
    failures, y = renamed([circuit.member ^ 1], image), list(start)
    for t in range(1, last_round + 1):
        shown = bisect.bisect(rounds, t)
        before, y = y, step(path[:shown], y)
        failures.append(differ(step(path, before), y))
        if t in rounds[shown - 1 : shown]:
            if_0, if_1 = (step([*path[: shown - 1], bit], before) for bit in (FALSE, TRUE))
            failures.append(differ(if_0, if_1) ^ 1)
    formula.require(*failures)
    return formula.clauses
