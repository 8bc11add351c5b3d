"""The `search` engine: the game recursion, asked for one more mistake at a time."""

import contextlib
from collections.abc import Callable, Iterator

from shatterproof.engines import Engine
from shatterproof.engines.search.game import Game
from shatterproof.engines.search.outcomes import checking_cost, learner_proof
from shatterproof.engines.trees import relabelled
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import RowSpaces
from shatterproof_model.terms import Json
from shatterproof_verify.play import starts, uses_twins

# Up to this many functions times states, Python is done before the compiled code has loaded.
TINY_NETWORK_CELLS, TINY_TABLE_CELLS = 1 << 20, 1 << 13
MAX_TABLE_CELLS = 1 << 28
MAX_TABLE_STATES = 1 << 20
MAX_NETWORK_NODES = 30
MAX_FIRING_BITS = 1 << 32

Decide = Callable[[int], tuple[bool, Json]]  # can this many be forced? With a proof, or None


def obstacle(problem: Problem) -> str | None:
    return None if _method(problem) else _guided().obstacle(problem)


def solve(bounds: Bounds, run: Run) -> None:
    problem = bounds.problem
    if bounds.exact:
        return
    method = _method(problem, resumable=run.checkpoint is not None)
    if run.checkpoint and method is not _compiled:
        raise InputError(f"{problem.cls.name} is not searched in subgames, so it has no checkpoint")
    if method is None:
        _guided().solve(bounds, run)
        return
    with method(problem, run) as decide:
        while not bounds.exact:
            need = int(bounds.lower) + 1
            won, proof = decide(need)
            if not won:
                bounds.cut_upper(need - 1, proof)
            elif proof and problem.start is not None and uses_twins(problem):
                bounds.raise_lower(need, relabelled(proof, problem.start))
            else:
                bounds.raise_lower(need, proof)


def _guided() -> Engine:
    from shatterproof.engines import guided

    return guided


def _method(
    problem: Problem, resumable: bool = False
) -> Callable[[Problem, Run], contextlib.AbstractContextManager[Decide]] | None:
    """The fastest way to search a class whose version spaces can be listed."""
    try:
        spaces, states = problem.cls.spaces, problem.cls.state_count or 0
    except TooLarge:
        return None
    cells = spaces.count(spaces.everything) * states
    if isinstance(spaces, RowSpaces):
        tiny = cells <= TINY_NETWORK_CELLS
        fits = len(spaces.rows) <= MAX_NETWORK_NODES and _firing_bits(spaces) <= MAX_FIRING_BITS
    else:
        tiny = cells <= TINY_TABLE_CELLS
        fits = cells <= MAX_TABLE_CELLS and states <= MAX_TABLE_STATES
    if fits and (resumable or not tiny):
        return _compiled
    few_answers = not isinstance(spaces, RowSpaces) or tiny
    few_starts = problem.start is not None or states <= MAX_TABLE_STATES
    return _interpreted if few_answers and few_starts else None


def _firing_bits(spaces: RowSpaces) -> int:
    """The size of a board's table of which rows fire on which inputs."""
    distinct = {id(rows): rows for rows in spaces.rows}.values()
    patterns = sum(1 << sum(map(any, zip(*rows, strict=True))) for rows in distinct)
    return patterns * max(64, *map(len, distinct))


@contextlib.contextmanager
def _interpreted(problem: Problem, run: Run) -> Iterator[Decide]:
    def decide(need: int) -> tuple[bool, Json]:
        game = Game(problem.cls.spaces, run.poll, problem.cls.index)
        trees = (game.tree(start, problem.horizon, need) for start in starts(problem))
        tree = next(filter(None, trees), None)
        run.positions += game.positions
        if tree:
            return True, tree
        affordable = checking_cost(problem, game.positions) <= run.proof_limit
        return False, learner_proof(game.advice) if affordable else None

    yield decide


@contextlib.contextmanager
def _compiled(problem: Problem, run: Run) -> Iterator[Decide]:
    run.poll()
    from shatterproof.engines.search.compiled import CompiledSearch

    with contextlib.closing(CompiledSearch(problem, run)) as search:
        yield search.decide
