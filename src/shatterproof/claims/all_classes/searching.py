"""Past what can be listed: local search, and shrinking."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

import numpy as np

from shatterproof.claims.all_classes.goal import FAR, Goal, Reading, Specimen
from shatterproof.engines.all_classes import compiled
from shatterproof.engines.all_classes.climbing import Climber
from shatterproof.engines.all_classes.compiled import Array
from shatterproof.engines.all_classes.kernels.kinds import UNIT
from shatterproof.engines.all_classes.shrinking import smaller
from shatterproof.engines.all_classes.sizes import Rows, Size, as_rows
from shatterproof.planner.vectors import Vector, vectors
from shatterproof.runtime.run import Run
from shatterproof.runtime.workers import new_flag

STEPS = 40  # of each climber in a round
CELLS = 1 << 14  # in all the chains of a climber, at most
# A whole-number measure is flat nearly everywhere. A smoother relative shows which way is up.
GUIDES = {
    "evolution": "soft evolution",
    "littlestone": "randomized-littlestone",
    "self-directed": "randomized-littlestone",
    "ds": "soft ds",
    "vc": "soft ds",
    "natarajan": "soft ds",
}
MAX_GUIDED_CELLS = 256  # in a larger class, the guide of a dimension costs too much


class ClassSearch:
    """`wanted` says whether a reading is news, and `report` is given each class that has one."""

    def __init__(
        self,
        goal: Goal,
        sizes: Collection[Size],
        run: Run,
        seed: int,
        wanted: Callable[[Size, Reading], bool],
        report: Callable[[Specimen, str], None],
    ) -> None:
        self.goal, self.sizes, self.run, self.seed = goal, set(sizes), run, seed
        self.wanted, self.report = wanted, report
        self.rounds = self.tried = 0
        self.climbers: dict[Size, Climber] = {}

    def turns(self, open_sizes: Callable[[], list[Size]]) -> Iterator[None]:
        """Go round the sizes for ever."""
        while True:
            for size in _ladder(open_sizes()):
                for _ in range(STEPS if size in open_sizes() else 0):
                    self._climber(size).step(partial(self._scores, size))
                    yield
            self.rounds += 1
            yield

    def examine(self, size: Size, rows: Rows) -> Specimen:
        sized, classes = self.goal.at(size), np.array([rows], np.uint8)
        [vector], _, _ = vectors(size, classes, sized.probes, new_flag(), self.run.poll)
        return Specimen(size, rows, vector, sized.read(vector))

    def shrunk(self, found: Specimen) -> Iterator[Specimen]:
        """Ever smaller counterexamples, until nothing can be removed within the range."""
        steps = (self.examine(*c) for c in smaller(found.size, found.rows) if c[0] in self.sizes)
        if step := next((s for s in steps if s.reading.verdict == "refuted"), None):
            yield step
            yield from self.shrunk(step)

    def _climber(self, size: Size) -> Climber:
        if size not in self.climbers:
            quarter = CELLS // (4 * size.points * size.functions)
            chains = 4 * min(quarter, 64 if self.goal.at(size).compiled else 4)
            self.climbers[size] = Climber(size, chains, [abs(self.seed), *size])
        return self.climbers[size]

    def _scores(self, size: Size, classes: Array) -> Array:
        sized, stop = self.goal.at(size), new_flag()
        found, firsts, groups = vectors(size, classes, sized.probes, stop, self.run.poll)
        self.tried += len(classes)
        scores = []
        for vector, first in zip(found, firsts, strict=True):
            own, reading = size._replace(functions=int(vector[0])), sized.read(vector)
            if own in self.sizes and self.wanted(own, reading):
                self.report(self.examine(own, as_rows(classes[first])), "local search")
            missing = 0 if own in self.sizes else size.functions - own.functions
            scores.append(reading.score - missing)
        total: Array = np.array(scores)[groups]
        for place, probe in enumerate(sized.probes):
            cheap = probe.measure == "evolution" or size.points * size.functions <= MAX_GUIDED_CELLS
            if probe.measure in GUIDES and cheap:
                ask = GUIDES[probe.measure], probe.horizon
                guide = compiled.values(classes, size.labels, [ask], stop)[:, 0] / UNIT
                slopes = np.array([self._slope(size, vector, place) for vector in found])
                total += slopes[groups] * guide
        return total

    def _slope(self, size: Size, vector: Vector, place: int) -> float:
        """What one more of a quantity would add to the score, within reason."""
        more = (*vector[:place], vector[place] + 1, *vector[place + 1 :])
        rise = self.goal.at(size).read(more).score - self.goal.at(size).read(vector).score
        return 0 if abs(rise) > FAR / 2 else max(-1, min(rise, 1))


def _ladder(sizes: list[Size]) -> list[Size]:
    """A chain covers the sizes below its own, so a few numbers of functions will do."""
    most = {(size.points, size.labels): size.functions for size in sizes}
    return [s for s in sizes if s.functions in (8, 16, 32, most[s.points, s.labels])]
