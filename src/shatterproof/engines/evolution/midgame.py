"""The `search` engine, asked about positions in the middle of a game."""

import contextlib
from collections.abc import Iterable
from typing import NamedTuple

from shatterproof.engines.evolution import search
from shatterproof.engines.evolution.search.interpreted import Recursion
from shatterproof.engines.evolution.search.outcomes import Subgame
from shatterproof.runtime.background import Background
from shatterproof.runtime.run import Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space
from shatterproof_model.terms import Poll, State, vector

QUICK_WORK = 1 << 18  # a search that ends within this budget needs no thread
MAX_STREAMS = 1 << 18

Stream = tuple[State, ...]


class Midgame(NamedTuple):
    space: Space
    state: State
    rounds: int | None


class MidgameSearch:
    """Compiled code needs a stream that reaches the position. Without one, Python searches."""

    def __init__(self, problem: Problem, poll: Poll) -> None:
        self.problem, self.cls = Problem(problem.cls, horizon=problem.horizon), problem.cls
        self.recursion = Recursion(self.cls.spaces, poll)
        self.streams: dict[Midgame, Stream] = {}
        self.arena, self.call = None, Background(Run(meanwhile=poll))
        quick = search.is_small(self.problem) or not search.tiny_obstacle(self.problem)
        if not (quick or search.compiled_obstacle(self.problem)):
            from shatterproof.engines.evolution.search.arena import Arena

            self.arena = Arena(self.problem, poll)
            self.compiled = self.arena.compiled()
            self.stand_in = Recursion(self.cls.spaces, self._poll_until_compiled)

    def step(self, before: Midgame, after: Midgame) -> None:
        """Note that one round leads from one position to the other."""
        if stream := self.arena and self._stream(before, after):
            if len(self.streams) == MAX_STREAMS:
                self.streams.clear()
            self.streams.setdefault(after, stream)

    def hardest(self, options: Iterable[Midgame], before: Midgame) -> Midgame:
        """The first of these answers to a position that lets the adversary force most."""
        best, *others = options
        most = self.value(best, self._stream(before, best)) if others else 0
        for option in others:
            stream = self._stream(before, option)
            if self._forces(option, stream, most + 1):
                best = option
                most = most if option is others[-1] else self.value(option, stream, most + 1)
        return best

    def value(self, position: Midgame, stream: Stream | None, least: int = 0) -> int:
        """C(V, x, T), or `least` if that is greater."""
        while self._forces(position, stream, least + 1):
            least += 1
        return least

    def _stream(self, before: Midgame, after: Midgame) -> Stream | None:
        opening = before.space == self.cls.spaces.everything
        fresh = opening and before.rounds == self.problem.horizon
        stream = (before.state,) if fresh else self.streams.get(before)
        return (*stream, after.state) if stream and after.state not in stream else None

    def _forces(self, position: Midgame, stream: Stream | None, need: int) -> bool:
        if position.rounds is not None and position.rounds < need:
            return False
        if self.arena and stream and len(stream) < self.arena.layout.rounds:
            with contextlib.suppress(search.Relieved):
                return bool(self.stand_in.win(*position, need))
            with contextlib.suppress(TooLarge):  # a trajectory too long for the board
                return self._forces_compiled(stream, need)
        return bool(self.recursion.win(*position, need))

    def _poll_until_compiled(self) -> None:
        self.recursion.poll()
        if self.compiled.done() or not search.can_stand_in(self.problem):
            raise search.Relieved

    def _forces_compiled(self, stream: Stream, need: int) -> bool:
        from shatterproof.engines.evolution.search.arena import NO_LIMIT
        from shatterproof.runtime.workers import new_flag

        assert self.arena
        if self.cls.interchangeable_nodes:  # the kernel has the ones first among twins
            nodes = sorted(zip(*map(vector, stream), strict=True), reverse=True)
            stream = tuple(zip(*nodes, strict=True))
        start, *answers = map(self.cls.index, stream)
        subgame, stop = Subgame(start, start, tuple(answers), need), new_flag()
        self.call.run.wait(self.compiled)
        self.recursion.poll()
        try:
            won = self.arena.search(subgame, QUICK_WORK, stop, False).won
            if won is None:
                won = self.call(self.arena.search, subgame, NO_LIMIT, stop, False).won
        finally:
            stop[0] = 1
        return bool(won)
