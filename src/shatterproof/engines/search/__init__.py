"""The `search` engine: the game recursion, asked for one more mistake at a time."""

import contextlib
import importlib
from collections.abc import Callable, Iterator
from typing import Any

from shatterproof.bounds import Bounds
from shatterproof.engines.search.game import Game
from shatterproof.engines.search.outcomes import Outcome, learner_proof
from shatterproof.run import Run
from shatterproof.trees import relabelled
from shatterproof_encodings.errors import InputError, TooLarge
from shatterproof_verify.classes.spaces import RowSpaces
from shatterproof_verify.play import starts, uses_twins
from shatterproof_verify.problem import Problem
from shatterproof_verify.rules import Json

# Up to this many functions times states, Python is done before the compiled code has loaded.
TINY_NETWORK_CELLS, TINY_TABLE_CELLS = 1 << 20, 1 << 13
MAX_TABLE_CELLS = 1 << 28
MAX_TABLE_STATES = 1 << 20
MAX_NETWORK_NODES = 30
MAX_FIRING_BITS = 1 << 32
MAX_TREE_ENTRIES = 1 << 25  # leaves times the entries of a witness

Decide = Callable[[int], tuple[Outcome, Json]]  # need -> the outcome, and a win's tree


def obstacle(problem: Problem) -> str | None:
    return None if _method(problem) else _guided().obstacle(problem)  # type: ignore[no-any-return]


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
            outcome, tree = decide(need)
            if outcome.won:
                moved = tree and problem.start is not None and uses_twins(problem)
                bounds.raise_lower(need, relabelled(tree, problem.start) if moved else tree)
            elif outcome.proof is None or outcome.positions > run.proof_limit:
                bounds.cut_upper(need - 1)
            else:
                bounds.cut_upper(need - 1, learner_proof(outcome.proof))


def _guided() -> Any:
    return importlib.import_module("shatterproof.engines.guided")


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
    def decide(need: int) -> tuple[Outcome, Json]:
        game = Game(problem.cls.spaces, run.poll, problem.cls.index)
        trees = (game.tree(start, problem.horizon, need) for start in starts(problem))
        tree = next(filter(None, trees), None)
        run.positions += game.positions
        return Outcome(tree is not None, game.positions, game.advice), tree

    yield decide


@contextlib.contextmanager
def _compiled(problem: Problem, run: Run) -> Iterator[Decide]:
    run.poll()
    from shatterproof.engines.search.arena import Arena
    from shatterproof.engines.search.checkpoint import Checkpoint
    from shatterproof.engines.search.splitting import Splitter
    from shatterproof.engines.search.workers import Workers

    def decide(need: int) -> tuple[Outcome, Json]:
        outcome = splitter.forces(need)
        fits = arena.layout.witness_size**2 << need <= MAX_TREE_ENTRIES
        drawn = outcome.won and outcome.proof and fits
        return outcome, workers.call(arena.tree, outcome.proof) if drawn else None

    with contextlib.closing(Checkpoint(run.checkpoint, problem)) as checkpoint:
        arena = Arena(problem, run.poll)
        with contextlib.closing(Workers(arena, run, checkpoint)) as workers:
            splitter = Splitter(workers)
            yield decide
