"""A search for the adversary's win alone, which may skip whatever looks unpromising.

The best trees of the small networks fork in every round, and bring in one new node at a time. So
those are tried first, then longer games, and last the whole game. The compiled recursion settles
each position that it can within one step's work; above those, only the narrow answers are tried.
"""

import dataclasses
import functools
import operator
from collections.abc import Generator, Iterator

from shatterproof.bounds import Bounds
from shatterproof.engines.search.arena import Arena, new_flag
from shatterproof.engines.search.outcomes import Records, Subgame
from shatterproof.engines.search.splitting import _mirrored
from shatterproof.hunting.background import Background
from shatterproof.run import Run
from shatterproof_encodings.errors import TooLarge
from shatterproof_verify.classes.networks import Networks
from shatterproof_verify.classes.spaces import RowSpaces

STEP_WORK = 1 << 21  # in the recursion's units
CALL_WORK = 1 << 14
MAX_CELLS = 1 << 24  # of a table of images, or of which rows fire
MAX_TREE_ENTRIES = 1 << 24  # leaves times the entries of a witness
MAX_ROUNDS = 200  # of the game above the compiled recursion, which Python's stack must hold

Search = Generator[None, None, Records | None]  # yields once per step; returns a win's streams


def applies(bounds: Bounds) -> bool:
    cls = bounds.problem.cls
    if not _tree_fits(bounds):
        return False
    try:
        spaces = cls.spaces
    except TooLarge:
        return False
    rowwise = isinstance(spaces, RowSpaces)
    width = max(map(len, spaces.rows)) if rowwise else spaces.count(spaces.everything)  # type: ignore[attr-defined]
    return width * (cls.state_count or MAX_CELLS) < MAX_CELLS * (16 if rowwise else 1)


def steps(bounds: Bounds, run: Run) -> Generator[None, None, bool]:
    """Raise the lower bound by trees. Return whether the whole game shows that none is larger."""
    problem, call = bounds.problem, Background(run)
    arena_at = functools.lru_cache(1)(
        lambda horizon: Arena(dataclasses.replace(problem, horizon=horizon), run.poll)
    )
    for slack in (0, 3, None) if isinstance(problem.cls, Networks) else (None,):
        while _tree_fits(bounds):
            need = int(bounds.lower) + 1
            horizon = problem.horizon
            if slack is not None:
                horizon = need + slack if horizon is None else min(horizon, need + slack)
            game = Game(arena_at(horizon), call, bounds, narrow=slack is not None)
            try:
                streams = yield from game.from_any_start(need)
            except TooLarge:
                return False
            if streams and need > bounds.lower:
                bounds.raise_lower(need, call(game.arena.tree, streams))
            elif need > bounds.lower:
                if slack is None:
                    return game.complete
                break
    return False


def _tree_fits(bounds: Bounds) -> bool:
    cls = bounds.problem.cls
    entries = cls.n**2 if isinstance(cls, Networks) else 64
    return entries << min(int(bounds.lower) + 1, 64) <= MAX_TREE_ENTRIES


class Game:
    def __init__(self, arena: Arena, call: Background, bounds: Bounds, narrow: bool) -> None:
        self.arena, self.call, self.bounds, self.narrow = arena, call, bounds, narrow
        self.complete = not narrow  # whether no answer has been skipped
        self.need = self.work = 0
        spaces = arena.problem.cls.spaces
        rows = sum(map(len, spaces.rows)) if isinstance(spaces, RowSpaces) else 0
        self.cost = 1 + rows // 4096  # of a position, in the recursion's units

    def from_any_start(self, need: int) -> Search:
        self.need = need
        starts = sorted(self.arena.starts, key=lambda x: (x == 0, x.bit_count()))
        for x in starts:
            if streams := (yield from self._win(Subgame(x, x, (), need))):
                return streams
        return None

    def _win(self, subgame: Subgame) -> Search:
        if self.need <= self.bounds.lower:  # another search got there first
            return None
        outcome = self.call(self.arena.search, subgame, STEP_WORK // self.cost, new_flag())
        self.call.run.positions += outcome.positions
        self.work += (
            STEP_WORK if outcome.won is None else CALL_WORK + outcome.positions * 8 * self.cost
        )
        if self.work >= STEP_WORK:
            self.work = 0
            yield
        if outcome.won is not None or len(subgame.answers) > MAX_ROUNDS:
            self.complete &= outcome.won is False or bool(outcome.won and outcome.proof)
            return outcome.proof if outcome.won else None

        answers = self.call(self.arena.answers, subgame)
        hard, first = answers[0][0] if len(answers) == 1 else None, None
        for y, mirror in self._promising(subgame, answers) if len(answers) > 1 else ():
            if streams := (yield from self._win(_after(subgame, y, subgame.need - 1))):
                if mirror or first:
                    return streams + (first or _mirrored(streams, mirror))
                hard, first = y, streams
        if hard is None:
            return None
        return (yield from self._win(_after(subgame, hard, subgame.need)))

    def _promising(
        self, subgame: Subgame, answers: list[tuple[int, int]]
    ) -> Iterator[tuple[int, int]]:
        if not self.narrow:
            return iter(answers)
        seen = functools.reduce(operator.or_, subgame.answers, subgame.first)
        sure = functools.reduce(operator.and_, (y for y, _ in answers))
        return (
            a for a in answers if (a[0] & ~seen).bit_count() <= 1 and (a[0] ^ sure).bit_count() <= 2
        )


def _after(subgame: Subgame, answer: int, need: int) -> Subgame:
    return subgame._replace(answers=(*subgame.answers, answer), need=need)
