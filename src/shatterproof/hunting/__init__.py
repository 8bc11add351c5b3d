"""`hunt`: the best certified lower bound on Evolution complexity that the time allows."""

import functools
from collections.abc import Iterator
from typing import Any

from shatterproof.bounds import Bounds
from shatterproof.certifying import certified_result
from shatterproof.classes import ClassLike, HorizonLike, get_problems, is_range
from shatterproof.hunting.counters import best_counter
from shatterproof.output import PathLike
from shatterproof.results import Result, Results
from shatterproof.run import Progress, Run, deadline_after
from shatterproof_verify.classes.networks import ThresholdNetworks


def opening(bounds: Bounds, run: Run) -> None:
    """Raise the lower bound by the constructions that need no search."""
    problem = bounds.problem
    cls = problem.cls
    if problem.measure != "evolution" or problem.start is not None:
        return
    if isinstance(cls, ThresholdNetworks) and not cls.symmetric:
        rounds = 100_000 if problem.horizon is None else min(problem.horizon, 100_000)
        if counter := best_counter(min(cls.n, 512), cls.degree, rounds):
            counter.report(bounds, rounds)


def steps(bounds: Bounds, run: Run, seed: int = 0) -> Iterator[None]:
    opening(bounds, run)
    yield


def hunt(cls: ClassLike, *, horizon: HorizonLike = None, **options: Any) -> Any:
    """Hunt in a class and return its `Result`, or in a range and return `Results`."""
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
    from shatterproof.solving import output_paths

    run = Run(deadline_after(timeout))
    problems = get_problems(cls, "evolution", horizon)
    for problem, path in zip(
        problems, output_paths(problems, output, is_range(cls, horizon)), strict=True
    ):
        bounds = Bounds(problem, progress)
        yield certified_result(functools.partial(opening, bounds, run), bounds, run, "hunt", path)
