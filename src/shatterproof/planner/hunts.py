"""Which constructions and searches a class gets. A search is a generator: it yields each step."""

import contextlib
import dataclasses
import itertools
from collections.abc import Iterator

from shatterproof.engines import linear
from shatterproof.engines.hunting.counters import best_counters
from shatterproof.engines.hunting.pulsers import best_pulser
from shatterproof.engines.hunting.templates import Sketch
from shatterproof.engines.hunting.timing import round_seconds
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.classes.networks import Networks, ThresholdNetworks
from shatterproof_model.problem import MAX_HORIZON

# Nodes and rounds. Small first, since `check` stops at the first proof that serves.
OPENINGS = ((16, 64), (64, 1024), (128, 4096), (512, 1 << 15))
POLLS_PER_STEP = 300


def opening(bounds: Bounds, run: Run) -> None:
    """Raise the lower bound on Evolution complexity by the constructions that need no search."""
    if bounds.problem.measure == "evolution":
        for nodes, rounds in OPENINGS:
            _construct(bounds, nodes, rounds)


def steps(bounds: Bounds, run: Run, seed: int = 0) -> Iterator[None]:
    """Raise the lower bound, and yield after each step. Ends if it can find no more."""
    problem, cls = bounds.problem, bounds.problem.cls
    bounds.apply_lemmas("horizon", "counting")
    if linear.obstacle(problem) is None:
        return linear.solve(bounds, run)
    opening(bounds, run)
    if isinstance(cls, ThresholdNetworks):
        checkable = min(run.seconds_left / round_seconds(cls.n), MAX_HORIZON)
        _construct(bounds, cls.n, max(0, int(checkable)))
    if bounds.exact:
        return
    yield
    from shatterproof.engines.hunting import annealing, wins

    searches: list[Iterator[None]] = []
    if isinstance(cls, Networks) and bounds.lower < annealing.MAX_NODES**2 // 4:
        searches.append(annealing.steps(cls, bounds, run, _rounds(bounds), seed))
    if wins.can_improve(bounds) and (small := wins.searchable(cls)):
        searches.append(wins.steps(small, bounds, run))
    elif wins.can_improve(bounds) and not isinstance(cls, ThresholdNetworks):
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


def _construct(bounds: Bounds, nodes: int, rounds: int) -> None:
    cls = bounds.problem.cls
    if bounds.problem.start is not None or not isinstance(cls, ThresholdNetworks):
        return
    nodes, rounds = min(nodes, cls.n), min(rounds, _rounds(bounds))
    if cls.symmetric:
        _comb(min(nodes // 2, rounds, nodes if cls.degree > 2 else cls.degree)).report(
            bounds, cls.n
        )
        return
    for counter in best_counters(nodes, min(nodes, cls.degree), rounds):
        if counter.mistakes(rounds) > bounds.proved.get("lower", 0):
            counter.sketch(rounds).report(bounds, cls.n)
    pulser = best_pulser(min(nodes, cls.degree), rounds) if cls.signed else None
    if pulser and pulser.promise(rounds) > bounds.lower:
        pulser.sketch(rounds).report(bounds, cls.n)


def _comb(teeth: int) -> Sketch:
    """A symmetric network. The token runs down a path, and shows at each node if it has a leaf."""
    path = [[t, t - 1, 1] for t in range(1, teeth)]
    return Sketch([0], path, [[t + 1, teeth + t, t, 1] for t in range(teeth)])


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

    if guided.obstacle(bounds.problem):
        return
    for count in (1 << k for k in itertools.count()):
        yield from itertools.repeat(None, count)
        with contextlib.suppress(_Spent):
            return guided.solve(bounds, Metered(run.deadline, 1, polls=count * POLLS_PER_STEP))


class _Spent(Exception):
    pass
