"""The counters of docs/conjecture.md: selector cycles, a data cycle, and outputs.

The selectors' joint period P is coprime to the data cycle's length q. Output k reads every selector
that is off at time k mod P, so only then can it show its free entry in the data token's column.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shatterproof.bounds import Bounds
from shatterproof.hunting.templates import report_template


@dataclass(frozen=True)
class Counter:
    selectors: tuple[int, ...]  # the cycles' lengths
    data: int
    outputs: int
    room: int  # free entries that one output may have

    def mistakes(self, rounds: int) -> int:
        period = math.prod(self.selectors)
        (each, more), (visits, late) = divmod(self.outputs, period), divmod(rounds, period)
        cuts = sorted({0, more, late, period})
        return sum(
            (end - a) * min(self.data, (each + (a < more)) * self.room, visits + (a < late))
            for a, end in itertools.pairwise(cuts)
        )

    def report(self, bounds: Bounds, rounds: int) -> None:
        """Nodes are numbered selectors first, then data, then outputs."""
        period = math.prod(self.selectors)
        firsts, fixed = cycles([*self.selectors, self.data])
        data, output = firsts[-1], firsts[-1] + self.data
        free = [
            (t + 1, output + k, data + t % self.data, 1)
            for t in range(min(rounds, period * self.data))
            if (k := t % period + t // period // self.room * period) < self.outputs
        ]
        for row in {row for _, row, _, _ in free}:
            for first, length in zip(firsts, self.selectors, strict=False):
                off = (s for s in range(length) if s != (row - output) % length)
                fixed += [(row, first + s, 1) for s in off]
        report_template(bounds, firsts, fixed, free)


def cycles(lengths: Sequence[int]) -> tuple[list[int], list[tuple[int, int, int]]]:
    """The first node of each cycle, and the entries that pass a token around it."""
    firsts = [0, *itertools.accumulate(lengths[:-1])]
    return firsts, [
        (first + (s + 1) % length, first + s, 1)
        for first, length in zip(firsts, lengths, strict=True)
        for s in range(length)
    ]


def coprime_lengths(
    nodes: int, period: int, chosen: tuple[int, ...] = ()
) -> Iterator[tuple[int, ...]]:
    """Sets of pairwise coprime lengths within `nodes`, which stop growing at `period`."""
    yield chosen
    if (product := math.prod(chosen)) < period:
        for length in range(max(chosen, default=1) + 1, nodes + 1):
            if math.gcd(length, product) == 1:
                yield from coprime_lengths(nodes - length, period, (*chosen, length))


def best_counter(n: int, degree: int, rounds: int) -> Counter | None:
    """The counter that forces the most mistakes within `rounds`, on at most n nodes."""
    best, most = None, 0
    for selectors in coprime_lengths(min(n - 2, 4 * n.bit_length()), n):
        rest, period = n - sum(selectors), math.prod(selectors)
        room = degree - sum(selectors) + len(selectors)
        for data in range(rest - 1, 0, -1) if room > 0 else ():
            if min(rounds, period * data, rest * rest // 4, rest * room) <= most:
                break
            if (rest - data) * min(data, room) > most and math.gcd(data, period) == 1:
                counter = Counter(selectors, data, rest - data, room)
                if (mistakes := counter.mistakes(rounds)) > most:
                    best, most = counter, mistakes
    return best
