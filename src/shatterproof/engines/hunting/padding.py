"""A lower bound for threshold networks holds with more nodes too: the new ones stay off."""

import functools

from shatterproof.engines.evolution.trees import respelled
from shatterproof.runtime.bounds import Bounds
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.terms import Json


def inherit(bounds: Bounds, earlier: Bounds) -> None:
    """Take over the lower bound of the case before in a range, if it is better and applies."""
    a, b, proof = earlier.problem, bounds.problem, earlier.proofs.get("lower")
    if earlier.proved.get("lower", 0) <= bounds.lower or (a.horizon or 0) > (b.horizon or 0):
        return
    if a.cls is b.cls:
        bounds.raise_lower(earlier.proved["lower"], proof)
    elif _fits(a.cls.weights, b.cls.weights):
        bounds.raise_lower(earlier.proved["lower"], padded(proof, b.cls))


def _fits(small: Weights | None, large: Weights | None) -> bool:
    if not (small and large and small.complete and large.complete):
        return False
    looser = small.signed <= large.signed and small.symmetric >= large.symmetric
    return looser and small.n <= large.n and small.degree <= large.degree


def padded(proof: Json, cls: FunctionClass) -> Json:
    """A tree or a template, on the nodes of `cls`."""
    n = cls.n

    @functools.cache
    def vector(entries: tuple[int, ...]) -> tuple[int, ...]:
        return entries + (0,) * (n - len(entries))

    def matrix(rows: Json) -> Json:
        return [vector(tuple(row)) for row in rows] + [vector(())] * (n - len(rows))

    if proof["kind"] == "template":
        return proof | {"start": vector(tuple(proof["start"]))}
    return proof | {"root": respelled(proof["root"], lambda x: vector(tuple(x)), matrix)}
