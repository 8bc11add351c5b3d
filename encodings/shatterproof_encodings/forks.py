"""C_T >= k as a CNF: a tree of streams that forks k times on every path, within T rounds.

Each line (see shapes.py) has an unknown function, and its states are that function's orbit. At a
fork the two lines agree until a round in which the left one is smaller. With `slack` = T - k, a
fork at depth d comes by round d + 1 + slack, and after its parent. Leaving forks out only relaxes
the formula. docs/proofs/solvers.md proves that the constraints on order lose no tree.

Refutations in certificates number these clauses: a change to them needs a new `ENCODING`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from shatterproof_encodings.formula import Formula
from shatterproof_encodings.shapes import line_of
from shatterproof_encodings.unknown import UnknownFunction
from shatterproof_model.circuits.circuit import FALSE, TRUE
from shatterproof_model.circuits.coding import Coding, chunks, digit_width
from shatterproof_model.circuits.split import SplitCircuit
from shatterproof_model.errors import TooLarge

ENCODING = "forks-1"
MAX_CLAUSES = 12_000_000


def clause_bound(split: SplitCircuit, lines: int, rounds: int) -> int:
    """About the most clauses that so many lines can take, without building them."""
    comparing = 16 * split.circuit.state_bits
    return lines * (split.function_clauses + rounds * (split.step_clauses + comparing))


@dataclass
class Trajectory:
    function: UnknownFunction
    states: list[list[int]]
    tied: list[list[int]]  # tied[t][i]: nodes i and i + 1 are equal in each round before t


class ForkFormula(Formula):
    def __init__(
        self, coding: Coding, slack: int, start: Any = None, poll: Callable[[], None] = lambda: None
    ) -> None:
        super().__init__()
        self.coding, self.slack, self.poll = coding, slack, poll
        self.width, bits = digit_width(coding.base), coding.circuit.state_bits
        self.together: dict[str, list[int]] = {}  # together[u][t]: u's lines agree up to round t
        x = [self.input() for _ in range(bits)] if start is None else list(coding.bits(start))
        for digit in chunks(x, self.width):
            self._require_at_most(digit, coding.base - 1, TRUE)
        line = Trajectory(UnknownFunction(self, self.coding.split), [], [[TRUE] * (bits - 1)])
        self.lines = {"": line}
        self._append(line, x, TRUE if start is None else FALSE)

    def fork(self, u: str) -> None:
        """Add the fork u, whose parent is already there."""
        depth, left, right = len(u), line_of(u), u + "1"
        self._state(left, depth)
        old, function = self.lines[left], UnknownFunction(self, self.coding.split)
        self.lines[right] = Trajectory(function, old.states[: depth + 1], old.tied[: depth + 2])
        for t in range(depth):
            self.poll()
            self.equate(function(old.states[t]), old.states[t + 1])

        equal = TRUE
        self.together[u] = [TRUE] * (depth + 1)
        for t in range(depth + 1, depth + 2 + self.slack):
            for a, b in zip(self._state(left, t)[::-1], self._state(right, t)[::-1], strict=True):
                self.require(equal ^ 1, a ^ 1, b)
                equal = self.all([equal, self.any([a, b ^ 1])])
            self.together[u].append(equal)
            if u:
                self.require(self._apart(u[:-1], t - 1), equal)
        self.require(equal ^ 1)

    def _apart(self, u: str, t: int) -> int:
        return self.together[u][t] ^ 1 if t < len(self.together[u]) else TRUE

    def _state(self, name: str, t: int) -> list[int]:
        line = self.lines[name]
        for last in range(len(line.states) - 1, t):
            self.poll()
            on_its_own = self._apart(name[:-1], last) if name else TRUE
            self._append(line, line.function(line.states[last]), on_its_own)
        return line.states[t]

    def _append(self, line: Trajectory, x: list[int], on_its_own: int) -> None:
        """A line that is on its own takes the least state, up to symmetries that fix its past."""
        t = len(line.states)
        if self.coding.symmetry == "nodes":
            pairs = list(zip(line.tied[t], x, x[1:], strict=False))
            for tied, a, b in pairs:
                self.require(on_its_own ^ 1, tied ^ 1, a, b ^ 1)
            line.tied.append([self.all([tied, self.xor(a, b) ^ 1]) for tied, a, b in pairs])
        if self.coding.symmetry == "basis" and (low := t * self.width) < len(x):
            inside = [bit ^ 1 for earlier in line.states for bit in earlier[low:]]
            self._require_at_most(x, 1 << low, self.all([on_its_own, *inside]))
        line.states.append(x)

    def _require_at_most(self, bits: Sequence[int], most: int, condition: int) -> None:
        """A bit may exceed its place in `most` only if a higher bit falls short."""
        short = [condition ^ 1]
        for place in reversed(range(len(bits))):
            if most >> place & 1:
                short.append(bits[place] ^ 1)
            else:
                self.require(bits[place] ^ 1, *short)


def late_fork(coding: Coding, rounds: int, poll: Callable[[], None] = lambda: None) -> Formula:
    """From some start, two members agree for so many rounds, and differ in the next."""
    if clause_bound(coding.split, 2, rounds + 1) > MAX_CLAUSES:
        raise TooLarge(f"the formula for the last fork is past {MAX_CLAUSES:,} clauses")
    formula = ForkFormula(coding, rounds, None, poll)
    formula.fork("")
    formula.require(formula.together[""][rounds])
    return formula
