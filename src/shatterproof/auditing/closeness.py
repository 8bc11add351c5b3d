"""How close a comparison came to failing, in the cases where it could have failed at all."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from shatterproof.claims.all_classes.goal import exact_limits
from shatterproof.claims.all_classes.survey import Survey
from shatterproof.claims.cases import Case
from shatterproof.claims.claim import Link
from shatterproof.claims.intervals import Exact, Interval, Undefined, Unsure, between
from shatterproof.claims.quantities import Limits, Measured
from shatterproof.claims.worst import Worst
from shatterproof_model.games import MEASURES
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json


class CaseValues(NamedTuple):
    """The values in one case. For a listed class, `case` is another of its size."""

    name: str
    case: Case
    limits: dict[str, Limits]

    @property
    def known(self) -> dict[str, Interval]:
        return self.case.known(self.limits)


class Closest(NamedTuple):
    """`ratio` is the smaller side over the larger, or the least that their bounds allow."""

    ratio: Exact
    height: Exact  # of two equally close cases, the one with larger values says more
    sides: str
    name: str


class Closeness(NamedTuple):
    """With no tightest case, the comparison was vacuous."""

    link: Link
    tightest: Closest | None

    def to_json(self) -> dict[str, Json]:
        best = self.tightest
        return {
            "comparison": str(self.link),
            "sides": best and best.sides,
            "ratio": best and float(best.ratio),
            "case": best and best.name,
        }

    def __str__(self) -> str:
        if not (best := self.tightest):
            return f"{self.link} follows from the trivial bounds in every case tried"
        return f"tightest {best.sides} ({int(100 * best.ratio)}%) for {best.name}"


def points(cases: Iterable[Case], surveys: Iterable[Survey]) -> Iterator[CaseValues]:
    for survey in surveys:
        for size, rows, vector, _ in survey.kinds.values():
            sized, name = survey.goal.at(size), size.table(rows).name
            values = dict(zip(sized.probes, vector, strict=True))
            for pair in sized.cases:
                at = "" if pair[0].horizon is None else f", T = {pair[0].horizon}"
                point, *conditions = (
                    CaseValues(name + at, case, exact_limits(case, values)) for case in pair
                )
                if all(where.case.judge(where.known).verdict == "holds" for where in conditions):
                    yield point
    for case in cases:
        yield CaseValues(case.name, case, case.limits())


def closeness(link: Link, tried: Sequence[CaseValues]) -> Closeness:
    distinct: dict[tuple[object, ...], CaseValues] = {}
    for point in tried:
        values = (point.limits.get(name) or point.case.keys[name] for name in link.names)
        distinct.setdefault((point.case.horizon, *values), point)
    found = filter(None, (_measured(link, point) for point in distinct.values()))
    return Closeness(link, max(found, key=lambda t: (t.ratio, t.height), default=None))


def _measured(link: Link, point: CaseValues) -> Closest | None:
    known = point.known
    if _is_trivial(link, point, known):
        return None
    try:
        left, right = link.left.value(known), link.right.value(known)
    except (Undefined, Unsure):
        return None
    low, high = min(left.lower, right.lower), max(left.upper, right.upper)
    ratio = 1 if low == high else low / high if low > 0 and high.is_finite else 0
    return Closest(ratio, low, f"{_shown(left)} {link.relation} {_shown(right)}", point.name)


def _is_trivial(link: Link, point: CaseValues, known: dict[str, Interval]) -> bool:
    """Whether it holds whatever each bounded measure is: one that is a whole side, or else any."""
    games = {n: q for n, q in point.case.quantities.items() if isinstance(q, Measured | Worst)}
    sides = [side.names[0] for side in (link.left, link.right) if side.names and not side.operation]
    bounded = [n for n in sides if n in games] or [n for n in link.names if n in games]
    for name in bounded:
        quantity = games[name]
        anything = _trivial_bounds(
            quantity.problem, point.limits[name], isinstance(quantity, Worst)
        )
        with contextlib.suppress(Undefined):
            if link.truth(known | {name: anything}, point.case.whole):
                continue
        return False
    return bool(bounded)


def _trivial_bounds(problem: Problem, limits: Limits, of_learner: bool) -> Interval:
    """One function costs nothing. Two cost a mistake, or half of one, and a round at most one."""
    if limits[1] == 0:
        return between(0, 0)
    least = Fraction(1, 2) if MEASURES[problem.measure].randomized or of_learner else 1
    return between(min(least, limits[0]), None if problem.options else problem.horizon)


def _shown(value: Interval) -> str:
    def end(x: Exact) -> str:
        if not x.is_finite or abs(x) > 1e300:
            return str(x).replace("oo", "infinity") if not x.is_finite else "over 10^300"
        return str(x) if x.q <= 1000 and abs(x) < 10**9 else f"{float(x):.4g}"

    return "..".join(dict.fromkeys(map(end, (value.lower, value.upper))))
