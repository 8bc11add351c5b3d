"""`check`: does a claim such as `C <= 3*n` hold over a range of classes?"""

import time
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

from shatterproof.claims.cases import Case, Shared
from shatterproof.claims.census.goal import Goal
from shatterproof.claims.census.survey import SHRINKING_SECONDS, Survey
from shatterproof.claims.census.tallies import resources
from shatterproof.claims.census.verdicts import Census
from shatterproof.claims.claim import Claim, parse_claim
from shatterproof.claims.deciding import DEFAULT_TIMEOUT, decide, select
from shatterproof.claims.quantities import Measured
from shatterproof.claims.subjects import Setting, first_measure
from shatterproof.claims.verdicts import Check, CheckInterrupted
from shatterproof.inputs.every import sizes_of
from shatterproof.inputs.names import ClassLike, HorizonLike, given_options
from shatterproof.planner.reading import read_problems
from shatterproof.runtime.output import PathLike, file_names, prepare_folder
from shatterproof.runtime.run import Progress, Run
from shatterproof_model.errors import InputError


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
    began = time.monotonic()
    run = Run.within(DEFAULT_TIMEOUT if timeout is None else timeout, jobs, executor)
    claim, condition = parse_claim(claim), None if where is None else parse_claim(where)
    setting = Setting(start, given_options(game))
    measure = first_measure([claim, condition], horizon, setting)
    if sizes := sizes_of(cls):
        goal = Goal(claim, condition, measure, horizon, setting)
        patience = SHRINKING_SECONDS if timeout is None else timeout
        with resources(goal, run, scheduler, checkpoint) as journal:
            return _check_all(Survey(goal, sizes, run, journal, seed), patience, output)
    if executor or scheduler or checkpoint:
        raise InputError("check takes a cluster or a checkpoint only over all:")
    problems = read_problems(run.deadline, cls, measure, horizon)
    places = [(problem.cls, problem.horizon) for problem in problems]
    shared: Shared = {}
    conditions = [Case(condition, *place, shared, setting) for place in places if condition]
    cases: list[Case] = []
    omission, interrupted = None, False
    prepare_folder(output)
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

    def save(folder: PathLike) -> None:
        names = file_names([quantity.problem for quantity in measured])
        for quantity, name in zip(measured, names, strict=True):
            quantity.save(Path(folder, name))

    return _concluded(result, save, output, interrupted)


def _check_all(survey: Survey, patience: float, output: PathLike | None) -> Check:
    prepare_folder(output)
    interrupted = False
    try:
        survey.work(patience)
    except KeyboardInterrupt:
        interrupted = True
    census = Census(survey)
    return _concluded(census, census.save_counterexample, output, interrupted)


def _concluded(
    result: Check, save: Callable[[PathLike], None], output: PathLike | None, interrupted: bool
) -> Check:
    """Neither a file that cannot be written nor Ctrl-C loses the verdict."""
    try:
        if output is not None:
            save(output)
    except InputError as error:
        vars(error)["result"] = result
        raise
    if interrupted:
        raise CheckInterrupted(result)
    return result
