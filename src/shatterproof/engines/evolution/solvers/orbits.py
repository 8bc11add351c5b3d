"""From the functions in a solver's model to a tree proof."""

import itertools
from collections.abc import Iterable
from typing import Any

from shatterproof.engines.evolution.linear import basis_through
from shatterproof.engines.evolution.solvers.worker import SolverBound
from shatterproof.engines.evolution.trees import tree_from_streams
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, State, vector


def tree_finding(
    problem: Problem, start: State, functions: Iterable[Function], rounds: int
) -> SolverBound:
    """The tree that these functions' orbits form. `start` is the formula's first state."""
    if problem.start not in (None, start):
        functions, start = _conjugated(problem, functions), problem.start
    streams = []
    for function in functions:
        stream = [start]
        for _ in range(rounds):
            stream.append(problem.cls.apply(function, stream[-1]))
        streams.append((stream, function))
    return SolverBound("lower", *tree_from_streams(streams))


def _conjugated(problem: Problem, matrices: Iterable[Any]) -> Iterable[Function]:
    """U W U^-1, where the invertible U sends the first unit vector along the problem's start."""
    maps = problem.cls.linear
    assert maps is not None
    ring = maps.ring
    _, basis, duals = basis_through(vector(problem.start), ring)
    for w in matrices:
        result = [[0] * maps.n for _ in range(maps.n)]
        for column, row in zip(basis, w, strict=True):
            for entry, dual in zip(row, duals, strict=True):
                for (i, a), (j, b) in itertools.product(column, dual):
                    result[i][j] = ring.dot((result[i][j], ring.times(a, entry)), (1, b))
        yield tuple(map(tuple, result))
