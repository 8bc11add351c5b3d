"""Templates as the engines build them."""

import functools
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from shatterproof.runtime.bounds import Bounds
from shatterproof_model.classes.places import Filling
from shatterproof_model.terms import Json, State, vector

Entries = list[list[int]]  # (row, column, weight)


class Menu(NamedTuple):
    """The bits that these rounds show spell the number of an option, the first shown lowest."""

    rounds: Sequence[int]
    options: Sequence[Entries]


class Draft(NamedTuple):
    """A template for threshold networks. Spare nodes stay off."""

    on: list[int]  # the nodes that are on at the start
    fixed: Entries
    free: list[list[int]]  # (round, row, column, weight)
    menus: Sequence[Menu] = ()

    @property
    def forks(self) -> int:
        return len(self.free) + sum(len(menu.rounds) for menu in self.menus)

    @property
    def entries(self) -> Entries:
        """All that some path has."""
        offered = [entry for menu in self.menus for option in menu.options for entry in option]
        return self.fixed + [entry[1:] for entry in self.free] + offered

    def proof(self, n: int) -> Json:
        if self.menus:
            return self.rule_template(n)
        start = [int(i in self.on) for i in range(n)]
        return {"kind": "template", "start": start, "fixed": sorted(self.fixed), "free": self.free}

    def rule_template(self, n: int, symmetric: bool = False) -> Json:
        def filling(entries: Entries) -> Filling:
            mirrored = {j * n + i: weight for i, j, weight in entries if symmetric}
            return mirrored | {i * n + j: weight for i, j, weight in entries}

        menus = [Menu([], [self.fixed]), *self.menus]
        menus += [Menu([t], [[], [entry]]) for t, *entry in self.free]
        rounds, choices = sorted(t for menu in menus for t in menu.rounds), Choices()
        bit = {t: number for number, t in enumerate(rounds)}
        for menu in menus:
            choices.add([bit[t] for t in menu.rounds], list(map(filling, menu.options)))
        return choices.proof(tuple([int(i in self.on) for i in range(n)]), rounds)

    def report(self, bounds: Bounds, n: int) -> None:
        if self.forks > bounds.proved.get("lower", 0):
            bounds.raise_lower(self.forks, self.proof(n))

    def moved(self, place: Mapping[int, int], delay: int = 0) -> "Draft":
        """The same on other nodes, and so many rounds later."""

        def entries(old: Entries) -> Entries:
            return [[place[i], place[j], weight] for i, j, weight in old]

        return Draft(
            [place[i] for i in self.on if i in place],
            entries(self.fixed),
            [[t + delay, place[i], place[j], weight] for t, i, j, weight in self.free],
            [
                Menu([t + delay for t in rounds], list(map(entries, options)))
                for rounds, options in self.menus
            ],
        )

    @staticmethod
    def of(proof: Json) -> "Draft":
        """From a proof of the kind `template`."""
        return Draft(
            [i for i, bit in enumerate(proof["start"]) if bit], proof["fixed"], proof["free"]
        )


class Choices:
    """The tests and entries of a rule template."""

    def __init__(self) -> None:
        self.tests: dict[tuple[int, int, int], int] = {}  # each with its number as a condition
        self.entries: list[list[int]] = []

    def test(self, bit: int, if_0: int, if_1: int) -> int:
        """The condition that is one or the other, as the bit says."""
        return self.tests.setdefault((bit, if_0, if_1), 2 + len(self.tests))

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
            return if_0 if if_0 == if_1 else self.test(bits[count - 1], if_0, if_1)

        cases = sorted(holders.items())
        self.entries += [[p, v, condition(len(bits), table)] for (p, v), table in cases if v]

    def add_flips(self, ones: Collection[int], flips: Mapping[int, Sequence[int]]) -> None:
        """These parameter bits are 1, except that each bit of the path flips some. Flips of the
        same one do not cancel."""
        conditions = dict.fromkeys(ones, 1)
        for bit in sorted(flips):
            for place in flips[bit]:
                conditions[place] = self.test(bit, conditions.get(place, 0), int(place not in ones))
        self.entries += [[place, 1, condition] for place, condition in conditions.items()]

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
