"""The lower bound 0, which holds for every measure: none is ever negative."""

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, Value
from shatterproof_verify.rejection import fields, require

MEASURES = None


def lower(problem: Problem, bound: Value, proof: Json, poll: Poll) -> None:
    fields(proof, "a zero proof", "kind")
    require(bound == 0, "missing proof", f"nothing proves the lower bound {bound}")
