"""Past what can be listed: local search, SAT with the class unknown, and shrinking."""

import itertools
import math
from collections.abc import Callable, Collection, Iterator
from functools import partial

import numpy as np

from shatterproof.claims.census.goal import FAR, Goal, Reading, Specimen
from shatterproof.engines.census import compiled, unknown
from shatterproof.engines.census.climbing import Climber
from shatterproof.engines.census.compiled import Array
from shatterproof.engines.census.kernels.kinds import UNIT
from shatterproof.engines.census.shrinking import smaller
from shatterproof.engines.census.sizes import Rows, Size, as_rows
from shatterproof.engines.solvers.cadical import Cadical
from shatterproof.planner.vectors import Vector, vectors
from shatterproof.runtime.background import Background
from shatterproof.runtime.run import Run

STEPS = 40  # of each climber in a round
CELLS = 1 << 14  # in all the chains of a climber, at most
CONFLICTS = 300  # of the solver in a turn
MAX_VECTORS = 2000  # that the solver may be offered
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
        self.solvers: dict[Size, Iterator[None] | None] = {}  # None once it has no model

    def turns(self, open_sizes: Callable[[], list[Size]]) -> Iterator[None]:
        """Go round the sizes for ever. After each, the solver has a turn at some size."""
        solver_turns = itertools.count(1)
        while True:
            ladder = _ladder(open_sizes())
            for size in ladder:
                for _ in range(STEPS if size in open_sizes() else 0):
                    self._climber(size).step(partial(self._scores, size))
                    yield
                if small := [
                    s for s in ladder if self.solvers.get(s, True) and self._is_encoded(s)
                ]:
                    turn = next(solver_turns)  # half go to the smallest, a quarter to the next, ...
                    self._solve(small[min((turn & -turn).bit_length(), len(small)) - 1])
                    yield
            self.rounds += 1
            yield

    def examine(self, size: Size, rows: Rows) -> Specimen:
        sized, classes = self.goal.at(size), np.array([rows], np.uint8)
        [vector], _, _ = vectors(size, classes, sized.probes, bytearray(1), self.run.poll)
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
        sized, stop = self.goal.at(size), bytearray(1)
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

    def _is_encoded(self, size: Size) -> bool:
        sized = self.goal.at(size)
        return (
            sized.compiled
            and all(kind in unknown.ENCODED for kind, _ in sized.asks)
            and max(size.points, size.labels) <= unknown.MAX_POINTS
            and size.functions <= unknown.MAX_FUNCTIONS
            and math.prod(len(unknown.possible_values(size, a)) for a in sized.asks) <= MAX_VECTORS
        )

    def _solve(self, size: Size) -> None:
        solver = self.solvers.get(size) or self._solving(size)
        self.solvers[size] = None if next(solver, True) else solver

    def _solving(self, size: Size) -> Iterator[None]:
        """It ends when there is no model. No one checks that, so it proves nothing."""
        sized, formula, solver = (
            self.goal.at(size),
            unknown.UnknownClass(size, self.run.poll),
            Cadical(),
        )
        apart = Background(self.run)  # in the main thread, the solver would take over Ctrl-C
        box = itertools.product(*(unknown.possible_values(size, ask) for ask in sized.asks))
        wishes, told = list(box), None
        while wishes := [v for v in wishes if self._is_wish(size, sized.read(v))]:
            if wishes != told:
                formula.want(sized.asks, told := wishes)
                solver.add(range(0), formula.clauses)
                formula.clauses.clear()
            if (satisfiable := apart(solver.solve, CONFLICTS)) is False:
                return
            if satisfiable:
                self.report(self.examine(size, formula.rows(set(solver.solver.get_model()))), "SAT")
            yield

    def _is_wish(self, size: Size, reading: Reading) -> bool:
        self.run.poll()
        return (self.goal.maximizing or reading.verdict == "refuted") and self.wanted(size, reading)


def _ladder(sizes: list[Size]) -> list[Size]:
    """A chain covers the sizes below its own, so a few numbers of functions will do."""
    most = {(size.points, size.labels): size.functions for size in sizes}
    return [s for s in sizes if s.functions in (8, 16, 32, most[s.points, s.labels])]
