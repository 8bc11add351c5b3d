"""A shattered Littlestone tree, as rows [point, left label, right label] in preorder.

If the nodes of each level are all alike, one row may stand for each level.
"""

import itertools

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.rejection import fields, items, require

MEASURES = {"littlestone"}


def lower(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    field = "levels" if "levels" in proof else "nodes"
    rows = items(fields(proof, "a Littlestone tree", "kind", field)[1], f"the {field}")
    (_check_levels if field == "levels" else _check_nodes)(problem.cls, bound, rows, poll)


def _fork(cls: FunctionClass, row: Json, place: str) -> tuple[State, list[State]]:
    point, left, right = items(row, place, 3)
    x, labels = cls.state(point), [cls.label(right), cls.label(left)]
    require(labels[0] != labels[1], "branching", f"the labels of {place} are equal")
    return x, labels


def _check_nodes(cls: FunctionClass, bound: int, rows: list[Json], poll: Poll) -> None:
    complete = bound == len(rows).bit_length() and len(rows) + 1 == 1 << bound
    require(complete, "depth", f"a complete tree of depth {bound} has 2^{bound} - 1 nodes")
    spaces = cls.distinct_spaces(poll)
    pending = [(spaces.everything, 1)]
    for number, row in enumerate(rows):
        poll()
        space, depth = pending.pop()
        x, labels = _fork(cls, row, f"node {number}")
        for y in labels:
            part = spaces.narrow(space, x, y)
            require(part is not None, "shattering", f"no function fits an edge of node {number}")
            if depth < bound:
                pending.append((part, depth + 1))


def _check_levels(cls: FunctionClass, bound: int, rows: list[Json], poll: Poll) -> None:
    """The members that keep to the listed labels must show all 2^bound patterns of them."""
    require(len(rows) == bound > 0, "depth", f"a tree of depth {bound} has {bound} levels")
    spaces = cls.distinct_spaces(poll)
    fitting, choices = spaces.everything, []
    require(type(fitting) is int, "format", "levels need members that are listed")
    require(fitting.bit_count() >> bound, "shattering", "the class has too few members")
    for number, row in enumerate(rows):
        poll()
        x, labels = _fork(cls, row, f"level {number}")
        one, other = (spaces.narrow(spaces.everything, x, y) or 0 for y in labels)
        fitting &= one | other
        choices.append(one)
    lanes = spaces.everything.bit_length()
    fits, *digits = (f"{mask:0{lanes}b}" for mask in (fitting, *choices))
    patterns = set(itertools.compress(zip(*digits, strict=True), map(int, fits)))
    require(len(patterns) >> bound, "shattering", "no function fits some path of the tree")
