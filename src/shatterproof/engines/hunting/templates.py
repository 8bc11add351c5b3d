"""Templates as the engines build them."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from shatterproof.runtime.bounds import Bounds
from shatterproof_model.classes.places import Filling
from shatterproof_model.terms import Json, State, vector


class Draft(NamedTuple):
    on: list[int]  # the nodes that are on at the start
    fixed: list[list[int]]  # (row, column, weight)
    free: list[list[int]]  # (round, row, column, weight)

    def proof(self, n: int) -> Json:
        """For networks of n nodes. Spare nodes stay off."""
        start = [int(i in self.on) for i in range(n)]
        return {"kind": "template", "start": start, "fixed": sorted(self.fixed), "free": self.free}

    def report(self, bounds: Bounds, n: int) -> None:
        if len(self.free) > bounds.proved.get("lower", 0):
            bounds.raise_lower(len(self.free), self.proof(n))


class Choices:
    """The tests and entries of a rule template."""

    def __init__(self) -> None:
        self.tests: dict[tuple[int, int, int], int] = {}  # each with its number as a condition
        self.entries: list[list[int]] = []

    def add(self, bits: Sequence[int], options: Sequence[Filling]) -> None:
        """The path's `bits` spell the number of an option, lowest first. No other call may fill
        the same places."""
        holders: dict[tuple[int, int], int] = defaultdict(int)  # masks of the options
        for number, option in enumerate(options):
            for case in option.items():
                holders[case] |= 1 << number

        @functools.cache
        def condition(count: int, table: int) -> int:
            """`table` is a truth table of the first `count` bits."""
            if count == 0 or table == 0:
                return table
            if_1, if_0 = (condition(count - 1, half) for half in divmod(table, 1 << 2**count // 2))
            if if_0 == if_1:
                return if_0
            return self.tests.setdefault((bits[count - 1], if_0, if_1), 2 + len(self.tests))

        cases = sorted(holders.items())
        self.entries += [[p, v, condition(len(bits), table)] for (p, v), table in cases if v]

    def proof(self, start: State, rounds: Sequence[int]) -> Json:
        return {
            "kind": "rule-template",
            "start": list(vector(start)),
            "rounds": list(rounds),
            "tests": list(map(list, self.tests)),
            "entries": sorted(self.entries),
        }

    def draft(self, start: State, rounds: Sequence[int]) -> Draft | None:
        """The same for a threshold matrix, if each bit frees one entry and does nothing else."""
        n, fixed, free = len(vector(start)), [], []
        shown = {
            number: rounds[bit] for (bit, *ways), number in self.tests.items() if ways == [0, 1]
        }
        for place, weight, condition in self.entries:
            if condition == 1:
                fixed.append([*divmod(place, n), weight])
            elif condition in shown:
                free.append([shown.pop(condition), *divmod(place, n), weight])
            else:
                return None
        return Draft([i for i, bit in enumerate(vector(start)) if bit], fixed, sorted(free))
