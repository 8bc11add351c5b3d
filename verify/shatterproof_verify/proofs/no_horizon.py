"""An upper bound with no horizon holds at every horizon.

No loss is negative, so the same learner pays no more in a game that stops sooner. A regret may
fall, but it has no game without a horizon.
"""

from dataclasses import replace

from shatterproof_model.games import MEASURES as EVERY_MEASURE
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, Value
from shatterproof_verify.flat import Effort
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import fields, require

MEASURES = None
USES_EFFORT = True


def upper(problem: Problem, bound: Value, proof: Json, poll: Poll, effort: Effort) -> None:
    _, within = fields(proof, "a no-horizon proof", "kind", "within")
    require(problem.horizon is not None, "proof kind", "the claim has no horizon to lift")
    endless = not EVERY_MEASURE[problem.measure].needs_horizon
    require(endless, "proof kind", f"{problem.measure} has no value without a horizon")
    check_side(replace(problem, horizon=None), "upper", bound, within, poll, effort)
