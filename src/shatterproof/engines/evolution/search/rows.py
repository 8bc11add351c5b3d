"""The board of a network whose rows are chosen independently: one bit set of rows per node."""

import functools
from typing import Any, NamedTuple

from numba.extending import overload

from shatterproof.engines.evolution.search.board import NONE, floor_log2, parted_by
from shatterproof.engines.evolution.search.network_prefilter import (
    NetworkPrefilter,
    passes_network,
    resumed,
)
from shatterproof.engines.evolution.search.play import Numbers, Play
from shatterproof.engines.evolution.search.threshold_prefilter import (
    ThresholdPrefilter,
    passes_thresholds,
)
from shatterproof.runtime.compiling import (
    INLINE,
    inline,
    peek,
    poke,
    popcount,
    trailing_zeros,
)

SURE, OPEN, FAVOURITE, TWINS, HALVINGS, FIRST, TRAILED = range(7)
FACTS = 8
BLOCK = 3  # a bit set is one word, then blocks of this many, which the compiler unrolls


def _filter(
    prefilter: ThresholdPrefilter | NetworkPrefilter, board: "RowBoard", play: Play, t: int
) -> bool:
    raise NotImplementedError("only kernels call this")


def _filter_thresholds(
    prefilter: ThresholdPrefilter, board: "RowBoard", play: Play, t: int
) -> bool:
    facts = board.facts[t]
    return passes_thresholds(prefilter, play, t, facts[SURE], facts[OPEN], facts[TWINS])


def _filter_network(prefilter: NetworkPrefilter, board: "RowBoard", play: Play, t: int) -> bool:
    facts = board.facts[t]
    if not board.facts[0, TRAILED]:  # an earlier call's trail would change the count of positions
        board.facts[0, TRAILED], prefilter.trail[0] = True, NONE
    fresh = resumed(prefilter, play, t) == NONE
    if fresh and passes_network(prefilter, play, board.parts, board.ceilings, t, facts[TWINS]):
        return True
    facts[FIRST] = resumed(prefilter, play, t)
    return False


@overload(_filter, jit_options=INLINE, strict=False)  # type: ignore[untyped-decorator]
@functools.wraps(_filter)
def _filter_by_kind(prefilter: Any, *arguments: object) -> object:
    return _filter_thresholds if prefilter.instance_class is ThresholdPrefilter else _filter_network


@inline
def _divide(board: "RowBoard", whole: int, halves: int, firing: int, w: int) -> int:
    """Divide one word of a node's rows into those that are off and on, and count the latter."""
    alive = peek(board.parts, whole * board.words + w)
    fired = alive & peek(board.firing, firing + w)
    poke(board.parts, halves * board.words + w, alive ^ fired)
    poke(board.parts, (halves + 1) * board.words + w, fired)
    return int(popcount(fired))


