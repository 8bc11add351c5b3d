"""Each start's own value, which caps the mistakes left whenever a later stream reaches that state.

Streams of a wiring drift toward states with few nodes on, so those are solved first. The order
depends on the problem alone, so every machine of a cluster arrives at the same ceilings.
"""

from collections.abc import Callable, Iterable

from shatterproof.engines.evolution.search.arena import Arena
from shatterproof.engines.evolution.search.outcomes import Outcome, Subgame
from shatterproof.runtime.workers import Flag

WAVE, CHUNK = 64, 4  # starts that share one table of ceilings, and that one thread takes
START_BUDGET = 1 << 23
TOTAL_POSITIONS = 1 << 27  # about 20 seconds
CALL_POSITIONS = 256  # what a call from Python costs

Rating = tuple[int, int, Outcome]  # a start, the mistakes forced from it, and the try for one more
Mapper = Callable[[Callable[[list[int]], list[Rating]], list[list[int]]], Iterable[list[Rating]]]


class StartBounds:
    def __init__(self, arena: Arena) -> None:
        self.arena, self.ceilings = arena, arena.layout.ceilings
        self.waiting = sorted(range(len(self.ceilings)), key=int.bit_count)[::-1]
        self.positions = self.cost = 0
        self.hardest = Subgame(0, 0, (), 0)
        self.rated: list[Rating] = []

    @property
    def finished(self) -> bool:
        return not self.waiting or self.cost > TOTAL_POSITIONS

    def wave(self, stop: Flag, mapper: Mapper = map) -> None:
        def rate(starts: list[int]) -> list[Rating]:
            return [rating for start in starts for rating in self._tries(start, stop)]

        # Short waves come first, so that a hard wiring soon has a lower bound to show.
        count = min(WAVE, len(self.rated) + 1, len(self.waiting))
        starts = [self.waiting.pop() for _ in range(count)]
        chunks = [starts[at : at + CHUNK] for at in range(0, len(starts), CHUNK)]
        for start, value, outcome in [r for chunk in mapper(rate, chunks) for r in chunk]:
            self.positions += outcome.positions
            self.cost += outcome.positions + CALL_POSITIONS
            if value > self.hardest.need:
                self.hardest = Subgame(start, start, (), value)
            if outcome.won is False and outcome.proof is not None:
                self.ceilings[start] = value
                self.rated.append((start, value, outcome))
            elif outcome.won is None:
                self.waiting.clear()  # the later starts are harder still

    def _tries(self, start: int, stop: Flag) -> list[Rating]:
        tries: list[Rating] = []
        while not tries or tries[-1][2].won:
            subgame = Subgame(start, start, (), len(tries) + 1)
            outcome = self.arena.search(subgame, START_BUDGET, stop, with_streams=False)
            tries.append((start, len(tries), outcome))
        return tries
