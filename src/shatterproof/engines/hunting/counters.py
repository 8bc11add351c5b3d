"""The counters of docs/proofs/threshold.md: selector cycles, a data cycle, and outputs.

The selectors' joint period P is coprime to the data cycle's length q. Output k reads every selector
that is off at time k mod P, so only then can it show its free entry in the data token's column.
Spare nodes form a fuse: a path that one token runs down, a bit per node, to start the cycles.
"""

import functools
import heapq
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from shatterproof.engines.hunting.templates import Draft


class Counter(NamedTuple):
    selectors: tuple[int, ...]  # the cycles' lengths
    data: int
    outputs: int
    fuse: int
    room: int  # free entries that one output may have, apart from the fuse's

    def mistakes(self, rounds: int) -> int:
        period = math.prod(self.selectors)
        each, more = divmod(self.outputs, period)
        visits, late = divmod(rounds - self.fuse, period)
        return self.fuse + sum(
            (end - a) * min(self.data, (each + (a < more)) * self.room, visits + (a < late))
            for a, end in itertools.pairwise(sorted({0, more, late, period}))
        )

    def draft(self, rounds: int) -> Draft:
        """Nodes are numbered selectors first, then data, outputs and the fuse."""
        period = math.prod(self.selectors)
        firsts, fixed, output = cycles([*self.selectors, self.data])
        free = [
            [self.fuse + t + 1, output + k, firsts[-1] + t % self.data, 1]
            for t in range(min(rounds - self.fuse, period * self.data))
            if (k := t % period + t // period // self.room * period) < self.outputs
        ]
        for row in {row for _, row, _, _ in free}:
            for first, length in zip(firsts, self.selectors, strict=False):
                off = (s for s in range(length) if s != (row - output) % length)
                fixed += [[row, first + s, 1] for s in off]
        if not (fuse := range(output + self.outputs, output + self.outputs + self.fuse)):
            return Draft(firsts, fixed, free)
        fixed += [[node + 1, node, 1] for node in fuse[:-1]] + [[i, fuse[-1], 1] for i in firsts]
        burning = [[t + 1, output, node, 1] for t, node in enumerate(fuse)]
        return Draft([fuse[0]], fixed, burning + free)


def cycles(lengths: list[int]) -> tuple[list[int], list[list[int]], int]:
    """Each cycle's first node, the entries that pass a token around each, and the next node."""
    *firsts, end = 0, *itertools.accumulate(lengths)
    entries = [
        [first + (s + 1) % length, first + s, 1]
        for first, length in zip(firsts, lengths, strict=True)
        for s in range(length)
    ]
    return firsts, entries, end


@functools.lru_cache(256)
def best_counters(n: int, degree: int, rounds: int, count: int = 1) -> list[Counter]:
    """The counters on at most n nodes that force the most mistakes within `rounds`, best first."""
    best: list[tuple[int, int, Counter]] = []  # a heap, in which the earlier counter wins a tie
    least, order = 0, itertools.count(0, -1)
    for selectors in coprime_lengths(min(n - 2, 4 * n.bit_length()), n):
        rest, period = n - sum(selectors), math.prod(selectors)
        room = degree - sum(selectors) + len(selectors)
        for data in range(rest - 1, 0, -1) if room > 0 else ():
            if min(rounds, period * data + rest - data, rest * rest // 4 + 1, rest * room) <= least:
                break
            if (rest - data) * min(data, room) > least and math.gcd(data, period) == 1:
                fuse = max(0, min(rest - data - period, room - data, rounds))
                counter = Counter(selectors, data, rest - data - fuse, fuse, room)
                heapq.heappush(best, (counter.mistakes(rounds), next(order), counter))
                if len(best) > count:
                    heapq.heappop(best)
                least = best[0][0] if len(best) == count else 0
    return [counter for _, _, counter in sorted(best, reverse=True)]


def coprime_lengths(
    nodes: int, period: int, chosen: tuple[int, ...] = ()
) -> Iterator[tuple[int, ...]]:
    """Sets of pairwise coprime lengths within `nodes`, which stop growing at `period`."""
    yield chosen
    if (product := math.prod(chosen)) < period:
        for length in range(max(chosen, default=1) + 1, nodes + 1):
            if math.gcd(length, product) == 1:
                yield from coprime_lengths(nodes - length, period, (*chosen, length))
