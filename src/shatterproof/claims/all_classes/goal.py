"""A claim as a function of the vector of its quantities, so that it is judged once per vector."""

import math
import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from shatterproof.claims.cases import Case
from shatterproof.claims.claim import Claim, Link, learner_of
from shatterproof.claims.intervals import Interval, Undefined, Unsure, subtract
from shatterproof.claims.quantities import Count, Limits, Quantity
from shatterproof.claims.subjects import Setting
from shatterproof.engines.all_classes.sizes import Rows, Size
from shatterproof.inputs.every import KEYS
from shatterproof.inputs.names import HorizonLike, get_problems
from shatterproof.planner.vectors import Probe, Vector
from shatterproof_model.errors import InputError
from shatterproof_model.terms import Json, Value

FAR = 1e6  # scores are cut to this, and a side with no value scores its negative
Slack = Fraction | float


class Reading(NamedTuple):
    """What a vector says, at the horizon where it is worst for the claim."""

    verdict: str  # refuted, undefined, undecided, holds, or excluded by the condition
    slack: Slack  # by how much the tightest comparison holds; negative if it fails
    horizon: int | None
    score: float  # what a search for a counterexample wants to raise
    reason: str | None = None


class Specimen(NamedTuple):
    size: Size
    rows: Rows
    vector: Vector
    reading: Reading


@dataclass
class Goal:
    """When `maximizing`, the claim is `expression <= 0`, and only its slack matters."""

    claim: Claim
    condition: Claim | None
    measure: str  # under which the classes are read
    horizon: HorizonLike
    setting: Setting
    maximizing: bool = False
    _sized: dict[Size, "SizedGoal"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.setting.start is not None:
            raise InputError(
                "all: names each class up to renaming its states, so it takes no start"
            )
        for name in (*self.claim.names, *(self.condition.names if self.condition else ())):
            if re.search(rf"[\[,]({'|'.join(KEYS)})=", name):
                raise InputError(f"over all:, {name} can change only the horizon or an option")
            if learner_of(name) is not None:
                raise InputError(
                    f"all: lists classes up to renaming their states, which may change {name}"
                )

    def at(self, size: Size) -> "SizedGoal":
        if size not in self._sized:
            self._sized[size] = SizedGoal(self, size)
        return self._sized[size]

    def to_json(self) -> Json:
        return {
            "claim": self.claim.text,
            "where": self.condition and self.condition.text,
            "horizon": None if self.horizon is None else str(self.horizon),
            "options": {name: str(value) for name, value in sorted(self.setting.game.items())},
        }


class SizedGoal:
    """The goal at one size. Its cases are about a sample class, and serve only to name things."""

    def __init__(self, goal: Goal, size: Size) -> None:
        self.goal, cls = goal, size.table(size.first())
        self.cases = [
            [Case(c, cls, p.horizon, None, goal.setting) for c in (goal.claim, goal.condition) if c]
            for p in get_problems(cls, goal.measure, goal.horizon)
        ]
        quantities = [q for pair in self.cases for case in pair for q in case.quantities.values()]
        self.probes = list(dict.fromkeys([Probe("size"), *map(probe_of, quantities)]))
        self.asks = [ask for probe in self.probes if (ask := probe.ask(size))]
        self.compiled = len(self.asks) == len(self.probes)
        self._readings: dict[Vector, Reading] = {}

    def read(self, vector: Vector) -> Reading:
        if vector not in self._readings:
            values = dict(zip(self.probes, vector, strict=True))
            order = ("refuted", "undefined", "undecided", "holds", "excluded")
            if self.goal.maximizing:
                order = ("holds", "refuted", "undefined", "undecided", "excluded")
            readings = [self._read(values, *pair) for pair in self.cases]
            worst = min(readings, key=lambda r: (order.index(r.verdict), r.slack))
            self._readings[vector] = worst._replace(score=max(r.score for r in readings))
        return self._readings[vector]

    def named(self, vector: Vector, horizon: int | None) -> dict[str, Value]:
        values = dict(zip(self.probes, vector, strict=True))
        cases = next(pair for pair in self.cases if pair[0].horizon == horizon)
        return {name: values[probe_of(q)] for case in cases for name, q in case.quantities.items()}

    def _read(self, values: dict[Probe, Value], case: Case, where: Case | None = None) -> Reading:
        verdict, slack, reason = _standing(case, values)
        score = -_cut(slack)
        if self.goal.maximizing and slack < math.inf:
            verdict = "holds"
        if where:
            met, room, _ = _standing(where, values)
            if met != "holds":  # as over any range, a condition with no value is not met
                verdict, reason = "undecided" if met == "undecided" else "excluded", None
                score -= 1 + 3 * abs(_cut(room))
        return Reading(verdict, slack, case.horizon, score, reason)


def probe_of(quantity: Quantity) -> Probe:
    if isinstance(quantity, Count):
        return Probe(quantity.name)
    problem = quantity.problem
    return Probe(problem.measure, problem.horizon, problem.options)


def exact_limits(case: Case, values: dict[Probe, Value]) -> dict[str, Limits]:
    return {name: (value := values[probe_of(q)], value) for name, q in case.quantities.items()}


def _standing(case: Case, values: dict[Probe, Value]) -> tuple[str, Slack, str | None]:
    known = case.known(exact_limits(case, values))
    standing = case.judge(known)
    return standing.verdict, min(_slack(link, known) for link in case.claim.links), standing.reason


def _slack(link: Link, known: dict[str, Interval]) -> Slack:
    """Exact, or for an irrational number a fraction within 2^-500 or so of it."""
    try:
        gap = subtract(link.right.value(known), link.left.value(known)).lower
    except (Undefined, Unsure):
        return math.inf
    room: Slack = Fraction(gap.p, gap.q) if gap.is_Rational else float(gap)
    if link.relation in ("==", "!="):
        room = max(room, -room)
    return -room if link.relation in ("==", ">", ">=") else room


def _cut(slack: Slack) -> float:
    return float(min(max(slack, -FAR), FAR))
