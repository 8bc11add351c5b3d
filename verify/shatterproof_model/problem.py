"""The question that a certificate answers, and how its numbers are spelled."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from shatterproof_model.classes import load_class
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.keys import Key
from shatterproof_model.terms import Json, State, Value

MAX_HORIZON = 1_000_000
FRACTION = re.compile(r"-?[0-9]{1,2000}(/[1-9][0-9]{0,1999})?")


@dataclass(frozen=True)
class Measure:
    title: str
    symbol: str
    dynamical: bool = True  # played along a trajectory, so it may have a start
    timed: bool = True  # may have a horizon
    needs_horizon: bool = False
    fractional: bool = False


MEASURES = {
    "evolution": Measure("Evolution complexity", "C"),
    "evolution-dimension": Measure("Evolution dimension", "E", timed=False),
    "littlestone": Measure("Littlestone dimension", "L", dynamical=False, timed=False),
    "ds": Measure("DS dimension", "DS", dynamical=False, timed=False),
    "randomized": Measure("optimal expected mistakes", "M", fractional=True),
    "markov-regret": Measure("Markovian regret", "RM", needs_horizon=True, fractional=True),
    "flow-regret": Measure("flow regret", "RF", needs_horizon=True, fractional=True),
}


@dataclass(frozen=True)
class Problem:
    """With no horizon the game never ends. With no start the adversary picks one."""

    cls: FunctionClass
    measure: str = "evolution"
    horizon: int | None = None
    start: State | None = None
    gamma: Fraction | None = None

    def __post_init__(self) -> None:
        Key(str, choices=tuple(MEASURES)).validate("the measure", self.measure)
        name, measure = self.measure, MEASURES[self.measure]
        if measure.dynamical and not self.cls.dynamical:
            raise InputError(f"{name} needs images that are states, but {self.cls.name} has labels")
        if self.horizon is not None:
            Key(most=MAX_HORIZON).validate("horizon", self.horizon)
            if not measure.timed:
                raise InputError(f"{name} takes no horizon")
        elif measure.needs_horizon:
            raise InputError(f"{name} needs a horizon")
        if self.start is not None and not measure.dynamical:
            raise InputError(f"{name} takes no start")
        if (self.gamma is not None) != (name == "evolution-dimension"):
            raise InputError("evolution-dimension needs gamma, and no other measure takes it")
        if self.gamma is not None and self.gamma <= 0:
            raise InputError("gamma must be above 0")

    @property
    def family(self) -> str:
        return self.cls.family

    @property
    def parameters(self) -> dict[str, Any]:
        return self.cls.parameters

    def to_json(self) -> dict[str, Json]:
        return {
            "class": self.cls.description,
            "measure": self.measure,
            "horizon": self.horizon,
            "start": self.start,
            **({} if self.gamma is None else {"gamma": str(self.gamma)}),
        }

    @staticmethod
    def from_json(raw: dict[str, Json]) -> "Problem":
        if raw.keys() - {"gamma"} != {"class", "measure", "horizon", "start"}:
            raise InputError("the fields must be class, measure, horizon, start, lower and upper")
        cls = load_class(raw["class"])
        start = None if raw["start"] is None else cls.state(raw["start"])
        gamma = Fraction(read_value(raw["gamma"])) if "gamma" in raw else None
        return Problem(cls, raw["measure"], raw["horizon"], start, gamma)

    def spell(self, value: Value | None) -> int | str | None:
        """A value in JSON: a string if the measure is fractional, even when the value is whole."""
        if value is None:
            return None
        return str(value) if MEASURES[self.measure].fractional else int(value)


def statement(problem: Problem, lower: Value | None, upper: Value | None) -> str:
    """Such as "C_6 = 5 for threshold:n=4"."""
    symbol = MEASURES[problem.measure].symbol
    symbol += "" if problem.horizon is None else f"_{problem.horizon}"
    symbol += "" if problem.gamma is None else f"({problem.gamma})"
    if lower == upper:
        relation = f"{symbol} = {lower}"
    elif upper is None:
        relation = f"{symbol} >= {lower}"
    else:
        relation = f"{symbol} <= {upper}" if lower is None else f"{lower} <= {symbol} <= {upper}"
    start = "" if problem.start is None else f" from {problem.cls.show(problem.start)}"
    return f"{relation} for {problem.cls.name}{start}"


def read_value(raw: Json) -> Value:
    if type(raw) is int:
        return raw
    if type(raw) is str and FRACTION.fullmatch(raw):
        return Fraction(raw)
    raise InputError(f'{brief(raw)} is not an integer or a fraction such as "37/24"')
