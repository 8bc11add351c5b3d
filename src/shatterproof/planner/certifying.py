"""Run an engine, have the checker judge its proofs, and save the certificate."""

import contextlib
import json
import time
from collections.abc import Callable
from pathlib import Path

from shatterproof.planner.plan import Plan
from shatterproof.report.results import Interrupted, Result
from shatterproof.runtime.bounds import Bounds, EngineFault
from shatterproof.runtime.output import json_bytes, write_bytes
from shatterproof.runtime.run import GRACE_SECONDS, Run, Stop
from shatterproof_model.errors import TooLarge
from shatterproof_model.terms import Json
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.files import MAX_BYTES
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rules import Rejected


def certified_result(
    plan: Plan, work: Callable[[], None], run: Run, path: Path | None = None
) -> Result:
    """Call `work`, which improves the plan's bounds until it is done, stopped or interrupted."""
    bounds = plan.bounds
    began, positions, interrupted = time.monotonic(), run.positions, False
    try:
        work()
    except Stop:
        pass
    except KeyboardInterrupt:
        interrupted = True

    data = _within_size_limit(bounds)
    certificate = json.loads(data)
    certified: list[str] = []
    checking = Run(GRACE_SECONDS + (time.monotonic() if interrupted else run.deadline))
    try:
        with contextlib.suppress(Stop):
            _check(certificate, bounds, checking, certified)
    except KeyboardInterrupt:
        interrupted = True
    if path is not None:
        write_bytes(path, data)

    seconds, visited = time.monotonic() - began, run.positions - positions
    result = Result(
        bounds.problem,
        bounds.lower,
        bounds.upper,
        certified,
        plan.engine,
        dict(bounds.methods),
        seconds,
        visited,
        certificate,
        path,
    )
    if interrupted:
        raise Interrupted(result)
    return result


def certificate_of(bounds: Bounds) -> Json:
    proved, proofs = (dict(sorted(sides.items())) for sides in (bounds.proved, bounds.proofs))
    return Certificate(bounds.problem, proved, proofs).to_json()


def _within_size_limit(bounds: Bounds) -> bytes:
    """A proof that the checker would refuse to read stays out of the claim."""
    while len(data := json_bytes(certificate_of(bounds))) > MAX_BYTES and bounds.proofs:
        side = max(bounds.proofs, key=lambda side: len(json_bytes(bounds.proofs[side])))
        del bounds.proofs[side], bounds.proved[side]
    return data


def _check(raw: Json, bounds: Bounds, run: Run, certified: list[str]) -> None:
    if not bounds.proofs:
        return
    try:
        certificate = Certificate.from_json(raw)
        for side, bound in certificate.bounds.items():
            with contextlib.suppress(TooLarge):
                check_side(certificate.problem, side, bound, certificate.proofs[side], run.poll)
                if bound == getattr(bounds, side):
                    certified.append(side)
    except Rejected as rejection:
        raise EngineFault(f"the checker rejected an engine's proof: {rejection}") from None
