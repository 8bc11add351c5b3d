"""A search for the adversary's win alone, which may skip whatever looks unpromising.

The best trees of the small networks fork in every round, and bring in one new node at a time. So
those are tried first, then longer games, and last the whole game. The compiled recursion settles
each position that it can within one step's work; above those, only the narrow answers are tried.
"""

import contextlib
import dataclasses
import functools
import itertools
import operator
import sys
from collections.abc import Generator

from shatterproof.engines.evolution.search import Relieved, can_stand_in
from shatterproof.engines.evolution.search.arena import Arena
from shatterproof.engines.evolution.search.outcomes import Records, Subgame
from shatterproof.engines.evolution.search.stand_in import StandIn
from shatterproof.engines.evolution.trees import relabelled
from shatterproof.engines.forks import ForkSearch
from shatterproof.engines.hunting.padding import padded_tree
from shatterproof.engines.symmetry import bit_factors, uses_twins
from shatterproof.runtime.background import Background
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof.runtime.workers import new_flag
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.families import load_class
from shatterproof_model.problem import Problem
from shatterproof_model.terms import vector

STEP_WORK = 1 << 21  # in the recursion's units, of which a position takes 8
CALL_WORK = 1 << 14
LEAVES_PER_STEP = 512  # building and checking a tree is work too
MAX_CELLS = 1 << 24  # states times the rows of one node; a function counts as four rows
MAX_NEED = 17
MAX_USERS_NODES = 8  # of a smaller class that stands in for a user's
MAX_CHECKED_ENTRIES = 1 << 25  # leaves times the work at each
MAX_ROUNDS = 200  # above the compiled recursion, where Python's stack holds the game
# Rounds without a fork that a path may have (None for the whole game), and whether to start
# with just one node on.
PASSES = ((1, True), (0, False), (None, False))

Answer = tuple[int, int]  # a successor, and the two nodes whose swap gives its mirror image
Search = Generator[None, None, Records | None]  # yields once per step; returns a win's streams


def searchable(problem: Problem) -> FunctionClass | None:
    """The class, or else the same class on fewer nodes, if it is small enough to search."""
    cls = problem.cls
    if cls.weights and cls.weights.complete and problem.start is None:
        sizes = range(min(cls.n, MAX_NEED), 0, -1)
        smaller = (cls if n == cls.n else load_class(cls.description | {"n": n}) for n in sizes)
        return next(filter(is_small, smaller))
    if is_small(cls):
        return cls
    return _users_smaller(cls) if problem.start is None else None


def _users_smaller(cls: FunctionClass) -> FunctionClass | None:
    """What the user's function makes for a lower value of the key that is the number of nodes."""
    keys = [key for key, value in cls.user_keys.items() if type(value) is int and value == cls.n]
    if not (keys and cls.builder):
        return None
    found = None
    for n in range(2, min(cls.n, MAX_USERS_NODES + 1)):
        try:
            with contextlib.redirect_stdout(sys.stderr):  # standard output is for results
                smaller = cls.builder(**dict.fromkeys(keys, n))
        except InputError:  # the function need not make sense at every size
            continue
        if not 0 < smaller.n < cls.n or not is_small(smaller):
            break
        found = smaller
    return found


def is_small(cls: FunctionClass) -> bool:
    states = cls.state_count or 1
    if (weights := cls.weights) and weights.complete:
        rows = 32 * (cls.size_bound or 0) if weights.symmetric else weights.row_count()
        return states * rows <= MAX_CELLS
    try:
        if factors := bit_factors(cls):
            return states * max(len(factor.rules) for factor in factors) <= MAX_CELLS
        return states * 4 * cls.spaces.count(cls.spaces.everything) <= MAX_CELLS
    except TooLarge:
        return False


def can_improve(bounds: Bounds) -> bool:
    """Whether a tree with one more fork would be small enough to check."""
    cls, need = bounds.problem.cls, int(bounds.lower) + 1
    entries = cls.n**2 if cls.weights else _gates(cls) * need // 4 + 1
    return need <= MAX_NEED and entries << need <= MAX_CHECKED_ENTRIES


def _gates(cls: FunctionClass) -> int:
    return len(cls.circuit.gates) if cls.circuit else 0


def steps(
    cls: FunctionClass, bounds: Bounds, run: Run, hurried: bool = False
) -> Generator[object, None, bool]:
    """Find trees in `cls`. Return whether the whole game shows that the bound is the best.

    If it is `hurried`, Python searches until the kernels are compiled.
    """
    if not _has_time(bounds, run):
        return False
    arena = Arena(dataclasses.replace(bounds.problem, cls=cls), run.poll)
    compiled = arena.compiled()
    if hurried and not compiled.done() and can_stand_in(arena.problem):
        yield None
        with contextlib.suppress(Relieved):
            if (yield from _passes(StandIn(arena, compiled), bounds, run)):
                return True
    yield compiled
    return (yield from _passes(arena, bounds, run))


