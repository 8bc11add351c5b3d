"""`check`: does a claim such as `C <= 3*n` hold over a range of classes?"""

import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from shatterproof.claims.cases import Case, Shared
from shatterproof.claims.claim import Claim, measure_of, parse_claim
from shatterproof.claims.deciding import DEFAULT_TIMEOUT, decide
from shatterproof.claims.quantities import Measured
from shatterproof.claims.verdicts import Check, CheckInterrupted
from shatterproof.inputs.names import ClassLike, HorizonLike, get_problems
from shatterproof.runtime.output import PathLike, file_name, writable
from shatterproof.runtime.run import Progress, Run, deadline_after, reading_until, usable_cores
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError
from shatterproof_model.games import MEASURES


def check(
    claim: str | Claim,
    cls: ClassLike,
    *,
    horizon: HorizonLike = None,
    timeout: float | None = None,
    jobs: int | None = None,
    output: PathLike | None = None,
    progress: Progress | None = None,
) -> Check:
    """Test a claim on a class or a range. The folder `output` gets the certificates."""
    deadline = deadline_after(DEFAULT_TIMEOUT if timeout is None else timeout)
    run = Run(deadline, usable_cores() if jobs is None else jobs)
    claim = parse_claim(claim)
    measures = [MEASURES[found[0]] for name in claim.names if (found := measure_of(name))]
    if horizon is not None and "T" not in claim.names and not any(m.timed for m in measures):
        raise InputError("nothing in the claim depends on the horizon")
    dynamical = horizon is not None or any(measure.dynamical for measure in measures)
    measure = "evolution" if dynamical else "littlestone"
    problems = get_problems(cls, measure, horizon, poll=reading_until(deadline))
    return check_cases(claim, [(p.cls, p.horizon) for p in problems], run, output, progress)


def check_cases(
    claim: str | Claim,
    classes: Iterable[tuple[FunctionClass, int | None]],
    run: Run,
    output: PathLike | None = None,
    progress: Progress | None = None,
) -> Check:
    """Test a claim on pairs of a class and a horizon, smallest first."""
    began, claim, interrupted = time.monotonic(), parse_claim(claim), False
    shared: Shared = {}
    cases = [Case(claim, cls, horizon, shared) for cls, horizon in classes]
    measured = [quantity for quantity in shared.values() if isinstance(quantity, Measured)]
    if output is not None and measured:
        writable(Path(output, file_name(measured[0].bounds.problem)))
    try:
        decide(cases, run, progress)
    except KeyboardInterrupt:
        interrupted = True
    if output is not None:
        closing = replace(run, deadline=time.monotonic()) if interrupted else run
        for quantity in measured:
            if any(quantity.limits("proved")):
                quantity.certify(closing)
            quantity.save(Path(output, file_name(quantity.bounds.problem)))
    result = Check(claim, cases, time.monotonic() - began)
    if interrupted:
        raise CheckInterrupted(result)
    return result
