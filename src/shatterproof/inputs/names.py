"""Turn what the user types, such as `threshold:n=1..8`, into classes and problems."""

import itertools
import math
import numbers
import os
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from shatterproof.inputs import python, table, wiring
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.families import family_module, family_names, load_class
from shatterproof_model.games import MEASURES
from shatterproof_model.keys import Key
from shatterproof_model.problem import Problem, read_options
from shatterproof_model.terms import Poll, State

ClassLike = str | Mapping[str, Any] | FunctionClass
HorizonLike = int | str | range | None

MAX_CASES = 10_000
FILE_FAMILIES = ("table", "wiring", "python")
INTEGER = r"[+-]?[0-9]{1,4000}"
LAST_KEY = re.compile(r"(.*),\s*(\w+)\s*=(.*)")
RANGE = re.compile(rf"({INTEGER})\s*\.\.\s*({INTEGER})")


def get_classes(
    name: ClassLike, labels: bool = False, poll: Poll = lambda: None
) -> list[FunctionClass]:
    """Every class that a name stands for. With `labels`, a table's cells need not be states."""
    if isinstance(name, FunctionClass):
        return [name]
    if not isinstance(name, str):
        return [load_class(dict(name) if isinstance(name, Mapping) else name)]
    family, _, rest = name.strip().partition(":")
    family = family.strip().lower()
    if family in FILE_FAMILIES:
        if not rest:
            raise InputError(f"{family} needs a file, as in {family}:PATH")
        return [_read_class(family, place, labels, poll) for place in _places(family, rest)]
    if family not in family_names() and (os.path.isfile(name) or re.search(r"[./\\]", family)):
        kinds = "table:PATH, wiring:PATH, network:PATH or python:PATH:NAME"
        raise InputError(f"{brief(name)} looks like a file; say what it holds, as in {kinds}")
    keys = family_module(family).KEYS
    values: dict[str, Sequence[Any]] = {}
    for option in filter(str.strip, rest.split(",")):
        key, equals, text = (part.strip().lower() for part in option.partition("="))
        if not equals or key == "family":
            raise InputError(f"expected key=value in the class, not {brief(option)}")
        if key in values:
            raise InputError(f"the key {brief(key)} is given twice")
        values[key] = _values(key, text, keys.get(key, Key(str)).kind)
    _limit_cases(math.prod(map(len, values.values())))
    return [
        load_class({"family": family, **dict(zip(values, choice, strict=True))})
        for choice in itertools.product(*values.values())
    ]


def _places(family: str, place: str) -> list[str]:
    """A Python class's own keys, as in `FILE:NAME,n=3..5`, may be ranges."""
    if family != "python":
        return [place]
    file, colon, call = place.rpartition(":")
    choices = []
    for part in call.split(","):
        key, equals, text = part.partition("=")
        values = _values(key, text.strip(), int) if equals else [""]
        choices.append([f"{key.strip()}{equals}{value}" for value in values])
    _limit_cases(math.prod(map(len, choices)))
    return [file + colon + ",".join(choice) for choice in itertools.product(*choices)]


def _read_class(family: str, place: str, labels: bool, poll: Poll) -> FunctionClass:
    if family == "python":
        cls, file = python.read(place), place.rpartition(":")[0]
    else:
        file, keys = _split_keys(family, place, wiring.KEYS if family == "wiring" else ())
        description, reading = (
            table.read(file, labels, poll) if family == "table" else wiring.read(file, poll, **keys)
        )
        cls = load_class(description)
        cls.reading = reading
    cls.source, cls.file = f"{family}:{place}", file
    return cls


