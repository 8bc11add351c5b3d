"""`hunt`: the best certified lower bound that the time allows."""

import dataclasses
import functools
import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from shatterproof.inputs.adversary import AdversaryLike
from shatterproof.inputs.names import ClassLike, HorizonLike, MeasureLike, is_range
from shatterproof.planner.certificates import CertificateLike, bounds_to_extend
from shatterproof.planner.certifying import certified_result, unstarted_result
from shatterproof.planner.hunts import found_only_a_tree
from shatterproof.planner.plan import Plan
from shatterproof.planner.reading import gathered, problems_in_turn, read_adversary
from shatterproof.report.results import Result, Results
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.output import OutputPaths, PathLike
from shatterproof.runtime.run import Progress, Run, check_budget
from shatterproof.runtime.signatures import with_game_keywords, with_keywords_of

if TYPE_CHECKING:
    from shatterproof.claims.all_classes.maxima import Maxima

ONLY_A_TREE = (
    "only a tree was found for %s, and a tree doubles with each mistake, so larger bounds are "
    "likely; if you see a construction, write it as a shatterproof.Adversary and pass --adversary"
)


@with_game_keywords
def hunt_each(
    cls: ClassLike,
    *,
    horizon: HorizonLike = None,
    start: Any = None,
    adversary: AdversaryLike | None = None,
    extend: CertificateLike | None = None,
    timeout: float | None = None,
    budget: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    output: PathLike | None = None,
    progress: Progress | None = None,
    measure: MeasureLike = None,
    **game: Any,
) -> Iterator[Result]:
    """Yield each case's result. The cases share the timeout evenly, and each gets the budget."""
    check_budget(budget)
    whole = Run.within(timeout, jobs)
    paths = OutputPaths(output, is_range(cls, horizon, measure, **game))
    maker = read_adversary(whole.deadline, adversary)
    earlier = None if extend is None else bounds_to_extend(extend, whole)
    last: Bounds | None = None
    begun, hinted = False, maker is not None
    for problem, later in problems_in_turn(whole.deadline, cls, measure, horizon, start, **game):
        plan = Plan(Bounds(problem, progress), seed, maker, earlier)
        if begun and whole.is_over:
            yield unstarted_result(plan)
            continue
        begun = True
        share = whole.part(whole.seconds_left / (later + 1))
        work = functools.partial(plan.hunt_case, share, budget, last, whole.deadline)
        result = certified_result(plan, work, whole, paths.next(problem, extend))
        if not hinted and (hinted := found_only_a_tree(plan.bounds)):
            logging.getLogger(__name__).warning(ONLY_A_TREE, problem.cls.name)
        yield dataclasses.replace(result, positions=share.positions)
        if problem.question == "evolution":
            last = plan.bounds


@with_keywords_of(hunt_each)
def hunt(
    cls: ClassLike,
    *,
    horizon: HorizonLike = None,
    maximize: str | None = None,
    **options: Any,
) -> "Result | Results | Maxima":
    """Hunt in a class and return its `Result`, or in a range and return `Results`.

    With an expression to `maximize` over `all:`, it returns each size's best class instead.
    """
    if maximize is not None:
        from shatterproof.claims.all_classes.maxima import Maxima  # loads sympy
        from shatterproof.commands.maximize import maximize_each

        return Maxima(maximize_each(cls, maximize, horizon, **options))
    return gathered(hunt_each(cls, horizon=horizon, **options), is_range(cls, horizon, **options))
