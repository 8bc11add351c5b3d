"""A fast proof that the adversary cannot win from a position of any small network of bits.

Like the sieve, the sweep plays the learner that always predicts the favourite. Each node has a lane
of a vector, so that one instruction divides the rules of eight nodes.

It takes the answers in the order of the exact recursion. So where the learner errs too often, the
line of play is left as a *trail*, and the recursion skips the answers that came before it.
"""

from typing import NamedTuple

import numpy as np

from shatterproof.engines.search import octets as v
from shatterproof.engines.search.board import NONE
from shatterproof.engines.search.octets import LANES
from shatterproof.engines.search.play import POSITIONS, WORK, Numbers, Play
from shatterproof.runtime.compiling import inline, is_raised, peek, poke, popcount

MAX_NODES = 16
MAX_FIRING_WORDS = 1 << 23
ROUNDS = 128
FAR = 1 << 20  # more mistakes than any game has
BETWEEN_POLLS = 1 << 12

# For each round, as vectors: the last eight states; and for each of them, the zeros and the ones in
# all the states that followed it.
PAST, ZEROS, ONES, HISTORY = (LANES * slot for slot in range(4))


class Sweep(NamedTuple):
    n: int
    rounds: int  # it gives up on a longer line of play; 0 if it is not used at all
    words: int
    size: int  # of a version space: [eight nodes, word, node]
    monotone: bool
    firing: Numbers  # [state, size]: the rules that are on
    halves: Numbers  # [t, 2 * size]: each vector of round t - 1, divided into off and on
    history: Numbers  # [t, HISTORY], before round t
    stream: Numbers
    need: Numbers
    twins: Numbers  # [t], before round t
    seen_at: Numbers  # per state: the last round at it, on any line of play
    stack: Numbers  # the answers to come: need << 32 | round << 16 | state
    trail: Numbers  # its last round, or NONE


def new_sweep(n: int, firing: Numbers | None, monotone: bool) -> Sweep:
    """`firing` is [state, eight nodes, word, node]."""
    if firing is None:
        return Sweep(n, 0, 0, 0, monotone, *np.zeros((9, 1), np.int64))
    size, rounds = firing[0].size, ROUNDS + 1
    sizes = 2 * size * rounds, HISTORY * rounds, rounds, rounds, rounds, 1 << n, rounds << n, 1
    return Sweep(n, ROUNDS, firing.shape[2], size, monotone, firing.ravel(), *map(aligned, sizes))


