"""A shattered Littlestone tree, as rows [point, left label, right label] in preorder."""

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll
from shatterproof_verify.rules import fields, items, require

MEASURES = {"littlestone"}


def lower(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    rows = items(fields(proof, "a Littlestone tree", "kind", "nodes")[1], "the nodes")
    complete = bound == len(rows).bit_length() and len(rows) + 1 == 1 << bound
    require(complete, "depth", f"a complete tree of depth {bound} has 2^{bound} - 1 nodes")
    cls, spaces = problem.cls, problem.cls.distinct_spaces(poll)
    pending = [(spaces.everything, 1)]
    for number, row in enumerate(rows):
        poll()
        space, depth = pending.pop()
        point, left, right = items(row, f"node {number}", 3)
        x, labels = cls.state(point), [cls.label(right), cls.label(left)]
        require(labels[0] != labels[1], "branching", f"the labels of node {number} are equal")
        for y in labels:
            part = spaces.narrow(space, x, y)
            require(part is not None, "shattering", f"no function fits an edge of node {number}")
            if depth < bound:
                pending.append((part, depth + 1))
