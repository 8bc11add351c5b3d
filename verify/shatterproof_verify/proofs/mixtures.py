"""Points with two labels each, of which every mixture occurs; or that there are no more.

For an upper bound d the checker tries every set of d + 1 points. Any j points of a shattered set
are shattered too, by mixtures that each have 2^(d+1-j) functions.
"""

import itertools

from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.rejection import fields, items, require

MEASURES = {"natarajan", "vc"}


def lower(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    rows = items(fields(proof, "a proof of mixtures", "kind", "points")[1], "the points", bound)
    cls, spaces = problem.cls, problem.cls.distinct_spaces(poll)
    cells = [spaces.everything]
    for number, row in enumerate(rows):
        poll()
        point, *labels = items(row, f"point {number}", 3)
        x, pair = cls.state(point), set(map(cls.label, labels))
        require(len(pair) == 2, "branching", f"the labels of point {number} are equal")
        cells = [spaces.narrow(cell, x, y) for cell in cells for y in pair]
        require(None not in cells, "shattering", f"a mixture is missing at point {number}")


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    fields(proof, "a proof that no more points mix", "kind")
    spaces = problem.cls.distinct_spaces(poll)

    def extend(cells: list[Space], points: list[State], missing: int) -> None:
        """Try to add 1 + `missing` points, each with those that could be added before it."""
        require(missing >= 0, "shattering", f"{bound + 1} points are shattered")
        joiners: list[State] = []
        for tried, x in enumerate(points):
            poll()
            if len(joiners) + len(points) - tried <= missing:
                return
            parts: dict[State, list[Space]] = {}
            for done, cell in enumerate(cells):
                parts = {
                    y: [*parts.get(y, ()), part]
                    for y, part in spaces.successors(cell, x)
                    if (y in parts or not done) and spaces.count(part) >> missing
                }
                if len(parts) < 2:
                    break
            else:
                for one, other in itertools.combinations(parts.values(), 2):
                    extend(one + other, joiners, missing - 1)
                joiners.append(x)

    extend([spaces.everything], list(problem.cls.states()), bound)
