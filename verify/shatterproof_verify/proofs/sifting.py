"""No tree has one more fork than the bound, since none begins at any start that forks at once.

Each node reads a few others, so a walk along the nodes finds every way in which one state can part
the functions. The game is played only from the states that leave two parts large enough.
"""

import functools
from collections.abc import Callable, Iterator

from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.gates import wires_under
from shatterproof_model.circuits.spaces import CircuitSpaces
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, Vector
from shatterproof_verify.flat import Effort
from shatterproof_verify.rejection import Rejected, fields, require

MEASURES = {"evolution"}
USES_EFFORT = True

MAX_PARAMETERS, MAX_NODES, MAX_INPUTS = 10, 64, 6
MAX_STAGES, MAX_MARKED = 1 << 18, 1 << 22

Cuts = frozenset[int]  # a cut is the set of the functions that turn some node on, in some state
Stage = tuple[int, Cuts]  # the values that are still to be read, and the cuts made so far


def _bits(x: int, n: int) -> Vector:
    return tuple(x >> j & 1 for j in range(n))


class Sieve:
    """A state is a number, with node j as bit j. A set of functions is a mask."""

    def __init__(self, circuit: Circuit, poll: Poll) -> None:
        self.n, self.poll = circuit.state_bits, poll
        if circuit.parameter_bits > MAX_PARAMETERS or self.n > MAX_NODES:
            raise TooLarge("the circuit has too many parameters or nodes to sift its starts")
        spaces, gates = CircuitSpaces(circuit), circuit.gates_by_wire()
        self.everything = spaces.everything
        self.nodes: list[tuple[int, dict[int, int]]] = []  # what each reads, and its cut on that
        for i, output in enumerate(circuit.outputs):
            wires, patterns = wires_under(gates, [output]), [0]
            inputs = [1 << j for j, wire in enumerate(circuit.state_wires) if wire in wires]
            if len(inputs) > MAX_INPUTS:
                raise TooLarge(f"node {i} reads too many others to sift the starts")
            for bit in inputs:
                patterns += [x | bit for x in patterns]
            poll()
            self.nodes.append(
                (sum(inputs), {x: spaces.outputs(_bits(x, self.n))[i] for x in patterns})
            )
        self.steps = self._walk()
        self.ways = {cuts for _, cuts in self.steps[-1]}
        self.shatters = functools.cache(self._shatters)

    def _walk(self) -> list[dict[Stage, list[tuple[Stage, int]]]]:
        """Set the nodes one by one. Step j maps each stage to those before it, with j's bit."""
        steps = []
        stages: list[Stage] = [(0, frozenset())]
        for j in range(self.n):
            complete = [node for node in self.nodes if max(1, node[0].bit_length()) == j + 1]
            waiting = (inputs for inputs, _ in self.nodes if inputs.bit_length() > j + 1)
            still_read = functools.reduce(int.__or__, waiting, 0)
            step: dict[Stage, list[tuple[Stage, int]]] = {}
            for known, cuts in stages:
                self.poll()
                for bit in (0, 1 << j):
                    x = known | bit
                    made = cuts.union(cut_on[x & inputs] for inputs, cut_on in complete)
                    step.setdefault((x & still_read, made), []).append(((known, cuts), bit))
            if len(step) > MAX_STAGES:
                raise TooLarge("the nodes make too many cuts to sift the starts")
            steps.append(step)
            stages = list(step)
        return steps

    def _shatters(self, space: int, depth: int) -> bool:
        """Whether an adversary that may show any state in each round forces so many mistakes."""
        self.poll()
        if depth == 0:
            return True
        is_large = space.bit_count() >= 1 << depth
        return is_large and any(self._forks(space, cuts, depth) for cuts in self.ways)

    def _forks(self, space: int, cuts: Cuts, depth: int) -> bool:
        parts = [space]
        for cut in cuts:
            parts = [half for part in parts for half in (part & cut, part & ~cut) if half]
        return len(parts) > 1 and sum(self.shatters(part, depth - 1) for part in parts) > 1

    def starts(self, depth: int) -> tuple[int, Iterator[int]]:
        """How many states may be the first of so many forks, and those states."""
        ends = [end for end in self.steps[-1] if self._forks(self.everything, end[1], depth)]
        counts: dict[Stage, int] = {(0, frozenset()): 1}
        for step in self.steps:
            counts = {stage: sum(counts[before] for before, _ in step[stage]) for stage in step}

        def leading_to(stage: Stage, j: int, x: int) -> Iterator[int]:
            if j < 0:
                yield x
                return
            for before, bit in self.steps[j][stage]:
                yield from leading_to(before, j - 1, x | bit)

        states = (x for end in ends for x in leading_to(end, self.n - 1, 0))
        return sum(counts[end] for end in ends), states

    def answers(self, space: int, x: int) -> list[tuple[int, int]]:
        """Each next state, with the functions that give it."""
        turned_on: dict[int, int] = {}  # by each cut
        for i, (inputs, cut_on) in enumerate(self.nodes):
            cut = space & cut_on[x & inputs]
            turned_on[cut] = turned_on.get(cut, 0) | 1 << i
        answers = [(0, space)]
        for cut, nodes in turned_on.items():
            halves = (((y | nodes, part & cut), (y, part & ~cut)) for y, part in answers)
            answers = [half for pair in halves for half in pair if half[1]]
        return answers

    def forces(self, space: int, x: int, need: int, rounds: int, seen: frozenset[int]) -> bool:
        """Whether two answers force one mistake fewer, or one answer forces them all."""
        stream = set(seen)
        while need and need <= rounds and x not in stream and self.shatters(space, need):
            self.poll()
            stream.add(x)
            rounds, hard = rounds - 1, self.answers(space, x)
            if len(hard) > 1:
                seen = frozenset(stream)
                hard = [
                    (y, part) for y, part in hard if self.forces(part, y, need - 1, rounds, seen)
                ]
            if len(hard) != 1:
                return len(hard) > 1
            [(x, space)] = hard
        return need == 0


