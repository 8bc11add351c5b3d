"""The DS dimension, by growing a shattered set one point at a time.

A point that cannot join a set cannot join any set that contains it, so each level hands down only
the points that still can.
"""

from shatterproof.bounds import Bounds
from shatterproof.measures.counts import listing_obstacle as obstacle
from shatterproof.measures.littlestone import apply_halving
from shatterproof.run import Run
from shatterproof_verify.classes.spaces import State, VersionSpaces
from shatterproof_verify.proofs.peeling import Patterns, peel

__all__ = ["obstacle", "solve"]


def shattered_set(
    spaces: VersionSpaces,
    size: int,
    chosen: list[State],
    patterns: Patterns,
    points: list[State],
    run: Run,
) -> tuple[list[State], Patterns] | None:
    """Extend `chosen` by some of `points` to a shattered set of that size, with its pseudo-cube."""
    length = len(chosen) + 1
    joiners: list[State] = []
    # Each point is tried with the joiners found before it, so a hit needs no full scan.
    for tried, x in enumerate(points):
        if length + len(joiners) + len(points) - tried <= size:
            break
        run.poll()
        run.positions += 1
        longer = {
            (*pattern, y): part
            for pattern, space in patterns.items()
            for y, part in spaces.successors(space, x)
            if spaces.count(part) >> size - length
        }
        if len(longer) >> length and (cube := peel(longer, length, run.poll)):
            if length == size:
                return [*chosen, x], cube
            if found := shattered_set(spaces, size, [*chosen, x], cube, joiners, run):
                return found
            joiners.append(x)
    return None


def solve(bounds: Bounds, run: Run) -> None:
    cls = bounds.problem.cls
    spaces, points = cls.spaces, list(cls.states())
    apply_halving(bounds)
    while not bounds.exact:
        size, before = int(bounds.lower) + 1, run.positions
        found = shattered_set(spaces, size, [], {(): spaces.everything}, points, run)
        if found is None:
            affordable = run.positions - before <= run.proof_limit
            bounds.cut_upper(size - 1, {"kind": "peeling"} if affordable else None)
        else:
            functions = [spaces.witness(space) for space in found[1].values()]
            proof = {"kind": "pseudo-cube", "points": found[0], "functions": functions}
            bounds.raise_lower(size, proof)
