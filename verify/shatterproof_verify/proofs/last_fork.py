"""No stream forks after round T, so a bound on C_T is a bound at every horizon.

The state T + 1 rounds before a later fork would be a start from which two members agree for T
rounds and then differ. An LRAT proof shows that there is no such start.
"""

from dataclasses import replace

from shatterproof_encodings import plain_forks
from shatterproof_model.errors import brief
from shatterproof_model.problem import MAX_HORIZON, Problem
from shatterproof_model.terms import Json, Poll
from shatterproof_verify.lrat import check_refutation
from shatterproof_verify.proofs import check_side
from shatterproof_verify.proofs.refutation import ENCODINGS, FIRST_ENCODING, limit_size
from shatterproof_verify.rejection import fields, items, require, whole

MEASURES = {"evolution"}


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    names = "kind", "encoding", "round", "steps", "within"
    _, encoding, last, steps, within = fields(proof, "a last-fork proof", *names)
    require(encoding in ENCODINGS, "format", f"the encoding {brief(encoding)} is unknown")
    require(problem.cls.state_count, "proof kind", "a last fork needs a finite class")
    whole(last, "the last round", MAX_HORIZON if problem.horizon is None else problem.horizon)
    nested = type(within) is dict and within.get("kind") in ("last-fork", "no-horizon", "parts")
    require(not nested, "format", "a last-fork proof holds a proof of another kind")
    limit_size(coding := problem.cls.coding, 2, last + 1)
    if encoding == FIRST_ENCODING:
        from shatterproof_encodings.forks import late_fork

        clauses = late_fork(coding, last, poll).clauses
    else:
        clauses = plain_forks.late_fork(coding, last, poll).clauses
    check_refutation(clauses, items(steps, "the steps"), poll)
    check_side(replace(problem, horizon=last), "upper", bound, within, poll)
