"""The interface of a class of functions: what it is, and then what it can offer beyond that."""

import hashlib
import itertools
import json
import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from shatterproof_model.captions import Captions, text
from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.coding import Coding
from shatterproof_model.circuits.table import table_coding
from shatterproof_model.classes.shapes import Clauses, FunctionTable, Linear, Weights
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.spaces import Factor, FactorSpaces, ListedSpaces, VersionSpaces
from shatterproof_model.terms import Function, Json, Poll, State, Vector, vector

MAX_LISTED_STATES = 1 << 20


class FunctionClass(ABC):
    """States and functions are hashable, and `json.dumps` writes them as a certificate does."""

    description: dict[str, Json]  # the class as a certificate records it
    parameters: dict[str, Any]  # its keys; for a user's class, the user's own
    user_keys: Mapping[str, Any] = {}  # all those of the user's function that made it
    source: str | None = None  # how the user named a class that is not built in
    file: str | None = None
    side_file: str | None = None  # a second file that it was read from
    builder: Callable[..., "FunctionClass"] | None = None  # makes a user's class from other keys
    own_member: Callable[..., Function] | None = None  # of the class, and its user's parameter
    reading: str | None = None  # what the file was taken to hold, in words
    captions = Captions()  # a user's names for the class and its parts

    dynamical = True  # images are states; otherwise they are among the `labels`
    labels: Collection[State] = ()
    n = 0  # the coordinates of a state; none if states are names
    base: int | None = None  # each coordinate is below this; None if it is any integer
    nodes: Sequence[str] | None = None  # the coordinates' names
    order = 1  # a state is a window of this many states of a smaller system, oldest first

    # Offers. Engines, proofs, learners and pictures ask for these, never for a type or a family.
    interchangeable_nodes = False  # permuting the coordinates maps the class onto itself
    symmetries: Sequence[Vector] = ()  # some other ways, as `renamed` reads them, that do so
    monotone = False  # the nodes are bits, and turning one on never turns another off
    linear: Linear | None = None
    additive = False  # every member is a linear map, though not every linear map a member
    weights: Weights | None = None
    clauses: Clauses | None = None
    table: FunctionTable | None = None
    circuit: Circuit | None = None  # a function is its parameter bits

    @property
    def family(self) -> str:
        return str(self.description["family"])

    @property
    def name(self) -> str:
        """The class as the command line spells it, less any embedded data."""
        options = ",".join(
            f"{key}={str(value).lower() if type(value) is bool else value}"
            for key, value in self.description.items()
            if key not in ("family", "classifier") and type(value) not in (list, dict)
        )
        return self.source or f"{self.family}:{options}".rstrip(":")

    def __repr__(self) -> str:
        return f"<shatterproof class {self.name}>"

    def __iter__(self) -> Iterator[Function]:
        """The members, as `apply` takes them, or TooLarge."""
        return self.spaces.members(self.spaces.everything)

    @property
    def is_data(self) -> bool:
        """Whether the description holds the class itself, and not just its keys."""
        return any(type(value) in (list, dict) for value in self.description.values())

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the description, less what only speeds up a proof."""
        kept = {k: v for k, v in self.description.items() if k not in ("parts", "structure")}
        spelled = json.dumps(kept, sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(spelled.encode()).hexdigest()

    @cached_property
    def values(self) -> tuple[int | None, ...]:
        """How many values each coordinate takes."""
        return (self.base,) * self.n

    @cached_property
    def state_count(self) -> int | None:
        """None if it is infinite."""
        return None if self.base is None else math.prod(filter(None, self.values))

    def state(self, raw: Json) -> State:
        """Read a state, or raise InputError."""
        state = read_vector(raw, "a state", self.n, range(self.base) if self.base else None)
        if self._is_uneven and any(map(operator.ge, state, filter(None, self.values))):
            raise InputError(f"the entries of {brief(raw)} must be below {brief(self.values)}")
        return state

    @cached_property
    def _is_uneven(self) -> bool:
        return len(set(self.values)) > 1

    def label(self, raw: Json) -> State:
        """Read an image: a state, or a label."""
        if type(raw) in (int, str) and raw in self.labels:
            return cast(State, raw)
        if not self.dynamical:
            raise InputError(f"{brief(raw)} is not a label of the class")
        return self.state(raw)

    def states(self) -> Iterator[State]:
        """Every state, in the order of `index`, or TooLarge."""
        if self.state_count is None or self.state_count > MAX_LISTED_STATES:
            raise TooLarge(f"{self.name} has more than {MAX_LISTED_STATES} states to list")
        ranges = [range(count or 0) for count in reversed(self.values)]
        return (x[::-1] for x in itertools.product(*ranges))

    def index(self, state: State) -> int:
        """A state's number, from 0 to `state_count` - 1. The first coordinate counts least."""
        number = 0
        for entry, count in zip(reversed(vector(state)), reversed(self.values), strict=True):
            number = number * (count or 0) + entry
        return number

    def renamed(self, symmetry: Vector, state: State) -> Vector:
        """An entry 2j takes the value of coordinate j, and 2j + 1 counts it down from the top."""
        x = vector(state)
        tops = [(count or 0) - 1 for count in self.values]
        return tuple([tops[e >> 1] - x[e >> 1] if e & 1 else x[e >> 1] for e in symmetry])

    def may_follow(self, state: State, image: State) -> bool:
        """Whether any system at all could take this step: a window must move on by one state."""
        width = self.n // self.order
        return self.order == 1 or vector(state)[width:] == vector(image)[:-width]

    def show(self, state: State) -> str:
        """A state or label as people read it."""
        if type(state) is not tuple:
            return str(state)
        return ",".join(map(text, self.captions.own(state)))

    @abstractmethod
    def function(self, raw: Json) -> Function:
        """Read a member of the class, or raise InputError."""

    @abstractmethod
    def apply(self, function: Function, state: State) -> State: ...

    @property
    @abstractmethod
    def size_bound(self) -> int | None:
        """At least the number of functions, or None if no bound is at hand."""

    @cached_property
    def factors(self) -> Sequence[Factor] | None:
        """Each node's rules, if the nodes choose them independently; or TooLarge."""
        return None

    def members(self) -> Sequence[Function]:
        """Every member, or TooLarge. A class with factors or spaces of its own need not list."""
        raise TooLarge(f"the functions of {self.name} cannot be listed")

    @cached_property
    def spaces(self) -> VersionSpaces:
        """The version spaces, or TooLarge. One function counts as often as the class spells it."""
        if self.factors:
            return FactorSpaces(self.factors)
        return ListedSpaces(self.members(), self.apply)

    def listable(self) -> "FunctionClass":
        """The same maps of the same states, as a class that has `spaces`; or TooLarge."""
        _ = self.spaces
        return self

    def distinct_spaces(self, poll: Poll) -> VersionSpaces:
        """The version spaces that the proofs of dimensions count in."""
        return self.spaces

    @cached_property
    def coding(self) -> Coding:
        """A dynamical class as a circuit, or TooLarge. By default the circuit is its table."""
        everything = self.spaces.everything
        functions, count = self.spaces.members(everything), self.spaces.count(everything)
        return table_coding(list(self.states()), functions, count, self.apply)

    def part(self, nodes: Sequence[int]) -> "FunctionClass":
        """If its `weights` have edges: the class on some nodes, which must read no others."""
        raise InputError(f"{self.name} has no parts")

    def some_function(self) -> Function:
        return self.spaces.witness(self.spaces.everything)

    def count(self, poll: Poll) -> int | None:
        """The number of distinct functions, or None if it is infinite."""
        states, maps = list(self.states()), set()
        for function in self.spaces.members(self.spaces.everything):
            poll()
            maps.add(tuple(self.apply(function, x) for x in states))
        return len(maps)


def read_vector(raw: Sequence[Json], what: str, n: int, entries: range | None) -> Vector:
    if type(raw) not in (list, tuple) or len(raw) != n or set(map(type, raw)) - {int}:
        raise InputError(f"{what} must be a list of {n} integers, not {brief(raw)}")
    if entries is not None and n and (min(raw) < entries[0] or max(raw) > entries[-1]):
        raise InputError(f"{what} must have entries {entries[0]} to {entries[-1]}: {brief(raw)}")
    return tuple(raw)
