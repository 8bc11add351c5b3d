"""`explain`: a certificate's class, claim and proofs in words, fit for an appendix."""

from shatterproof.explaining.claim import claim_blocks, class_blocks
from shatterproof.explaining.document import Block, Explanation
from shatterproof.explaining.proofs import grounds, told
from shatterproof.planner.certificates import CertificateLike, certificate_data
from shatterproof.runtime.foreign import foreign_code
from shatterproof.words.titles import title
from shatterproof_model.resources import deadline_after, job_count
from shatterproof_verify.certificate import SIDES, Certificate
from shatterproof_verify.checker import Watch, check
from shatterproof_verify.rejection import Rejected

PLAYERS = {"lower": "the adversary", "upper": "the learner"}
TRUST = (
    "The checker needs only Python's standard library, though numba may compile a long check. It "
    "shares the definitions of the class and the game with the engines that found the proofs, but "
    "none of their searches. To run it again, give the certificate to “shatterproof verify”."
)


def explain(
    certificate: CertificateLike, *, timeout: float | None = None, jobs: int | None = None
) -> Explanation:
    """Check a certificate and put it into words, or raise Rejected.

    A side that is not checked within the timeout is said to be so, and is not explained.
    """
    watch = Watch(deadline_after(timeout), job_count(jobs))
    with foreign_code(watch.deadline, "the certificate was being read"):
        data = certificate_data(certificate)
        claimed = Certificate.from_json(data).labelled()
    problem, bounds, accepted = claimed.problem, claimed.bounds, []
    for side in bounds:
        if verdict := check(data, side, watch):
            accepted.append(side)
        elif not verdict.timed_out:
            raise Rejected(*str(verdict.reason).split(": ", 1))
    lower, upper = map(bounds.get, SIDES)
    sections: dict[str, list[Block]] = {
        "The class": [*class_blocks(problem.cls)],
        "The claim": [*claim_blocks(problem, lower, upper)],
    }
    rests = []
    for side in SIDES:
        if side in accepted:
            player = f": {PLAYERS[side]}" if problem.is_game else ""
            proof = claimed.proofs[side]
            sections[f"The {side} bound{player}"] = [*told(problem, side, bounds[side], proof)]
            done = "; it ".join(grounds(side, proof))
            rests.append(f"The {side} bound, {bounds[side]}, is verified. The checker {done}.")
        elif side in bounds:
            rests.append(f"The {side} bound, {bounds[side]}, is not verified: time ran out.")
        else:
            rests.append(f"The certificate claims no {side} bound.")
    sections["What each side rests on"] = [rests, TRUST]
    verified = len(accepted) == len(bounds)
    heading = ("Not verified: " if not verified else "") + title(problem, lower, upper)
    return Explanation(heading, sections, verified)
