"""What a user calls a class and its parts. No proof reads any of it, and nothing vouches for it."""

import dataclasses
import math
import numbers
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from shatterproof_model.errors import InputError, brief
from shatterproof_model.terms import Function, Json, State, vector


def text(value: object) -> str:
    """A user's value in words that are the same in every run."""
    if isinstance(value, str):
        return "".join(value)  # a plain str, whatever kind it was
    if type(value) is int and value.bit_length() > 4096:
        return hex(value)  # Python refuses to write so many decimals
    if isinstance(value, tuple | list):
        return "(" + ", ".join(map(text, value)) + ")"
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(text, value))) + "}"
    spelled = str(getattr(value, "__name__", value))
    return type(value).__name__ if " at 0x" in spelled else " ".join(spelled.split())


@dataclass(frozen=True)
class Captions:
    """A certificate's `labels`. docs/reference/certificates.md says what each field holds."""

    name: str = ""
    description: str = ""
    keys: Mapping[str, Any] = field(default_factory=dict)
    values: Sequence[Sequence[Hashable]] = ()  # of each coordinate
    states: Mapping[str, Hashable] = field(default_factory=dict)  # by their names in a table
    answers: Mapping[str, Hashable] = field(default_factory=dict)  # the same, for a classifier
    functions: Sequence[str] = ()
    rules: Sequence[Sequence[str]] = ()  # of each node
    parameters: Sequence[Any] = ()  # as data: of each member or, beside `rules`, of each rule
    bits: Sequence[tuple[str, int, int, int]] = ()  # name, entries, bits of each, and least value

    def own(self, state: State, answer: bool = False) -> Any:
        """A state, or an answer, as the user wrote it."""
        if self.values:
            return tuple([own[x] for own, x in zip(self.values, vector(state), strict=True)])
        named: Mapping[Any, Hashable] = (answer and self.answers) or self.states
        return named.get(state, state)

    def plain(self, own: Any, answer: bool = False) -> Any:
        """The reverse of `own`. Text stands for the value that it spells."""
        try:
            if self.values:
                return tuple([known[x] for known, x in zip(self._numbers, own, strict=True)])
            names = self._names[answer and bool(self.answers)]
            return names[_frozen(own)] if names else own
        except (KeyError, TypeError, ValueError):
            raise InputError(
                f"{brief(own)} is not {'an answer' if answer else 'a state'} of the class"
            ) from None

    @cached_property
    def _numbers(self) -> list[dict[Hashable, int]]:
        return [_inverse(dict(enumerate(own))) for own in self.values]

    @cached_property
    def _names(self) -> list[dict[Hashable, str]]:
        return [_inverse(self.states), _inverse(self.answers)]

    def member(self, function: Function) -> list[str]:
        """A member by the user's parameters: one text, or one for each node or declaration."""
        if self.rules and self.functions:
            number = 0
            for names, rule in zip(self.rules, function, strict=True):
                number = number * len(names) + rule
            return [self.functions[number]]
        if self.rules:
            return [names[rule] for names, rule in zip(self.rules, function, strict=True)]
        if self.functions:
            return [self.functions[function]]
        if not self.bits:
            return [text(function)]
        return [f"{name} = {text(value)}" for name, value in self.declared(function).items()]

    def declared(self, function: Function) -> dict[str, Json]:
        """A circuit's parameter bits, as the values that its author declared."""
        bits, parts = iter(function), dict[str, Json]()
        for name, entries, width, least in self.bits:
            got = [least + sum(next(bits) << k for k in range(width)) for _ in range(entries)]
            while name in parts:
                name += "'"
            parts[name] = got[0] if entries == 1 else got
        return parts

    def to_json(self) -> dict[str, Json]:
        given = {part.name: getattr(self, part.name) for part in dataclasses.fields(self)}
        return {
            name: {k: as_json(v) for k, v in part.items()} if type(part) is dict else as_json(part)
            for name, part in given.items()
            if part
        }

    @staticmethod
    def from_json(raw: Json) -> "Captions":
        kinds = {"name": str, "description": str, "keys": dict, "states": dict, "answers": dict}
        kinds |= dict.fromkeys(("values", "functions", "rules", "parameters", "bits"), list)
        if type(raw) is not dict or any(type(v) is not kinds.get(k) for k, v in raw.items()):
            raise InputError(f"the labels must be an object with some of {', '.join(kinds)}")
        try:
            parts: dict[str, Any] = {
                name: {k: _frozen(v) for k, v in part.items()}
                if type(part) is dict
                else _frozen(part)
                for name, part in raw.items()
            }
            captions = Captions(**parts)
            _ = captions._numbers, captions._names
        except (TypeError, RecursionError):
            raise InputError("a label must be a number, a text, or a list of them") from None
        rows = [*captions.values, *captions.rules, *captions.bits]
        if (
            any(type(row) is not tuple for row in rows)
            or any(type(t) is not str for row in (captions.functions, *captions.rules) for t in row)
            or any(list(map(type, row)) != [str, int, int, int] for row in captions.bits)
        ):
            raise InputError("the labels' values, functions, rules or bits have the wrong form")
        return captions


def _inverse(own: Mapping[Any, Hashable]) -> dict[Hashable, Any]:
    typed: dict[Hashable, Any] = {
        tuple(map(text, v)): k for k, v in own.items() if isinstance(v, tuple)
    }
    return {**typed, **{text(v): k for k, v in own.items()}, **{v: k for k, v in own.items()}}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if type(value) is list else value


def as_json(value: Any) -> Json:
    """What JSON cannot hold becomes text."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, tuple | list):
        return list(map(as_json, value))
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value) if int(value).bit_length() <= 4096 else text(value)
    finite = type(value) is float and math.isfinite(value)
    return value if finite or value is None or type(value) is bool else text(value)
