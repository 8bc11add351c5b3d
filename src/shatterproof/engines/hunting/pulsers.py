"""The pulsers of docs/proofs/threshold.md: signed networks whose workers are data and outputs.

Each clock is a cycle of twice its period. In odd rounds one group of clocks turns on the worker
u mod Q and inhibits the others. In even rounds another group inhibits all but the worker u mod P,
which shows its free entry in the first one's column. P and Q are coprime.
"""

import functools
import itertools
import math
from typing import NamedTuple

from shatterproof.engines.hunting.counters import coprime_lengths, cycles
from shatterproof.engines.hunting.templates import Draft


class Pulser(NamedTuple):
    pulsing: tuple[int, ...]  # the clocks' periods
    exposing: tuple[int, ...]  # at least as many clocks as `pulsing`
    workers: int

    def mistakes(self, rounds: int) -> float:
        """The mistakes that it forces; about as many, if `rounds` cuts it short."""
        p, q = math.prod(self.exposing), math.prod(self.pulsing)
        return min(p, self.workers) * min(q, self.workers) * min(1, rounds // 2 / (p * q))

    def draft(self, rounds: int) -> Draft:
        p, q = math.prod(self.exposing), math.prod(self.pulsing)
        periods = [*self.pulsing, *self.exposing]
        firsts, fixed, base = cycles([2 * period for period in periods])
        for v, (clock, period) in itertools.product(range(self.workers), enumerate(periods)):
            for phase in range(period):
                even, match = firsts[clock] + 2 * phase, phase == v % period
                if clock < len(self.pulsing):
                    fixed.append([base + v, even, 1 if match and v < q else -1])
                    continue
                if clock < 2 * len(self.pulsing) - 1:  # brings a full match down to 1
                    fixed.append([base + v, even, -1])
                if not match or v >= p:
                    fixed.append([base + v, even + 1, -1])
        free = [
            [2 * u + 2, base + u % p, base + u % q, 1]
            for u in range(min(p * q, rounds // 2))
            if max(u % p, u % q) < self.workers
        ]
        return Draft(firsts, fixed, free)


@functools.lru_cache(256)
def best_pulser(n: int, rounds: int) -> Pulser | None:
    groups = [g for g in coprime_lengths(3 * n.bit_length(), n) if n // 4 <= math.prod(g) <= 2 * n]
    sized = [(group, math.prod(group), 2 * sum(group)) for group in groups if group]
    sized.sort(key=lambda item: len(item[0]))
    pulsers = (
        Pulser(a, b, n - a_nodes - b_nodes)
        for (a, q, a_nodes), (b, p, b_nodes) in itertools.combinations(sized, 2)
        if a_nodes + b_nodes < n and math.gcd(p, q) == 1
    )
    return max(pulsers, key=lambda pulser: pulser.mistakes(rounds), default=None)