class RowBoard(NamedTuple):
    """An answer is the successor itself."""

    n: int
    words: int
    everything: Numbers  # [node, word]
    firing: Numbers  # [pattern, word]: the rows that are on, given a pattern of a node's inputs
    patterns: Numbers  # [byte, its value, node]: a state's offset in `firing` sums over its bytes
    parts: Numbers  # [t, node, bit, word]: the rows that give the node this bit in round t
    sizes: Numbers  # [t, node, bit]: their number
    facts: Numbers  # [t, fact]
    seen_at: Numbers  # per state, if they are few: the last round that split at it
    ceilings: Numbers  # per state, if known: at least its value as a start
    monotone: bool
    interchangeable: bool
    prefilter: ThresholdPrefilter | NetworkPrefilter

    def begin(self, play: Play) -> None:
        x, total = play.stream[0], 0
        for i in range(self.n):
            part, size = 2 * i + (x >> i & 1), 0
            for w in range(self.words):
                rows = peek(self.everything, i * self.words + w)
                poke(self.parts, part * self.words + w, rows)
                size += popcount(rows)
            poke(self.sizes, part, size)
            total += floor_log2(size)
        poke(self.facts, HALVINGS, total)
        poke(self.facts, TRAILED, False)
        neighbours = (1 << self.n) - 2 if self.interchangeable else 0
        poke(self.facts, TWINS, neighbours & ~parted_by(x))

    def hopeless(self, play: Play, t: int) -> bool:
        x, need = peek(play.stream, t), peek(play.need, t)
        over = peek(self.facts, t * FACTS + HALVINGS) < need
        if x < len(self.ceilings):
            over |= peek(self.ceilings, x) < need
        if not self.monotone and x < len(self.seen_at):
            s = peek(self.seen_at, x)
            return bool(over | ((s < t) & (peek(play.stream, s) == x)))
        zeros = ones = 0
        while t and not over:
            ones += popcount(peek(play.stream, t))
            zeros += self.n - popcount(peek(play.stream, t))
            t -= 1
            past = peek(play.stream, t)
            grows = ((past & ~x) == 0) & (zeros < need)
            shrinks = ((x & ~past) == 0) & (ones < need)
            over = (past == x) | (self.monotone & (grows | shrinks))
        return bool(over)

    def split(self, play: Play, t: int) -> bool:
        n, words, x = self.n, self.words, peek(play.stream, t)
        if x < len(self.seen_at):
            poke(self.seen_at, x, t)
        can_be_on = can_be_off = favourite = 0
        for i in range(n):
            firing, byte = peek(self.patterns, (x & 255) * n + i), 1
            while x >> 8 * byte:
                firing += peek(self.patterns, (256 * byte + (x >> 8 * byte & 255)) * n + i)
                byte += 1
            whole, halves = 2 * (t * n + i) + (x >> i & 1), 2 * ((t + 1) * n + i)
            on, block = _divide(self, whole, halves, firing, 0), 1
            while block < words:
                for w in range(block, block + BLOCK):
                    on += _divide(self, whole, halves, firing, w)
                block += BLOCK
            off = peek(self.sizes, whole) - on
            poke(self.sizes, halves, off)
            poke(self.sizes, halves + 1, on)
            can_be_on |= (on > 0) << i
            can_be_off |= (off > 0) << i
            favourite |= (on >= off) << i
        poke(self.facts, t * FACTS + SURE, can_be_on & ~can_be_off)
        poke(self.facts, t * FACTS + OPEN, can_be_on & can_be_off)
        poke(self.facts, t * FACTS + FAVOURITE, favourite)
        poke(self.facts, t * FACTS + FIRST, NONE)
        return can_be_on & can_be_off != 0

    def is_filtered_out(self, play: Play, t: int) -> bool:
        return _filter(self.prefilter, self, play, t)

    def favourite(self, t: int) -> int:
        return int(peek(self.facts, t * FACTS + FAVOURITE))

    def next_answer(self, play: Play, t: int, previous: int) -> int:
        sure, open_ = peek(self.facts, t * FACTS + SURE), peek(self.facts, t * FACTS + OPEN)
        twins, y = peek(self.facts, t * FACTS + TWINS), previous
        first = peek(self.facts, t * FACTS + FIRST)  # the answers before it are known to be lost
        if y == NONE and first != NONE:
            return NONE if first == self.favourite(t) else int(first)
        while y != sure | open_:
            if y == NONE:
                y = sure
            else:
                # Count upward in the open nodes. Twins turn on in order, lowest first.
                zeros = open_ & ~y
                lowest = zeros & -zeros
                heads_of_runs = ~twins & (2 * lowest - 1)  # up to that node
                head_of_its_run = 1 << floor_log2(heads_of_runs)
                open_below = open_ & (head_of_its_run - 1)
                y = (y | lowest) & ~open_below
            if y != self.favourite(t):
                return int(y)
        return NONE

    def answer_for(self, play: Play, t: int, state: int) -> int:
        return state

    def take(self, play: Play, t: int, answer: int) -> None:
        total = 0
        for i in range(self.n):
            total += floor_log2(peek(self.sizes, 2 * ((t + 1) * self.n + i) + (answer >> i & 1)))
        poke(play.stream, t + 1, answer)
        poke(self.facts, (t + 1) * FACTS + HALVINGS, total)
        twins = peek(self.facts, t * FACTS + TWINS) & ~parted_by(answer)
        poke(self.facts, (t + 1) * FACTS + TWINS, twins)

    def mirror(self, t: int, answer: int) -> int:
        parted = self.facts[t, TWINS] & parted_by(answer)
        upper = parted & -parted
        return int(upper | upper >> 1)

    def witness(self, play: Play, t: int, out: Numbers) -> None:
        for i in range(len(out)):
            rows, w = self.parts[t, i, play.stream[t] >> i & 1], 0
            while rows[w] == 0:
                w += 1
            out[i] = 64 * w + trailing_zeros(rows[w])
