"""No set of d + 1 points is DS-shattered, for the bound d. The checker tries them all.

A pattern of labels with no neighbour at some point is in no pseudo-cube, so it is peeled off. Any j
points of a shattered set are shattered too, by patterns that each have 2^(d+1-j) functions. So a
set is extended only by points that could join each of its subsets.
"""

from collections import Counter

from shatterproof_verify.classes.spaces import Space, State
from shatterproof_verify.problem import Problem
from shatterproof_verify.rules import Json, Poll, fields, require

MEASURES = {"ds"}

Patterns = dict[tuple[State, ...], Space]


def peel(patterns: Patterns, length: int, poll: Poll) -> Patterns:
    """The largest pseudo-cube among the patterns, which may be empty."""
    before = 0
    while patterns and len(patterns) != before:
        before = len(patterns)
        for i in range(length):
            poll()
            lines = Counter(p[:i] + p[i + 1 :] for p in patterns)
            patterns = {p: fs for p, fs in patterns.items() if lines[p[:i] + p[i + 1 :]] > 1}
    return patterns


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    fields(proof, "a peeling proof", "kind")
    spaces = problem.cls.spaces
    pending: list[tuple[int, Patterns, list[State]]] = [
        (0, {(): spaces.everything}, list(problem.cls.states()))
    ]
    while pending:
        chosen, patterns, points = pending.pop()
        require(chosen <= bound, "pseudo-cube", f"{chosen} points are shattered")
        missing = bound - chosen  # after the next point
        joiners: list[State] = []
        for x in points:
            poll()
            longer = {
                (*pattern, y): part
                for pattern, space in patterns.items()
                for y, part in spaces.successors(space, x)
                if spaces.count(part) >> missing
            }
            if len(longer) >> chosen + 1 and (cube := peel(longer, chosen + 1, poll)):
                if len(joiners) >= missing:
                    pending.append((chosen + 1, cube, joiners.copy()))
                joiners.append(x)
