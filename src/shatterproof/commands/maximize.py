"""`hunt --maximize`: for each size of `all:`, the class in which an expression is largest."""

import math
import re
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Any

from shatterproof.claims.all_classes.checkpoints import resources
from shatterproof.claims.all_classes.goal import Goal
from shatterproof.claims.all_classes.maxima import Maximum
from shatterproof.claims.all_classes.survey import Survey
from shatterproof.claims.all_classes.tallies import await_kernels
from shatterproof.claims.claim import parse_claim
from shatterproof.claims.deciding import DEFAULT_TIMEOUT
from shatterproof.claims.subjects import Setting, first_measure
from shatterproof.engines.all_classes.sizes import MAX_LISTED_POINTS, class_count
from shatterproof.inputs.every import sizes_of
from shatterproof.inputs.names import ClassLike, HorizonLike, given_options
from shatterproof.runtime.output import PathLike, prepare_folder
from shatterproof.runtime.run import Run, check_budget
from shatterproof.runtime.signatures import with_game_keywords
from shatterproof_model.errors import InputError, brief

# Listing so many classes costs about one step of search, in compiled code and in the planner.
STEP_CLASSES = {True: 5000, False: 16}


@with_game_keywords
def maximize_each(
    cls: ClassLike,
    expression: str,
    horizon: HorizonLike = None,
    *,
    where: str | None = None,
    timeout: float | None = None,
    budget: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    output: PathLike | None = None,
    **game: Any,
) -> Iterator[Maximum]:
    """Yield each size's best class. The sizes share the timeout, and each gets the budget."""
    if not (sizes := sizes_of(cls)):
        raise InputError("--maximize needs a range of all:, such as all:states=4,size=1..8")
    check_budget(budget)
    goal = _goal(expression := " ".join(expression.split()), where, horizon, game)
    limit = DEFAULT_TIMEOUT if timeout is None and budget is None else timeout
    run = Run.within(limit, jobs, executor)
    prepare_folder(output)
    gap = None  # the first size that was not listed whole
    with resources(goal, sizes, run, scheduler, checkpoint) as journal:
        for done, size in enumerate(sizes):
            share = run.part(run.seconds_left / (len(sizes) - done))
            survey = Survey(goal, [size], share, journal, seed)
            ending: BaseException | None = None
            affordable = (
                math.inf if budget is None else budget * STEP_CLASSES[goal.at(size).compiled]
            )
            try:
                with run.until_stopped():
                    if not size.is_tiny:  # the wait for the compiler is no one size's
                        await_kernels(run)
                        share.deadline = run.part(run.seconds_left / (len(sizes) - done)).deadline
                    if budget is None:
                        survey.work()
                    elif size.points <= MAX_LISTED_POINTS and class_count(size) <= affordable:
                        survey.work(searching=False)
                    else:
                        survey.search(budget)
            except KeyboardInterrupt as error:
                ending = error
            maximum = Maximum(survey, expression, gap is None or gap[:2] == size[:2])
            gap = gap or (None if maximum.exhaustive else size)
            try:
                if output is not None and maximum.example:
                    maximum.example.save(output, "all")
            except InputError as error:
                ending = error  # the result is not lost with the file
            yield maximum
            if ending:
                raise ending


def _goal(expression: str, where: str | None, horizon: HorizonLike, game: dict[str, Any]) -> Goal:
    if not expression or re.search(r"[<>=≤≥≠]", re.sub(r"\[.*?\]", "", expression)):
        raise InputError(f'--maximize takes an expression such as "L - C", not {brief(expression)}')
    claim = parse_claim(f"{expression} <= 0")
    condition = None if where is None else parse_claim(where)
    setting = Setting(None, given_options(game))
    measure = first_measure([claim, condition], horizon, setting)
    return Goal(claim, condition, measure, horizon, setting, maximizing=True)
