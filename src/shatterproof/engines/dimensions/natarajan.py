"""The Natarajan dimension, which on two labels is the VC dimension.

Each mixture must keep two functions for every point still to come.
"""

import itertools
from collections.abc import Iterator

from shatterproof.engines.dimensions import shattering
from shatterproof.engines.dimensions.littlestone import counted_spaces
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.spaces import Space
from shatterproof_model.terms import Json, State

# Points, each with its two labels; and the cell of each mixture, which is the members that give it.
Shattered = tuple[list[tuple[State, State, State]], list[Space]]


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

    def joined(shattered: Shattered, x: State, missing: int) -> Iterator[Shattered] | None:
        points, cells = shattered
        if not (labels := divisions(cells, x, 1 << missing)):
            return None
        # The smallest cell is the likeliest to fail.
        return (
            ([*points, (x, a, b)], sorted(labels[a] + labels[b], key=spaces.count))
            for a, b in itertools.combinations(labels, 2)
        )

    def proof(shattered: Shattered) -> Json:
        return {"kind": "mixtures", "points": shattered[0]}

    empty: Shattered = [], [spaces.everything]
    shattering.solve(bounds, run, empty, joined, proof, {"kind": "mixtures"})
