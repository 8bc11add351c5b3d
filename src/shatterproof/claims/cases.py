"""A claim about one class at one horizon."""

import contextlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from shatterproof.claims.claim import COUNTS, Claim, Link, is_quantity, learner_of, plain
from shatterproof.claims.grammar import FUNCTIONS, Expression
from shatterproof.claims.intervals import Interval, Undefined, Unsure, between
from shatterproof.claims.quantities import Count, Limits, Measured, Quantity, Trust
from shatterproof.claims.subjects import Setting, subject
from shatterproof.claims.worst import Worst
from shatterproof.inputs.names import numeric_keys
from shatterproof.report.results import Result
from shatterproof.runtime.output import PathLike, file_name
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.games import MEASURES, OPTIONS
from shatterproof_model.games.options import read_options
from shatterproof_model.keys import Key
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json

Shared = dict[Any, Any]  # quantities by what they are about, and classes by their names


@dataclass(frozen=True)
class Standing:
    """`links` are those that decide the verdict, or that are still open."""

    verdict: str  # holds, refuted, undefined or undecided
    links: list[Link]
    reason: str | None = None


class Case:
    """Cases that are given the same `shared` compute a quantity that they have in common once."""

    def __init__(
        self,
        claim: Claim,
        cls: FunctionClass,
        horizon: int | None,
        shared: Shared | None = None,
        setting: Setting = Setting(),  # noqa: B008
    ) -> None:
        self.claim, self.cls, self.horizon, self.setting = claim, cls, horizon, setting
        given = {name: v for name, v in setting.game.items() if OPTIONS[name].is_count}
        self.counts = {name: Key().whole(name, value) for name, value in given.items()}
        self.keys = {
            "T": math.inf if horizon is None else horizon,
            **self.counts,
            **numeric_keys(cls),
        }
        if "X" in claim.names and cls.state_count:
            self.keys.setdefault("X", cls.state_count)
        self.quantities: dict[str, Quantity] = {}
        self._standings: dict[object, Standing] = {}
        shared = {} if shared is None else shared
        for name in claim.names:
            if plain(name) in cls.user_keys:  # it hides any built-in name
                _check_user_key(name, cls)
            elif plain(name) in (*FUNCTIONS, "E"):
                raise InputError(f"the claim needs '(' after {plain(name)}")
            elif is_quantity(name):
                about = subject(name, cls, horizon, setting, shared)
                if (key := (plain(name), about, learner_of(name))) not in shared:
                    shared[key] = _quantity(*key)
                self.quantities[name] = shared[key]
            elif name not in self.keys:
                symbols = [
                    m.symbol + (f"({m.scale})" if m.scale else "") for m in MEASURES.values()
                ]
                choices = ", ".join([*self.keys, *symbols, *COUNTS])
                raise InputError(f"{cls.name} has no {brief(name)}; a claim may use {choices}")

    @property
    def problem(self) -> Problem:
        """The class and the horizon, for tables and plots."""
        measure = "evolution" if self.cls.dynamical else "littlestone"
        return Problem(self.cls, measure, self.horizon, None, read_options(self.cls, self.counts))

    @property
    def name(self) -> str:
        counts = {"T": self.horizon, **self.counts}.items()
        return self.cls.name + "".join(f", {name} = {n}" for name, n in counts if n is not None)

    @property
    def hiding_keys(self) -> list[str]:
        """The user's keys in the claim that have the name of something built in."""
        own = [name for name in self.claim.names if name in self.cls.user_keys]
        return [name for name in own if is_quantity(name) or name in ("T", "X")]

    @property
    def verdict(self) -> str:
        return self.standing().verdict

    @property
    def decided(self) -> bool:
        return self.verdict in ("holds", "refuted")

    @property
    def results(self) -> dict[str, Result]:
        """Each measure's bounds and certificate, by its name in the claim."""
        return {name: q.result for name, q in self.quantities.items() if q.result is not None}

    @property
    def certified(self) -> bool:
        """Whether the bounds that the checker accepted, and the counts, give the verdict."""
        return self.decided and self.standing("verified").verdict == self.verdict

    def standing(self, trust: Trust = "found") -> Standing:
        key = tuple(quantity.limits(trust) for quantity in self.quantities.values())
        if key not in self._standings:
            self._standings[key] = self.judge(self.known(self.limits(trust)))
        return self._standings[key]

    def involved(self, trust: Trust = "found") -> list[Quantity]:
        """The quantities that decide the case, or that it is waiting for."""
        names = {name for link in self.standing(trust).links for name in link.names}
        return [quantity for name, quantity in self.quantities.items() if name in names]

    def measures(self) -> Iterator[Measured]:
        return (quantity for quantity in self.involved() if isinstance(quantity, Measured))

    def evaluate(self, side: Expression) -> Interval | None:
        """Bounds on a side of the claim, or None if it may have no value."""
        with contextlib.suppress(Undefined, Unsure):
            return side.value(self.known(self.limits()))
        return None

    def to_json(self) -> dict[str, Json]:
        """`lower`, `upper` and `certificate` are those of the first quantity that matters."""
        described = {name: _describe(quantity) for name, quantity in self.quantities.items()}
        deciding = [*self.measures(), *self.involved()]
        first = _describe(deciding[0]) if deciding else {}
        return {
            "class": self.cls.name,
            "horizon": self.horizon,
            **self.counts,
            "verdict": self.verdict,
            "reason": self.reason,
            **{field: first.get(field) for field in ("lower", "upper", "certificate")},
            "certified": self.certified,
            "quantities": described,
        }

    @property
    def reason(self) -> str | None:
        """What fails, what has no value, or why no more can be done."""
        standing = self.standing()
        if standing.verdict != "undecided":
            return standing.reason
        if all(q.limits()[0] == q.limits()[1] for q in self.involved()):
            return "the two sides are too close, or too large, to compare exactly"
        for measured in self.measures():
            if tested := measured.bounds.tested:
                return f"the adversary's {tested.forks} is {tested}"
        return next((q.obstacle for q in self.involved() if q.obstacle), None)

    def save(self, folder: PathLike, prefix: str) -> None:
        """Save the certificates that decide it."""
        for measured in self.measures():
            stem = Path(file_name(measured.problem)).stem
            measured.save_apart(folder, f"{prefix}-{stem}")

    def limits(self, trust: Trust = "found") -> dict[str, Limits]:
        return {name: quantity.limits(trust) for name, quantity in self.quantities.items()}

    def known(self, limits: Mapping[str, Limits]) -> dict[str, Interval]:
        """The value of each name in the claim, if the quantities lie within these limits."""
        known = {name: between(x, x) for name, x in self.keys.items() if name in self.claim.names}
        return known | {name: between(*ends) for name, ends in limits.items()}

    @property
    def whole(self) -> list[str]:
        """The names whose values are integers."""
        return [
            name
            for name, quantity in self.quantities.items()
            if not learner_of(name)
            and not (isinstance(quantity, Measured) and quantity.problem.is_fractional)
        ]

    def judge(self, known: dict[str, Interval]) -> Standing:
        waiting, undefined = [], None
        for link in self.claim.links:
            try:
                truth = link.truth(known, self.whole)
            except Undefined as error:
                undefined = undefined or Standing("undefined", [link], f"{link} needs {error}")
                continue
            if truth is False:
                return Standing("refuted", [link], f"{link} fails")
            if truth is None:
                waiting.append(link)
        if waiting:
            return Standing("undecided", waiting)
        return undefined or Standing("holds", list(self.claim.links))


