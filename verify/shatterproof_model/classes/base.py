"""The interface of a class of functions."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from shatterproof_model.circuits.coding import Coding
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.families import family_module
from shatterproof_model.spaces import VersionSpaces
from shatterproof_model.terms import Function, Json, State

MAX_LISTED_STATES = 1 << 20


class FunctionClass(ABC):
    """States and functions are hashable, and `json.dumps` writes them as a certificate does."""

    dynamical = True  # images are states; otherwise they are labels
    interchangeable_nodes = False  # permuting the coordinates maps the class onto itself
    state_count: int | None  # None if infinite

    def __init__(self, family: str, parameters: dict[str, Any]) -> None:
        self.family, self.parameters = family, parameters
        self.source: str | None = None  # how the user named a class that came from a file
        self.file: str | None = None

    @cached_property
    def description(self) -> dict[str, Json]:
        keys = family_module(self.family).KEYS
        chosen = {key: v for key, v in self.parameters.items() if v != keys[key].default}
        return {"family": self.family, **chosen}

    @property
    def name(self) -> str:
        """The class as the command line spells it, less any embedded data."""
        options = ",".join(
            f"{key}={str(value).lower() if type(value) is bool else value}"
            for key, value in self.description.items()
            if key != "family" and type(value) not in (list, dict)
        )
        return self.source or f"{self.family}:{options}".rstrip(":")

    @abstractmethod
    def state(self, raw: Json) -> State:
        """Read a state, or raise InputError."""

    @abstractmethod
    def function(self, raw: Json) -> Function:
        """Read a member of the class, or raise InputError."""

    @abstractmethod
    def apply(self, function: Function, state: State) -> State: ...

    @abstractmethod
    def states(self) -> Iterator[State]:
        """Every state, in the order of `index`, or TooLarge."""

    @abstractmethod
    def index(self, state: State) -> int:
        """A state's number, from 0 to `state_count` - 1."""

    @property
    @abstractmethod
    def size_bound(self) -> int | None:
        """At least the number of functions, or None if no bound is at hand."""

    @property
    @abstractmethod
    def spaces(self) -> VersionSpaces:
        """The class's version spaces, or TooLarge."""

    @cached_property
    def coding(self) -> Coding:
        """A dynamical class as a circuit, or TooLarge."""
        coding: Coding = family_module(self.family).coding(**self.parameters)
        return coding

    def label(self, raw: Json) -> State:
        """Read an image: a state, unless the class is not dynamical."""
        return self.state(raw)

    def show(self, state: State) -> str:
        """A state or label as people read it."""
        return ",".join(map(str, state)) if type(state) is tuple else str(state)


class VectorClass(FunctionClass):
    """A class whose states are n-tuples with entries in range(base), or in Z if base is None."""

    n: int
    base: int | None = 2

    @cached_property
    def state_count(self) -> int | None:  # type: ignore[override]
        return None if self.base is None else int(self.base**self.n)

    def state(self, raw: Json) -> State:
        return read_vector(raw, "a state", self.n, None if self.base is None else range(self.base))

    def states(self) -> Iterator[State]:
        if self.state_count is None or self.state_count > MAX_LISTED_STATES:
            raise TooLarge(f"{self.name} has more than {MAX_LISTED_STATES} states to list")
        return (x[::-1] for x in itertools.product(range(self.base or 0), repeat=self.n))

    def index(self, state: State) -> int:
        number = 0
        for entry in reversed(state):
            number = number * (self.base or 0) + entry
        return number

    def read_matrix(self, raw: Json, entries: range | None) -> tuple[tuple[int, ...], ...]:
        if type(raw) not in (list, tuple) or len(raw) != self.n:
            raise InputError(f"a matrix must have {self.n} rows")
        return tuple(read_vector(row, "a row", self.n, entries) for row in raw)


def read_vector(raw: Sequence[Json], what: str, n: int, entries: range | None) -> tuple[int, ...]:
    if type(raw) not in (list, tuple) or len(raw) != n or set(map(type, raw)) - {int}:
        raise InputError(f"{what} must be a list of {n} integers, not {brief(raw)}")
    if entries is not None and n and (min(raw) < entries[0] or max(raw) > entries[-1]):
        raise InputError(f"{what} must have entries {entries[0]} to {entries[-1]}: {brief(raw)}")
    return tuple(raw)