def _split_keys(family: str, path: str, known: Sequence[str]) -> tuple[str, dict[str, str]]:
    """Take `,key=value` off the end until a file is left, since a path may hold both marks."""
    keys: dict[str, str] = {}
    while not os.path.exists(os.path.expanduser(path)) and (last := LAST_KEY.fullmatch(path)):
        path, key = last[1], last[2].lower()
        if key not in known:
            raise InputError(
                f"there is no file {brief(last[0])}, and {family} has no key {brief(key)}"
                + f"; its keys are {', '.join(known)}" * bool(known)
            )
        if key in keys:
            raise InputError(f"the key {brief(key)} is given twice")
        keys[key] = last[3].strip()
    return path, keys


def get_class(name: ClassLike, labels: bool = False) -> FunctionClass:
    """The one class that a name or a description stands for."""
    first, *others = get_classes(name, labels)
    if others:
        raise InputError(f"{name} is a range; name a single class here")
    return first


def get_problems(
    name: ClassLike,
    measure: str | None = None,
    horizon: HorizonLike = None,
    start: Any = None,
    poll: Poll = lambda: None,
    **game: Any,
) -> list[Problem]:
    """One problem per class and horizon. A classifier's measure defaults to `littlestone`."""
    labels = measure in MEASURES and not MEASURES[measure].dynamical
    classes, horizons = get_classes(name, labels, poll), _horizons(horizon)
    _limit_cases(len(classes) * len(horizons))
    given = {name: _plain(v) for name, v in game.items() if v is not None and v is not False}
    problems = []
    for cls in classes:
        timed = horizon is not None or start is not None
        chosen = measure or ("evolution" if cls.dynamical or timed else "littlestone")
        first = None if start is None else get_state(cls, start)
        options = read_options(cls, given)
        problems += [Problem(cls, chosen, t, first, options) for t in horizons]
    return problems


def get_state(cls: FunctionClass, state: Any) -> State:
    """Read a state given as a sequence of integers, as `1,0,1`, or by its name in a table."""
    if not cls.n:
        return cls.state(str(state).strip())
    if isinstance(state, str):
        parts = re.split(r"[\s,]+", state.strip("()[] "))
        state = [int(part) if re.fullmatch(INTEGER, part) else part for part in parts]
    elif hasattr(state, "__iter__"):
        state = [int(entry) if isinstance(entry, numbers.Integral) else entry for entry in state]
    return cls.state(state)


def is_range(name: ClassLike, horizon: HorizonLike) -> bool:
    """Whether the user asked for a range, even one of a single case."""
    family, _, rest = name.lower().partition(":") if isinstance(name, str) else ("", "", "")
    keys = "" if family.strip() in ("table", "wiring") else rest.rpartition(":")[2]
    return isinstance(horizon, range) or ".." in str(horizon) or ".." in keys


def _values(key: str, text: str, kind: type) -> Sequence[Any]:
    if kind is bool:
        return [{"true": True, "false": False}.get(text, text)]
    if kind is not int:
        return [text]
    if bounds := RANGE.fullmatch(text):
        first, last = map(int, bounds.groups())
        if last < first:
            raise InputError(f"the range {key}={brief(text)} is empty")
        _limit_cases(last - first + 1)
        return range(first, last + 1)
    return [int(text) if re.fullmatch(INTEGER, text) else text]


def _horizons(horizon: HorizonLike) -> Sequence[Any]:
    if isinstance(horizon, str):
        return _values("horizon", horizon.strip(), int)
    if isinstance(horizon, range):
        if not horizon:
            raise InputError("the range of horizons is empty")
        return horizon
    return [int(horizon) if isinstance(horizon, numbers.Integral) else horizon]


def _plain(option: object) -> Any:
    """An option's value in the types that a certificate has."""
    if isinstance(option, numbers.Integral) and not isinstance(option, bool):
        return int(option)
    if isinstance(option, list | tuple | range):
        return list(map(_plain, option))
    return str(option) if isinstance(option, float | Fraction) else option


def _limit_cases(count: int) -> None:
    if count > MAX_CASES:
        raise TooLarge(f"the ranges make more than {MAX_CASES} cases")
