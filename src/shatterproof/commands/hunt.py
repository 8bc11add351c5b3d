"""`hunt`: the best certified lower bound that the time allows."""

import dataclasses
import functools
from collections.abc import Iterator
from typing import Any

from shatterproof.inputs.names import ClassLike, HorizonLike, is_range
from shatterproof.planner.certifying import certified_result, unstarted_result
from shatterproof.planner.plan import Plan
from shatterproof.planner.reading import gathered, problems_in_turn
from shatterproof.report.results import Result
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.output import OutputPaths, PathLike
from shatterproof.runtime.run import Progress, Run, check_budget


def hunt(
    cls: ClassLike, *, horizon: HorizonLike = None, maximize: str | None = None, **options: Any
) -> Any:
    """Hunt in a class and return its `Result`, or in a range and return `Results`.

    The options are those of `hunt_each`. With an expression to `maximize` they are those of
    `maximize_each`, and the result is `Maxima`.
    """
    if maximize is not None:
        from shatterproof.claims.all_classes.maxima import Maxima  # loads sympy
        from shatterproof.commands.maximize import maximize_each

        return Maxima(maximize_each(cls, maximize, horizon, **options))
    return gathered(hunt_each(cls, horizon=horizon, **options), cls, horizon)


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
    whole, paths = Run.within(timeout), OutputPaths(output, is_range(cls, horizon))
    last: Bounds | None = None
    for problem, later in problems_in_turn(whole.deadline, cls, measure, horizon, **game):
        plan = Plan(Bounds(problem, progress), seed)
        if last and whole.is_over:
            yield unstarted_result(plan)
            continue
        share = dataclasses.replace(whole.part(whole.seconds_left / (later + 1)), jobs=1)
        work = functools.partial(plan.hunt_case, share, budget, last, whole.deadline)
        result = certified_result(plan, work, whole, paths.next(problem))
        yield dataclasses.replace(result, positions=share.positions)
        last = plan.bounds
