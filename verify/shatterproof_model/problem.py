"""The question that a certificate answers, and how its numbers are spelled."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from shatterproof_model.captions import Captions, text
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.families import load_class
from shatterproof_model.game import Game
from shatterproof_model.games import MEASURES, OPTIONS
from shatterproof_model.keys import Key
from shatterproof_model.terms import Json, Poll, State, Value

MAX_HORIZON = 1_000_000
FRACTION = re.compile(r"-?[0-9]{1,2000}(/[1-9][0-9]{0,1999})?")

Options = tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Problem:
    """With no horizon the game never ends. With no start the adversary picks one."""

    cls: FunctionClass
    measure: str = "evolution"
    horizon: int | None = None
    start: State | None = None
    options: Options = ()  # as `read_options` gives them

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
        if measure.scale and measure.scale not in dict(self.options):
            raise InputError(f"{name} needs {measure.scale}")
        for option, _ in self.options:
            if name not in OPTIONS[option].measures:
                raise InputError(f"{option} goes with {' or '.join(OPTIONS[option].measures)}")
            if self.horizon is None and name in OPTIONS[option].needs_horizon:
                raise InputError(f"{name} with {option} needs a horizon")
            for other in OPTIONS[option].clashes.keys() & dict(self.options).keys():
                why = OPTIONS[option].clashes[other]
                raise InputError(f"{option} does not go with {other}: {why}")
        if measure.refusal and (reason := measure.refusal(self.cls)):
            raise InputError(reason)
        if measure.game and self.options:
            self.game()  # a change refuses a game that it has no meaning for

    @property
    def family(self) -> str:
        return self.cls.family

    @property
    def parameters(self) -> dict[str, Any]:
        return self.cls.parameters

    @property
    def gamma(self) -> Fraction | None:
        return dict(self.options).get("gamma")

    @property
    def captions(self) -> Captions:
        """The user's names for what the learner sees."""
        own, nodes = self.cls.captions, dict(self.options).get("observe")
        return replace(own, values=[own.values[i] for i in nodes]) if nodes and own.values else own

    def show(self, seen: State) -> str:
        if "observe" in dict(self.options):
            return ",".join(map(text, self.captions.own(seen)))
        return self.cls.show(seen)

    @property
    def question(self) -> str:
        """The measure and any change to its game. Proofs and methods each serve some questions."""
        changes = [name for name, _ in self.options if OPTIONS[name].change]
        return " with ".join([self.measure, *changes])

    @property
    def easier(self) -> "Problem":
        """The plain Evolution game, if its lower bounds hold for this problem; or else this one."""
        harder = all(OPTIONS[name].harder for name, _ in self.options)
        plain = self.options and harder and self.measure == "evolution"
        return Problem(self.cls, self.measure, self.horizon, self.start) if plain else self

    @property
    def symbol(self) -> str:
        """Such as C_6, E(2/3) or C[loss=hamming]."""
        measure, options = MEASURES[self.measure], dict(self.options)
        symbol = measure.symbol + ("" if self.horizon is None else f"_{self.horizon}")
        symbol += f"({options.pop(measure.scale)})" if measure.scale else ""
        changes = ",".join(f"{name}={option_text(value)}" for name, value in options.items())
        return f"{symbol}[{changes}]" if changes else symbol

    def game(self, poll: Poll = lambda: None) -> Game:
        if (rules := MEASURES[self.measure].game) is None:
            raise InputError(f"{self.measure} is not the value of a game")
        game = rules(self.cls, self.start, poll)
        for name, value in self.options:
            if change := OPTIONS[name].change:
                game = change(game, value)
        return game

    def to_json(self) -> dict[str, Json]:
        return {
            "class": self.cls.description,
            "measure": self.measure,
            "horizon": self.horizon,
            "start": self.start,
            **{name: str(v) if type(v) is Fraction else v for name, v in self.options},
        }

    @staticmethod
    def from_json(raw: dict[str, Json]) -> "Problem":
        if raw.keys() - OPTIONS.keys() != {"class", "measure", "horizon", "start"}:
            raise InputError("the fields must be class, measure, horizon, start, lower and upper")
        cls = load_class(raw["class"])
        start = None if raw["start"] is None else cls.state(raw["start"])
        options = read_options(cls, {name: raw[name] for name in raw.keys() & OPTIONS.keys()})
        return Problem(cls, raw["measure"], raw["horizon"], start, options)

    def spell(self, value: Value | None) -> int | str | None:
        """A value in JSON: a string if it may be a fraction, even when it is whole."""
        if value is None:
            return None
        return str(value) if MEASURES[self.measure].randomized else int(value)


def read_options(cls: FunctionClass, given: Mapping[str, Json]) -> Options:
    for name in given.keys() - OPTIONS.keys():
        raise InputError(f"there is no option {brief(name)}; a game takes {', '.join(OPTIONS)}")
    names = sorted(given, key=lambda name: (OPTIONS[name].order, name))
    values = ((name, OPTIONS[name].read(given[name], cls)) for name in names)
    return tuple((name, value) for name, value in values if value is not None)


def option_text(value: object) -> str:
    return ",".join(map(str, value)) if type(value) is tuple else str(value).lower()


def statement(problem: Problem, lower: Value | None, upper: Value | None) -> str:
    """Such as "C_6 = 5 for threshold:n=4"."""
    symbol = problem.symbol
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
