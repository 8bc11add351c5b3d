"""What a user's class is written with. See docs/reference/python-classes.md."""

import functools
import linecache
import operator
import re
import sys
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any, Concatenate, ParamSpec, TypeVar

from shatterproof_model.circuits.circuit import FALSE, MAX_SIZE, Circuit, Gate
from shatterproof_model.circuits.gates import Gates, needed, renamed
from shatterproof_model.circuits.symbolic import Bit, Builder, Number, Value
from shatterproof_model.errors import TooLarge, brief
from shatterproof_model.keys import MAX_NODES

P = ParamSpec("P")
T = TypeVar("T")


class _WatchedGates(Gates):
    """Knows which wires depend on the state, so that a mistake is caught on its own line."""

    def __init__(self) -> None:
        super().__init__()
        self.from_state: set[int] = set()

    def define(self, gate: Gate) -> int:
        literal = super().define(gate)
        if any(read >> 1 in self.from_state for read in gate[1]):
            self.from_state.add(literal >> 1)
        return literal


def _declaration(
    declare: Callable[Concatenate["Sketch", P], T],
) -> Callable[Concatenate["Sketch", P], T]:
    """Note the new parameters under the name that the user's line gives them."""

    @functools.wraps(declare)
    def noted(sketch: "Sketch", /, *arguments: P.args, **keys: P.kwargs) -> T:
        caller, before = sys._getframe(1), len(sketch._parameters)
        result = declare(sketch, *arguments, **keys)
        if caller.f_code.co_filename != __file__ and (bits := len(sketch._parameters) - before):
            line = linecache.getline(caller.f_code.co_filename, caller.f_lineno)
            target = re.match(r"\s*([\w, \[\]]+?)\s*=[^=]", line)
            width, least = sketch._last
            name = target[1] if target else f"line {caller.f_lineno}"
            sketch._declared.append((name, bits // width, width, least))
        return result

    return noted


class Sketch:
    """Declares a class's state and parameters, and combines symbolic values."""

    def __init__(self) -> None:
        builder = self._builder = Builder(0, 0)
        builder.gates = self._gates = _WatchedGates()
        self._state: list[Bit] = []
        self._parameters: list[Bit] = []
        self._rules: list[Bit] = []
        self._declared: list[tuple[str, int, int, int]] = []
        self._last = 1, 0  # the bits and the least value of the newest parameter
        self.all, self.any, self.parity = builder.all, builder.any, builder.parity
        self.sum, self.dot, self.matvec = builder.sum, builder.dot, builder.matvec
        self.choose, self.select = builder.choose, builder.select

    def state(self, n: int) -> list[Bit]:
        """The current state, of n bits."""
        if self._state:
            raise ValueError("the state is already declared")
        if not 1 <= operator.index(n) <= MAX_NODES:
            raise ValueError(f"a state has 1 to {MAX_NODES} bits, not {brief(n)}")
        self._state = [Bit(self._builder, self._gates.input()) for _ in range(n)]
        self._gates.from_state.update(bit.literal >> 1 for bit in self._state)
        return list(self._state)

    @_declaration
    def bit(self) -> Bit:
        """A new parameter that is 0 or 1."""
        if len(self._parameters) == MAX_SIZE:
            raise TooLarge(f"a class may have at most {MAX_SIZE} parameter bits")
        self._parameters.append(Bit(self._builder, self._gates.input()))
        self._last = 1, 0
        return self._parameters[-1]

    @_declaration
    def bits(self, count: int) -> list[Bit]:
        return [self.bit() for _ in range(count)]

    @_declaration
    def integer(self, low: int, high: int) -> Number:
        """A new parameter from `low` to `high`, both included."""
        if (span := operator.index(high) - operator.index(low)) < 0:
            raise ValueError(f"there is no integer from {low} to {high}")
        if (low, high) == (0, 1):
            return self.bit()
        offset = self._builder.integer(self.bits(span.bit_length()))
        self.require(offset <= span)
        self._last = span.bit_length(), low
        return offset + low

    @_declaration
    def matrix(self, rows: int, columns: int, low: int = 0, high: int = 1) -> list[list[Number]]:
        return [[self.integer(low, high) for _ in range(columns)] for _ in range(rows)]

    def count(self, bits: Iterable[Value]) -> Number:
        """How many of the bits are on."""
        return self.sum(map(self._builder.bit, bits))

    def require(self, condition: Value) -> None:
        """Keep only the parameters that meet the condition."""
        rule = self._builder.bit(condition)
        if rule.literal >> 1 in self._gates.from_state:
            raise ValueError("a requirement may read the parameters, but not the state")
        if rule.literal == FALSE:
            raise ValueError("this requirement never holds, so the class has no members")
        self._rules.append(rule)


def finished_circuit(sketch: Sketch, returned: Any) -> Circuit:
    """The circuit of what a user's function returned: the next state, or one bit as a label."""
    state, classifier = sketch._state, isinstance(returned, Number | Integral)
    if not state:
        raise ValueError("the function must declare its state, as in x = c.state(4)")
    if not classifier and not isinstance(returned, Iterable):
        raise TypeError(f"the function must return the next state's bits, not {brief(returned)}")
    outputs = [sketch._builder.bit(y).literal for y in ([returned] if classifier else returned)]
    if not classifier and len(outputs) != len(state):
        raise ValueError(
            f"the state has {len(state)} bits, but the function returns {len(outputs)}"
        )
    member = sketch.all(sketch._rules).literal

    # The inputs were declared in any order, but a circuit numbers them before its gates.
    inputs = [*sketch._parameters, *state]
    image = {0: FALSE} | {bit.literal >> 1: 2 * wire for wire, bit in enumerate(inputs, 1)}
    gates = Gates(len(inputs))
    by_wire = {literal >> 1: gate for gate, literal in sketch._gates.literals.items()}
    gates.copy(needed(by_wire, [*outputs, member]), image)
    *outputs, member = renamed([*outputs, member], image)
    shape = len(sketch._parameters), len(state)
    return Circuit(*shape, tuple(gates.literals), tuple(outputs), member, classifier)
