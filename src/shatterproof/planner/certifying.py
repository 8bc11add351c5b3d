"""Run an engine, have the checker judge its proofs, and save the certificate."""

import contextlib
import json
import time
import warnings
from collections.abc import Callable
from pathlib import Path

from shatterproof.planner.judging import faulting
from shatterproof.planner.plan import Plan
from shatterproof.planner.saving import save_certificate
from shatterproof.report.results import Result
from shatterproof.runtime.bounds import Bounds, EngineFault
from shatterproof.runtime.output import json_bytes
from shatterproof.runtime.run import GRACE_SECONDS, Interrupted, Run
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.terms import Json
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.files import MAX_BYTES
from shatterproof_verify.flat import Effort
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.shell.console import is_out_of_memory


def certified_result(
    plan: Plan, work: Callable[[], None], run: Run, path: Path | None = None
) -> Result:
    """Call `work`, which improves the plan's bounds until it is done or something ends it.

    Bad input, a wrong adversary and an engine's fault give no result.
    Any other exception carries it, as `result`.
    """
    bounds, began, positions = plan.bounds, time.monotonic(), run.positions
    ending = _attempt(work, run, "the work")
    hurried = path is None and bounds.problem.cls.is_data and run.seconds_left < GRACE_SECONDS
    try:
        certificate = _as_if_read(bounds, hurried)
    except KeyboardInterrupt as interrupt:  # a large proof takes seconds
        ending, certificate = interrupt, _as_if_read(bounds, hurried)
    checking = Run(GRACE_SECONDS + (time.monotonic() if ending else run.deadline), run.jobs)
    late = _attempt(lambda: _check(certificate, bounds, checking), checking, "the checker")
    ending, saved = ending or late, None
    try:
        if path is not None:
            save_certificate(path, certificate, bounds, checking)
            saved = path
    except (InputError, KeyboardInterrupt) as error:
        ending = error
    seconds, visited = time.monotonic() - began, run.positions - positions
    result = _result(plan, certificate, seconds, visited, saved)
    if isinstance(ending, KeyboardInterrupt):
        raise Interrupted(result)
    if ending:
        vars(ending)["result"] = result
        raise ending
    return result


def unstarted_result(plan: Plan) -> Result:
    """The bound 0. It is not saved, so that it replaces no earlier certificate."""
    bounds, plan.engine = plan.bounds, "none"
    check_side(bounds.problem, "lower", 0, bounds.proofs["lower"], lambda: None)
    bounds.accepted["lower"] = 0
    return _result(plan, certificate_of(bounds), 0, 0, None)


def certificate_of(bounds: Bounds) -> Json:
    proved, proofs = (dict(sorted(sides.items())) for sides in (bounds.proved, bounds.proofs))
    return Certificate(bounds.problem, proved, proofs).to_json()


def _attempt(work: Callable[[], None], run: Run, name: str) -> BaseException | None:
    """The exception to raise once the bounds are safe, if any."""
    try:
        with run.until_stopped():
            work()
    except (InputError, EngineFault, Rejected):
        raise
    except (KeyboardInterrupt, Exception) as error:
        if not is_out_of_memory(error):
            return error
        warnings.warn(f"memory ran out, so {name} stopped early", stacklevel=1)
    return None


def _as_if_read(bounds: Bounds, hurried: bool) -> Json:
    """The certificate, as a file would give it back, less any proof that is too large to read.

    If `hurried`, the class is passed as it is: it was read from JSON values, and may take seconds.
    """
    while bounds.proofs:
        with contextlib.suppress(MemoryError):
            certificate = certificate_of(bounds)
            kept = {"class": certificate["claim"]["class"]} if hurried else {}
            certificate["claim"] |= dict.fromkeys(kept)
            if len(data := json_bytes(certificate)) <= MAX_BYTES:
                (certificate := json.loads(data))["claim"] |= kept
                return certificate
        side = max(bounds.proofs, key=lambda side: _size(bounds.proofs[side]))
        del bounds.proofs[side], bounds.proved[side]
    return certificate_of(bounds)


def _size(proof: Json) -> int:
    try:
        return len(json_bytes(proof))
    except MemoryError:
        return MAX_BYTES


def _check(raw: Json, bounds: Bounds, run: Run) -> None:
    """A lemma or an unguided strategy goes first, since it takes no time."""
    sides = [side for side, bound in bounds.proved.items() if bounds.accepted.get(side) != bound]
    if not sides:
        return
    with faulting():
        certificate = Certificate.from_json(raw)
        for side in sorted(sides, key=lambda side: _takes_time(bounds.proofs[side])):
            bound, proof = certificate.bounds[side], certificate.proofs[side]
            with contextlib.suppress(TooLarge):
                check_side(certificate.problem, side, bound, proof, run.poll, Effort(run.jobs))
                bounds.accepted[side] = bound


def _takes_time(proof: Json) -> bool:
    return bool(proof["kind"] != "lemma" and proof.get("nodes") != [])


def _result(
    plan: Plan, certificate: Json, seconds: float, positions: int, path: Path | None
) -> Result:
    bounds = plan.bounds
    verified = (
        side
        for side, bound in bounds.proved.items()
        if bounds.accepted.get(side) == bound == getattr(bounds, side)
    )
    return Result(
        bounds.problem,
        bounds.lower,
        bounds.upper,
        sorted(verified),
        plan.engine,
        dict(bounds.methods),
        seconds,
        positions,
        certificate,
        path,
        *bounds.tested or (),
    )
