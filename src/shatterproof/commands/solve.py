"""`solve`: a measure's exact value, with a certificate."""

import logging
import shlex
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
from shatterproof.runtime.run import ANY_PROOF, SAVED_CONFLICTS, Progress, Run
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
    run = Run.within(timeout, jobs, executor)
    if proof_limit is not None:
        Key(most=ANY_PROOF).validate("the proof limit", proof_limit)
        run.proof_limit = run.proof_conflicts = proof_limit
    if output is not None:  # a proof is saved even if it is not checked
        run.proof_limit = ANY_PROOF
        run.proof_conflicts = max(SAVED_CONFLICTS, run.proof_conflicts)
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
            work = partial(plan.solve, run, engine)
            result = certified_result(plan, work, run, path, proof_limit)
            _say_what_is_unchecked(result, plan.bounds, run, proof_limit)
            yield result


def _say_what_is_unchecked(
    result: Result, bounds: Bounds, run: Run, proof_limit: int | None
) -> None:
    """And what to type."""
    warn, name = logging.getLogger(__name__).warning, result.problem.cls.name
    remedy = f"add --proof-limit {10 ** len(str(10**6 + 10 * result.positions))}"
    if result.path:
        remedy = f"run: shatterproof verify {shlex.quote(str(result.path))}"
    elif run.seconds_left <= 0:
        remedy = "give a longer --timeout"
    for side, time in bounds.unchecked.items():
        warn("checking the %s bound for %s would take %s; to do so, %s", side, name, time, remedy)
    has_no_proof = result.exact and bounds.proved.get("upper") != result.upper
    if has_no_proof and proof_limit is None and not result.path:
        warn("no proof of the upper bound for %s was in reach; -o FILE looks for longer", name)


@with_keywords_of(solve_each)
def solve(cls: ClassLike, *, horizon: HorizonLike = None, **options: Any) -> Result | Results:
    """Solve a class and return its `Result`, or a range and return `Results`.

    Several measures, or a list of horizons or errors, are a range too. The timeout covers all the
    cases. `output` names the certificate's file or, for a range, a folder.
    """
    return gathered(solve_each(cls, horizon=horizon, **options), is_range(cls, horizon, **options))
