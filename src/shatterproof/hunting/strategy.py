"""Which constructions and searches a class gets. A search is a generator that yields once a step."""

import contextlib
import dataclasses
import itertools
from collections.abc import Iterator

from shatterproof.bounds import Bounds
from shatterproof.engines import linear
from shatterproof.hunting.counters import best_counters
from shatterproof.run import Run
from shatterproof_encodings.errors import InputError
from shatterproof_verify.classes.networks import Networks, ThresholdNetworks
from shatterproof_verify.problem import MAX_HORIZON

OPENING_NODES = (16, 64, 512)  # small first, since `check` stops at the first proof that serves
POLLS_PER_STEP = 50


def opening(bounds: Bounds, run: Run) -> None:
    """Raise the lower bound on Evolution complexity by the constructions that need no search."""
    for nodes in OPENING_NODES:
        _construct(bounds, nodes)


def steps(bounds: Bounds, run: Run, seed: int = 0) -> Iterator[None]:
    """Raise the lower bound, and yield after each step. Ends if it can find no more."""
    problem, cls = bounds.problem, bounds.problem.cls
    bounds.apply_lemmas("horizon", "counting")
    if linear.obstacle(problem) is None:
        return linear.solve(bounds, run)
    opening(bounds, run)
    if bounds.exact:
        return
    yield
    from shatterproof.hunting import annealing, wins

    searches: list[Iterator[None]] = []
    if isinstance(cls, Networks):
        _construct(bounds, cls.n)
        if bounds.lower < annealing.MAX_NODES**2 // 4:
            searches.append(annealing.steps(cls, bounds, run, _rounds(bounds), seed))
    if wins.applies(bounds):
        searches.append(wins.steps(bounds, run))
    elif not isinstance(cls, Networks):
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


def _rounds(bounds: Bounds) -> int:
    return MAX_HORIZON if bounds.problem.horizon is None else bounds.problem.horizon


def _construct(bounds: Bounds, nodes: int) -> None:
    problem, cls, rounds = bounds.problem, bounds.problem.cls, _rounds(bounds)
    free_start = problem.measure == "evolution" and problem.start is None
    if free_start and isinstance(cls, ThresholdNetworks) and not cls.symmetric:
        for counter in best_counters(min(cls.n, nodes), cls.degree, rounds):
            if counter.mistakes(rounds) > bounds.proved.get("lower", 0):
                counter.sketch(rounds).report(bounds, cls.n)


def _guided(bounds: Bounds, run: Run) -> Iterator[None]:
    """The solver-guided engine cannot pause, so it restarts with twice the work each time."""
    from shatterproof.engines import guided

    @dataclasses.dataclass
    class Metered(Run):
        polls: int = 0

        def poll(self) -> None:
            self.polls -= 1
            if self.polls < 0:
                raise _Spent
            run.poll()

    if obstacle := guided.obstacle(bounds.problem):
        raise InputError(f"cannot hunt in {bounds.problem.cls.name}: {obstacle}")
    for count in (1 << k for k in itertools.count()):
        yield from itertools.repeat(None, count)
        with contextlib.suppress(_Spent):
            return guided.solve(bounds, Metered(run.deadline, 1, polls=count * POLLS_PER_STEP))


class _Spent(Exception):
    pass
