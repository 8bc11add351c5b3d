"""`check`: does a claim such as `C <= 3*n` hold over a range of classes?"""

import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from shatterproof.claims.all_classes.checkpoints import resources
from shatterproof.claims.all_classes.goal import Goal
from shatterproof.claims.all_classes.survey import SHRINKING_SECONDS, Survey
from shatterproof.claims.all_classes.verdicts import Census
from shatterproof.claims.cases import Case, Shared
from shatterproof.claims.claim import Claim, parse_claim
from shatterproof.claims.deciding import DEFAULT_TIMEOUT, decide, select
from shatterproof.claims.quantities import Measured
from shatterproof.claims.subjects import Setting, first_measure
from shatterproof.claims.verdicts import Check
from shatterproof.inputs.adversary import AdversaryLike, Maker
from shatterproof.inputs.every import sizes_of
from shatterproof.inputs.names import (
    ClassLike,
    HorizonLike,
    games_of,
    get_problems,
    given_options,
    is_range,
    parts_of,
)
from shatterproof.inputs.ranges import check_case_count
from shatterproof.numerals import counted
from shatterproof.planner.reading import left_out, read_adversary
from shatterproof.runtime.foreign import foreign_code
from shatterproof.runtime.output import OutputPaths, PathLike, prepare_folder, writable
from shatterproof.runtime.run import GRACE_SECONDS, Interrupted, Progress, Run
from shatterproof.runtime.signatures import with_game_keywords
from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem
from shatterproof_model.resources import Stop, alarm

T = TypeVar("T")
CHEAP_SECONDS = 0.1  # of search for one certificate
READING_SHARE = 0.75  # of the time, so that some is left for the classes that were read


@with_game_keywords
def check(
    claim: str | Claim,
    cls: ClassLike,
    *,
    horizon: HorizonLike = None,
    where: str | Claim | None = None,
    start: Any = None,
    adversary: AdversaryLike | None = None,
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

    Only cases that meet the condition `where` count.
    The executor, scheduler, checkpoint and seed serve a range of `all:`.
    """
    began = time.monotonic()
    run = Run.within(DEFAULT_TIMEOUT if timeout is None else timeout, jobs, executor)
    claim, condition = parse_claim(claim), None if where is None else parse_claim(where)
    setting = Setting(start, given_options(game))
    measure = first_measure([claim, condition], horizon, setting)
    maker = read_adversary(run.deadline, adversary)
    if sizes := sizes_of(cls):
        if maker:
            raise InputError("an adversary is for one class or family, and not for all:")
        if is_range("", None, **setting.game):
            raise InputError("over all:, a game's option takes one value and not a range")
        goal = Goal(claim, condition, measure, horizon, setting)
        patience = SHRINKING_SECONDS if timeout is None else timeout
        with resources(goal, sizes, run, scheduler, checkpoint) as journal:
            return _check_all(Survey(goal, sizes, run, journal, seed), patience, output)
    if executor or scheduler or checkpoint:
        raise InputError("check takes a cluster or a checkpoint only over all:")
    shared: Shared = {}
    reader = _Reader(run)

    def case_of(claim: Claim, about: Problem | Case) -> list[Case]:
        """A bracket such as C[n=n+1] names another class, so this too may be slow."""
        if isinstance(about, Case):
            return [Case(claim, about.cls, about.horizon, shared, about.setting)]
        games = games_of(setting.game, about.cls)
        return [Case(claim, about.cls, about.horizon, shared, Setting(start, g)) for g in games]

    def cases_of(part: ClassLike) -> list[Case]:
        problems = get_problems(part, measure, horizon, poll=reader.poll)
        return [case for problem in problems for case in case_of(condition or claim, problem)]

    cases = reader.read(parts_of(cls), cases_of)
    conditions, unmet, interrupted = list[Case](), None, False
    prepare_folder(output)
    try:
        if condition:
            conditions, cases = cases, []
            unmet = select(conditions, run, progress)
            met = [case for case in conditions if case.verdict == "holds"]
            cases = reader.read(met, partial(case_of, claim))
        if maker and cases:
            _hear(maker, cases, run, seed)
        decide(cases, run, progress)
    except KeyboardInterrupt:
        interrupted = True
    measured = [quantity for quantity in shared.values() if isinstance(quantity, Measured)]
    result = Check(claim, cases, time.monotonic() - began, conditions, reader.omission or unmet)
    closing = replace(run, deadline=time.monotonic()) if interrupted else run
    return _concluded(result, partial(_save_all, result, measured, closing), output, interrupted)


def _save_all(result: Check, measured: Sequence[Measured], run: Run, folder: PathLike) -> None:
    """Thousands of files take seconds. So past the deadline, those that cost nothing are left."""
    names = OutputPaths(folder, ranged=True)
    paths = {quantity: Path(folder, names.next_name(quantity.problem)) for quantity in measured}
    refuting = list(result.counterexample.measures()) if result.counterexample else []
    grace, unsaved = replace(run, deadline=run.deadline + GRACE_SECONDS), 0
    for quantity in sorted(measured, key=lambda q: (q not in refuting, -q.seconds)):
        if not (quantity.result or any(quantity.limits("proved"))):
            continue
        if grace.seconds_left < 0 and quantity.seconds < CHEAP_SECONDS and quantity not in refuting:
            unsaved += 1
            continue
        quantity.certify(run)
        cls = quantity.problem.cls
        quantity.save(writable(paths[quantity], cls.file, cls.side_file), grace)
    if unsaved:
        files = counted(unsaved, "certificate")
        warnings.warn(f"no time was left to save {files}, each quick to find again", stacklevel=1)


def _hear(maker: Maker, cases: Sequence[Case], run: Run, seed: int) -> None:
    """Try the adversary on each measure of the claim whose game it plays."""
    quantities = dict.fromkeys(q for case in cases for q in case.quantities.values())
    measured = [quantity for quantity in quantities if isinstance(quantity, Measured)]
    for quantity in measured:
        quantity.plan.adversary, quantity.plan.seed = maker, seed
    with run.until_stopped():
        heard = False
        for quantity in measured:
            with quantity.timed():
                heard |= quantity.plan.hear(run, optional=True)
        if not heard:
            raise InputError("the adversary plays the game of no measure in the claim")


class _Reader:
    """Makes a range's cases. `omission` says so if the time left some out."""

    def __init__(self, run: Run) -> None:
        self.run, self.poll = run, lambda: None
        self.omission: str | None = None

    def read(self, parts: Sequence[T], cases_of: Callable[[T], list[Case]]) -> list[Case]:
        if not parts:
            return []
        latest = time.monotonic() + max(READING_SHARE * self.run.seconds_left, GRACE_SECONDS)
        with foreign_code(self.run.deadline) as self.poll:
            cases = cases_of(parts[0])
            for done, part in enumerate(parts[1:], 1):
                try:
                    with alarm(min(latest, self.run.deadline + GRACE_SECONDS)):
                        cases += cases_of(part)
                except Stop:
                    self.omission = left_out(parts, done)
                    break
                check_case_count(len(cases))
        return cases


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
        raise Interrupted(result)
    return result
