"""The DS dimension: the most points on which some members form a pseudo-cube."""

from collections import Counter

from shatterproof.engines.dimensions import shattering
from shatterproof.engines.dimensions.littlestone import counted_spaces
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.spaces import Space, VersionSpaces
from shatterproof_model.terms import Json, Poll, State

MAX_PATTERNS = 1 << 18

Patterns = dict[tuple[State, ...], Space]
Shattered = tuple[list[State], Patterns]


def lines_through(pattern: tuple[State, ...]) -> list[tuple[int, tuple[State, ...]]]:
    return [(i, pattern[:i] + pattern[i + 1 :]) for i in range(len(pattern))]


def join(spaces: VersionSpaces, cube: Patterns, x: State, missing: int, poll: Poll) -> Patterns:
    """The largest pseudo-cube on one more point whose patterns can each grow `missing` more."""
    patterns: Patterns = {}
    for pattern, space in cube.items():
        poll()
        parts = [(y, p) for y, p in spaces.successors(space, x) if spaces.count(p) >= 1 << missing]
        patterns.update(((*pattern, y), part) for y, part in parts if len(parts) > 1)
        if len(patterns) > MAX_PATTERNS:
            raise TooLarge(f"a set of points has more than {MAX_PATTERNS} patterns of labels")
    while len(patterns) >= 2 << len(next(iter(cube))):
        poll()
        lines = {pattern: lines_through(pattern) for pattern in patterns}
        sizes = Counter(line for through in lines.values() for line in through)
        if min(sizes.values()) > 1:
            return patterns
        patterns = {p: patterns[p] for p in lines if all(sizes[line] > 1 for line in lines[p])}
    return {}


def thinned(cube: Patterns) -> Patterns:
    """A small pseudo-cube inside this one: a pattern, and neighbours only where one is missing."""
    kept = [next(iter(cube))]
    kept_on = Counter(lines_through(kept[0]))
    labels = [list(dict.fromkeys(column)) for column in zip(*cube, strict=True)]
    for pattern in kept:
        for i, line in lines_through(pattern):
            if kept_on[i, line] == 1:
                others = ((*line[:i], y, *line[i:]) for y in labels[i] if y != pattern[i])
                kept.append(next(other for other in others if other in cube))
                kept_on.update(lines_through(kept[-1]))
    return {pattern: cube[pattern] for pattern in kept}


def solve(bounds: Bounds, run: Run) -> None:
    spaces = counted_spaces(bounds, run)

    def joined(shattered: Shattered, x: State, missing: int) -> list[Shattered] | None:
        points, cube = shattered
        larger = join(spaces, cube, x, missing, run.poll)
        return [([*points, x], larger)] if larger else None

    def proof(shattered: Shattered) -> Json:
        points, cube = shattered
        functions = [spaces.witness(space) for space in thinned(cube).values()]
        return {"kind": "pseudo-cube", "points": points, "functions": functions}

    empty: Shattered = [], {(): spaces.everything}
    shattering.solve(bounds, run, empty, joined, proof, {"kind": "peeling"})
