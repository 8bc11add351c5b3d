"""Bounds on the Evolution dimension, the largest d with C_d >= gamma * d, from bounds on C.

A step {"horizon", "mistakes", "proof"} is a bound on C at that horizon, with its own proof.
"""

import math
from dataclasses import replace

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import fields, items, require, whole

MEASURES = {"evolution-dimension"}


def check_step(problem: Problem, side: str, step: Json, poll: Poll) -> tuple[float, int]:
    """Return the step's horizon, and the largest d with gamma * d at most its bound."""
    horizon, mistakes, proof = fields(step, "a step", "horizon", "mistakes", "proof")
    timed = replace(problem, measure="evolution", horizon=horizon, options=())
    check_side(timed, side, whole(mistakes, "a step's mistakes"), proof, poll)
    assert problem.gamma is not None
    return math.inf if horizon is None else horizon, mistakes // problem.gamma


def lower(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    """C_d never falls as d grows."""
    [step] = items(fields(proof, "a scale proof", "kind", "steps")[1], "the steps", 1)
    horizon, depth = check_step(problem, "lower", step, poll)
    require(horizon <= bound <= depth, "scale", f"the step does not reach gamma * {bound} in time")


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    """C_h <= c rules out every depth d with c / gamma < d <= h. Also C_d <= d."""
    assert problem.gamma is not None
    deepest = 0 if problem.gamma > 1 else math.inf
    for step in items(fields(proof, "a scale proof", "kind", "steps")[1], "the steps"):
        horizon, depth = check_step(problem, "upper", step, poll)
        require(deepest <= horizon, "scale", f"no step covers the depths just above {horizon}")
        deepest = min(deepest, depth)
    require(deepest <= bound, "scale", f"the steps leave depths above {bound} open")
