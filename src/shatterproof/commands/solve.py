"""`solve`: a measure's exact value, with a certificate."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any

from shatterproof.inputs.names import ClassLike, HorizonLike, is_range
from shatterproof.planner.certifying import certified_result, is_too_late, unstarted_result
from shatterproof.planner.plan import Plan
from shatterproof.planner.reading import read_problems
from shatterproof.report.results import Result, Results
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.cluster import on_cluster
from shatterproof.runtime.output import PathLike, output_paths, writable
from shatterproof.runtime.run import (
    QUICK_PROOF_LIMIT,
    SAVED_PROOF_LIMIT,
    Progress,
    Run,
)
from shatterproof_model.keys import Key


def solve(cls: ClassLike, *, horizon: HorizonLike = None, **options: Any) -> Any:
    """Solve a class and return its `Result`, or a range and return `Results`.

    The options are those of `solve_each`.
    """
    results = Results(solve_each(cls, horizon=horizon, **options))
    return results if is_range(cls, horizon) else results[0]


def solve_each(
    cls: ClassLike,
    *,
    measure: str | None = None,
    horizon: HorizonLike = None,
    start: Any = None,
    engine: str = "auto",
    timeout: float | None = None,
    jobs: int | None = None,
    output: PathLike | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    proof_limit: int | None = None,
    progress: Progress | None = None,
    **game: Any,
) -> Iterator[Result]:
    """Yield each case's result as soon as it is known. The timeout covers all the cases.

    Any other keyword is an option of the game, such as `gamma` or `loss`.
    """
    if proof_limit is None:
        proof_limit = QUICK_PROOF_LIMIT if output is None else SAVED_PROOF_LIMIT
    Key(most=1 << 62).validate("the proof limit", proof_limit)
    run = Run.within(timeout, jobs, executor)
    run.proof_limit = proof_limit
    run.repeatable = timeout is None and output is not None
    problems = read_problems(run.deadline, cls, measure, horizon, start, **game)
    ranged = is_range(cls, horizon)
    paths = output_paths(problems, output, ranged)
    checkpoints = output_paths(problems, checkpoint, ranged)
    for path, journal in zip(paths, checkpoints, strict=True):
        if path is not None:
            writable(path, journal)
    with on_cluster(run, scheduler):
        for problem, path, run.checkpoint in zip(problems, paths, checkpoints, strict=True):
            plan = Plan(Bounds(problem, progress))
            work = partial(plan.solve, run, engine)
            late = problem is not problems[0] and is_too_late(run.deadline)
            yield unstarted_result(plan) if late else certified_result(plan, work, run, path)
