"""The question that a certificate answers, and how its numbers are spelled."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from shatterproof_model.captions import Captions, text
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError
from shatterproof_model.families import load_class
from shatterproof_model.games import MEASURES, OPTIONS
from shatterproof_model.games.options import (
    Coordinates,
    Options,
    option_json,
    option_text,
    read_options,
    rules_of,
)
from shatterproof_model.games.rules import Rules
from shatterproof_model.games.tables import MoveTable, Tabulated, validate
from shatterproof_model.games.tree import GameTree
from shatterproof_model.keys import Key
from shatterproof_model.terms import Json, Label, Poll, State, Value

MAX_HORIZON = 1_000_000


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
        if not (self.cls.dynamical or measure.takes_labels):
            raise InputError(f"{name} needs images that are states, but {self.cls.name} has labels")
        if self.horizon is not None:
            Key(most=MAX_HORIZON).validate("horizon", self.horizon)
            if not measure.timed:
                raise InputError(f"{name} takes no horizon")
        elif measure.needs_horizon:
            raise InputError(f"{name} needs a horizon")
        if self.start is not None and not (measure.dynamical and self.cls.dynamical):
            raise InputError(f"{name} takes no start")
        if measure.scale and measure.scale not in dict(self.options):
            raise InputError(f"{name} needs {measure.scale}")
        if reason := measure.refusal(self.cls):
            raise InputError(reason)
        if measure.rules and self.options:
            validate(self.game())
        for option, _ in () if measure.rules else self.options:
            if option != measure.scale:
                raise InputError(f"{option} goes with {' or '.join(OPTIONS[option].measures)}")

    @cached_property
    def rules(self) -> Rules:
        """Raises InputError if the measure is not the value of a game."""
        return rules_of(self.cls, self.measure, self.options)

    def game(self, poll: Poll = lambda: None) -> GameTree:
        rules = self.rules
        if self.horizon and rules.errors > self.horizon:  # a round has at most one error
            rules = replace(rules, errors=self.horizon)
        return GameTree(self.cls, rules, self.start, poll)

    @property
    def is_game(self) -> bool:
        return MEASURES[self.measure].rules is not None

    @cached_property
    def is_fractional(self) -> bool:
        """Whether the value need not be whole."""
        if not self.is_game:
            return False
        rows = self.rules.loss.rows.values() if isinstance(self.rules.loss, MoveTable) else ()
        return self.rules.randomized or any(type(loss) is Fraction for row in rows for loss in row)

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
    def counts(self) -> dict[str, int]:
        """The options that are whole numbers, with 0 for those left out."""
        given = dict(self.options)
        return {name: given.get(name, 0) for name, option in OPTIONS.items() if option.is_count}

    @property
    def captions(self) -> Captions:
        """The user's names for what the learner sees."""
        own, view = self.cls.captions, self.is_game and self.rules.view
        if isinstance(view, Coordinates):
            return replace(own, values=own.values and [own.values[i] for i in view.places])
        return Captions() if view else own

    def show(self, seen: Label) -> str:
        """A point or an answer. None stands for one that is hidden."""
        if seen is None:
            return "?"
        if not (self.is_game and self.rules.view):
            return self.cls.show(seen)
        own = self.captions.own(seen)
        return ",".join(map(text, own)) if type(own) is tuple else text(own)

    @property
    def question(self) -> str:
        """The measure and any change to its game. Proofs and methods each serve some questions."""
        measure = MEASURES[self.measure]
        changes = [name for name, _ in self.options if name != measure.scale]
        if measure.dynamical and not self.cls.dynamical:
            changes.append("chosen points")
        if self.horizon is not None and not measure.dynamical:
            changes.append("a horizon")
        return " with ".join([self.measure, *changes])

    @property
    def plain(self) -> "Problem":
        """The same in the plain game of Evolution complexity."""
        return Problem(self.cls, "evolution", self.horizon, self.start)

    @property
    def symbol(self) -> str:
        """Such as C_6, E(2/3) or C[loss=hamming]."""
        measure, options = MEASURES[self.measure], dict(self.options)
        symbol = measure.symbol + ("" if self.horizon is None else f"_{self.horizon}")
        symbol += f"({options.pop(measure.scale)})" if measure.scale else ""
        changes = ",".join(f"{name}={option_text(value)}" for name, value in options.items())
        return f"{symbol}[{changes}]" if changes else symbol

    def to_json(self) -> dict[str, Json]:
        return {
            "class": self.cls.description,
            "measure": self.measure,
            "horizon": self.horizon,
            "start": self.start,
            **{name: option_json(value) for name, value in self.options},
        }

    def named_json(self) -> dict[str, Json]:
        """The same for a report, with a name in place of the class and of each table."""
        tables = {name: str(value) for name, value in self.options if isinstance(value, Tabulated)}
        return self.to_json() | {"class": self.cls.name} | tables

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
        return str(value) if self.is_fractional else int(value)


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
