"""Which searches for a lower bound a class gets. Each is a generator."""

import itertools
import math
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future

from shatterproof.engines.evolution import lemmas, linear
from shatterproof.engines.hunting import constructions, paths
from shatterproof.engines.limits import coding_obstacle
from shatterproof.planner import carrying
from shatterproof.runtime.background import require_room_for_kernels
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run, after_polls, leaving_when
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.problem import MAX_HORIZON

POLLS_PER_STEP = 300
UNTIMED_ROUNDS = 4096  # of a construction in a circuit, which is slower to check
PAUSE = object()  # yielded where a hunt may be left, though it has taken no step


def steps(bounds: Bounds, run: Run, seed: int = 0, hurried: bool = False) -> Iterator[object]:
    """Raise the lower bound. Ends if it can find no more.

    It yields None after each step, and a Future while it waits for a kernel to compile. If it
    is `hurried` it does what it can meanwhile, and so its steps depend on the clock.
    """
    problem, cls = bounds.problem, bounds.problem.cls
    lemmas.solve(bounds)
    if linear.obstacle(problem) is None:
        return linear.solve(bounds, run)
    constructions.opening(bounds)
    if run.deadline < math.inf:
        held = yield from _growing(bounds, run, lambda n: _construct(bounds, n, MAX_HORIZON, run))
        yield from _growing(bounds, run, lambda n: paths.construct(bounds, n))
    else:
        held = _construct(bounds, cls.n, MAX_HORIZON if cls.weights else UNTIMED_ROUNDS, run)
        paths.construct(bounds, cls.n)
    if bounds.exact:
        return
    yield None
    require_room_for_kernels()
    from shatterproof.engines.hunting import wins
    from shatterproof.planner.annealers import annealers

    searches = annealers(bounds, held, run, seed, run.jobs if hurried else 1)
    if wins.can_improve(bounds):
        if small := wins.searchable(problem):
            searches.append(wins.steps(small, bounds, run, hurried))
        if small is not cls and not (small and cls.weights) and not coding_obstacle(problem):
            searches.append(_guided(bounds, run))
    yield from _in_turns(searches, bounds, hurried)


def found_only_a_tree(bounds: Bounds) -> bool:
    """Whether it may be the size of trees that holds the bound down, and not the class."""
    if bounds.exact or bounds.proofs.get("lower", {}).get("kind") != "tree":
        return False
    from shatterproof.engines.hunting import wins

    return not (wins.is_small(bounds.problem.cls) and wins.can_improve(bounds))


def _in_turns(searches: list[Iterator[object]], bounds: Bounds, hurried: bool) -> Iterator[object]:
    """A search first yields the compilation that it awaits, if any, so that all begin at once."""
    awaited = {search: next(search, None) for search in searches}

    def is_waiting(search: Iterator[object]) -> bool:
        return isinstance(future := awaited[search], Future) and not future.done()

    while awaited and not bounds.exact:
        search = min(awaited, key=is_waiting) if hurried else next(iter(awaited))
        if is_waiting(search):
            yield awaited[search]
            continue
        del awaited[search]
        try:
            awaited[search] = next(search)
        except StopIteration as end:
            if end.value:
                return
        else:
            yield None


def _construct(bounds: Bounds, nodes: int, rounds: int, run: Run) -> Weights | None:
    """Return the limits of the threshold networks that a user's class seems to hold."""
    cls = bounds.problem.cls
    if not bounds.exact and cls.base == 2 and carrying.has_rules(cls):
        return carrying.construct_within(bounds, nodes, rounds, run.poll)
    constructions.construct(bounds, nodes, rounds)
    return None


def _growing(
    bounds: Bounds, run: Run, construct: Callable[[int], Weights | None]
) -> Generator[object, None, Weights | None]:
    """Each is twice as long as the last, and is begun if there may be time to check it.

    The sizes do not depend on n, so a larger class gets whatever a smaller one does.
    """
    took, held = 0.0, None
    for nodes in constructions.ladder(bounds.problem.cls.n):
        began = time.monotonic()
        if 2 * took > run.seconds_left:
            break
        before = bounds.lower
        held = construct(nodes)
        if bounds.lower > before:
            took = time.monotonic() - began
            yield PAUSE
    return held


def _guided(bounds: Bounds, run: Run) -> Iterator[None]:
    """The solver-guided search cannot pause, so it restarts with twice the work each time."""
    from shatterproof.engines.evolution import guided, sat

    yield None  # it awaits no kernel
    for count in (1 << k for k in itertools.count()):
        yield from itertools.repeat(None, count)
        with leaving_when(after_polls(count * POLLS_PER_STEP), run.poll) as poll:
            turn = Run(run.deadline, jobs=1, meanwhile=poll)
            guided.solve(bounds, turn)
            return sat.certify(bounds, turn)
