"""The values of some quantities in many small classes: compiled, or else one by one as planned."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from shatterproof.engines.all_classes.kernels.kinds import KINDS, UNIT, UNKNOWN
from shatterproof.engines.all_classes.listing import ClassBatch
from shatterproof.engines.all_classes.sizes import Rows, Size, as_rows
from shatterproof.measures import largest_projection
from shatterproof.planner.plan import Plan
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run, Stop
from shatterproof.runtime.workers import Flag
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.games import MEASURES
from shatterproof_model.games.options import Options
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Poll, Value

Vector = tuple[Value, ...]
Tally = list[tuple[Vector, int, Rows]]  # each vector, how many classes have it, and the first


class Probe(NamedTuple):
    """A quantity, apart from any class. `measure` may also be `size` or `K`."""

    measure: str
    horizon: int | None = None
    options: Options = ()

    def ask(self, size: Size) -> tuple[str, int | None] | None:
        """Its compiled form, if it has one. With two labels, a pseudo-cube is a cube."""
        binary = self.measure in ("vc", "natarajan") and size.labels <= 2
        kind = "ds" if binary else self.measure
        measure = MEASURES.get(self.measure)
        cut_short = measure and not measure.dynamical and self.horizon is not None
        return (kind, self.horizon) if kind in KINDS and not (self.options or cut_short) else None

    def planned(self, cls: FunctionClass, poll: Poll) -> Value:
        if self.measure in ("size", "K"):
            return (cls.count(poll) if self.measure == "size" else largest_projection(cls)) or 0
        plan = Plan(Bounds(Problem(cls, self.measure, self.horizon, None, self.options)))
        plan.settle(Run(jobs=1, proof_limit=0, proof_conflicts=0, meanwhile=poll))
        if not plan.bounds.exact:
            raise TooLarge(f"no engine finds {plan.bounds.problem.symbol} for {cls.name}")
        return plan.bounds.lower


def vectors(
    size: Size, classes: Any, probes: Sequence[Probe], stop: Flag, poll: Poll
) -> tuple[list[Vector], Any, Any]:
    """The distinct vectors, the first class with each, and each class's place among them.

    `classes` is an array. A list is left to the planner, which has no compiled code to load.
    """
    coded: Any = [[UNKNOWN] * len(probes)] * len(classes) if type(classes) is list else None
    if coded is None:
        from shatterproof.engines.all_classes import compiled

        asks = [probe.ask(size) for probe in probes]
        coded = compiled.values(classes, size.labels, [a or ("size", None) for a in asks], stop)
        coded[:, [ask is None for ask in asks]] = UNKNOWN
        firsts, groups = compiled.distinct(coded)
        if UNKNOWN not in coded[firsts]:
            return [tuple(map(_decoded, row)) for row in coded[firsts].tolist()], firsts, groups
    places: dict[Vector, int] = {}
    firsts_seen, groups_seen = [], []
    for number, (rows, codes) in enumerate(zip(classes, coded, strict=True)):
        poll()
        cls = size.table(as_rows(rows)) if UNKNOWN in codes else None
        vector = tuple(
            probe.planned(cls, poll) if cls and code == UNKNOWN else _decoded(int(code))
            for probe, code in zip(probes, codes, strict=True)
        )
        if vector not in places:
            places[vector] = len(places)
            firsts_seen.append(number)
        groups_seen.append(places[vector])
    return list(places), firsts_seen, groups_seen


def tally(batch: ClassBatch, probes: Sequence[Probe], stop: Flag) -> Tally:
    """The task of one thread, or of one worker of a cluster."""

    def poll() -> None:
        if stop[0]:
            raise Stop

    classes = batch.classes(stop)
    found, firsts, groups = vectors(batch.size, classes, probes, stop, poll)
    if type(groups) is list:
        counts = list(map(groups.count, range(len(found))))
    else:
        import numpy as np

        counts = np.bincount(groups).tolist()
    return list(zip(found, counts, (as_rows(classes[first]) for first in firsts), strict=True))


def _decoded(code: int) -> Value:
    return Fraction(code, UNIT) if code % UNIT else code // UNIT
