"""A shortcut for small version spaces of a table: count every point's labels at once.

A function is one integer with a field per point, and in that field a one at the place of its label.
Each field ends in a spare bit, which stops a subtraction from borrowing from the next field.
"""

from functools import cache

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.spaces import Space, set_bits
from shatterproof_model.terms import Function, State

MAX_BITS = 1 << 13


class Tallies:
    def __init__(self, cls: FunctionClass) -> None:
        self.cls, self.bits = cls, 0
        if cls.table is None:
            return
        self.points, self.width = list(cls.states()), len(cls.labels) + 1
        if len(self.points) * self.width <= MAX_BITS:
            self.bits = len(self.points) * self.width
            self.place = {label: place for place, label in enumerate(sorted(cls.labels))}
            self.lowest = sum(1 << field for field in range(0, self.bits, self.width))
            self.ones = cache(self._ones)

    def _ones(self, function: Function) -> int:
        places = (self.place[self.cls.apply(function, x)] for x in self.points)
        return sum(1 << i * self.width + place for i, place in enumerate(places))

    def contested(self, space: Space, power: int) -> list[State] | None:
        """The points where two labels each have 2^power functions, or None if that is not cheap."""
        if self.cls.spaces.count(space) * (power + 4) > self.bits:
            return None
        digits, large = [0] * power, 0  # a binary counter at every place, and its overflow
        for carry in map(self.ones, self.cls.spaces.members(space)):
            for i, digit in enumerate(digits):
                digits[i], carry = digit ^ carry, digit & carry
            large |= carry
        # Subtracting 1 in each field clears its first large label, and leaves any others.
        others = large & ((large | self.lowest << self.width - 1) - self.lowest)
        places = set_bits(others) if others else ()
        return list(dict.fromkeys(self.points[place // self.width] for place in places))
