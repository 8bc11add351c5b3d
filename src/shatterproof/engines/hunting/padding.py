"""A lower bound for a smaller class holds in a larger one if the new nodes can stay constant."""

import functools

from shatterproof.engines.evolution.trees import respelled
from shatterproof.engines.limits import spaces_obstacle
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, Vector


def fits(small: Weights | None, large: Weights | None) -> bool:
    if not (small and large and small.complete and large.complete):
        return False
    looser = small.signed <= large.signed and small.symmetric >= large.symmetric
    return looser and small.n <= large.n and small.degree <= large.degree


def padded_tree(proof: Json, source: FunctionClass, problem: Problem, poll: Poll) -> Json | None:
    """The source's tree in the problem's class, if it is found there."""
    cls, start = problem.cls, problem.start if type(problem.start) is tuple else None
    if fits(source.weights, cls.weights):
        return padded(proof, cls, start)
    if not cls.circuit and spaces_obstacle(problem):
        return None
    from shatterproof.engines.hunting.embedding.trees import embedded_tree

    try:
        return embedded_tree(proof, cls, start, poll)
    except TooLarge:
        return None


def padded(proof: Json, cls: FunctionClass, start: Vector | None) -> Json | None:
    """Where the weights fit, the new nodes stay off. None if the `start` is another."""
    n = cls.n

    @functools.cache
    def vector(entries: tuple[int, ...]) -> tuple[int, ...]:
        return entries + (0,) * (n - len(entries))

    def matrix(rows: Json) -> Json:
        return [vector(tuple(row)) for row in rows] + [vector(())] * (n - len(rows))

    first = tuple(proof["root"]["states"][0] if proof["kind"] == "tree" else proof["start"])
    if start not in (None, vector(first)):
        return None
    if proof["kind"] == "tree":
        return proof | {"root": respelled(proof["root"], lambda x: vector(tuple(x)), matrix)}
    if proof["kind"] == "rule-template":
        if "steps" in proof:  # the refutation is of other clauses
            return None
        cells = [(*divmod(place, len(first)), rest) for place, *rest in proof["entries"]]
        proof = proof | {"entries": [[i * n + j, *rest] for i, j, rest in cells]}
    return proof | {"start": vector(first)}


def rounds_of(proof: Json) -> int:
    """The horizon that a tree or a template needs."""

    def states(node: Json) -> int:
        return len(node["states"]) + max(map(states, node.get("children", ())), default=0)

    if proof["kind"] == "tree":
        return states(proof["root"]) - 1
    shown = proof["rounds"] if "rounds" in proof else [t for t, *_ in proof["free"]]
    return int(max(shown, default=0))
