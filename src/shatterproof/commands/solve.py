"""`solve`: a measure's exact value, with a certificate."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any

from shatterproof.inputs.adversary import AdversaryLike
from shatterproof.inputs.names import ClassLike, HorizonLike, MeasureLike, is_range
from shatterproof.planner.certifying import certified_result, unstarted_result
from shatterproof.planner.plan import Plan
from shatterproof.planner.reading import gathered, problems_in_turn, read_adversary
from shatterproof.report.results import Result, Results
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.cluster import on_cluster
from shatterproof.runtime.output import OutputPaths, PathLike
from shatterproof.runtime.run import (
    QUICK_PROOF_LIMIT,
    SAVED_PROOF_LIMIT,
    Progress,
    Run,
)
from shatterproof.runtime.signatures import with_game_keywords, with_keywords_of
from shatterproof_model.keys import Key


@with_game_keywords
def solve_each(
    cls: ClassLike,
    *,
    measure: MeasureLike = None,
    horizon: HorizonLike = None,
    start: Any = None,
    adversary: AdversaryLike | None = None,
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

    The keywords are those of `solve`.
    """
    if proof_limit is None:
        proof_limit = QUICK_PROOF_LIMIT if output is None else SAVED_PROOF_LIMIT
    Key(most=1 << 62).validate("the proof limit", proof_limit)
    run = Run.within(timeout, jobs, executor)
    run.proof_limit = proof_limit
    run.repeatable = timeout is None and output is not None
    maker = read_adversary(run.deadline, adversary)
    problems = problems_in_turn(run.deadline, cls, measure, horizon, start, **game)
    ranged = is_range(cls, horizon, measure, **game)
    paths, checkpoints = OutputPaths(output, ranged), OutputPaths(checkpoint, ranged)
    with on_cluster(run, scheduler):
        for done, (problem, _) in enumerate(problems):
            plan = Plan(Bounds(problem, progress), adversary=maker)
            if done and run.is_over:
                yield unstarted_result(plan)
                continue
            run.checkpoint = checkpoints.next(problem)
            path = paths.next(problem, run.checkpoint)
            yield certified_result(plan, partial(plan.solve, run, engine), run, path)


@with_keywords_of(solve_each)
def solve(cls: ClassLike, *, horizon: HorizonLike = None, **options: Any) -> Result | Results:
    """Solve a class and return its `Result`, or a range and return `Results`.

    Several measures, or a list of horizons or errors, are a range too. The timeout covers all the
    cases. `output` names the certificate's file or, for a range, a folder.
    """
    return gathered(solve_each(cls, horizon=horizon, **options), is_range(cls, horizon, **options))
