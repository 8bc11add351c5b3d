"""The `search` engine: the game recursion, asked for one more mistake at a time."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import replace

from shatterproof.engines.evolution.search.interpreted import Recursion
from shatterproof.engines.evolution.search.outcomes import learner_proof
from shatterproof.engines.evolution.trees import relabelled
from shatterproof.engines.limits import spaces_obstacle
from shatterproof.engines.symmetry import bit_factors, starts, uses_twins
from shatterproof.runtime.background import require_room_for_kernels
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, vector

# Up to this many functions times states, Python is done before the compiled code has loaded.
TINY_NETWORK_CELLS, TINY_TABLE_CELLS = 1 << 20, 1 << 13
SMALL_NODES = 5
MAX_STAND_IN_STATES = 1 << 14  # Python lists all of a state's successors at once
MAX_TABLE_CELLS = 1 << 28
MAX_TABLE_STATES = 1 << 20
MAX_NETWORK_NODES = 30
MAX_FIRING_BITS = 1 << 32
MAX_GIVING_WORDS = 1 << 24

Decide = Callable[[int], tuple[bool, Json]]  # can this many be forced? With a proof, or None


def compiled_obstacle(problem: Problem) -> str | None:
    if reason := spaces_obstacle(problem):
        return reason
    if factors := bit_factors(problem.cls):
        # The size of a board's table of which rules fire on which inputs.
        patterns = sum(1 << len(factor.inputs) for factor in set(factors))
        firing = patterns * max(64, *(len(factor.rules) for factor in factors))
        fits = len(factors) <= MAX_NETWORK_NODES and firing <= MAX_FIRING_BITS
    else:
        small = fits_by_nodes(problem.cls) or _cells(problem) <= MAX_TABLE_CELLS
        fits = small and _states(problem) <= MAX_TABLE_STATES
    return None if fits else "it is too large to lay out"


def fits_by_nodes(cls: FunctionClass) -> bool:
    """Whether there are several independent nodes, and room to table which rules give what."""
    factors = cls.factors or ()
    if len(factors) < 2:
        return False
    patterns = sum(math.prod(factors[j].values for j in f.inputs) for f in set(factors))
    words = math.ceil(max(len(factor.rules) for factor in factors) / 64)
    return patterns * max(factor.values for factor in factors) * words <= MAX_GIVING_WORDS


def tiny_obstacle(problem: Problem) -> str | None:
    if reason := interpreted_obstacle(problem):
        return reason
    most = TINY_NETWORK_CELLS if bit_factors(problem.cls) else TINY_TABLE_CELLS
    return None if _cells(problem) <= most else "compiled code is faster"


def interpreted_obstacle(problem: Problem) -> str | None:
    if reason := spaces_obstacle(problem):
        return reason
    if bit_factors(problem.cls) and _cells(problem) > TINY_NETWORK_CELLS:
        return "a state has too many successors"
    few_starts = problem.start is not None or _states(problem) <= MAX_TABLE_STATES
    return None if few_starts else "it has too many starts"


def _states(problem: Problem) -> int:
    return problem.cls.state_count or 0


def _cells(problem: Problem) -> int:
    return problem.cls.spaces.count(problem.cls.spaces.everything) * _states(problem)


def solve_compiled(bounds: Bounds, run: Run) -> None:
    run.poll()
    if run.repeatable and not (run.checkpoint or run.executor) and is_small(bounds.problem):
        with bounds.reported_by("recursion"):
            return solve_interpreted(bounds, run)
    require_room_for_kernels()
    from shatterproof.engines.evolution.search.compiled import CompiledSearch

    with contextlib.closing(CompiledSearch(bounds.problem, run)) as search:
        compiled = search.arena.compiled()
        if not (compiled.done() or run.repeatable or run.checkpoint or run.executor):
            _stand_in(bounds, run, compiled.done)
        if not bounds.exact:
            run.wait(compiled)
            _climb(bounds, search.decide)


def certify(bounds: Bounds, run: Run) -> None:
    """For the exact value of a class with no list of members: a learner, if it is `listable`."""
    if not run.proof_limit or bounds.proved.get("upper") == bounds.upper:
        return
    try:
        problem = replace(bounds.problem, cls=bounds.problem.cls.listable())
    except TooLarge:
        return
    if problem.cls is bounds.problem.cls or compiled_obstacle(problem):
        return
    again = Bounds(problem)
    again.raise_lower(bounds.lower)
    solve_compiled(again, replace(run, executor=None, checkpoint=None))
    bounds.raise_lower(again.lower)  # so that a disagreement shows
    bounds.cut_upper(again.lower, again.proofs.get("upper"))


def is_small(problem: Problem) -> bool:
    """Whether symmetry lets Python finish in about the time that compiled code takes to load."""
    cls = problem.cls
    few = bit_factors(cls) and cls.interchangeable_nodes and cls.monotone and cls.n <= SMALL_NODES
    return bool(few)


def can_stand_in(problem: Problem) -> bool:
    return _states(problem) <= MAX_STAND_IN_STATES


def _stand_in(bounds: Bounds, run: Run, is_compiled: Callable[[], bool]) -> None:
    """Search in Python until the kernels are ready."""
    problem = bounds.problem
    if not can_stand_in(problem):
        return

    def poll() -> None:
        run.poll()
        if is_compiled():
            raise Relieved

    def decide(need: int) -> tuple[bool, Json]:
        won, proof = _decide(problem, run, poll, need)
        if proof is None:  # the kernel prunes more, so its proof may be within the limit
            raise Relieved
        return won, proof

    with contextlib.suppress(Relieved), bounds.reported_by("recursion"):
        _climb(bounds, decide)


class Relieved(Exception):
    """Python stands in for the kernels no longer."""


def solve_interpreted(bounds: Bounds, run: Run) -> None:
    _climb(bounds, lambda need: _decide(bounds.problem, run, run.poll, need))


def _decide(problem: Problem, run: Run, poll: Poll, need: int) -> tuple[bool, Json]:
    game = Recursion(problem.cls.spaces, poll, problem.cls.index)
    trees = (game.tree(start, problem.horizon, need) for start in starts(problem))
    tree = next(filter(None, trees), None)
    run.positions += game.positions
    if tree:
        return True, tree
    affordable = game.positions <= run.proof_limit
    return False, learner_proof(game.advice) if affordable else None


def _climb(bounds: Bounds, decide: Decide) -> None:
    problem = bounds.problem
    while not bounds.exact:
        need = int(bounds.lower) + 1
        won, proof = decide(need)
        if not won:
            bounds.cut_upper(need - 1, proof)
        elif proof and problem.start is not None and uses_twins(problem):
            bounds.raise_lower(need, relabelled(proof, vector(problem.start), problem.cls.spaces))
        else:
            bounds.raise_lower(need, proof)
