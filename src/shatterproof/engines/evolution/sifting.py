"""Few functions on very many states, where each node reads a few others: sift the starts.

A state cuts the members by what each node does there. Few sets of cuts occur, and a walk along the
nodes finds them all. They give a ceiling for each version space: the mistakes that an adversary
could force if it might show any state in each round. Only a start whose cuts leave two parts with a
high enough ceiling is played, and only one of each orbit. See docs/proofs/solvers.md.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from shatterproof.engines.evolution.search.interpreted import Recursion
from shatterproof.engines.evolution.trees import respelled
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.gates import wires_under
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space, VersionSpaces, mask_of, set_bits
from shatterproof_model.terms import Function, Poll, Vector

MAX_PARAMETERS, MAX_NODES, MAX_INPUTS, MAX_CUTS = 10, 64, 6, 12
MAX_OPEN_NODES = 6  # whose values the walk must remember
MAX_MARKED_STARTS = 1 << 24
CHUNK = 6  # nodes to a look-up
RENAMED_AT_ONCE = 11
PROOF = {"kind": "sifting"}  # the checker sifts for itself

Stage = tuple[int, int]  # the values that later nodes read, and the set of cuts so far


def inputs_of(circuit: Circuit) -> list[int]:
    """For each node, the mask of the nodes that it reads."""
    gates = circuit.gates_by_wire()
    cones = (wires_under(gates, [output]) for output in circuit.outputs)
    return [mask_of(wire in cone for wire in circuit.state_wires) for cone in cones]


def still_read(inputs: Sequence[int], j: int) -> int:
    """The nodes up to j that some node reads together with a later one."""
    up_to_j = (2 << j) - 1
    reaching_past = (reads for reads in inputs if reads > up_to_j)
    return functools.reduce(int.__or__, reaching_past, 0) & up_to_j


def obstacle(problem: Problem) -> str | None:
    circuit = problem.cls.circuit
    if problem.start is not None or not circuit or circuit.parameter_bits > MAX_PARAMETERS:
        return "it needs a circuit with few parameters, and no start"
    if circuit.state_bits <= MAX_NODES:
        inputs = inputs_of(circuit)
        crossing = (still_read(inputs, j).bit_count() for j in range(len(inputs)))
        local = max(map(int.bit_count, inputs)) <= MAX_INPUTS and max(crossing) <= MAX_OPEN_NODES
        if local and len(LocalSpaces(problem).cuts) <= MAX_CUTS:
            return None
    return "its nodes are too many, or read too much"


class LocalSpaces(VersionSpaces):
    """A state is a number. A cut is the mask of the members that turn some node on."""

    def __init__(self, problem: Problem, poll: Poll = lambda: None) -> None:
        cls, circuit = problem.cls, problem.cls.circuit
        assert circuit is not None
        self.n, self.poll, self.inputs = cls.n, poll, inputs_of(circuit)
        self.functions = list(cls.spaces.members(cls.spaces.everything))
        self.everything = lanes = (1 << len(self.functions)) - 1
        columns = list(map(mask_of, zip(*self.functions, strict=True)))
        self.cuts: dict[int, int] = {}  # to its number
        self.cut_at: list[dict[int, int]] = [{} for _ in self.inputs]  # by node and its inputs
        for i, inputs in enumerate(self.inputs):
            places = ((0, 1 << j) for j in range(self.n) if inputs >> j & 1)
            for x in map(sum, itertools.product(*places)):
                state = [lanes * (x >> j & 1) for j in range(self.n)]
                [cut] = circuit.evaluate([circuit.outputs[i]], columns, state, lanes)
                self.cut_at[i][x] = self.cuts.setdefault(cut, len(self.cuts))
        self.chunks = list(map(self._chunk, range(0, self.n, CHUNK)))
        self.ceiling = functools.cache(self._ceiling)

    def _chunk(self, first: int) -> tuple[int, Callable[[int], int]]:
        """What some nodes read; and from that, n bits for each cut, of the nodes that make it."""
        nodes = range(first, min(self.n, first + CHUNK))

        @functools.lru_cache(1 << 16)
        def packed(x: int) -> int:
            cuts = ((i, self.cut_at[i][x & self.inputs[i]]) for i in nodes)
            return sum(1 << (cut * self.n + i) for i, cut in cuts)

        return functools.reduce(int.__or__, (self.inputs[i] for i in nodes)), packed

    def successors(self, space: int, state: Any) -> Iterator[tuple[Any, Space]]:
        packed = sum([look_up(state & reads) for reads, look_up in self.chunks])
        parts, sure, full = [(0, space)], 0, (1 << self.n) - 1
        for cut in self.cuts:
            nodes, packed = packed & full, packed >> self.n
            if nodes and space & cut == space:
                sure |= nodes
            elif nodes and space & cut:
                halves = [((y, part & ~cut), (y | nodes, part & cut)) for y, part in parts]
                parts = [half for pair in halves for half in pair if half[1]]
        return ((y | sure, part) for y, part in parts)

    def members(self, space: int) -> Iterator[Function]:
        return (self.functions[lane] for lane in set_bits(space))

    def count(self, space: int) -> int:
        """As many as the adversary can use, so that the rule on halving applies the ceiling."""
        return 1 << self.ceiling(space)

    @functools.cached_property
    def walk(self) -> list[dict[Stage, list[tuple[Stage, int]]]]:
        """For each node j and each stage after it: the stages before, each with j's bit."""
        layers, stages = [], [(0, 0)]
        for j in range(self.n):
            self.poll()
            done = [i for i, m in enumerate(self.inputs) if max(m.bit_length() - 1, 0) == j]
            layer, kept = defaultdict(list), still_read(self.inputs, j)
            for (x, made), bit in itertools.product(stages, (0, 1 << j)):
                new = {1 << self.cut_at[i][(x | bit) & self.inputs[i]] for i in done}
                layer[(x | bit) & kept, made | sum(new)].append(((x, made), bit))
            layers.append(dict(layer))
            stages = list(layer)
        return layers

    def forks(self, space: int, made: int) -> int:
        """The ceiling if the next state makes this set of cuts, or 0 if they part nothing."""
        parts = [space]
        for number, cut in enumerate(self.cuts):
            if made >> number & 1:
                parts = [half for part in parts for half in (part & cut, part & ~cut) if half]
        return 1 + sorted(map(self.ceiling, parts))[-2] if len(parts) > 1 else 0

    def _ceiling(self, space: int) -> int:
        self.poll()
        live = mask_of(space & cut not in (0, space) for cut in self.cuts)
        best, most = 0, space.bit_count().bit_length() - 1
        for made in sorted({m & live for _, m in self.walk[-1]}, key=int.bit_count):
            if best == most:
                break
            best = max(best, self.forks(space, made))
        return best

    def starts(self, need: int) -> Iterator[int]:
        """Those whose first round may be the first of `need` forks."""
        ends = (end for end in self.walk[-1] if self.forks(self.everything, end[1]) >= need)
        stack = [(self.n - 1, end, 0) for end in ends]
        while stack:
            j, stage, x = stack.pop()
            if j < 0:
                yield x
            else:
                stack += [(j - 1, before, x | bit) for before, bit in self.walk[j][stage]]