def _check_user_key(name: str, cls: FunctionClass) -> None:
    key = plain(name)
    if name != key:
        raise InputError(f"{key} is a key of {cls.name}, so {name} names nothing; rename the key")
    if type(value := cls.user_keys[key]) is not int:
        raise InputError(f"{key} is a key of {cls.name}, and {brief(value)} is no whole number")


def _quantity(name: str, about: Problem | FunctionClass, learner: str | None) -> Quantity:
    if not isinstance(about, Problem):
        return Count(name, about)
    return Measured(about) if learner is None else Worst(learner, about)


def _describe(quantity: Quantity) -> dict[str, Json]:
    result, (lower, upper) = quantity.result, quantity.limits()
    spell = quantity.problem.spell if isinstance(quantity, Measured) else _spell_count
    verified = zip(("lower", "upper"), (lower, upper), quantity.limits("verified"), strict=True)
    tested = quantity.bounds.tested if isinstance(quantity, Measured) else None
    return {
        **({"tested": tested.forks, "tested_paths": tested.paths} if tested else {}),
        "lower": spell(lower),  # type: ignore[arg-type]
        "upper": spell(upper),  # type: ignore[arg-type]
        "certified": [side for side, a, b in verified if result and a is not None and a == b],
        "certificate": str(result.path) if result and result.path else None,
    }


def _spell_count(count: float | Fraction | None) -> int | str | None:
    """JSON readers refuse very long numbers."""
    if count is None or count == math.inf:
        return None if count is None else "infinity"
    if count % 1:  # a randomized learner's worst case
        return str(count)
    return int(count) if count < 1 << 4096 else f"about 2^{math.log2(count):.2f}"
