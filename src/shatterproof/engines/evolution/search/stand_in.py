"""An arena in which Python searches, for a hunt that cannot wait for the compiler."""

import itertools
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future

from shatterproof.engines.evolution.search import Relieved
from shatterproof.engines.evolution.search.arena import Arena
from shatterproof.engines.evolution.search.interpreted import Recursion
from shatterproof.engines.evolution.search.outcomes import Outcome, Records, Subgame
from shatterproof.engines.evolution.trees import tree_from_streams
from shatterproof.runtime.run import leaving_when
from shatterproof.runtime.workers import Flag
from shatterproof_model.spaces import Space
from shatterproof_model.terms import Json, State

SEARCH_SECONDS = 0.1  # in place of any budget of work


class StandIn(Arena):
    """It takes one start at a time, knows no twins, and leaves no advice."""

    def __init__(self, arena: Arena, compiled: Future[None]) -> None:
        self.problem, self.layout, self.starts = arena.problem, arena.layout, arena.starts
        self.spaces, self.relief = arena.problem.cls.spaces, compiled

    def search(
        self, subgame: Subgame, budget: int, stop: Flag, with_streams: bool = True
    ) -> Outcome:
        """Raises Relieved once the kernels are compiled."""
        if self.relief.done():
            raise Relieved
        until, horizon = time.monotonic() + SEARCH_SECONDS, self.problem.horizon
        *past, x = stream = subgame.first, *subgame.answers
        rounds = None if horizon is None else horizon - len(past)
        if subgame.need and x in past:
            return Outcome(False, 0, None)
        with leaving_when(lambda: time.monotonic() > until) as poll:
            game = Recursion(self.spaces, poll)
            root = game.win(*self._position(stream), rounds, subgame.need)
            return Outcome(bool(root), game.positions, root and list(self._streams(root, past)))
        return Outcome(None, game.positions, None)

    def answers(self, subgame: Subgame) -> list[tuple[int, int]]:
        options = self.spaces.successors(*self._position((subgame.first, *subgame.answers)))
        rising = sorted((self.spaces.count(part), self.problem.cls.index(y)) for y, part in options)
        return [(y, 0) for _, y in rising]

    def tree(self, streams: Records) -> Json:
        return tree_from_streams(
            (map(self.layout.state, stream), self.spaces.witness(self._position(stream)[0]))
            for stream in streams
        )[1]

    def _position(self, stream: Iterable[int]) -> tuple[Space, State]:
        space, states = self.spaces.everything, list(map(self.layout.state, stream))
        for x, y in itertools.pairwise(states):
            space = self.spaces.narrow(space, x, y)
        return space, states[-1]

    def _streams(self, node: Json, past: list[int]) -> Iterator[list[int]]:
        stream = [*past, *map(self.problem.cls.index, node["states"])]
        if "witness" in node:
            yield stream
        for child in node.get("children", ()):
            yield from self._streams(child, stream)
