"""Call a user's step on every case, and refuse one that is not a function of its arguments."""

import contextlib
import dis
import itertools
import math
import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NoReturn

from shatterproof.inputs.listing import LONGEST_NAME, blaming, holds_nan
from shatterproof_model.captions import text
from shatterproof_model.errors import InputError, brief

LEAST_RETRIES, MOST_RETRIES = 64, 4096  # between these, as many as there are cases
STATES_AT_ONCE = 1024  # of a network, whose states may be long
READS_ANY_NAME = {"locals", "vars", "eval", "exec", "_getframe", "currentframe"}

Values = Sequence[Sequence[Hashable]]


class LabelNumbers(dict[Hashable, int]):
    """Numbers each label when it is first seen."""

    def __missing__(self, label: Hashable) -> int:
        if holds_nan(label):
            raise KeyError(label)
        return self.setdefault(label, len(self))


@dataclass
class Step:
    """A user's function of a parameter and a state, whose images are numbered by `numbers`."""

    function: Callable[[Any, Any], Hashable]
    numbers: dict[Hashable, int]
    wanted: str  # what an image must be
    name: str = "step for"
    noun: str = "state"

    def table(self, parameters: Sequence[Any], states: Sequence[Any]) -> list[list[int]]:
        rows = [self.row(p, states) for p in parameters]
        for f, x in retried_cases(rows):
            self.confirm(parameters[f], states[x], rows[f][x])
        return rows

    def row(self, p: Any, states: Sequence[Any]) -> list[int]:
        """The number of each state's image."""
        row: list[int] = []
        with contextlib.suppress(Exception, SystemExit):  # the case is run again, to say why
            images = map(self.function, itertools.repeat(p), states)
            row.extend(map(self.numbers.__getitem__, images))
        if len(row) < len(states):
            x = states[len(row)]
            self._number(p, x)
            raise self._unsteady(p, x, "failed once and then worked")
        return row

    def confirm(self, p: Any, x: Any, number: int, arguments: str = "them") -> None:
        if (again := self._number(p, x)) != number:
            first, second = (brief(list(self.numbers)[k]) for k in (number, again))
            raise self._unsteady(p, x, f"gave {first} and then {second}", arguments)

    def _number(self, p: Any, x: Any) -> int:
        with blaming(lambda: self._call(p, x)):
            image = self.function(p, x)
            with contextlib.suppress(KeyError, TypeError):
                return self.numbers[image]
        hint = "; return a tuple" if isinstance(image, list | Iterator) else ""
        raise InputError(
            f"{self._call(p, x)} returned {brief(image)}, which is not {self.wanted}{hint}"
        )

    def _unsteady(self, p: Any, x: Any, what: str, arguments: str = "them") -> InputError:
        return InputError(f"{self._call(p, x)} {what}; it must depend on {arguments} alone")

    def _call(self, p: Any, x: Any) -> str:
        return f"{self.name} parameter {text(p)[:LONGEST_NAME]} and {self.noun} {brief(x)}"


def retried_cases(rows: Sequence[Sequence[int]], tables: int = 1) -> Iterator[tuple[int, int]]:
    """Cells of a table in a random order, which a step that keeps a count cannot follow.

    The retries are shared among so many `tables`.
    """
    least, most = LEAST_RETRIES / tables, max(MOST_RETRIES // tables, LEAST_RETRIES)
    width = len(rows[0])
    cells, draws = len(rows) * width, random.Random(0)
    for _ in range(math.ceil(least / cells)):
        for cell in draws.sample(range(cells), min(cells, most)):
            yield divmod(cell, width)


class NetworkStates:
    """The states on which a network's nodes are stepped. Each is a real tuple.

    In the place of a node that is no input stands an object that refuses every use. A test such
    as `is` gets past that, so the cases that are tried again have true values there.
    """

    def __init__(self, values: Values) -> None:
        self.values, self.draws = values, random.Random(0)
        self.unread = [_Unread(node) for node in range(len(values))]
        self.backgrounds = [
            [own[0] for own in values],
            [own[-1] for own in values],
            *([self.draws.choice(own) for own in values] for _ in range(2)),
        ]

    def tables(self, step: Step, parameters: Sequence[Any], inputs: Sequence[int]) -> list[bytes]:
        """One for each parameter. The first input counts least."""
        patterns = self._patterns(inputs)
        tables = [bytearray() for _ in parameters]
        for first in range(0, len(patterns), STATES_AT_ONCE):
            states = patterns[first : first + STATES_AT_ONCE]
            if len(inputs) < len(self.values):
                states = [_placed(pattern, inputs, self.unread) for pattern in states]
            for table, p in zip(tables, parameters, strict=True):
                table.extend(step.row(p, states))
        return list(map(bytes, tables))

    def retry(
        self, step: Step, parameters: Sequence[Any], inputs: Sequence[int], tables: list[bytes]
    ) -> None:
        patterns = self._patterns(inputs)
        for f, x in retried_cases(tables, len(self.values)):
            state = _placed(patterns[x], inputs, self.draws.choice(self.backgrounds))
            step.confirm(parameters[f], state, tables[f][x], "the parameter and its inputs")

    def _patterns(self, inputs: Sequence[int]) -> list[tuple[Hashable, ...]]:
        return [x[::-1] for x in itertools.product(*(self.values[j] for j in inputs[::-1]))]


def reads_first_argument(function: Callable[..., Any]) -> bool:
    """False only for a plain function whose code never names that argument."""
    if type(function) is not FunctionType or not (code := function.__code__).co_argcount:
        return True
    for instruction in dis.get_instructions(code):
        names = instruction.argval if type(instruction.argval) is tuple else [instruction.argval]
        if code.co_varnames[0] in names:
            return True
    return not READS_ANY_NAME.isdisjoint(code.co_names)


def alike(first: Any, second: Any) -> bool:
    """Whether a step must treat the two the same. Being equal is not enough, as 1 == True."""
    if first is second or type(first) is not type(second):
        return first is second
    if type(first) in (tuple, list):
        return len(first) == len(second) and all(map(alike, first, second))
    if type(first) in (set, frozenset):
        return alike(list(first), list(second))
    if type(first) is float:
        return bool(first.hex() == second.hex())
    return type(first) in (int, str, bytes) and first == second


def _placed(pattern: Sequence[Any], inputs: Sequence[int], others: list[Any]) -> tuple[Any, ...]:
    state = others.copy()
    for node, value in zip(inputs, pattern, strict=True):
        state[node] = value
    return tuple(state)


class _Unread:
    def __init__(self, node: int) -> None:
        self._node = node

    def __repr__(self) -> str:
        return "_"

    def _refuse(self, *_: object) -> NoReturn:
        raise LookupError(f"node {self._node} is not among its inputs")


_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
_OTHER_USES = (
    "eq ne lt le gt ge hash bool int float index neg pos abs invert round "
    "str format len iter getitem contains call getattr"
)
for _use in [*_OTHER_USES.split(), *(r + name for name in _ARITHMETIC.split() for r in ("", "r"))]:
    setattr(_Unread, f"__{_use}__", _Unread._refuse)
