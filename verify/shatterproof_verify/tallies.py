"""A shortcut for the version spaces of a table: count every point's labels at once.

A function is one integer with a field per point, and in that field a one at the place of its label.
Each field ends in a spare bit, which stops a subtraction from borrowing from the next field.
"""

from functools import cache
from itertools import repeat

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.spaces import Space, set_bits
from shatterproof_model.terms import State

MAX_BITS = 1 << 13
FEW_POINTS = 64


class Tallies:
    def __init__(self, cls: FunctionClass) -> None:
        self.cls, self.bits = cls, 0
        self.halves: list[tuple[State, int]] = []  # with two labels, one part tells both sizes
        if cls.table is None:
            return
        self.points, self.width = list(cls.states()), len(cls.labels) + 1
        if len(cls.labels) == 2 and len(self.points) <= FEW_POINTS:
            spaces = cls.spaces
            self.halves = [
                (x, next(spaces.successors(spaces.everything, x))[1]) for x in self.points
            ]
        elif len(self.points) * self.width <= MAX_BITS:
            self.bits = len(self.points) * self.width
            self.field = {y: f"{1 << i:0{self.width}b}" for i, y in enumerate(sorted(cls.labels))}
            self.lowest = sum(1 << field for field in range(0, self.bits, self.width))
            self.ones = cache(self._ones)

    def _ones(self, member: int) -> int:
        labels = map(self.cls.apply, repeat(self.cls.members()[member]), reversed(self.points))
        return int("".join(map(self.field.__getitem__, labels)), 2)

    def contested(self, space: Space, power: int) -> list[State] | None:
        """The points where two labels each have 2^power functions, or None if that is not cheap."""
        size = self.cls.spaces.count(space)
        if self.halves:
            least, most = 1 << power, size - (1 << power)
            return [x for x, half in self.halves if least <= (space & half).bit_count() <= most]
        if size * (power + 4) > self.bits:
            return None
        digits, large = [0] * power, 0  # a binary counter at every place, and its overflow
        powers = range(power)
        for carry in map(self.ones, set_bits(space)):
            for i in powers:
                digits[i], carry = digits[i] ^ carry, digits[i] & carry
            large |= carry
        # Subtracting 1 in each field clears its first large label, and leaves any others.
        others = large & ((large | self.lowest << self.width - 1) - self.lowest)
        return list({self.points[place // self.width]: 0 for place in set_bits(others)})
