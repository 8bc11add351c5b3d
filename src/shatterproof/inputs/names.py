"""Turn what the user types, such as `threshold:n=1..8`, into classes and problems."""

import contextlib
import functools
import itertools
import numbers
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from shatterproof.inputs import every, python, ranges
from shatterproof.inputs.arrays import array_class, is_array
from shatterproof.inputs.files import READERS, read_class
from shatterproof.inputs.user_code import load_object
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.families import family_module, family_names, load_class
from shatterproof_model.games import MEASURES, OPTIONS, measure_named
from shatterproof_model.games.own import tabulated_options
from shatterproof_model.keys import Key
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Poll, State

ClassLike = str | Mapping[str, Any] | FunctionClass | python.Family | Sequence[Any]
MeasureLike = str | Sequence[str] | None
HorizonLike = int | str | Sequence[int] | None

FILE_FAMILIES = (*READERS, "python")


def get_classes(
    name: ClassLike, labels: bool = False, poll: Poll = lambda: None
) -> list[FunctionClass]:
    """Every class that a name stands for. With `labels`, a table's cells need not be states."""
    if isinstance(name, FunctionClass):
        return [name]
    if isinstance(name, python.Family):
        return [name.one()]
    if is_array(name):
        return [array_class(name)]
    if isinstance(name, list | tuple) and name:
        return ranges.limited(cls for one in name for cls in get_classes(one, labels, poll))
    if not isinstance(name, str):
        return [load_class(dict(name) if isinstance(name, Mapping) else name)]
    family, rest = ranges.split_name(name)
    if family in FILE_FAMILIES and not rest:
        raise InputError(f"{family} needs a file, as in {family}:PATH")
    if family in READERS:
        return [read_class(family, rest, labels, poll)]
    if family == "python":
        return python.classes(rest)
    if family == "all":
        return every.classes(rest)
    if family not in family_names() and (os.path.isfile(name) or re.search(r"[./\\]", family)):
        kinds = "table:PATH, wiring:PATH, network:PATH or python:PATH:NAME"
        raise InputError(f"{brief(name)} looks like a file; say what it holds, as in {kinds}")
    keys = family_module(family).KEYS
    choices = ranges.combinations(rest.lower(), lambda key: keys.get(key, Key(str)).kind)
    if "family" in choices[0]:
        raise InputError(f"{family} has no key 'family'")
    return [load_class({"family": family, **choice}) for choice in choices]


def parts_of(name: ClassLike) -> list[ClassLike]:
    """A range as names that can be read one after another. A built-in family is quick to read."""
    if isinstance(name, list | tuple) and name and not is_array(name):
        return ranges.limited(part for one in name for part in parts_of(one))
    family, rest = ranges.split_name(name)
    if family == "python" and rest:
        return [f"python:{location}" for location in python.locations(rest)]
    return [name]


def get_class(name: ClassLike, labels: bool = False) -> FunctionClass:
    """The one class that a name or a description stands for."""
    first, *others = get_classes(name, labels)
    if others:
        raise InputError(f"{name} is a range; name a single class here")
    return first


def get_problems(
    name: ClassLike,
    measure: MeasureLike = None,
    horizon: HorizonLike = None,
    start: Any = None,
    poll: Poll = lambda: None,
    **game: Any,
) -> list[Problem]:
    """One problem per class, horizon, game and measure. A classifier's default is `littlestone`.

    Of several measures, each takes what it has a use for.
    """
    measures = _measures(measure)
    labels = bool(measures) and all(MEASURES[one].takes_labels for one in measures)
    given = {option: _plain(value) for option, value in given_options(game).items()}
    cases = ranges.limited(
        (cls, rounds, options)
        for cls in get_classes(name, labels, poll)
        for rounds in _numbers("horizon", horizon, cls)
        for options in games_of(given, cls)
    )
    if not cases:
        raise InputError("the range of horizons, or of a game's option, is empty")
    problems, load = [], functools.cache(load_object)
    for cls, rounds, options in cases:
        asked = {"horizon": rounds, "start": start, **options}
        default = "evolution" if cls.dynamical or start is not None else "littlestone"
        for chosen in measures or [default]:
            used = {part: v for part, v in asked.items() if _is_for(part, chosen, measures)}
            limit, first = used.pop("horizon", None), used.pop("start", None)
            first = None if first is None else get_state(cls, first)
            changes = tabulated_options(cls, chosen, used, load, poll)
            problems.append(Problem(cls, chosen, limit, first, changes))
    return list(dict.fromkeys(problems)) if measures[1:] else problems


