"""The Natarajan dimension, which on two labels is the VC dimension, one point at a time.

A point that cannot join a set cannot join any set that contains it, so each level hands down only
the points that still can. Each mixture must keep two functions for every point still to come.
"""

import itertools

from shatterproof.engines.measures.littlestone import counted_spaces
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.spaces import Space
from shatterproof_model.terms import State

Shattered = list[tuple[State, State, State]]  # points, each with its two labels


def solve(bounds: Bounds, run: Run) -> None:
    spaces = counted_spaces(bounds, run)

    def divisions(cells: list[Space], x: State, least: int) -> dict[State, list[Space]]:
        """The labels of x that enough members of every cell give, if there are two."""
        found = {y: [p] for y, p in spaces.successors(cells[0], x) if spaces.count(p) >= least}
        for cell in cells[1:]:
            if len(found) < 2:
                break
            parts = ((y, p) for y, p in spaces.successors(cell, x) if y in found)
            found = {y: [*found[y], p] for y, p in parts if spaces.count(p) >= least}
        return found if len(found) > 1 else {}

    def grow(cells: list[Space], points: list[State], by: int) -> Shattered | None:
        if by == 0:
            return []
        cells.sort(key=spaces.count)  # the smallest is the likeliest to fail
        joiners: list[State] = []
        for tried, x in enumerate(points):
            if len(joiners) + len(points) - tried < by:
                break
            run.poll()
            run.positions += 1
            if labels := divisions(cells, x, 1 << by - 1):
                for a, b in itertools.combinations(labels, 2) if len(joiners) >= by - 1 else ():
                    if (rest := grow(labels[a] + labels[b], joiners, by - 1)) is not None:
                        return [(x, a, b), *rest]
                joiners.append(x)
        return None

    points = list(bounds.problem.cls.states())
    while not bounds.exact:
        size, before = int(bounds.lower) + 1, run.positions
        if found := grow([spaces.everything], points, size):
            bounds.raise_lower(size, {"kind": "mixtures", "points": found})
        else:
            affordable = run.positions - before <= run.proof_limit
            bounds.cut_upper(size - 1, {"kind": "mixtures"} if affordable else None)
