"""Linear classes at any n. Up to a change of basis, every non-zero start plays the same game."""

import math
from typing import cast

from shatterproof.engines.evolution import lemmas
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.classes.fields import Ring
from shatterproof_model.classes.shapes import Linear
from shatterproof_model.problem import Problem
from shatterproof_model.terms import vector

Sparse = list[tuple[int, int]]


def obstacle(problem: Problem) -> str | None:
    return None if problem.cls.linear else "it serves only gf and intmat"


def solve(bounds: Bounds, run: Run) -> None:
    problem = bounds.problem
    lemmas.solve(bounds)
    if not bounds.upper:
        return
    length = int(bounds.upper)
    start = vector(problem.start or (1,) + (0,) * (problem.cls.n - 1))
    scale, basis, duals = basis_through(start, cast(Linear, problem.cls.linear).ring)
    chain = {"scale": scale, "basis": basis[:length], "duals": duals[:length]}
    bounds.raise_lower(length, {"kind": "chain", **chain})


def basis_through(start: tuple[int, ...], ring: Ring) -> tuple[int, list[Sparse], list[Sparse]]:
    """A scale, a basis that begins with start / scale, and its dual."""
    if not ring.polynomial:
        return math.gcd(*start), *_integer_basis(start)
    first = [(i, entry) for i, entry in enumerate(start) if entry]
    pivot, inverse = first[0][0], ring.over(1, first[0][1])
    others = [i for i in range(len(start)) if i != pivot]
    duals = [[(i, 1), (pivot, ring.times(-start[i], inverse))] for i in others]
    return 1, [first, *([(i, 1)] for i in others)], [[(pivot, inverse)], *duals]


def _integer_basis(start: tuple[int, ...]) -> tuple[list[Sparse], list[Sparse]]:
    """A basis of Z^n that begins with start / gcd(start), and its dual. Both also serve mod p."""
    support = [i for i, entry in enumerate(start) if entry]
    units = [[(i, 1)] for i, entry in enumerate(start) if not entry]
    divisor = math.gcd(*start)
    if pivots := [i for i in support if abs(start[i]) == divisor]:
        pivot, sign = pivots[0], start[pivots[0]] // divisor
        others = [i for i in support if i != pivot]
        basis = [[(i, start[i] // divisor) for i in support], *([(i, 1)] for i in others)]
        duals = [[(pivot, sign)], *([(i, 1), (pivot, -sign * start[i] // divisor)] for i in others)]
        return basis + units, duals + units

    from flint import fmpz_mat

    # The transform sends the start to (gcd, 0, ..., 0). Its rows are dual to its inverse's columns.
    _, transform = fmpz_mat([[start[i]] for i in support]).hnf(True)

    def sparse_rows(matrix: fmpz_mat) -> list[Sparse]:
        return [
            [(i, int(entry)) for i, entry in zip(support, row, strict=True) if entry]
            for row in matrix.tolist()
        ]

    _, inverse = transform.hnf(True)  # a unimodular matrix's normal form is the identity
    return sparse_rows(inverse.transpose()) + units, sparse_rows(transform) + units
