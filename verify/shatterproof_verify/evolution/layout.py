"""A class as the factors and planes that `masks.py` describes."""

import itertools
import operator
from collections.abc import Sequence
from functools import cached_property

from shatterproof_model.circuits.spaces import CircuitSpaces
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.spaces import Factor
from shatterproof_model.terms import Function, State, Vector, vector
from shatterproof_verify.evolution.masks import Planes
from shatterproof_verify.flat import Machine

HELD_BITS = 1 << 28  # for the planes that one thread keeps; or up to 8 times that
DIGITS = [bytes(b"01"[byte >> bit & 1] for byte in range(256)) for bit in range(8)]


class PlaneLayout:
    def __init__(self, cls: FunctionClass, machine: Machine) -> None:
        self.cls, self.machine, everything = cls, machine, cls.spaces.everything
        self.everything: Sequence[int] = everything if cls.factors else [everything]
        self.radices = [f.values for f in cls.factors] if cls.factors else [cls.state_count or 1]
        self.widths = [machine.width(rules.bit_length()) for rules in self.everything]
        self.bits = [(radix - 1).bit_length() for radix in self.radices]
        self._known: dict[tuple[Factor, Vector], list[int]] = {}

    def new_planes(self) -> Planes:
        machine, size = self.machine, sum(map(operator.mul, self.bits, self.widths))
        sizes = (max(64, rules.bit_length()) for rules in self.everything)
        fitting = HELD_BITS // (64 + sum(map(operator.mul, self.bits, sizes)))
        states = self.cls.state_count or 1
        wanted = states if states <= 4 * fitting else fitting  # then none is ever made twice
        slots = 1 << (max(1, wanted) - 1).bit_length()
        strides = itertools.accumulate(self.radices[:-1], operator.mul, initial=1)
        offsets = itertools.accumulate(map(operator.mul, self.bits, self.widths), initial=0)
        factors = map(machine.words, (strides, self.radices, self.bits, self.widths, offsets))
        held, words = machine.zeros(slots), machine.zeros(slots * size)
        return Planes._make([len(self.radices), *factors, slots - 1, size, held, words])

    def hold(self, planes: Planes, x: int) -> None:
        words, slot = self._words(self._state(x)), x & planes.last_slot
        assert len(words) == planes.slot_size
        planes.words[slot * len(words) : (slot + 1) * len(words)] = self.machine.words(words)
        planes.held[slot] = x + 1

    def _state(self, x: int) -> State:
        if not self.cls.factors and not self.cls.circuit:
            return self._states[x]
        digits = []
        for count in self.cls.values:
            x, digit = divmod(x, count or 1)
            digits.append(digit)
        return tuple(digits)

    @cached_property
    def _states(self) -> list[State]:
        return list(self.cls.states())

    @cached_property
    def _functions(self) -> list[Function]:
        return list(self.cls.spaces.members(self.cls.spaces.everything))

    def _words(self, state: State) -> list[int]:
        cls, words = self.cls, []
        if isinstance(cls.spaces, CircuitSpaces):
            # The outputs cover every assignment, but the words end with the last member.
            planes = [ones & cls.spaces.everything for ones in cls.spaces.outputs(state)]
            return self._spelled(planes, self.widths[0])
        if not cls.factors:
            images = [cls.index(cls.apply(function, state)) for function in self._functions]
            return self._spelled(_planes(images, self.bits[0]), self.widths[0])
        x = vector(state)
        for factor, bits, width in zip(cls.factors, self.bits, self.widths, strict=True):
            key = factor, tuple([x[j] for j in factor.inputs])
            if key not in self._known:
                images = [factor.step(rule, x) for rule in factor.rules]
                self._known[key] = self._spelled(_planes(images, bits), width)
            words += self._known[key]
        return words

    def _spelled(self, planes: Sequence[int], width: int) -> list[int]:
        """As words, the plane of the highest bit first."""
        return [word for plane in reversed(planes) for word in self.machine.split(plane, width)]


def _planes(images: list[int], bits: int) -> list[int]:
    """For each bit, the set of the places whose image has it."""
    planes = []
    for low in range(0, bits, 8):
        octets = bytes([image >> low & 255 for image in reversed(images)])
        planes += [int(octets.translate(digits), 2) for digits in DIGITS[: bits - low]]
    return planes
