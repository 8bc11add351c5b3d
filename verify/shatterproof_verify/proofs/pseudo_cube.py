"""Points that are DS-shattered, and the functions that shatter them."""

from collections import Counter

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll
from shatterproof_verify.rejection import fields, items, require

MEASURES = {"ds"}


def lower(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    _, raw_points, raw_functions = fields(proof, "a pseudo-cube", "kind", "points", "functions")
    cls = problem.cls
    points = [cls.state(x) for x in items(raw_points, "the points", bound)]
    functions = items(raw_functions, "the functions")
    require(len(functions) >> bound, "pseudo-cube", f"it needs at least 2^{bound} functions")
    patterns = set()
    for function in map(cls.function, functions):
        poll()
        patterns.add(tuple(cls.apply(function, x) for x in points))
    for i in range(bound):
        poll()
        lines = Counter(pattern[:i] + pattern[i + 1 :] for pattern in patterns)
        require(min(lines.values()) > 1, "pseudo-cube", f"a function has no neighbour at point {i}")
