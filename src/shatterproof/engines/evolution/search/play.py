"""The working memory of the compiled recursion: one line of play, and the proofs it writes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

POSITIONS, WORK, STREAMS_END, ADVICE_END = range(4)
FIRST_CAPACITY, PROOF_CAPACITY = 1 << 21, 1 << 25


class Play(NamedTuple):
    """Up to `advice_mark`, the arrays have one entry per round."""

    stream: Numbers
    need: Numbers
    forked: Numbers  # whether the round has several answers
    answer: Numbers  # the answer being tried
    hard: Numbers  # an answer that yields need - 1, or NONE
    phase: Numbers
    streams_mark: Numbers  # where the proofs stood when the round began
    advice_mark: Numbers
    streams: Numbers  # records (length, states...): the leaves of a winning tree
    advice: Numbers  # records (length, start, answers at forks..., prediction)
    counts: Numbers
    stop: NDArray[np.uint8]
    horizon: int
    budget: int
    base: int  # how many values a node has, if nodes can be swapped


def new_play(rounds: int) -> Play:
    def zeros(size: int) -> Numbers:
        return np.zeros(size, np.int64)  # the system maps only the pages that get used

    arrays = [zeros(size) for size in [rounds + 1] * 8 + [FIRST_CAPACITY] * 2 + [4]]
    return Play._make([*arrays, np.zeros(1, np.uint8), 0, 0, 0])


def swapped(x: int, pair: int, base: int) -> int:
    """State x with two neighbouring nodes swapped. `pair` is the state with a 1 at just those."""
    low_place = pair // (base + 1)
    high_place = low_place * base
    low, high = x // low_place % base, x // high_place % base
    return x + (high - low) * low_place + (low - high) * high_place
