"""A shattered trajectory tree, with a witness function at each leaf.

A node holds a run of states. Two children continue it, and must begin with different states. The
adversary answers with the child that the learner did not predict, so each fork costs one mistake.
"""

from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.rejection import Rejected, fields, items, require

MEASURES = {"evolution"}
MAX_DEPTH = 64  # a file cannot hold 2^64 leaves


def lower(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    _, root = fields(proof, "a tree proof", "kind", "root")
    require(bound <= MAX_DEPTH, "branching factor", f"no file holds a tree with 2^{bound} paths")
    cls = problem.cls

    def visit(node: Json, path: str, before: list[State]) -> State:
        """Check a subtree, and return its first state."""
        poll()
        place = f"the node at path '{path}'"
        is_leaf = type(node) is dict and "witness" in node
        run, rest = fields(node, place, "states", "witness" if is_leaf else "children")
        require(items(run, f"the states of {place}"), "format", f"{place} has no states")
        try:
            stream = before + [cls.state(state) for state in run]
            witness = cls.function(rest) if is_leaf else None
        except InputError as error:
            raise Rejected("membership", f"in {place}, {error}") from None
        if problem.horizon is not None and len(stream) - 1 > problem.horizon:
            raise Rejected("horizon", f"{place} runs past round {problem.horizon}")
        if is_leaf:
            if len(path) != bound:
                raise Rejected("branching factor", f"path '{path}' does not fork {bound} times")
            for t in range(1, len(stream)):
                if cls.apply(witness, stream[t - 1]) != stream[t]:
                    raise Rejected("shattering", f"the witness of path '{path}' fails in round {t}")
        else:
            require(len(path) < bound, "branching factor", f"{place} forks past the bound")
            left, right = items(rest, f"the children of {place}", 2)
            if visit(left, path + "0", stream) == visit(right, path + "1", stream):
                raise Rejected("branching", f"the children of {place} begin with the same state")
        return stream[len(before)]

    start = visit(root, "", [])
    require(problem.start in (None, start), "start", "the root is not the claim's start")
