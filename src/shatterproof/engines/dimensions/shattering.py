"""The search for a largest shattered set, which grows one point at a time.

A point that cannot join a set cannot join any set that contains it, so each level hands down only
the points that still can.
"""

from collections.abc import Callable, Iterable
from typing import TypeVar

from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.terms import Json, State

S = TypeVar("S")  # a set of points, with what shatters it


def solve(
    bounds: Bounds,
    run: Run,
    empty: S,
    joined: Callable[[S, State, int], Iterable[S] | None],
    lower_proof: Callable[[S], Json],
    upper_proof: Json,
) -> None:
    """`joined(set, x, k)` gives the ways to add x that leave room for k more points, or None."""

    def grow(shattered: S, points: list[State], by: int) -> S | None:
        """Add that many of the points. Each is tried with those that joined before it."""
        if by == 0:
            return shattered
        joiners: list[State] = []
        for tried, x in enumerate(points):
            if len(joiners) + len(points) - tried < by:
                break
            run.poll()
            run.positions += 1
            if (ways := joined(shattered, x, by - 1)) is not None:
                for larger in ways if len(joiners) >= by - 1 else ():
                    if (found := grow(larger, joiners, by - 1)) is not None:
                        return found
                joiners.append(x)
        return None

    points = list(bounds.problem.cls.states())
    while not bounds.exact:
        size, before = int(bounds.lower) + 1, run.positions
        if (found := grow(empty, points, size)) is None:
            affordable = run.positions - before <= run.proof_limit
            bounds.cut_upper(size - 1, upper_proof if affordable else None)
        else:
            bounds.raise_lower(size, lower_proof(found))
