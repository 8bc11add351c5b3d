"""Run an engine, have the checker judge its proofs, and save the certificate."""

import contextlib
import json
import math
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
from shatterproof.runtime.run import GRACE_SECONDS, Interrupted, Run, Stop
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.terms import Json
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.files import MAX_BYTES
from shatterproof_verify.flat import Effort, duration
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.shell.console import is_out_of_memory

PATIENCE_SECONDS = 60.0
SAMPLE_SECONDS = 4.0  # of a check, before its pace is believed


def certified_result(
    plan: Plan,
    work: Callable[[], None],
    run: Run,
    path: Path | None = None,
    proof_limit: int | None = None,
) -> Result:
    """Call `work`, which improves the plan's bounds until it is done or something ends it.

    A long check is made if it would end within a minute, or if the work was within `proof_limit`.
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
    patience = _patience(proof_limit, run.positions - positions, path)
    late = _attempt(
        lambda: _check(certificate, bounds, checking, patience), checking, "the checker"
    )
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


def _patience(proof_limit: int | None, positions: int, path: Path | None) -> float:
    """The seconds that a long check may take. Only a proof to be saved is made past the limit."""
    if proof_limit is None:
        return PATIENCE_SECONDS
    return math.inf if proof_limit and (path is None or positions <= proof_limit) else 0


def _check(raw: Json, bounds: Bounds, run: Run, patience: float) -> None:
    """What takes no time goes first."""
    sides = [side for side, bound in bounds.proved.items() if bounds.accepted.get(side) != bound]
    if not sides:
        return
    with faulting():
        certificate = Certificate.from_json(raw)
        for side in sorted(sides, key=lambda side: _takes_time(bounds.proofs[side])):
            if not _may_be_long(side, bounds.proofs[side]):
                _check_within(math.inf, certificate, side, bounds, run)
            elif patience:
                _check_within(patience, certificate, side, bounds, run)


def _check_within(
    patience: float, certificate: Certificate, side: str, bounds: Bounds, run: Run
) -> None:
    """Give up as soon as the rest of the check is expected to take longer."""
    bound, effort = certificate.bounds[side], Effort(run.jobs)

    def poll() -> None:
        run.poll()
        if (spent := time.monotonic() - effort.began) > SAMPLE_SECONDS:
            expected = effort.expected_seconds
            if (spent if expected is None else expected - spent) > patience:
                raise Stop

    bounds.checking = side, lambda: effort.progress
    try:
        with contextlib.suppress(TooLarge):
            check_side(certificate.problem, side, bound, certificate.proofs[side], poll, effort)
            bounds.accepted[side] = bound
    except Stop:
        spent, expected = time.monotonic() - effort.began, effort.expected_seconds
        time_needed = f"about {duration(expected)}" if expected else f"over {duration(spent)}"
        bounds.unchecked[side] = time_needed
        run.poll()
    finally:
        bounds.checking = None


def _may_be_long(side: str, proof: Json) -> bool:
    """Whether the checker must search. Otherwise its time goes with the size of the proof."""
    return _takes_time(proof) and (side == "upper" or proof["kind"] in ("strategy", "induction"))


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
