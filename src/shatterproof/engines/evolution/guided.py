"""Solver-guided search: the game recursion, with a SAT solver holding the version space.

It serves any class with a circuit, however many functions and states it has, and needs no horizon.
Nodes that have been equal in every state so far can be swapped without changing the version space.
So one successor stands for its whole orbit, and an orbit of two or more is a fork by itself.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from shatterproof.engines.evolution import lemmas
from shatterproof.engines.evolution.solvers.oracle import Bits, Oracle, Space, Ties
from shatterproof.engines.evolution.trees import MAX_TREE_ENTRIES, tree_from_streams
from shatterproof.engines.forks import ForkSearch
from shatterproof.engines.symmetry import Kinds, parted
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.circuits.coding import Coding, digit_width
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json

GOLDEN_SECTION = 618, 1001  # steps of this share of the states spread evenly over them


@dataclass
class Subtree:
    """The adversary's run of states, then its two plans. Each may have two nodes swapped."""

    run: list[Bits]
    children: tuple["Branch", ...] = ()

    def streams(self) -> Iterator[list[Bits]]:
        if not self.children:
            yield self.run
        for child, swap in self.children:
            for stream in child.streams():
                yield self.run + (stream if swap is None else [_swapped(x, *swap) for x in stream])


Branch = tuple[Subtree, tuple[int, int] | None]


def _swapped(x: Bits, i: int, j: int) -> Bits:
    return (*x[:i], x[j], *x[i + 1 : j], x[i], *x[j + 1 :])


def _ties(kinds: Kinds) -> Ties:
    """Each node with the last before it of its kind."""
    last: dict[int, int] = {}
    ties = []
    for node, kind in enumerate(kinds):
        if kind in last:
            ties.append((last[kind], node))
        last[kind] = node
    return ties


class GuidedSearch:
    def __init__(self, coding: Coding, run: Run, has_matrices: bool = False) -> None:
        self.has_matrices = has_matrices
        self.coding, self.run, self.oracle = coding, run, Oracle(coding, run.poll)
        nodes = coding.circuit.state_bits if coding.symmetry == "nodes" else 0
        self.kinds = (0,) * nodes

    def plan(self, start: Bits, rounds: float, need: int) -> Subtree | None:
        """A way to force `need` mistakes from the start, if there is one."""
        return self._win((), start, self.kinds, set(), rounds, need)

    def _win(
        self, space: Space, x: Bits, kinds: Kinds, past: set[Bits], rounds: float, need: int
    ) -> Subtree | None:
        if not need:
            return Subtree([x])
        run, past, next_count = [x], set(past), 1 << need
        ties = _ties(kinds := kinds and parted(kinds, x))
        while need <= rounds and x not in past:
            self.run.positions += 1
            past.add(x)
            rounds -= 1
            # A long forced run may never end. Counting costs no more than the run has so far.
            if len(run) == next_count:
                next_count *= 2
                if not self.oracle.has_members(space, 1 << need):
                    return None
            images = self.oracle.images(space, x, ties)
            first_two = list(itertools.islice(images, 2))
            y = first_two[0]
            if len(first_two) == 2 or any(y[i] != y[j] for i, j in ties):
                fork: ForkSearch[Bits, Branch] = ForkSearch(itertools.chain(first_two, images))
                for y in fork:
                    if plan := self._win((*space, (x, y)), y, kinds, past, rounds, need - 1):
                        fork.wins.append((y, (plan, None)))
                        if swap := next(((i, j) for i, j in ties if y[i] != y[j]), None):
                            fork.wins = [(y, (plan, None)), (y, (plan, swap))]
                if fork.forks:
                    return Subtree(run, tuple(branch for _, branch in fork.wins))
                if fork.prediction is None:
                    return None
                y = fork.prediction
                space = (*space, (x, y))
            run.append(x := y)
        return None

    def proof(self, plan: Subtree, need: int) -> Json:
        coding, circuit = self.coding, self.coding.circuit
        # A wiring's witness is a whole matrix, however few its edges.
        witness = max(circuit.parameter_bits, circuit.state_bits**2 * self.has_matrices)
        if (witness + need * circuit.state_bits) << need > MAX_TREE_ENTRIES:
            return None
        witnessed = (
            (map(coding.state, stream), self.oracle.witness(tuple(itertools.pairwise(stream))))
            for stream in plan.streams()
        )
        return tree_from_streams(witnessed)[1]


def solve(bounds: Bounds, run: Run) -> None:
    problem = bounds.problem
    lemmas.solve(bounds)
    coding = problem.cls.coding
    if bounds.exact:
        return
    game = GuidedSearch(coding, run, bool(problem.cls.weights))
    rounds = math.inf if problem.horizon is None else problem.horizon
    for start in _starts(problem):
        while not bounds.exact and (
            plan := game.plan(start, rounds, need := int(bounds.lower) + 1)
        ):
            bounds.raise_lower(need, game.proof(plan, need))
        if bounds.exact:
            return
    bounds.cut_upper(bounds.lower)


def _starts(problem: Problem) -> Iterator[Bits]:
    """One start from each orbit, with those that are likely to be hard early on."""
    coding = problem.cls.coding
    bits, width = coding.circuit.state_bits, digit_width(coding.base)
    if problem.start is not None:
        yield coding.bits(problem.start)
    elif coding.symmetry == "nodes":
        for ones in sorted(range(bits + 1), key=lambda ones: abs(2 * ones - bits)):
            yield (1,) * ones + (0,) * (bits - ones)
    elif coding.symmetry == "basis":
        yield (1,) + (0,) * (bits - 1)  # zero stays zero
    else:
        count = coding.base ** (bits // width)
        stride = next(
            s
            for s in itertools.count(count * GOLDEN_SECTION[0] // GOLDEN_SECTION[1])
            if math.gcd(s, count) == 1
        )
        for step in range(1, count + 1):
            number = step * stride % count
            digits = (number // coding.base**i % coding.base for i in range(bits // width))
            yield tuple(digit >> place & 1 for digit in digits for place in range(width))
