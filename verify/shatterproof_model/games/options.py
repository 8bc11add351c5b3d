"""The options: each is a name, in commands and certificates, for some part of a game's rules."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.games.measures import MEASURES
from shatterproof_model.games.rules import Rules, hamming, zero_one
from shatterproof_model.games.tables import ScoreTables, Tabulated, ViewTable
from shatterproof_model.keys import Key
from shatterproof_model.terms import Json, State, Vector, vector

NUMBER = re.compile(r"[0-9]{0,30}\.[0-9]{1,30}|[0-9]{1,2000}(/[1-9][0-9]{0,1999})?")

Options = tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Option:
    """`read` takes the value as typed or as a certificate has it, and gives None for no change."""

    help: str
    metavar: str | None  # None for a switch
    part: str | None  # the field of the rules that it sets; None for a measure's scale
    read: Callable[[Json, FunctionClass], Hashable]
    meaning: Callable[[Any, FunctionClass], Any] = lambda value, cls: value  # that field's value

    @property
    def is_count(self) -> bool:
        """It is a whole number, 0 by default. So it may be a range, and a name in a claim."""
        return self.part in ("errors", "resets")

    @property
    def measures(self) -> list[str]:
        """Those that it can go with."""
        if self.part is None:
            return [name for name, measure in MEASURES.items() if measure.scale]
        change: dict[str, Any] = {self.part: True}
        games = {name: measure.rules for name, measure in MEASURES.items() if measure.rules}
        return [name for name in games if not replace(games[name], **change).contradiction()]


@dataclass(frozen=True)
class Coordinates:
    """The view of some nodes. In a window, it shows them in each of its states."""

    nodes: Vector
    places: Vector

    @staticmethod
    def of(nodes: Vector, cls: FunctionClass) -> "Coordinates":
        lags = range(0, cls.n, cls.n // cls.order)
        return Coordinates(nodes, tuple([lag + node for lag in lags for node in nodes]))

    def __call__(self, state: State) -> Vector:
        x = vector(state)
        return tuple([x[place] for place in self.places])


def _read_gamma(raw: Json, cls: FunctionClass) -> Fraction:
    if type(raw) not in (int, str) or not NUMBER.fullmatch(str(raw)):
        raise InputError(f"gamma must be a positive number such as 0.5 or 2/3, not {brief(raw)}")
    if not Fraction(raw):
        raise InputError("gamma must be above 0")
    return Fraction(raw)


def _read_switch(raw: Json, cls: FunctionClass) -> bool | None:
    on = {"true": True, "false": False}.get(raw.lower(), raw) if type(raw) is str else raw
    Key(bool).validate("a switch", on)
    return bool(on) or None


def _read_view(raw: Json, cls: FunctionClass) -> Vector | ViewTable:
    """A table, or coordinates by number or, if the class names its nodes, by name."""
    if type(raw) is dict:
        return ViewTable(raw, cls)
    if not (width := cls.n // cls.order):
        raise InputError(f"observe needs states with coordinates, and {cls.name} has none")
    parts: Json = re.split(r"[\s,+]+", raw.strip("()[] ")) if type(raw) is str else raw
    numbers = {str(i): i for i in range(width)}
    names = {name: i for i, name in enumerate((cls.nodes or ())[:width])}
    nodes = set()
    for part in parts if type(parts) is list and parts else [parts]:
        if type(part) is str and part in names:
            if numbers.get(part, names[part]) != names[part]:
                raise InputError(f"{brief(part)} is one node's name and another's number")
            nodes.add(names[part])
        elif type(part) in (int, str) and str(part) in numbers:
            nodes.add(numbers[str(part)])
        else:
            raise InputError(f"observe takes coordinates from 0 to {width - 1}, not {brief(part)}")
    return tuple(sorted(nodes))


def _read_loss(raw: Json, cls: FunctionClass) -> str | ScoreTables | None:
    if type(raw) is dict:
        if (tables := ScoreTables(raw)).parts.keys() != {"loss"}:
            raise InputError("a loss is one table, with the answers as its moves")
        return tables
    if raw not in ("zero-one", "hamming"):
        known = "zero-one, hamming, absolute, squared or a function"
        raise InputError(f"the loss must be {known}, not {brief(raw)}")
    if raw == "hamming" and not (cls.n and cls.dynamical):
        raise InputError(f"the Hamming loss needs answers with coordinates, unlike {cls.name}'s")
    return None if raw == "zero-one" else "hamming"


def _read_game(raw: Json, cls: FunctionClass) -> ScoreTables | None:
    if type(raw) is not dict:
        raise InputError(f"a game must be a shatterproof.Game, or FILE.py:NAME; not {brief(raw)}")
    return tables if (tables := ScoreTables(raw)).parts else None


# In the order in which a result names them. What is seen comes before the tables that score it.
OPTIONS = {
    "gamma": Option("The scale of E.", "G", None, _read_gamma),
    "errors": Option(
        "Some function explains all but K rounds.",
        "K",
        "errors",
        lambda raw, cls: Key(most=1000).whole("errors", raw) or None,
    ),
    "observe": Option(
        "The learner sees only these coordinates, or FILE.py:NAME of the state.",
        "I,J",
        "view",
        _read_view,
        lambda view, cls: Coordinates.of(view, cls) if type(view) is tuple else view,
    ),
    "resets": Option(
        "The adversary may jump to any state, R times.",
        "R",
        "resets",
        lambda raw, cls: Key().whole("resets", raw) or None,
    ),
    "bandit": Option(
        "The learner is told only whether it was right.",
        None,
        "feedback",
        _read_switch,
        lambda on, cls: zero_one,
    ),
    "proper": Option(
        "The learner names a member before it sees the point.", None, "proper", _read_switch
    ),
    "loss": Option(
        "zero-one, hamming, absolute, squared or FILE.py:NAME.",
        "LOSS",
        "loss",
        _read_loss,
        lambda name, cls: hamming,
    ),
    "game": Option("Moves, loss and feedback of your own.", "FILE.py:NAME", "loss", _read_game),
}


def in_order(names: Iterable[str]) -> list[str]:
    for name in set(names := list(names)) - OPTIONS.keys():
        raise InputError(f"there is no option {brief(name)}; a game takes {', '.join(OPTIONS)}")
    return [name for name in OPTIONS if name in names]


def read_options(cls: FunctionClass, given: Mapping[str, Json]) -> Options:
    values = ((name, OPTIONS[name].read(given[name], cls)) for name in in_order(given))
    return tuple((name, value) for name, value in values if value is not None)


def rules_of(cls: FunctionClass, measure: str, options: Options) -> Rules:
    """A measure's game, with these changes."""
    if (rules := MEASURES[measure].rules) is None:
        raise InputError(f"{measure} is not the value of a game")
    if not cls.dynamical and rules.on_trajectory:
        rules = replace(rules, picker="adversary")
    setter: dict[str, str] = {}
    for name, value in options:
        option = OPTIONS[name]
        if option.part is None:
            raise InputError(f"{name} goes with {' or '.join(option.measures)}")
        parts = {option.part: option.meaning(value, cls)}
        if isinstance(value, ScoreTables):
            parts = value.parts
        for part in parts:
            if setter.setdefault(part, name) != name:
                raise InputError(f"{setter[part]} and {name} both give the {part}")
        rules = replace(rules, **parts)
        if reason := rules.contradiction():
            raise InputError(f"{name} does not go with {measure} here: {reason}")
    if rules.loss is hamming and isinstance(rules.view, ViewTable):
        raise InputError("the Hamming loss needs coordinates; give this view a loss of its own")
    return rules


def option_json(value: object) -> Json:
    if isinstance(value, Tabulated):
        return value.raw
    return str(value) if type(value) is Fraction else value


def option_text(value: object) -> str:
    if isinstance(value, Tabulated):
        return str(value)
    return ",".join(map(str, value)) if type(value) is tuple else str(value).lower()
