"""`hunt`: the best certified lower bound on Evolution complexity that the time allows."""

import dataclasses
import functools
import math
import time
from collections.abc import Iterator
from typing import Any

from shatterproof.engines.hunting.padding import inherit
from shatterproof.engines.hunting.timing import checking_seconds
from shatterproof.inputs.names import ClassLike, HorizonLike, get_problems, is_range
from shatterproof.planner.certifying import certified_result
from shatterproof.planner.hunts import opening, steps
from shatterproof.report.results import Result, Results
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.output import PathLike, output_paths
from shatterproof.runtime.run import Progress, Run, deadline_after
from shatterproof_model.errors import InputError

__all__ = ["hunt", "hunt_each", "opening", "short_hunt", "steps"]

DEFAULT_BUDGET = 400
DEFAULT_REACH = 100  # past this many mistakes, a short search does not improve on a construction


def hunt(cls: ClassLike, *, horizon: HorizonLike = None, **options: Any) -> Any:
    """Hunt in a class and return its `Result`, or in a range and return `Results`.

    The options are those of `hunt_each`.
    """
    results = Results(hunt_each(cls, horizon=horizon, **options))
    return results if is_range(cls, horizon) else results[0]


def hunt_each(
    cls: ClassLike,
    *,
    horizon: HorizonLike = None,
    timeout: float | None = None,
    budget: int | None = None,
    seed: int = 0,
    output: PathLike | None = None,
    progress: Progress | None = None,
) -> Iterator[Result]:
    """Yield each case's result. The cases share the timeout evenly, and each gets the budget."""
    if budget is not None and budget < 0:
        raise InputError(f"the budget must be a number of steps, not {budget}")
    deadline, problems = deadline_after(timeout), get_problems(cls, "evolution", horizon)
    paths = output_paths(problems, output, is_range(cls, horizon))
    last: Bounds | None = None
    for done, (problem, path) in enumerate(zip(problems, paths, strict=True)):
        now, bounds = time.monotonic(), Bounds(problem, progress)
        run = Run(now + (deadline - now) / (len(problems) - done), jobs=1)
        work = functools.partial(_search, bounds, last, run, budget, seed)
        result = certified_result(work, bounds, Run(deadline), "hunt", path)
        yield dataclasses.replace(result, positions=run.positions)
        last = bounds


def _default_budget(bounds: Bounds) -> int:
    return DEFAULT_BUDGET if bounds.lower < DEFAULT_REACH else 0


def _search(bounds: Bounds, last: Bounds | None, run: Run, budget: int | None, seed: int) -> None:
    try:
        for spent, _ in enumerate(steps(bounds, run, seed)):
            if budget is None and run.deadline == math.inf:
                budget = _default_budget(bounds)
            if spent == budget or run.seconds_left < checking_seconds(bounds):
                break
    finally:
        if last is not None:
            inherit(bounds, last)


def short_hunt(bounds: Bounds, run: Run) -> None:
    """The hunt that `solve` starts from: the default one, within the run's deadline."""
    opening(bounds, run)
    _search(bounds, None, run, _default_budget(bounds), 0)
