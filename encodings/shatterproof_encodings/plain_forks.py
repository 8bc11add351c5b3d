"""`forks-2`, the checker's own CNF of a trajectory tree. No search builds on any line of it.

A fork is named by its path. A *line* is a leaf's stream, named by the leaf's path less its trailing
zeros. Each line has an unknown member, and its states are that member's orbit. The fork u parts an
earlier line from the line u + "1". Leaving forks out only relaxes the formula.

Refutations in certificates number these clauses: a change to them needs a new `ENCODING`.
"""

from collections.abc import Sequence

from shatterproof_model.circuits.coding import Coding, chunks, digit_width
from shatterproof_model.terms import Poll, State

ENCODING = "forks-2"
TRUE, FALSE = 1, -1  # literals are those of DIMACS, and variable 1 always holds


class PlainForks:
    """A fork at depth d comes after its parent, and by round d + 1 + `slack`."""

    def __init__(
        self, coding: Coding, slack: int, start: State | None = None, poll: Poll = lambda: None
    ) -> None:
        self.circuit, self.slack, self.poll = coding.circuit, slack, poll
        self.gates = self.circuit.gates_by_wire()
        reads_state = set(self.circuit.state_wires)
        for wire, (_, inputs) in self.gates.items():
            if any(literal >> 1 in reads_state for literal in inputs):
                reads_state.add(wire)
        self.step_wires = [wire for wire in self.gates if wire in reads_state]
        self.member_wires = [wire for wire in self.gates if wire not in reads_state]

        self.clauses: list[list[int]] = [[TRUE]]
        self.last_wire = 1
        self.made: dict[tuple[str, tuple[int, ...]], int] = {}
        self.members = {"": self._member()}
        self.states = {"": [self._start(coding, start)]}
        self.agree: dict[str, list[int]] = {}  # agree[u][t]: u's two lines are equal up to round t

    def fork(self, u: str) -> None:
        """Add the fork u, whose parent is already there."""
        depth, left, right = len(u), u.rstrip("0"), u + "1"

        # Shattering: the new line's member produces the rounds that must come before this fork.
        shared = [self._state(left, t) for t in range(depth + 1)]
        self.members[right], self.states[right] = self._member(), shared
        for t in range(depth):
            for a, b in zip(self._step(right, shared[t]), shared[t + 1], strict=True):
                self.require(-a, b)
                self.require(a, -b)

        # Siblings differ. The left one is whichever has the 0 where they first do.
        equal, self.agree[u] = TRUE, [TRUE] * (depth + 1)
        for t in range(depth + 1, depth + 2 + self.slack):
            for a, b in zip(self._state(left, t)[::-1], self._state(right, t)[::-1], strict=True):
                self.require(-equal, -a, b)
                equal = self._and([equal, -self._and([-a, b])])
            self.agree[u].append(equal)
            if u:  # they agree for one round longer than the parent's lines
                parent = self.agree[u[:-1]]
                self.require(-parent[t - 1], equal)
        self.require(-equal)

    def require(self, *literals: int) -> None:
        if TRUE not in literals and not any(-literal in literals for literal in literals):
            self.clauses.append(sorted(set(literals) - {FALSE}, key=abs))

    def _start(self, coding: Coding, start: State | None) -> list[int]:
        if start is not None:
            return [TRUE if bit else FALSE for bit in coding.bits(start)]
        bits, top = [self._variable() for _ in range(self.circuit.state_bits)], coding.base - 1
        for digit in chunks(bits, digit_width(coding.base)):
            fits = TRUE  # the bits so far, from the lowest, spell at most those of the top value
            for place, bit in enumerate(digit):
                fits = -self._and([bit, -fits]) if top >> place & 1 else self._and([-bit, fits])
            self.require(fits)
        return bits

    def _member(self) -> dict[int, int]:
        """Membership: new parameter bits that meet the class's constraint. They are its wires."""
        parameters = [self._variable() for _ in range(self.circuit.parameter_bits)]
        wires = dict(enumerate([FALSE, *parameters]))
        self._copy(self.member_wires, wires)
        self.require(_literal(wires, self.circuit.member))
        return wires

    def _state(self, line: str, t: int) -> list[int]:
        states = self.states[line]
        while len(states) <= t:
            states.append(self._step(line, states[-1]))
        return states[t]

    def _step(self, line: str, state: Sequence[int]) -> list[int]:
        self.poll()
        wires = self.members[line] | dict(zip(self.circuit.state_wires, state, strict=True))
        self._copy(self.step_wires, wires)
        return [_literal(wires, output) for output in self.circuit.outputs]

    def _copy(self, gates: Sequence[int], wires: dict[int, int]) -> None:
        for wire in gates:
            kind, inputs = self.gates[wire]
            literals = [_literal(wires, literal) for literal in inputs]
            wires[wire] = self._and(literals) if kind == "and" else self._xor(*literals)

    def _and(self, literals: Sequence[int]) -> int:
        inputs = set(literals) - {TRUE}
        if FALSE in inputs or any(-literal in inputs for literal in inputs):
            return FALSE
        if len(inputs) < 2:
            return inputs.pop() if inputs else TRUE
        if (gate := ("and", tuple(sorted(inputs)))) not in self.made:
            self.made[gate] = output = self._variable()
            self.clauses += [[-output, literal] for literal in gate[1]]
            self.clauses.append([output, *(-literal for literal in gate[1])])
        return self.made[gate]

    def _xor(self, a: int, b: int) -> int:
        sign = 1 if a * b > 0 else -1  # negating one input negates the output
        a, b = sorted([abs(a), abs(b)])
        if a in (TRUE, b):
            return sign * (FALSE if a == b else -b)
        if (gate := ("xor", (a, b))) not in self.made:
            self.made[gate] = c = self._variable()
            self.clauses += [[-c, a, b], [-c, -a, -b], [c, -a, b], [c, a, -b]]
        return sign * self.made[gate]

    def _variable(self) -> int:
        self.last_wire += 1
        return self.last_wire


def _literal(wires: dict[int, int], literal: int) -> int:
    """A circuit's literal 2w is wire w, and 2w + 1 its negation."""
    return -wires[literal >> 1] if literal & 1 else wires[literal >> 1]


def late_fork(coding: Coding, rounds: int, poll: Poll = lambda: None) -> PlainForks:
    """From some start, two members agree for so many rounds, and differ in the next."""
    formula = PlainForks(coding, rounds, None, poll)
    formula.fork("")
    formula.require(formula.agree[""][rounds])
    return formula
