"""Simulated annealing over templates of threshold networks on up to 63 nodes, compiled.

A genome has one bit mask per row in each of four planes: the fixed entries that excite and that
inhibit, and the candidates for free entries of each sign. A fifth plane holds the start.
`_harvest` plays it as the checker would. Where a node would depend on candidates not yet shown, it
shows one if it can and deletes the others. That changes no earlier state, so what is left is valid.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterproof.runtime.compiling import inline, kernel, popcount, trailing_zeros

Numbers = NDArray[np.int64]

EXCITE, INHIBIT, MAY_EXCITE, MAY_INHIBIT, START = range(5)
UNSHOWN = 2  # the plane of `Chain.free` after the two signs
RANDOM, WORK, BEST = range(3)


class WalkLimits(NamedTuple):
    allowed: Numbers  # [sign, row]: the columns that may hold an entry of that sign
    sizes: Numbers  # [row, column]: an entry's absolute value
    weighted: bool  # whether some size is not 1
    symmetric: bool
    degree: int
    rounds: int
    any_start: bool


class Chain(NamedTuple):
    """The state of one walk, and its working memory."""

    genome: Numbers
    trial: Numbers
    best: Numbers
    free: Numbers  # [sign or UNSHOWN, row]: the candidates that have not been deleted
    shown: Numbers  # rows (round, row, column)
    best_shown: Numbers
    counts: Numbers


@inline
def below(counts: Numbers, limit: int) -> int:
    """A random number by xorshift, which unlike a product cannot overflow."""
    x = counts[RANDOM]
    x ^= x << 13
    x ^= x >> 7 & (1 << 57) - 1
    x ^= x << 17
    counts[RANDOM] = x
    return int((x >> 33 & (1 << 31) - 1) * limit >> 31)


@inline
def _any_of(chain: Chain, mask: int) -> int:
    """One of a mask's bits at random, as a mask. 0 if it has none."""
    for _ in range(below(chain.counts, popcount(mask))):
        mask &= mask - 1
    return mask & -mask


@inline
def _total(rules: WalkLimits, i: int, columns: int) -> int:
    if not rules.weighted:
        return int(popcount(columns))
    total = 0
    while columns:
        total += rules.sizes[i, trailing_zeros(columns)]
        columns &= columns - 1
    return total


@inline
def _has_room(rules: WalkLimits, genome: Numbers, free: Numbers, i: int) -> bool:
    shown = (free[EXCITE, i] | free[INHIBIT, i]) & ~free[UNSHOWN, i]
    return int(popcount(genome[EXCITE, i] | genome[INHIBIT, i] | shown)) < rules.degree


@inline
def _showable(
    rules: WalkLimits, genome: Numbers, free: Numbers, i: int, columns: int, least: int, most: int
) -> int:
    """The first candidate that decides node i, whose other input is from `least` to `most`."""
    columns &= free[EXCITE, i] if most <= 0 else free[INHIBIT, i] if least > 0 else 0
    while columns and _has_room(rules, genome, free, i):
        j = trailing_zeros(columns)
        decides = least + rules.sizes[i, j] > 0 and most - rules.sizes[i, j] <= 0
        if decides and (not rules.symmetric or _has_room(rules, genome, free, j)):
            return columns & -columns
        columns &= columns - 1
    return 0


@inline
def _resolve(rules: WalkLimits, free: Numbers, i: int, columns: int, kept: int) -> None:
    """Show the candidate `kept` of row i, and delete the others in `columns`."""
    free[UNSHOWN, i] &= ~columns
    free[EXCITE, i] &= ~(columns ^ kept)
    free[INHIBIT, i] &= ~(columns ^ kept)
    while rules.symmetric and columns:
        j = trailing_zeros(columns)
        columns &= columns - 1
        free[UNSHOWN, j] &= ~(1 << i)
        if kept != 1 << j:
            free[EXCITE, j] &= ~(1 << i)
            free[INHIBIT, j] &= ~(1 << i)


