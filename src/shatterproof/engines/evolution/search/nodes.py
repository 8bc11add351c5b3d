"""The board of a network whose nodes have any numbers of values: one bit set of rules per node.

It does for those what rows.py does for bits, with digits in place of masks, and no prefilter.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterproof.engines.evolution.search.board import NONE, floor_log2
from shatterproof.engines.evolution.search.play import WORK, Numbers, Play
from shatterproof.runtime.compiling import (
    inline,
    peek,
    poke,
    popcount,
    trailing_zeros,
)

FAVOURITE, LEAST, TWINS, HALVINGS, FACTS = range(5)


class NodeBoard(NamedTuple):
    """An answer is the successor itself. A *part* is the rules that give a node some value."""

    n: int
    base: int  # the most values of a node
    words: int
    everything: Numbers  # [node, word]
    giving: Numbers  # [pattern, value, word]: the rules that give it, on a pattern of the inputs
    patterns: NDArray[np.uint32]  # [state, node]
    digits: NDArray[np.uint32]  # [state, node]: the node's value
    places: Numbers  # per node: what one unit of its value adds to a state
    parts: Numbers  # [t, node, value, word]
    halvings: Numbers  # [t, node, value]: the floor of log2 of a part's size
    following: Numbers  # [t, node, value]: the next greater value that has a part, or NONE
    facts: Numbers  # [t, fact]
    seen_at: Numbers  # per state: the last round that split at it, on any line of play
    interchangeable: bool

    def begin(self, play: Play) -> None:
        x, total = play.stream[0], 0
        for i in range(self.n):
            rules, size = self.parts[0, i, self.digits[x, i]], 0
            for w in range(self.words):
                rules[w] = self.everything[i, w]
                size += popcount(rules[w])
            total += floor_log2(size)
        neighbours = (1 << self.n) - 2 if self.interchangeable else 0
        self.facts[0, HALVINGS], self.facts[0, TWINS] = total, _still_twins(self, neighbours, x)

    def hopeless(self, play: Play, t: int) -> bool:
        x = peek(play.stream, t)
        s = peek(self.seen_at, x)
        repeats = (s < t) & (peek(play.stream, s) == x)
        return bool(repeats | (peek(self.facts, t * FACTS + HALVINGS) < peek(play.need, t)))

    def split(self, play: Play, t: int) -> bool:
        x, favourite, least, forks = peek(play.stream, t), 0, 0, False
        poke(self.seen_at, x, t)
        play.counts[WORK] += self.n * self.base * self.words // 4
        for i in range(self.n):
            whole = _part(self, t, i, _digit(self, x, i))
            giving = peek(self.patterns, x * self.n + i) * self.base
            lowest, commonest, most = NONE, 0, 0
            for value in range(self.base - 1, -1, -1):
                part = _part(self, t + 1, i, value)
                size = _intersect(self, whole, giving + value, part)
                poke(self.halvings, part, floor_log2(size))
                poke(self.following, part, lowest)
                forks |= (size > 0) & (lowest != NONE)
                lowest = value if size else lowest
                commonest = value if size > most else commonest
                most = max(most, size)
            favourite += commonest * peek(self.places, i)
            least += lowest * peek(self.places, i)
        poke(self.facts, t * FACTS + FAVOURITE, favourite)
        poke(self.facts, t * FACTS + LEAST, least)
        return forks

    def is_filtered_out(self, play: Play, t: int) -> bool:
        return False

    def favourite(self, t: int) -> int:
        return int(peek(self.facts, t * FACTS + FAVOURITE))

    def next_answer(self, play: Play, t: int, previous: int) -> int:
        y = peek(self.facts, t * FACTS + LEAST) if previous == NONE else _after(self, t, previous)
        return _after(self, t, y) if y == self.favourite(t) else int(y)

    def answer_for(self, play: Play, t: int, state: int) -> int:
        return state

    def take(self, play: Play, t: int, answer: int) -> None:
        total = 0
        for i in range(self.n):
            total += peek(self.halvings, _part(self, t + 1, i, _digit(self, answer, i)))
        poke(play.stream, t + 1, answer)
        poke(self.facts, (t + 1) * FACTS + HALVINGS, total)
        twins = _still_twins(self, peek(self.facts, t * FACTS + TWINS), answer)
        poke(self.facts, (t + 1) * FACTS + TWINS, twins)

    def mirror(self, t: int, answer: int) -> int:
        twins = self.facts[t, TWINS]
        parted = twins & ~_still_twins(self, twins, answer)
        if not parted:
            return 0
        upper = trailing_zeros(parted)
        return int(self.places[upper - 1] + self.places[upper])

    def witness(self, play: Play, t: int, out: Numbers) -> None:
        for i in range(self.n):
            rules, w = self.parts[t, i, self.digits[play.stream[t], i]], 0
            while rules[w] == 0:
                w += 1
            out[i] = 64 * w + trailing_zeros(rules[w])


@inline
def _digit(board: NodeBoard, x: int, node: int) -> int:
    return int(peek(board.digits, x * board.n + node))


@inline
def _part(board: NodeBoard, t: int, node: int, value: int) -> int:
    return (t * board.n + node) * board.base + value


@inline
def _intersect(board: NodeBoard, whole: int, giving: int, part: int) -> int:
    """Set the part to the rules of the whole that are among those `giving`, and count them."""
    words, size = board.words, 0
    for w in range(words):
        rules = peek(board.parts, whole * words + w) & peek(board.giving, giving * words + w)
        poke(board.parts, part * words + w, rules)
        size += popcount(rules)
    return size


@inline
def _still_twins(board: NodeBoard, twins: int, x: int) -> int:
    """Bit i says that nodes i and i - 1 are twins. Keep those that are equal in x too."""
    for i in range(1, board.n if twins else 0):
        if _digit(board, x, i) != _digit(board, x, i - 1):
            twins &= ~(1 << i)
    return twins


@inline
def _after(board: NodeBoard, t: int, y: int) -> int:
    """The next greater answer whose values do not rise along any run of twins, or NONE."""
    for raised in range(board.n):
        value = peek(board.following, _part(board, t + 1, raised, _digit(board, y, raised)))
        if value != NONE:
            break
    else:
        return NONE
    least, twins = peek(board.facts, t * FACTS + LEAST), peek(board.facts, t * FACTS + TWINS)
    after = y
    for i in range(raised, -1, -1):
        after += (value - _digit(board, y, i)) * peek(board.places, i)
        if i and not twins >> i & 1:
            value = _digit(board, least, i - 1)
    return after
