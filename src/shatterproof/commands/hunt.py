"""`hunt`: the best certified lower bound that the time allows."""

import dataclasses
import functools
import time
from collections.abc import Iterator
from typing import Any

from shatterproof.inputs.names import ClassLike, HorizonLike, is_range
from shatterproof.planner.certifying import certified_result, is_too_late, unstarted_result
from shatterproof.planner.plan import Plan
from shatterproof.planner.reading import read_problems
from shatterproof.report.results import Result, Results
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.output import PathLike, output_paths
from shatterproof.runtime.run import Progress, Run, check_budget
from shatterproof_model.resources import deadline_after


def hunt(
    cls: ClassLike, *, horizon: HorizonLike = None, maximize: str | None = None, **options: Any
) -> Any:
    """Hunt in a class and return its `Result`, or in a range and return `Results`.

    The options are those of `hunt_each`. With an expression to `maximize` they are those of
    `maximize_each`, and the result is `Maxima`.
    """
    if maximize is not None:
        from shatterproof.claims.census.maxima import Maxima  # loads sympy
        from shatterproof.commands.maximize import maximize_each

        return Maxima(maximize_each(cls, maximize, horizon, **options))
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
    measure: str | None = None,
    **game: Any,
) -> Iterator[Result]:
    """Yield each case's result. The cases share the timeout evenly, and each gets the budget."""
    check_budget(budget)
    deadline = deadline_after(timeout)
    problems = read_problems(deadline, cls, measure, horizon, **game)
    paths = output_paths(problems, output, is_range(cls, horizon))
    last: Bounds | None = None
    for done, (problem, path) in enumerate(zip(problems, paths, strict=True)):
        now, plan = time.monotonic(), Plan(Bounds(problem, progress), seed)
        if done and is_too_late(deadline):
            yield unstarted_result(plan)
            continue
        run = Run(min(deadline, now + (deadline - now) / (len(problems) - done)), jobs=1)
        work = functools.partial(plan.hunt_case, run, budget, last, deadline)
        result = certified_result(plan, work, Run(deadline), path)
        yield dataclasses.replace(result, positions=run.positions)
        last = plan.bounds
