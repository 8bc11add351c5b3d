"""`python:PATH:NAME`: a class that a user's function makes from its keys."""

import contextlib
import copy
import dataclasses
import functools
import inspect
import itertools
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from shatterproof.inputs import ranges
from shatterproof.inputs.arrays import array_class, is_array
from shatterproof.inputs.circuits import circuit_class
from shatterproof.inputs.user_code import load_object
from shatterproof_model.captions import text
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge, brief

FORMS = {str: ".+", bool: "(?i)true|false"}
PLAIN = {"Functions", "Network", "Classifiers"}


class Family:
    """A function from keys to a class. A range or a list as a key gives a list of classes."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        functools.update_wrapper(self, function)

    def __call__(self, *arguments: Any, **keys: Any) -> Any:
        try:
            keys = inspect.signature(self.function).bind_partial(*arguments).arguments | keys
        except TypeError as error:
            raise InputError(f"{_name(self.function)}: {error}") from None
        keys = {key: _number(value) for key, value in keys.items()}
        several = {key: value for key, value in keys.items() if _is_several(value)}
        choices = ranges.limited(itertools.product(*several.values()))
        if not choices:
            raise InputError(f"a range of {_name(self.function)}'s keys is empty")
        classes = [self.one(**keys | dict(zip(several, c, strict=True))) for c in choices]
        return classes if several else classes[0]

    def one(self, /, **keys: Any) -> FunctionClass:
        return _named(lambda: _as_class(self.function(**keys)), self.function, keys, self.one)


def family(function: Callable[..., Any]) -> Family:
    """Mark a function that takes keys and returns `Functions`, a `Network` or `Classifiers`."""
    return Family(function)


def python_class(function: Callable[..., Any], /, **keys: Any) -> FunctionClass:
    """The class that a function over symbolic bits defines. It is called with these keys."""
    if isinstance(function, Family):
        return function.one(**keys)
    if PLAIN & set(getattr(getattr(function, "__code__", None), "co_names", ())):
        raise InputError(f"write @shatterproof.family above {_name(function)}")
    builder = functools.partial(python_class, function)
    return _named(lambda: circuit_class(function, keys), function, keys, builder, skipped=1)


def classes(place: str) -> list[FunctionClass]:
    """`place` is PATH:NAME, and may go on with the function's own keys, as in `,n=3..5`."""
    found = []
    for location in locations(place):
        cls = _read(location)
        cls.source, cls.file = f"python:{location}", location.rpartition(":")[0]
        found.append(cls)
    return found


def locations(place: str) -> list[str]:
    """The place once for each choice of its keys."""
    file, colon, call = place.rpartition(":")
    function, _, keys = call.partition(",")
    return [
        file + colon + function + "".join(f",{key}={value}" for key, value in choice.items())
        for choice in ranges.combinations(keys, lambda key: int)
    ]


def _read(location: str) -> FunctionClass:
    file, _, call = location.rpartition(":")
    name, *options = (part.strip() for part in call.split(","))
    if not file or not name.isidentifier():
        raise InputError("a Python class is named by its file and function: python:PATH:NAME")
    with contextlib.redirect_stdout(sys.stderr):  # standard output is for results
        found = load_object(f"{file}:{name}")
        if callable(found):
            return python_class(found, **_keys(found, options))
    if any(options) or not (isinstance(found, FunctionClass) or is_array(found)):
        raise InputError(
            f"{name} in {file} must be a function" + (", a class or a table" if not options else "")
        )
    cls = _as_class(found)
    cls.captions = dataclasses.replace(cls.captions, name=name)
    return cls


def _keys(function: Callable[..., Any], options: list[str]) -> dict[str, Any]:
    """A key is an integer, unless its default is text or a truth value."""
    keys: dict[str, Any] = {}
    for option in filter(None, options):
        key, _, value = map(str.strip, option.partition("="))
        kind = type(getattr(inspect.signature(function).parameters.get(key), "default", 0))
        if key in keys or not re.fullmatch(FORMS.get(kind, ranges.INTEGER), value):
            wanted = {str: "word", bool: "true or false"}.get(kind, "integer")
            raise InputError(f"expected each key once, as key={wanted}, not {brief(option)}")
        keys[key] = (
            value if kind is str else value.lower() == "true" if kind is bool else int(value)
        )
    return keys


def _as_class(returned: Any) -> FunctionClass:
    if isinstance(returned, FunctionClass):
        return returned
    if is_array(returned):
        return array_class(returned)
    wanted = "Functions, a Network, Classifiers or a table"
    raise InputError(f"a family must return {wanted}, not {brief(returned)}")


def _named(
    make: Callable[[], FunctionClass],
    function: Callable[..., Any],
    keys: dict[str, Any],
    builder: Callable[..., FunctionClass],
    skipped: int = 0,
) -> FunctionClass:
    """Make the class, and give it the function's name, keys and docstring."""
    try:
        cls = copy.copy(make())  # the user's code may give one object for several keys
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        reason = " ".join(str(error).split())[:600]
        if not isinstance(error, InputError):
            reason = f"{type(error).__name__}: {reason}".rstrip(": ")
        kind = TooLarge if isinstance(error, TooLarge) else InputError
        raise kind(f"{_place(error, function)}: {reason}") from error
    declared = list(inspect.signature(function).parameters.values())[skipped:]
    defaults = {key.name: key.default for key in declared if key.default is not key.empty}
    shown = {key: value for key, value in defaults.items() if type(value) in (int, bool, str)}
    cls.user_keys, cls.builder = defaults | keys, functools.partial(builder, **shown | keys)
    if cls.is_data:  # a built-in class keeps the keys that its own code reads
        cls.parameters = shown | keys
        options = "".join(f",{key}={text(value)[:100]}" for key, value in keys.items())
        cls.source = f"python:{_name(function)}{options}"
        about = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
        cls.captions = dataclasses.replace(
            cls.captions, name=_name(function), keys=cls.parameters, description=about
        )
    return cls


def _place(error: BaseException, function: Callable[..., Any]) -> str:
    """The last line that the error passed in the user's file, or else the function's own."""
    if not (code := getattr(function, "__code__", None)):
        return "the class's function"
    line = code.co_firstlineno
    for cause in (error, error.__cause__ or error):
        for frame, number in traceback.walk_tb(cause.__traceback__):
            line = number if frame.f_code.co_filename == code.co_filename else line
    return f"{Path(code.co_filename)}, line {line}"


def _name(function: Callable[..., Any]) -> str:
    return str(getattr(function, "__name__", "class"))


def _number(value: Any) -> Any:
    """numpy's scalars and vectors become Python's."""
    if getattr(value, "ndim", None) == 1:
        return value.tolist()
    return value.item() if getattr(value, "ndim", None) == 0 else value


def _is_several(value: Any) -> bool:
    """A list of anything else, such as a graph's edges, is a single value."""
    scalars = type(value) is list and value and all(isinstance(v, int | str) for v in value)
    return isinstance(value, range) or bool(scalars)
