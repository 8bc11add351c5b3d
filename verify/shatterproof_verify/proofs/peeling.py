"""No set of d + 1 points is DS-shattered, for the bound d. The checker tries them all.

A pattern of labels with no neighbour at some point is in no pseudo-cube, so it is peeled off. Any j
points of a shattered set are shattered too, by patterns that each have 2^(d+1-j) functions. So a
set is extended only by points that could join each of its subsets.
"""

from collections import Counter

from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space, VersionSpaces
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.rejection import fields, require

MEASURES = {"ds"}
MAX_PATTERNS = 1 << 18

Patterns = dict[tuple[State, ...], Space]


def join(spaces: VersionSpaces, cube: Patterns, x: State, missing: int, poll: Poll) -> Patterns:
    """The largest pseudo-cube on one more point, with 2^missing functions for each pattern."""
    patterns: Patterns = {}
    for pattern, space in cube.items():
        poll()
        for y, part in spaces.successors(space, x):
            if spaces.count(part) >> missing:
                patterns[*pattern, y] = part
        if len(patterns) > MAX_PATTERNS:
            raise TooLarge(f"a set of points has more than {MAX_PATTERNS} patterns of labels")
    length, before = len(next(iter(cube))) + 1, 0
    while len(patterns) != before:
        if len(patterns) >> length == 0:
            return {}
        before = len(patterns)
        for i in range(length):
            poll()
            lines = [p[:i] + p[i + 1 :] for p in patterns]
            sizes, paired = Counter(lines), zip(patterns.items(), lines, strict=True)
            patterns = {p: space for (p, space), line in paired if sizes[line] > 1}
    return patterns


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    fields(proof, "a peeling proof", "kind")
    spaces = problem.cls.distinct_spaces(poll)

    def extend(chosen: int, cube: Patterns, points: list[State]) -> None:
        """The depth is small, since a cube on j points has at least 2^j patterns."""
        require(chosen <= bound, "pseudo-cube", f"{chosen} points are shattered")
        missing = bound - chosen  # after the next point
        joiners: list[State] = []
        for tried, x in enumerate(points):
            enough = len(joiners) + len(points) - tried > missing
            if enough and (larger := join(spaces, cube, x, missing, poll)):
                extend(chosen + 1, larger, joiners)
                joiners.append(x)

    extend(0, {(): spaces.everything}, list(problem.cls.states()))