def _renaming(symmetry: Vector) -> Callable[[int], int]:
    """It looks up where the nodes go, RENAMED_AT_ONCE at a time."""
    flips, tables = mask_of(entry & 1 for entry in symmetry), []
    for low in range(0, len(symmetry), RENAMED_AT_ONCE):
        table = [0]
        for j in range(low, min(len(symmetry), low + RENAMED_AT_ONCE)):
            target = mask_of(entry >> 1 == j for entry in symmetry)
            table += [y | target for y in table]
        tables.append((low, table))
    field = (1 << RENAMED_AT_ONCE) - 1
    return lambda x: flips ^ sum([table[x >> low & field] for low, table in tables])


def one_of_each_orbit(starts: Iterable[int], symmetries: Sequence[Vector]) -> Iterator[int]:
    renamings, to_come = list(map(_renaming, symmetries)), set[int]()
    for start in starts:
        if start in to_come:
            to_come.remove(start)
            continue
        yield start
        orbit = new = {start}
        while new := {rename(x) for x in new for rename in renamings} - orbit:
            orbit |= new
            if len(orbit) + len(to_come) > MAX_MARKED_STARTS:
                return (yield from starts)
        to_come |= orbit - {start}


def solve(bounds: Bounds, run: Run) -> None:
    problem, spaces = bounds.problem, LocalSpaces(bounds.problem, run.poll)

    def bits(x: int) -> list[int]:
        return [x >> j & 1 for j in range(spaces.n)]

    bounds.cut_upper(spaces.ceiling(spaces.everything), PROOF)
    while not bounds.exact:
        need, game = int(bounds.lower) + 1, Recursion(spaces, run.poll)
        starts = one_of_each_orbit(spaces.starts(need), problem.cls.symmetries)
        tree = next(filter(None, (game.tree(x, problem.horizon, need) for x in starts)), None)
        run.positions += game.positions
        if tree:
            bounds.raise_lower(need, tree | {"root": respelled(tree["root"], bits, lambda f: f)})
        else:
            bounds.cut_upper(need - 1, PROOF)
