"""`solve`: a measure's exact value, with a certificate."""

import contextlib
import math
from collections.abc import Iterator
from concurrent.futures import Executor
from fractions import Fraction
from pathlib import Path
from typing import Any

from shatterproof.commands.hunt import short_hunt
from shatterproof.engines import choose_engine
from shatterproof.inputs.names import ClassLike, HorizonLike, get_problems, is_range
from shatterproof.planner.certifying import certified_result
from shatterproof.planner.hunts import opening
from shatterproof.report.results import Result, Results
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.cluster import cluster_executor
from shatterproof.runtime.output import PathLike, output_paths, writable
from shatterproof.runtime.run import (
    QUICK_PROOF_LIMIT,
    SAVED_PROOF_LIMIT,
    Progress,
    Run,
    deadline_after,
    usable_cores,
)
from shatterproof_model.classes.networks import ThresholdNetworks
from shatterproof_model.errors import InputError
from shatterproof_model.keys import Key
from shatterproof_model.problem import Problem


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
    gamma: str | float | Fraction | None = None,
    engine: str = "auto",
    timeout: float | None = None,
    jobs: int | None = None,
    output: PathLike | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    proof_limit: int | None = None,
    progress: Progress | None = None,
) -> Iterator[Result]:
    """Yield each case's result as soon as it is known. The timeout covers all the cases."""
    if proof_limit is None:
        proof_limit = QUICK_PROOF_LIMIT if output is None else SAVED_PROOF_LIMIT
    Key(most=1 << 62).validate("the proof limit", proof_limit)
    run = Run(deadline_after(timeout), usable_cores() if jobs is None else jobs, executor)
    run.proof_limit = proof_limit
    problems, ranged = get_problems(cls, measure, horizon, start, gamma), is_range(cls, horizon)
    paths = output_paths(problems, output, ranged)
    checkpoints = output_paths(problems, checkpoint, ranged)
    for path, journal in zip(paths, checkpoints, strict=True):
        if path is not None:
            writable(path, journal)
    with contextlib.ExitStack() as stack:
        if scheduler is not None:
            run.executor = stack.enter_context(cluster_executor(scheduler, run))
        for problem, path, run.checkpoint in zip(problems, paths, checkpoints, strict=True):
            bounds = Bounds(problem, progress)
            if engine == "auto" and _is_beyond_search(problem):
                yield _hunt_then_solve(bounds, run, path)
            else:
                yield solve_problem(bounds, run, engine, path)


def solve_problem(
    bounds: Bounds, run: Run, engine: str = "auto", path: Path | None = None
) -> Result:
    """Close the gap between `bounds`, as far as `run` allows."""
    problem = bounds.problem
    name, module = choose_engine(problem, engine)
    if run.checkpoint and name != "linear" and (name, problem.measure) != ("search", "evolution"):
        raise InputError("only the search for Evolution complexity keeps a checkpoint")

    def work() -> None:
        if problem.measure == "evolution":
            bounds.apply_lemmas("horizon", "counting")
            if engine == "auto":
                opening(bounds, run)
        module.solve(bounds, run)

    return certified_result(work, bounds, run, name, path)


def _is_beyond_search(problem: Problem) -> bool:
    """Whether an exact search is likely to take hours, so that a hunt is worth its seconds."""
    cls = problem.cls
    networks = isinstance(cls, ThresholdNetworks) and cls.n >= (6 if cls.signed else 12)
    return networks and problem.measure == "evolution"


def _hunt_then_solve(bounds: Bounds, run: Run, path: Path | None) -> Result:
    """A class that no engine takes still gets the hunt's bounds, if the user expects an end."""
    try:
        name, module = choose_engine(bounds.problem, "auto")
    except InputError as error:
        if bounds.problem.horizon is None and run.deadline == math.inf:
            raise InputError(f"{error}; hunt gives a lower bound") from None
        name, module = "hunt", None

    def work() -> None:
        short_hunt(bounds, run)
        if module:
            module.solve(bounds, run)

    return certified_result(work, bounds, run, name, path)