def _measures(measure: MeasureLike) -> list[str]:
    if measure is None:
        return []
    listed = isinstance(measure, Sequence) and not isinstance(measure, str)
    names = [measure_named(name) for name in (measure if listed else str(measure).split(","))]
    for name in names or [""]:
        Key(str, choices=tuple(MEASURES)).validate("the measure", name)
    return list(dict.fromkeys(names))


def _is_for(part: str, measure: str, measures: Sequence[str]) -> bool:
    """What none of the measures takes goes to them all, so that it is refused."""
    takers = {
        "horizon": [name for name in MEASURES if MEASURES[name].timed],
        "start": [name for name in MEASURES if MEASURES[name].dynamical],
    }.get(part, OPTIONS[part].measures if part in OPTIONS and measures[1:] else [])
    return measure in takers or set(measures).isdisjoint(takers)


def games_of(given: Mapping[str, Any], cls: FunctionClass) -> Iterator[dict[str, Any]]:
    """Each choice of the options that are ranges."""
    choices = [
        ranges.limited(_numbers(name, value, cls)) if _is_count(name) else [value]
        for name, value in given.items()
    ]
    return (dict(zip(given, choice, strict=True)) for choice in itertools.product(*choices))


def _is_count(option: str) -> bool:
    return option in OPTIONS and OPTIONS[option].is_count


def given_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """None and False stand for an option that was left out, but 0 does not."""
    return {name: v for name, v in options.items() if v is not None and v is not False}


def get_state(cls: FunctionClass, state: Any) -> State:
    """Read a state given as a sequence of integers, as `1,0,1`, or by its name in a table."""
    own = cls.captions
    words = tuple(re.split(r"[\s,]+", state.strip("()[] "))) if isinstance(state, str) else state
    if own.values or own.states:
        for reading in (words, state) if own.values else (state, words):
            with contextlib.suppress(InputError):
                return cls.state(own.plain(reading))
        if own.values:
            raise InputError(f"{brief(state)} is not a state of the class")
    if not cls.n:
        return cls.state(str(state).strip())
    if isinstance(state, str):
        state = [int(word) if re.fullmatch(ranges.INTEGER, word) else word for word in words]
    elif hasattr(state, "__iter__"):
        state = [int(entry) if isinstance(entry, numbers.Integral) else entry for entry in state]
    return cls.state(state)


def is_range(
    name: ClassLike, horizon: HorizonLike, measure: MeasureLike = None, **game: Any
) -> bool:
    """Whether the user asked for a range, even one of a single case."""
    if any(map(is_several, [horizon, measure, *(game[key] for key in game if _is_count(key))])):
        return True
    if isinstance(name, list | tuple) and not is_array(name):
        return True
    family, rest = ranges.split_name(name)
    if every.sizes_of(name):
        return True
    keys = "" if family in READERS else rest.rpartition(":")[2]
    return ranges.is_ranged(keys)


def is_several(value: object) -> bool:
    if isinstance(value, str):
        return ranges.is_ranged(f"key={value}")
    return isinstance(value, Sequence)


def numeric_keys(cls: FunctionClass) -> dict[str, int]:
    """A limit that is left out, such as `rank`, is n. By default n counts the coordinates."""
    keys = {"n": cls.n} if cls.n else {}
    for name, value in cls.parameters.items():
        if type(value) is int or (value is None and cls.n):
            keys[name] = cls.n if value is None else value
    for name, value in cls.user_keys.items():
        if type(value) is int:
            keys[name] = value
        else:
            keys.pop(name, None)
    return keys


def with_keys(cls: FunctionClass, keys: Mapping[str, Any]) -> FunctionClass:
    """The class of the same family with some keys changed."""
    if cls.builder and keys.keys() <= cls.user_keys.keys():
        return cls.builder(**keys)
    if clash := keys.keys() & cls.user_keys.keys():
        raise InputError(f"{min(clash)} is your own key; change it apart from a built-in class's")
    changed = load_class(cls.description | dict(keys))
    if cls.source:
        changed.source = cls.source + "".join(f",{key}={value}" for key, value in keys.items())
    return changed


def _numbers(key: str, given: HorizonLike, cls: FunctionClass) -> Iterable[Any]:
    if isinstance(given, str):
        return ranges.values(key, given.split(","), int, numeric_keys(cls))
    return map(_plain, given) if isinstance(given, Sequence) else [_plain(given)]


def _plain(option: object) -> Any:
    """An option's value in the types that a certificate has."""
    if isinstance(option, numbers.Integral) and not isinstance(option, bool):
        return int(option)
    if isinstance(option, list | tuple | range):
        return list(map(_plain, option))
    return str(option) if isinstance(option, float | Fraction) else option
