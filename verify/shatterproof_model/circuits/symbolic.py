"""Symbolic bits and integers, which record a circuit as Python operators combine them."""

import functools
import operator
from collections.abc import Iterable, Sequence
from typing import NoReturn, SupportsIndex

from shatterproof_model.circuits import arithmetic
from shatterproof_model.circuits.circuit import FALSE, MAX_SIZE, TRUE, Circuit
from shatterproof_model.circuits.gates import Gates
from shatterproof_model.errors import TooLarge, brief


class Number:
    """An integer, held as a weighted sum of bits. It never overflows."""

    def __init__(self, builder: "Builder", terms: arithmetic.Sum) -> None:
        self.builder, self.terms = builder, terms

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a symbolic value is neither true nor false: write &, | and ~ for and, or and not, "
            "and choose(condition, a, b) for if"
        )

    def __add__(self, other: "Value") -> "Number":
        return self.builder.sum([self, other])

    def __sub__(self, other: "Value") -> "Number":
        return self + -other

    def __rsub__(self, other: int) -> "Number":
        return -self + other

    def __neg__(self) -> "Number":
        return self * -1

    def __mul__(self, other: "Value") -> "Number":
        terms: dict[int, int] = {}
        for b, factor in self.builder.number(other).terms.items():
            for a, weight in self.terms.items():
                both = self.builder.gates.all((a, b))
                terms[both] = terms.get(both, 0) + weight * factor
        return Number(self.builder, terms)

    def __mod__(self, modulus: int) -> "Number":
        return self.builder.integer(self.residue_bits(modulus))

    def __gt__(self, other: "Value") -> "Bit":
        return Bit(self.builder, arithmetic.positive(self.builder.gates, (self - other).terms))

    def __ge__(self, other: "Value") -> "Bit":
        return self + 1 > other

    def __lt__(self, other: "Value") -> "Bit":
        return ~(self >= other)

    def __le__(self, other: "Value") -> "Bit":
        return ~(self > other)

    def __eq__(self, other: "Value") -> "Bit":  # type: ignore[override]
        return (self >= other) & (self <= other)

    def __ne__(self, other: "Value") -> "Bit":  # type: ignore[override]
        return ~(self == other)

    __radd__, __rmul__, __hash__ = __add__, __mul__, object.__hash__

    def __repr__(self) -> str:
        return f"<symbolic {type(self).__name__.lower()}>"

    def residue_bits(self, modulus: int) -> list["Bit"]:
        """The binary digits of `self % modulus`, lowest first."""
        if not isinstance(modulus, int) or modulus < 1:
            raise TypeError(f"a modulus must be a positive integer, not {brief(modulus)}")
        digits = arithmetic.remainder(self.builder.gates, self.terms, modulus)
        return [Bit(self.builder, digit) for digit in digits]


Value = Number | int


class Bit(Number):
    """In arithmetic, a bit is 0 or 1."""

    def __init__(self, builder: "Builder", literal: int) -> None:
        super().__init__(builder, {literal: 1})
        self.literal = literal

    def __invert__(self) -> "Bit":
        return Bit(self.builder, self.literal ^ 1)

    def __and__(self, other: Value) -> "Bit":
        return self.builder.all([self, other])

    def __or__(self, other: Value) -> "Bit":
        return self.builder.any([self, other])

    def __xor__(self, other: Value) -> "Bit":
        builder = self.builder
        return Bit(builder, builder.gates.xor(self.literal, builder.bit(other).literal))

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__


