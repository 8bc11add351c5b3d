"""The keys that a family takes, and their validation."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from shatterproof_model.errors import InputError, TooLarge, brief

MAX_NODES = 4096


@dataclass(frozen=True)
class Key:
    kind: type = int
    required: bool = False
    default: Any = None
    least: int = 0
    most: int = MAX_NODES
    choices: tuple[str, ...] = ()

    def validate(self, name: str, value: Any) -> None:
        if self.choices and value not in self.choices:
            raise InputError(f"{name} must be {' or '.join(self.choices)}, not {brief(value)}")
        if type(value) is not self.kind:
            wanted = {int: "a whole number", bool: "true or false", str: "text"}
            kind = wanted.get(self.kind, f"a {self.kind.__name__}")
            raise InputError(f"{name} must be {kind}, not {brief(value)}")
        if type(value) is int and value < self.least:
            raise InputError(f"{name} must be at least {self.least}, not {brief(value)}")
        if type(value) is int and value > self.most:
            raise TooLarge(f"{name}={brief(value)} is past the limit of {self.most}")

    def whole(self, name: str, value: Any) -> int:
        """A valid whole number, which may have been typed."""
        if type(value) is str and re.fullmatch(r"\s*[+-]?[0-9]{1,30}\s*", value):
            value = int(value)
        self.validate(name, value)
        return int(value)


NODES = Key(required=True, least=1)


def with_defaults(family: str, keys: Mapping[str, Key], given: Mapping[str, Any]) -> dict[str, Any]:
    """Validate the given keys, and return every key's value."""
    for name, value in given.items():
        if name not in keys:
            raise InputError(f"{family} has no key {brief(name)}; its keys are {', '.join(keys)}")
        keys[name].validate(name, value)
    for name, key in keys.items():
        if key.required and name not in given:
            raise InputError(f"{family} needs a value for {name}")
    return {name: given.get(name, key.default) for name, key in keys.items()}
