"""The board of a network whose rows are chosen independently: one bit set of rows per node."""

import functools
from typing import NamedTuple

import numpy as np
from numba import types
from numba.extending import overload

from shatterproof.compiling import INLINE, inline, leading_zeros, popcount, trailing_zeros
from shatterproof.engines.search.board import NONE
from shatterproof.engines.search.play import Numbers, Play
from shatterproof.engines.search.sieve import Sieve, sifts_out

SURE, OPEN, FAVOURITE, TWINS, HALVINGS = range(5)
SIEVE_FROM = 3  # with fewer mistakes to force, the sieve seldom succeeds


def _sift(
    sieve: Sieve | None, play: Play, t: int, n: int, sure: int, open_: int, twins: int
) -> bool:
    raise NotImplementedError("only kernels call this")


@overload(_sift, jit_options=INLINE, strict=False)  # type: ignore[untyped-decorator]
@functools.wraps(_sift)
def _sift_if_there_is_a_sieve(sieve: object, *arguments: object) -> object:
    if isinstance(sieve, types.NoneType):
        return lambda sieve, play, t, n, sure, open_, twins: False
    return sifts_out.py_func  # type: ignore[attr-defined]


@inline
def _halvings(count: int) -> int:
    return 63 - leading_zeros(count | 1)


class RowBoard(NamedTuple):
    """An answer is the successor itself."""

    everything: Numbers  # [node, word]
    firing: Numbers  # [pattern, word]: the rows that are on, given a pattern of a node's inputs
    patterns: Numbers  # [byte, its value, node]: a state's pattern is the sum over its bytes
    parts: Numbers  # [t, node, bit, word]: the rows that give the node this bit in round t
    halvings: Numbers  # [t, node, bit]: log2 of their number, rounded down
    facts: Numbers  # [t, fact]
    monotone: bool
    interchangeable: bool
    sieve: Sieve | None

    def begin(self, play: Play) -> None:
        n, x, total = len(self.everything), play.stream[0], 0
        for i in range(n):
            count = 0
            for w in range(self.everything.shape[1]):
                self.parts[0, i, x >> i & 1, w] = self.everything[i, w]
                count += popcount(self.everything[i, w])
            total += _halvings(count)
        self.facts[0, HALVINGS] = total
        self.facts[0, TWINS] = ((1 << n) - 2) & ~(x ^ x << 1) if self.interchangeable else 0

    def hopeless(self, play: Play, t: int) -> bool:
        n, x, need = len(self.everything), play.stream[t], play.need[t]
        if self.facts[t, HALVINGS] < need:
            return True
        over, ones = False, 0
        if not self.monotone:
            for s in range(t):
                over |= play.stream[s] == x
            return over
        for lag in range(1, t + 1):
            ones += popcount(play.stream[t - lag + 1])
            past = play.stream[t - lag]
            over |= past == x
            over |= (past & ~x == 0) & (lag * n - ones < need)
            over |= (x & ~past == 0) & (ones < need)
        return over

    def split(self, play: Play, t: int) -> bool:
        x = play.stream[t]
        words = self.everything.shape[1]
        can_be_on = can_be_off = favourite = 0
        for i in range(len(self.everything)):
            pattern = self.patterns[0, x & 255, i]
            for byte in range(1, len(self.patterns)):
                pattern += self.patterns[byte, x >> 8 * byte & 255, i]
            on = off = 0
            for w in range(words):
                alive = self.parts[t, i, x >> i & 1, w]
                firing = alive & self.firing[np.uint64(pattern), w]
                self.parts[t + 1, i, 0, w], self.parts[t + 1, i, 1, w] = alive ^ firing, firing
                on += popcount(firing)
                off += popcount(alive ^ firing)
            self.halvings[t, i, 0], self.halvings[t, i, 1] = _halvings(off), _halvings(on)
            can_be_on |= (on > 0) << i
            can_be_off |= (off > 0) << i
            favourite |= (on >= off) << i
        self.facts[t, SURE] = can_be_on & ~can_be_off
        self.facts[t, OPEN] = can_be_on & can_be_off
        self.facts[t, FAVOURITE] = favourite
        return can_be_on & can_be_off != 0

    def sifted(self, play: Play, t: int) -> bool:
        n, facts = len(self.everything), self.facts[t]
        return play.need[t] >= SIEVE_FROM and _sift(
            self.sieve, play, t, n, facts[SURE], facts[OPEN], facts[TWINS]
        )

    def favourite(self, t: int) -> int:
        return int(self.facts[t, FAVOURITE])

    def next_answer(self, play: Play, t: int, previous: int) -> int:
        sure, open_, twins = self.facts[t, SURE], self.facts[t, OPEN], self.facts[t, TWINS]
        y = previous
        while y != sure | open_:
            if y == NONE:
                y = sure
            else:
                # Count upward in the open nodes. Twins turn on in order, lowest first.
                zeros = open_ & ~y
                lowest = zeros & -zeros
                first_twin = 1 << 63 - leading_zeros(~twins & (2 * lowest - 1))
                y = (y | lowest) & ~(open_ & (first_twin - 1))
            if y != self.facts[t, FAVOURITE]:
                return int(y)
        return NONE

    def answer_for(self, play: Play, t: int, state: int) -> int:
        return state

    def take(self, play: Play, t: int, answer: int) -> None:
        total = 0
        for i in range(len(self.everything)):
            total += self.halvings[t, i, answer >> i & 1]
        play.stream[t + 1] = answer
        self.facts[t + 1, HALVINGS] = total
        self.facts[t + 1, TWINS] = self.facts[t, TWINS] & ~(answer ^ answer << 1)

    def mirror(self, t: int, answer: int) -> int:
        parted = self.facts[t, TWINS] & (answer ^ answer << 1)
        upper = parted & -parted
        return int(upper | upper >> 1)

    def witness(self, play: Play, t: int, out: Numbers) -> None:
        for i in range(len(out)):
            rows, w = self.parts[t, i, play.stream[t] >> i & 1], 0
            while rows[w] == 0:
                w += 1
            out[i] = 64 * w + trailing_zeros(rows[w])
