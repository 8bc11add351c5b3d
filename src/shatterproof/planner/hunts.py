"""Which searches for a lower bound a class gets. A search is a generator: it yields each step."""

import contextlib
import itertools
from collections.abc import Iterator

from shatterproof.engines import lemmas, linear
from shatterproof.engines.hunting import constructions
from shatterproof.engines.hunting.timing import round_seconds
from shatterproof.engines.limits import coding_obstacle
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.problem import MAX_HORIZON

POLLS_PER_STEP = 300


def steps(bounds: Bounds, run: Run, seed: int = 0) -> Iterator[None]:
    """Raise the lower bound, and yield after each step. Ends if it can find no more."""
    problem, cls = bounds.problem, bounds.problem.cls
    lemmas.solve(bounds)
    if linear.obstacle(problem) is None:
        return linear.solve(bounds, run)
    constructions.opening(bounds)
    checkable = min(run.seconds_left / round_seconds(cls.n), MAX_HORIZON)
    constructions.construct(bounds, cls.n, max(0, int(checkable)))
    if bounds.exact:
        return
    yield
    from shatterproof.engines.hunting import annealing, wins

    searches: list[Iterator[None]] = []
    if cls.weights and bounds.lower < annealing.MAX_NODES**2 // 4:
        rounds = MAX_HORIZON if problem.horizon is None else problem.horizon
        searches.append(annealing.steps(cls.weights, bounds, run, rounds, seed))
    if wins.can_improve(bounds) and (small := wins.searchable(cls)):
        searches.append(wins.steps(small, bounds, run))
    elif wins.can_improve(bounds) and not coding_obstacle(problem):
        searches.append(_guided(bounds, run))
    while searches and not bounds.exact:
        try:
            next(search := searches.pop(0))
        except StopIteration as end:
            if end.value:
                return
        else:
            searches.append(search)
            yield


def _guided(bounds: Bounds, run: Run) -> Iterator[None]:
    """The solver-guided search cannot pause, so it restarts with twice the work each time."""
    from shatterproof.engines import guided

    def spend() -> None:
        run.poll()
        if next(polls, None) is None:
            raise _Spent

    for count in (1 << k for k in itertools.count()):
        yield from itertools.repeat(None, count)
        polls = iter(range(count * POLLS_PER_STEP))
        with contextlib.suppress(_Spent):
            return guided.solve(bounds, Run(run.deadline, jobs=1, meanwhile=spend))


class _Spent(Exception):
    pass