class Builder:
    def __init__(self, parameter_bits: int, state_bits: int) -> None:
        inputs = parameter_bits + state_bits
        if inputs > MAX_SIZE:
            raise TooLarge(f"the class's circuit is past the limit of {MAX_SIZE} input bits")
        self.gates = Gates(inputs)
        bits = [Bit(self, 2 * wire) for wire in range(1, 1 + inputs)]
        self.parameters, self.state = bits[:parameter_bits], bits[parameter_bits:]

    def number(self, value: Value) -> Number:
        if isinstance(value, Number):
            if value.builder is not self:
                raise TypeError("this symbolic value belongs to another class")
            return value
        if not isinstance(value, SupportsIndex):
            raise TypeError(f"expected a bit or an integer, not {brief(value)}")
        return Number(self, {TRUE: operator.index(value)})

    def bit(self, value: Value) -> Bit:
        """A bit, from itself or from a number that can only be 0 or 1."""
        if isinstance(value, Bit) and value.builder is self:
            return value
        constant, weights = arithmetic.normalised(self.number(value).terms)
        if constant < 0 or constant + sum(weights.values()) > 1:
            raise TypeError(f"expected a bit, not {brief(value)}; a comparison gives one")
        return Bit(self, min(weights, default=TRUE if constant else FALSE))

    def all(self, bits: Iterable[Value]) -> Bit:
        return Bit(self, self.gates.all([self.bit(bit).literal for bit in bits]))

    def any(self, bits: Iterable[Value]) -> Bit:
        return Bit(self, self.gates.any([self.bit(bit).literal for bit in bits]))

    def sum(self, values: Iterable[Value]) -> Number:
        """The sum of some numbers, or the count of the bits that are on."""
        terms: dict[int, int] = {}
        for value in values:
            for literal, weight in self.number(value).terms.items():
                terms[literal] = terms.get(literal, 0) + weight
        return Number(self, terms)

    def parity(self, bits: Iterable[Value]) -> Bit:
        return self.sum(bits).residue_bits(2)[0]

    def integer(self, digits: Sequence[Bit]) -> Number:
        """The number with these binary digits, lowest first."""
        return Number(self, arithmetic.place_values([digit.literal for digit in digits]))

    def spells(self, digits: Sequence[Bit], value: int) -> Bit:
        """Whether these are the binary digits of the value, lowest first."""
        return self.all(bit if value >> place & 1 else ~bit for place, bit in enumerate(digits))

    def dot(self, row: Sequence[Value], vector: Sequence[Value]) -> Number:
        if len(row) != len(vector):
            raise ValueError(f"a row of {len(row)} entries meets a vector of {len(vector)}")
        return self.sum(self.number(a) * b for a, b in zip(row, vector, strict=True))

    def matvec(self, matrix: Sequence[Sequence[Value]], vector: Sequence[Value]) -> list[Number]:
        return [self.dot(row, vector) for row in matrix]

    def choose(self, condition: Value, then: Value, otherwise: Value) -> Number:
        """`then if condition else otherwise`. A choice between bits is a bit."""
        on = self.bit(condition)
        try:
            return on & self.bit(then) | ~on & self.bit(otherwise)
        except TypeError:
            return on * then + ~on * otherwise

    def select(self, index: Value, bits: Sequence[Value]) -> Bit:
        """`bits[index]`, or 0 if the index is negative or too large."""
        least, weights = arithmetic.normalised(self.number(index).terms)
        span = sum(weights.values())
        digits = Number(self, weights).residue_bits(1 << span.bit_length())
        # Each half of the digits is decoded once, so that an item costs one gate.
        half = len(digits) // 2
        is_low = functools.cache(functools.partial(self.spells, digits[:half]))
        groups: dict[int, list[Bit]] = {}
        for amount, bit in enumerate(map(self.bit, bits), -least):
            if 0 <= amount <= span:
                high, low = divmod(amount, 1 << half)
                groups.setdefault(high, []).append(is_low(low) & bit)
        return self.any(self.spells(digits[half:], k) & self.any(groups[k]) for k in groups)

    def circuit(
        self, outputs: Sequence[Bit], member: Bit | None = None, classifier: bool = False
    ) -> Circuit:
        return Circuit(
            len(self.parameters),
            len(self.state),
            tuple(self.gates.literals),
            tuple(bit.literal for bit in outputs),
            TRUE if member is None else member.literal,
            classifier,
        )