def _renaming(cls: FunctionClass, symmetry: Vector) -> Callable[[int], int]:
    """The symmetry on numbers, by a table for each byte: each node flips one node of the image."""
    of_zero, tables = cls.index(cls.renamed(symmetry, _bits(0, cls.n))), []
    for low in range(0, cls.n, 8):
        table = [0]
        for j in range(low, min(cls.n, low + 8)):
            flipped = of_zero ^ cls.index(cls.renamed(symmetry, _bits(1 << j, cls.n)))
            table += [y | flipped for y in table]
        tables.append((low, table))
    return lambda x: of_zero ^ sum([table[x >> low & 255] for low, table in tables])


def upper(problem: Problem, bound: int, proof: Json, poll: Poll, effort: Effort) -> None:
    fields(proof, "a sifting proof", "kind")
    cls = problem.cls
    if cls.circuit is None:
        raise Rejected("proof kind", "sifting needs a class that is given as a circuit")
    sieve, need = Sieve(cls.circuit, poll), min(bound, MAX_PARAMETERS) + 1
    rounds = 1 << cls.n if problem.horizon is None else problem.horizon
    renamings = [_renaming(cls, symmetry) for symmetry in cls.symmetries]
    marked: set[int] = set()  # images of starts that have been played
    count, starts = sieve.starts(need)
    for done, start in enumerate(starts):
        if start in marked:
            continue
        is_forced = sieve.forces(sieve.everything, start, need, rounds, frozenset())
        require(not is_forced, "mistake bound", f"{need} can be forced from the state {start}")
        images = {start}
        while images and len(marked) < MAX_MARKED:
            poll()
            marked |= images
            images = {rename(x) for x in images for rename in renamings} - marked
        effort.report(max(done, len(marked)) / count)