def _passes(arena: Arena, bounds: Bounds, run: Run) -> Generator[None, None, bool]:
    problem, cls, call = bounds.problem, arena.problem.cls, Background(run)
    for slack, one_token in PASSES if bit_factors(cls) else PASSES[-1:]:
        while can_improve(bounds) and _has_time(bounds, run):
            need, horizon = int(bounds.lower) + 1, problem.horizon
            if slack is not None:
                horizon = min(need + slack, horizon or need + slack)
            game = WinSearch(arena.within(horizon), call, bounds, narrow=slack is not None)
            try:
                streams = yield from game.from_any_start(one_token)
            except TooLarge:
                return False
            if streams:
                yield from itertools.repeat(None, len(streams) // LEAVES_PER_STEP)
            if need <= bounds.lower or not _has_time(bounds, run):
                continue
            if not streams:
                if slack is None:
                    return game.complete and cls is problem.cls
                break
            tree = call(game.arena.tree, streams)
            if problem.start is not None and uses_twins(problem):
                tree = relabelled(tree, vector(problem.start), cls.spaces)
            if cls is not problem.cls and not (tree := padded_tree(tree, cls, problem, run.poll)):
                return False
            bounds.raise_lower(need, tree)
    return False


def _has_time(bounds: Bounds, run: Run) -> bool:
    """To build the next tree and check it, at a generous guess for each leaf."""
    cls, need = bounds.problem.cls, int(bounds.lower) + 1
    leaf_seconds = (100 + 2 * (cls.n or 1) ** 2 + need * _gates(cls) // 2) * 1e-6
    return (1 << need) * leaf_seconds < run.seconds_left


class WinSearch:
    """Can the adversary force one more mistake than the lower bound?"""

    def __init__(self, arena: Arena, call: Background, bounds: Bounds, narrow: bool) -> None:
        self.arena, self.call, self.bounds, self.narrow = arena, call, bounds, narrow
        self.complete = not narrow  # whether every loss is a true one
        self.need, self.work = int(bounds.lower) + 1, 0
        rows = sum(len(factor.rules) for factor in bit_factors(arena.problem.cls) or ())
        self.slowness = 1 + rows // 8192

    def from_any_start(self, one_token: bool) -> Search:
        starts = (x for x in self.arena.starts if x.bit_count() == 1 or not one_token)
        for x in sorted(starts, key=lambda x: (x == 0, x.bit_count())):
            if streams := (yield from self._win(Subgame(x, x, (), self.need))):
                return streams
        return None

    def _win(self, subgame: Subgame) -> Search:
        if self.need <= self.bounds.lower:  # another search got there first
            return None
        outcome = self.call(self.arena.search, subgame, STEP_WORK // self.slowness, new_flag())
        self.call.run.positions += outcome.positions
        self.work += CALL_WORK + 8 * self.slowness * outcome.positions
        if outcome.won is None or self.work >= STEP_WORK:
            self.work = 0
            yield
        if outcome.won is not None or len(subgame.answers) > MAX_ROUNDS:
            self.complete &= bool(outcome.won is False or (outcome.won and outcome.proof))
            return outcome.proof if outcome.won else None

        answers = self.call(self.arena.answers, subgame)
        if len(answers) == 1:
            return (yield from self._win(_after(subgame, answers[0][0], subgame.need)))
        tried = _narrow(subgame, answers) if self.narrow else answers
        fork: ForkSearch[Answer, list[list[int]]] = ForkSearch(tried)
        for y, pair in fork:
            if streams := (yield from self._win(_after(subgame, y, subgame.need - 1))):
                fork.wins.insert(0, ((y, pair), streams))
                if pair and not fork.forks:
                    fork.wins.append(((y, pair), self.arena.mirrored(streams, pair)))
        if fork.forks:
            return [stream for _, streams in fork.wins for stream in streams]
        hard = fork.prediction
        return hard and (yield from self._win(_after(subgame, hard[0], subgame.need)))


def _narrow(subgame: Subgame, answers: list[Answer]) -> list[Answer]:
    """Those that turn on at most two nodes by choice, and at most one for the first time."""
    seen = functools.reduce(operator.or_, subgame.answers, subgame.first)
    sure = functools.reduce(operator.and_, (y for y, _ in answers))
    return [
        (y, pair)
        for y, pair in answers
        if (y & ~seen).bit_count() <= 1 and (y ^ sure).bit_count() <= 2
    ]


def _after(subgame: Subgame, answer: int, need: int) -> Subgame:
    return subgame._replace(answers=(*subgame.answers, answer), need=need)