@inline
def _harvest(rules: WalkLimits, chain: Chain, genome: Numbers) -> int:
    """Fill `chain.shown` with the free entries of a valid template, and count them."""
    n, free = genome.shape[1], chain.free
    for i in range(n):
        free[EXCITE, i], free[INHIBIT, i] = genome[MAY_EXCITE, i], genome[MAY_INHIBIT, i]
        free[UNSHOWN, i] = free[EXCITE, i] | free[INHIBIT, i]
    on = live = marked_on = marked_live = genome[START, 0]  # a live node is on or open
    count = last = t = 0
    while t - last < 2 * n and t < rules.rounds:
        t += 1
        next_on = next_live = 0
        for i in range(n):
            least = _total(rules, i, genome[EXCITE, i] & on)
            least -= _total(rules, i, (genome[INHIBIT, i] | free[INHIBIT, i]) & live)
            most = _total(rules, i, (genome[EXCITE, i] | free[EXCITE, i]) & live)
            most -= _total(rules, i, genome[INHIBIT, i] & on)
            risky = free[UNSHOWN, i] & live
            if risky and least <= 0 < most:
                least += _total(rules, i, free[INHIBIT, i] & risky)
                most -= _total(rules, i, free[EXCITE, i] & risky)
                kept = _showable(rules, genome, free, i, risky & on, least, most) if last < t else 0
                _resolve(rules, free, i, risky, kept)
                if kept:
                    chain.shown[count, 0], chain.shown[count, 1] = t, i
                    chain.shown[count, 2] = trailing_zeros(kept)
                    count, last, least, most = count + 1, t, 0, 1
            next_on |= (least > 0) << i
            next_live |= (most > 0) << i
        on, live = next_on, next_live
        # Brent's test for a cycle since the last bit.
        if last < t and on == marked_on and live == marked_live:
            break
        if (t - last) & (t - last - 1) == 0:
            marked_on, marked_live = on, live
    chain.counts[WORK] += (t + 4) * n
    return count


@inline
def _put(rules: WalkLimits, genome: Numbers, i: int, bit: int, plane: int) -> None:
    """Move an entry to a plane, or to none if `plane` is -1."""
    for _ in range(1 + rules.symmetric if bit else 0):
        for other in range(START):
            genome[other, i] = genome[other, i] & ~bit | (bit if other == plane else 0)
        i, bit = trailing_zeros(bit), 1 << i


@inline
def _mutate(rules: WalkLimits, chain: Chain, genome: Numbers) -> None:
    n = genome.shape[1]
    i, move = below(chain.counts, n), below(chain.counts, 20)
    if move < 2 and rules.any_start:
        genome[START, 0] ^= 1 << i
        return
    if move < 8:  # rewire: first free one of the row's fixed entries
        bit = _any_of(chain, genome[EXCITE, i] | genome[INHIBIT, i])
        _put(rules, genome, i, bit, MAY_EXCITE if genome[EXCITE, i] & bit else MAY_INHIBIT)
    bit = _any_of(chain, rules.allowed[EXCITE, i] | rules.allowed[INHIBIT, i])
    inhibits = rules.allowed[INHIBIT, i] & bit and (
        not rules.allowed[EXCITE, i] & bit or below(chain.counts, 2)
    )
    sign, kind = INHIBIT if inhibits else EXCITE, below(chain.counts, 20)
    _put(rules, genome, i, bit, sign if kind < 8 else MAY_EXCITE + sign if kind < 17 else -1)


@inline
def _copy(source: Numbers, target: Numbers) -> None:
    for a in range(source.shape[0]):
        for b in range(source.shape[1]):
            target[a, b] = source[a, b]


@inline
def _propose(rules: WalkLimits, chain: Chain) -> None:
    trial, fits = chain.trial, False
    while not fits:
        _copy(chain.genome, trial)
        more = True
        while more:
            _mutate(rules, chain, trial)
            more = below(chain.counts, 5) < 2
        fits = True
        for i in range(trial.shape[1]):
            fits &= popcount(trial[EXCITE, i] | trial[INHIBIT, i]) <= rules.degree


@kernel
def anneal(rules: WalkLimits, chain: Chain, temperature: float, work: int) -> None:
    """Walk on from `chain.genome`, and keep the best template that the walk meets."""
    counts, current = chain.counts, -1
    counts[WORK] = 0
    _copy(chain.genome, chain.trial)
    while counts[WORK] < work:
        score = _harvest(rules, chain, chain.trial)
        if score > counts[BEST]:
            counts[BEST] = score
            _copy(chain.trial, chain.best)
            _copy(chain.shown[:score], chain.best_shown)
        if below(chain.counts, 1 << 30) < math.exp(min(score - current, 0) / temperature) * (
            1 << 30
        ):
            current = score
            _copy(chain.trial, chain.genome)
        _propose(rules, chain)
