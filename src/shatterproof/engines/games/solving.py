"""The value of any game. Python starts, and the kernels take over a game that is not small."""

import contextlib
import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from shatterproof.engines.dimensions import littlestone
from shatterproof.engines.games import deterministic, positions, randomized
from shatterproof.engines.games.shortcuts import Shortcuts
from shatterproof.engines.games.strategies import INDUCTION, Covers, longest_play
from shatterproof.runtime.background import require_room_for_kernels
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run, after_polls, leaving_when
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.rules import zero_one
from shatterproof_model.games.tree import GameTree
from shatterproof_model.kernel_cache import has_room_for_kernels
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Value

if TYPE_CHECKING:
    from shatterproof.engines.games.compiled import CompiledGame

# Python alone may make about so many replies, which takes less time than loading the kernels.
SMALL_GAME, REPLIES_PER_POLL = 40_000, 8
POLLS_PER_POINT = 8  # and it may follow each trajectory, which takes less time than tabulating
MANY_LISTED = 1 << 13  # with more functions, Python's first round is not small
SMALL_TREE_SEARCH, SMALL_TREE_SEARCH_BY_NODES = 30_000, 200  # positions
LEARNER_POLLS = 1 << 20  # under a minute

Solve = Callable[[Bounds, Run], None]

obstacle = positions.obstacle


def solve(bounds: Bounds, run: Run, covers: Covers) -> None:
    """`covers` says on which sides of a problem the checker can do without a strategy."""
    if _may_be_idle(bounds.problem):
        _solve_without_horizon(bounds, run, covers)
    if not bounds.exact:
        _solve(bounds, run, covers)


def _may_be_idle(problem: Problem) -> bool:
    """Whether the horizon is too long to bound anything by itself, in a game that ends."""
    rules = problem.rules
    is_limit = rules.randomized and (rules.errors or rules.proper or rules.feedback)
    if problem.horizon is None or rules.regret or rules.gaps or is_limit:
        return False
    game = problem.game()
    shortcuts, first = Shortcuts(game), game.opening(next(iter(game.starts())))
    is_loose = shortcuts.ceiling(first, problem.horizon) < shortcuts.stake * problem.horizon
    is_long = shortcuts.size(first) * len(game.points) < problem.horizon
    return not shortcuts.costly and (is_loose or is_long)


def _solve_without_horizon(bounds: Bounds, run: Run, covers: Covers) -> None:
    """Its upper bound holds at any horizon, and its adversary if that is done in time."""
    problem = bounds.problem
    game = problem.game(run.poll)
    adopted: Value = 0

    def adopt(endless: Bounds) -> None:
        nonlocal adopted
        if endless.upper is not None:
            bounds.cut_upper(endless.upper)
        if "upper" in endless.proved:
            within = {"kind": "no-horizon", "within": endless.proofs["upper"]}
            bounds.cut_upper(endless.proved["upper"], within)
        if (value := endless.proved["lower"]) > max(adopted, bounds.proved["lower"]):
            adopted, attack = value, endless.proofs["lower"]
            if longest_play(game, attack) <= (problem.horizon or 0):
                bounds.raise_lower(value, attack)

    def explicit_attacks(asked: Problem, side: str) -> bool:
        return side == "upper" and covers(asked, side)

    with contextlib.suppress(TooLarge):
        _solve(Bounds(replace(problem, horizon=None), adopt), run, explicit_attacks)


def kernels_play(game: GameTree) -> bool:
    """The learner must hear each answer, at a state that it sees and does not pick."""
    rules = game.rules
    if rules.hides_states or rules.feedback or rules.regret or rules.picker == "learner":
        return False
    if rules.randomized and (rules.proper or rules.loss is not zero_one or rules.moves):
        return False
    if rules.proper and any(rules.loss(answer, answer) for answer in game.answers):
        return False
    return not (Shortcuts(game).costly or (rules.errors and game.cls.order > 1))


def is_resumable(problem: Problem) -> bool:
    return problem.is_game and obstacle(problem) is None and kernels_play(problem.game())


def _solve(bounds: Bounds, run: Run, covers: Covers) -> None:
    game = bounds.problem.game(run.poll)
    in_python = randomized.solve if game.rules.randomized else deterministic.solve
    if not kernels_play(game):
        return in_python(bounds, run)
    replies = len(game.answers) + len(game.points) * game.rules.proper
    small = max(SMALL_GAME // (REPLIES_PER_POLL + replies), POLLS_PER_POINT * len(game.points))
    if type(everything := game.spaces.everything) is int and everything >> MANY_LISTED:
        small = 0
    _in_turn(bounds, run, in_python, small, covers)


def solve_littlestone(bounds: Bounds, run: Run, covers: Covers) -> None:
    """Its own search in Python is done with most tables before the kernels would have loaded."""
    cls = bounds.problem.cls
    small = SMALL_TREE_SEARCH_BY_NODES if cls.factors else SMALL_TREE_SEARCH
    small += POLLS_PER_POINT * (cls.state_count or 0)
    _in_turn(bounds, run, littlestone.solve, small, covers)


def _in_turn(bounds: Bounds, run: Run, in_python: Solve, small: int, covers: Covers) -> None:
    """Python has `small` polls to itself, and the game back if the kernels cannot finish it."""
    if run.checkpoint:
        require_room_for_kernels()
        _compiled(bounds, run, covers).solve()
        _write_learner(bounds, run, in_python)
    elif not has_room_for_kernels():
        in_python(bounds, run)
    elif compiled := _stand_in(bounds, run, in_python, small, covers):
        try:
            compiled.solve()
        except TooLarge:
            in_python(bounds, run)
        else:
            _write_learner(bounds, run, in_python)


def _write_learner(bounds: Bounds, run: Run, in_python: Solve) -> None:
    """Where no induction proves the upper bound, Python tries for a strategy that does."""
    if not run.proof_limit or bounds.proved.get("upper") == bounds.upper:
        return
    again = Bounds(bounds.problem)
    again.raise_lower(bounds.lower)
    with contextlib.suppress(TooLarge), leaving_when(after_polls(LEARNER_POLLS), run.poll) as poll:
        in_python(again, replace(run, meanwhile=poll))
        bounds.raise_lower(again.lower)  # so that a disagreement shows
        if "upper" in again.proved:
            bounds.cut_upper(again.proved["upper"], again.proofs["upper"])


def _compiled(bounds: Bounds, run: Run, covers: Covers) -> "CompiledGame":
    from shatterproof.engines.games.compiled import CompiledGame  # loads numba

    return CompiledGame(bounds, run, covers)


def _stand_in(
    bounds: Bounds, run: Run, in_python: Solve, small: int, covers: Covers
) -> "CompiledGame | None":
    """Search in Python until the game proves large and the kernels are ready. None if it ends."""
    polls = itertools.count()
    compiled: CompiledGame | None = None

    def is_relieved() -> bool:
        nonlocal compiled
        if next(polls) == small:
            with contextlib.suppress(TooLarge):
                compiled = _compiled(bounds, run, covers)
        return compiled is not None and (compiled.ready.done() or run.repeatable)

    with leaving_when(is_relieved, run.poll) as poll:
        standing_in = replace(run, meanwhile=poll, positions=0)
        try:
            in_python(bounds, standing_in)
        except TooLarge:
            if compiled is None:
                raise
            return compiled
        finally:
            run.positions += standing_in.positions
        if compiled and bounds.exact and run.proof_limit and covers(bounds.problem, "upper"):
            bounds.cut_upper(bounds.lower, INDUCTION)
        return None
    return compiled
