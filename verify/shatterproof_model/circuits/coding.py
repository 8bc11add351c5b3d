"""How a class's states and functions are spelled in its circuit's bits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.split import SplitCircuit
from shatterproof_model.errors import TooLarge

MAX_MATRIX_BITS = 1 << 14


def digit_width(base: int) -> int:
    return max(1, (base - 1).bit_length())


def chunks(bits: Sequence[Any], width: int) -> list[Sequence[Any]]:
    return [bits[i : i + width] for i in range(0, len(bits), width)]


def read_digits(bits: Sequence[int], base: int) -> tuple[int, ...]:
    return tuple(
        sum(bit << place for place, bit in enumerate(digit))
        for digit in chunks(bits, digit_width(base))
    )


def limit_matrix(bits: int) -> None:
    if bits > MAX_MATRIX_BITS:
        raise TooLarge(f"a matrix of {bits} bits is past a circuit's limit of {MAX_MATRIX_BITS}")


@dataclass(frozen=True)
class Coding:
    """A state is a row of digits below `base`, each in binary with its lowest bit first.

    Other bit patterns are not states, and no member maps a state to one. `symmetry` names a group
    that maps the class onto itself: all permutations of the state's bits, or all changes of basis.
    """

    circuit: Circuit
    function: Callable[[Sequence[int]], Any] = tuple  # the member that parameter bits spell
    base: int = 2
    symmetry: Literal["nodes", "basis"] | None = None
    names: Sequence[Any] | None = None  # a table's states, which take a single digit

    @cached_property
    def split(self) -> SplitCircuit:
        return SplitCircuit(self.circuit)

    def state(self, bits: Sequence[int]) -> Any:
        digits = read_digits(bits, self.base)
        return digits if self.names is None else self.names[digits[0]]

    def bits(self, state: Any) -> tuple[int, ...]:
        digits = state if self.names is None else [self.names.index(state)]
        places = range(digit_width(self.base))
        return tuple(digit >> place & 1 for digit in digits for place in places)