def aligned(size: int) -> Numbers:
    """Zeros that begin on a cache line."""
    array = np.zeros(size + LANES, np.int64)
    return array[-array.ctypes.data % 64 // 8 :][:size]


@inline
def _enter(sweep: Sweep, t: int, x: int) -> None:
    poke(sweep.stream, t, x)
    poke(sweep.seen_at, x, t)
    if sweep.monotone:
        history, at, lane, ones = sweep.history, t * HISTORY, 1 << t % LANES, popcount(x)
        past = v.choose(lane, v.splat(x), v.load(history, at + PAST))
        zeros = v.choose(lane, v.splat(0), v.load(history, at + ZEROS) + v.splat(sweep.n - ones))
        more = v.choose(lane, v.splat(0), v.load(history, at + ONES) + v.splat(ones))
        v.store(history, at + HISTORY + PAST, past)
        v.store(history, at + HISTORY + ZEROS, zeros)
        v.store(history, at + HISTORY + ONES, more)


@inline
def _divide(sweep: Sweep, t: int, x: int) -> tuple[int, int, int, int, int]:
    """The nodes that can be on, those that can be off, and the favourite. Then the halvings that
    the favourite leaves, and the nodes at which the other value leaves fewer."""
    firing, halves, size = sweep.firing, sweep.halves, sweep.size
    can_be_on = can_be_off = favourite = halvings = costly = node = at = 0
    while at < size:
        on = off = v.splat(0)
        end = at + sweep.words * LANES
        while at < end:
            before = 2 * (t * size + at)
            alive = v.choose(x >> node, v.load(halves, before + LANES), v.load(halves, before))
            fired = alive & v.load(firing, x * size + at)
            v.store(halves, before + 2 * size, alive ^ fired)
            v.store(halves, before + 2 * size + LANES, fired)
            on, off, at = on + v.ones(fired), off + v.ones(alive ^ fired), at + LANES
        fewer, one = v.below(on, off), v.splat(1)
        can_be_on |= v.below(v.splat(0), on) << node
        can_be_off |= v.below(v.splat(0), off) << node
        favourite |= (fewer ^ 255) << node
        larger = v.leading_zeros(v.choose(fewer, off, on) | one)
        costly |= v.below(larger, v.leading_zeros(v.choose(fewer, on, off) | one)) << node
        halvings += 63 * LANES - v.total(larger)
        node += LANES
    return can_be_on, can_be_off, favourite & can_be_on, halvings, costly


@inline
def _goes_on(sweep: Sweep, ceilings: Numbers, t: int, y: int, need: int) -> bool:
    """Whether `need` mistakes may yet follow the answer y to round t."""
    s = peek(sweep.seen_at, y)
    alive = (s > t) | (peek(sweep.stream, s) != y)
    if len(ceilings):
        alive &= peek(ceilings, y) >= need
    if sweep.monotone:
        history, at, ones, one = sweep.history, (t + 1) * HISTORY, popcount(y), v.splat(1)
        past = v.load(history, at + PAST)
        few_zeros = v.below(v.load(history, at + ZEROS), v.splat(need - sweep.n + ones))
        few_ones = v.below(v.load(history, at + ONES), v.splat(need - ones))
        grows = v.below(past & v.splat(~y), one) & few_zeros
        shrinks = v.below((past & v.splat(y)) ^ v.splat(y), one) & few_ones
        alive &= grows | shrinks == 0
    return bool(alive)


@inline
def _previous(y: int, open_: int, twins: int) -> int:
    """The next smaller answer in which, along each run of twins, the ones come first."""
    ones = y & open_
    lowest = ones & -ones
    run = ones & (twins | lowest)
    return y ^ ((run + lowest) & ~run) >> 1 | open_ & (lowest - 1)


@inline
def _set_up(sweep: Sweep, play: Play, parts: Numbers, root: int, twins: int) -> None:
    """`parts` is the board's [t, node, bit, word]."""
    v.store(sweep.history, ZEROS, v.splat(FAR))
    v.store(sweep.history, ONES, v.splat(FAR))
    for t in range(root):
        _enter(sweep, t, play.stream[t])
        sweep.need[t] = 0  # the trail says nothing of these rounds
    x, sweep.twins[root] = play.stream[root], twins
    for i in range(sweep.n):
        for w in range(sweep.words):
            at = 2 * (root * sweep.size + (i // LANES * sweep.words + w) * LANES) + i % LANES
            sweep.halves[at + LANES * (x >> i & 1)] = parts[root, i, x >> i & 1, w]
    sweep.stack[0] = play.need[root] << 32 | root << 16 | x


@inline
def resumed(sweep: Sweep, play: Play, t: int) -> int:
    """If round t is on the trail, the trail's answer to it; or else NONE."""
    on_trail = t < sweep.trail[0] and sweep.need[t] == play.need[t]
    for s in range(t + 1 if on_trail else 0):
        on_trail &= sweep.stream[s] == play.stream[s]
    return int(sweep.stream[t + 1]) if on_trail else NONE


@inline
def sweeps_out(
    sweep: Sweep, play: Play, parts: Numbers, ceilings: Numbers, root: int, twins: int
) -> bool:
    """True only if the fork at round `root` cannot yield the mistakes needed."""
    if root >= sweep.rounds or play.need[root] < 2:
        return False
    sweep.trail[0] = NONE
    _set_up(sweep, play, parts, root, twins)
    stack, height, positions, horizon = sweep.stack, 1, 0, play.horizon
    work = 2 + sweep.size // (2 * LANES)
    while height and (positions % BETWEEN_POLLS or not is_raised(play.stop)):
        height, positions = height - 1, positions + 1
        entry = peek(stack, height)
        need, t, x = entry >> 32, entry >> 16 & 0xFFFF, entry & 0xFFFF
        if t == sweep.rounds or play.counts[WORK] + work * positions > play.budget:
            height = NONE
            break
        _enter(sweep, t, x)
        poke(sweep.need, t, need)
        can_be_on, can_be_off, favourite, halvings, costly = _divide(sweep, t, x)
        open_, left = can_be_on & can_be_off, horizon - t - 1
        if (need == 1) & (open_ != 0):
            sweep.trail[0], height = t, NONE
            break
        twins = peek(sweep.twins, t) & ~(x ^ x << 1)
        poke(sweep.twins, t + 1, twins)
        poke(stack, height, need << 32 | t + 1 << 16 | favourite)
        height += (min(halvings, left) >= need) & _goes_on(sweep, ceilings, t, favourite, need)
        y, need, twins = can_be_on, need - 1, twins & open_
        while open_ and left >= need:
            poke(stack, height, need << 32 | t + 1 << 16 | y)
            roomy = (y != favourite) & (halvings - popcount((y ^ favourite) & costly) >= need)
            height += roomy & _goes_on(sweep, ceilings, t, y, need)
            if not y & open_:
                break
            y = _previous(y, open_, twins) if twins else y & ~open_ | (y & open_) - 1 & open_
    play.counts[POSITIONS] += positions
    play.counts[WORK] += work * positions
    return height == 0
