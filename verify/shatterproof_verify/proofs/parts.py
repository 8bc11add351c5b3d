"""A wiring falls into parts with no edge between them, so its bound is the sum of theirs.

The learner predicts each part by that part's learner. A mistake is then a mistake in some part.
"""

from dataclasses import replace

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, vector
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import Rejected, fields, items, require, whole

MEASURES = {"evolution"}


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    cls = problem.cls
    if cls.weights is None or (edges := cls.weights.edges) is None:
        raise Rejected("proof kind", "parts need a wiring")
    listed = items(fields(proof, "a parts proof", "kind", "parts")[1], "the parts")
    parts = [fields(part, "a part", "nodes", "upper", "proof") for part in listed]
    every = [whole(i, "a node") for nodes, _, _ in parts for i in items(nodes, "a part's nodes")]
    require(sorted(every) == list(range(cls.n)), "parts", "each node must be in one part")
    total = sum(whole(most, "a part's bound") for _, most, _ in parts)
    require(total <= bound, "parts", f"their bounds sum to {total}, not {bound}")
    for nodes, most, inner in parts:
        inside = set(nodes)
        require(all(edges[i].keys() <= inside for i in nodes), "parts", "an edge joins two parts")
        nested = type(inner) is dict and inner.get("kind") == "parts"
        require(not nested, "format", "a part's proof must be of another kind")
        start = problem.start and tuple(vector(problem.start)[i] for i in nodes)
        check_side(replace(problem, cls=cls.part(nodes), start=start), "upper", most, inner, poll)
