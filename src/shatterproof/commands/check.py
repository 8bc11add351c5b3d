"""`check`: does a claim such as `C <= 3*n` hold over a range of classes?"""

import time
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

from shatterproof.claims.cases import Case, Shared
from shatterproof.claims.census.goal import Goal
from shatterproof.claims.census.survey import SHRINKING_SECONDS, Survey
from shatterproof.claims.claim import Claim, measure_of, parse_claim
from shatterproof.claims.deciding import DEFAULT_TIMEOUT, decide, select
from shatterproof.claims.quantities import Measured
from shatterproof.claims.subjects import Setting
from shatterproof.claims.verdicts import Check, CheckInterrupted
from shatterproof.commands.every import check_all, resources
from shatterproof.inputs.every import sizes_of
from shatterproof.inputs.names import ClassLike, HorizonLike, get_problems
from shatterproof.runtime.output import PathLike, file_name, writable
from shatterproof.runtime.run import Progress, Run, deadline_after, reading_until, usable_cores
from shatterproof_model.errors import InputError, brief
from shatterproof_model.games import MEASURES, OPTIONS


def check(
    claim: str | Claim,
    cls: ClassLike,
    *,
    horizon: HorizonLike = None,
    where: str | Claim | None = None,
    start: Any = None,
    timeout: float | None = None,
    jobs: int | None = None,
    output: PathLike | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    **game: Any,
) -> Check:
    """Test a claim on a class or a range. The folder `output` gets the certificates.

    Only cases that meet the condition `where` count. Any other keyword is an option of the games.
    The executor, scheduler, checkpoint and seed serve a range of `all:`.
    """
    began, deadline = (
        time.monotonic(),
        deadline_after(DEFAULT_TIMEOUT if timeout is None else timeout),
    )
    run = Run(deadline, usable_cores() if jobs is None else jobs, executor)
    claim, condition = parse_claim(claim), None if where is None else parse_claim(where)
    setting = Setting(start, {k: v for k, v in game.items() if v is not None and v is not False})
    measure = first_measure(
        [*claim.names, *(condition.names if condition else ())], horizon, setting
    )
    if sizes := sizes_of(cls):
        goal = Goal(claim, condition, measure, horizon, setting)
        patience = SHRINKING_SECONDS if timeout is None else timeout
        with resources(goal, run, scheduler, checkpoint) as journal:
            return check_all(Survey(goal, sizes, run, journal, seed), patience, output)
    if executor or scheduler or checkpoint:
        raise InputError("check takes a cluster or a checkpoint only over all:")
    problems = get_problems(cls, measure, horizon, poll=reading_until(deadline))
    places = [(problem.cls, problem.horizon) for problem in problems]
    shared: Shared = {}
    conditions = [Case(condition, *place, shared, setting) for place in places if condition]
    cases: list[Case] = []
    omission, interrupted = None, False
    if output is not None:
        writable(Path(output, "certificate.json"))
    try:
        if conditions:
            omission = select(conditions, run, progress)
            places = [(case.cls, case.horizon) for case in conditions if case.verdict == "holds"]
        cases = [Case(claim, *place, shared, setting) for place in places]
        decide(cases, run, progress)
    except KeyboardInterrupt:
        interrupted = True
    measured = [quantity for quantity in shared.values() if isinstance(quantity, Measured)]
    if output is not None:
        closing = replace(run, deadline=time.monotonic()) if interrupted else run
        for quantity in measured:
            if any(quantity.limits("proved")):
                quantity.certify(closing)
    result = Check(claim, cases, time.monotonic() - began, conditions, omission)
    try:
        for quantity in measured if output is not None else ():
            quantity.save(Path(output or "", file_name(quantity.bounds.problem)))
    except InputError as error:
        vars(error)["result"] = result  # so that the verdict is not lost with the file
        raise
    if interrupted:
        raise CheckInterrupted(result)
    return result


def first_measure(names: list[str], horizon: HorizonLike, setting: Setting) -> str:
    """The measure under which to read the classes. What no name has a use for is refused."""
    used = [found[0] for name in names if (found := measure_of(name))]
    if horizon is not None and "T" not in names and not any(MEASURES[m].timed for m in used):
        raise InputError("nothing in the claim depends on the horizon")
    dynamical = any(MEASURES[measure].dynamical for measure in used)
    if setting.start is not None and not dynamical:
        raise InputError("nothing in the claim depends on the start")
    for name in setting.game:
        if (
            name not in OPTIONS
            or not OPTIONS[name].change
            or set(used).isdisjoint(OPTIONS[name].measures)
        ):
            raise InputError(f"nothing in the claim takes the option {brief(name)}")
    return "evolution" if dynamical or horizon is not None else "littlestone"
