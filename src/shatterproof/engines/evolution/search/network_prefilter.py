"""A fast proof that the adversary cannot win from a position of any small network of bits.

Like the one for thresholds, it plays the learner that always predicts the favourite.
Each node has a lane
of a vector, so that one instruction divides the rules of eight nodes. Positions of one round are
taken in batches, so that the processor can overlap them. Each has a *frame*, which stays until all
that follows it is done.

The stack keeps the answers in the order of the exact recursion. So where the learner errs too
often, the first such line of play is left as a *trail*, and the recursion skips all before it.
"""

from typing import NamedTuple

import numpy as np

from shatterproof.engines.evolution.search import lanes as h
from shatterproof.engines.evolution.search import octets as v
from shatterproof.engines.evolution.search.board import NONE
from shatterproof.engines.evolution.search.lanes import Lanes, Words
from shatterproof.engines.evolution.search.octets import LANES
from shatterproof.engines.evolution.search.play import POSITIONS, WORK, Numbers, Play
from shatterproof.runtime.compiling import inline, is_raised, peek, poke, popcount

MAX_NODES = 16
MAX_FIRING_WORDS = 1 << 23
ROUNDS = 128
BATCH_WORDS = 1 << 10  # so that the frames of a line of play stay in the cache
STACK = 1 << 20
FAR = 1 << 14  # more mistakes than any game has

# A frame's history: the last 32 states; and for each, the zeros and the ones in all that followed.
PAST, ZEROS, ONES, HISTORY = (h.WIDTH * slot for slot in range(4))
# A frame's facts. HALVINGS are those that the favourite leaves, and at a COSTLY node the other
# value leaves fewer. An ENTRY is parent frame << 48 | need << 32 | twins << 16 | state.
ENTRY, CAN_BE_ON, CAN_BE_OFF, MOSTLY_OFF, HALVINGS, COSTLY = range(6)
FACTS = 8
FIELD = 0xFFFF


class NetworkPrefilter(NamedTuple):
    n: int
    rounds: int  # it gives up on a longer line of play; 0 if it is not used at all
    batch: int  # round t has this many frames, from (t + 1) * batch on
    words: int
    size: int  # of a version space: [eight nodes, word, node]
    monotone: bool
    history: Words  # [frame, HISTORY]
    firing: Numbers  # [state, size]: the rules that are on
    halves: Numbers  # [frame, 2 * size]: each vector of its version space, as off and on
    facts: Numbers  # [frame, FACTS]
    stack: Numbers  # of entries
    bottoms: Numbers  # per round: where its entries begin
    stream: Numbers  # the trail, with the mistakes needed in each round
    need: Numbers
    trail: Numbers  # its last round, or NONE


def new_network_prefilter(n: int, firing: Numbers | None, monotone: bool) -> NetworkPrefilter:
    """`firing` is [state, eight nodes, word, node]."""
    if firing is None:
        return NetworkPrefilter(n, 0, 0, 0, 0, monotone, h.aligned(1), *np.zeros((8, 1), np.int64))
    size, rounds = firing[0].size, ROUNDS + 2
    batch = max(BATCH_WORDS // size, 4)
    frames, shape = rounds * batch, (batch, firing.shape[2], size, monotone)
    arrays = map(v.aligned, (2 * size * frames, FACTS * frames, STACK, rounds, rounds, rounds, 1))
    return NetworkPrefilter(n, ROUNDS, *shape, h.aligned(HISTORY * frames), firing.ravel(), *arrays)


@inline
def _remember(prefilter: NetworkPrefilter, parent: int, frame: int, lane: Lanes, x: int) -> None:
    history, old, new = prefilter.history, parent * HISTORY, frame * HISTORY
    h.store(history, new + PAST, h.without(h.load(history, old + PAST), lane) | h.splat(x) & lane)
    if prefilter.monotone:
        zeros = h.load(history, old + ZEROS) + h.splat(prefilter.n - popcount(x))
        ones = h.load(history, old + ONES) + h.splat(popcount(x))
        h.store(history, new + ZEROS, h.without(zeros, lane))
        h.store(history, new + ONES, h.without(ones, lane))


@inline
def _lane(t: int) -> Lanes:
    return h.is_zero(h.lane_numbers() ^ h.splat(t % h.WIDTH))


@inline
def _divide(
    prefilter: NetworkPrefilter, parent: int, frame: int, x: int, size: int, words: int
) -> None:
    firing, halves, facts = prefilter.firing, prefilter.halves, frame * FACTS
    can_be_on = can_be_off = mostly_off = halvings = costly = node = at = 0
    while at < size:
        on = off = v.splat(0)
        for _ in range(words):
            old, new = 2 * (parent * size + at), 2 * (frame * size + at)
            alive = v.choose(x >> node, v.load(halves, old + LANES), v.load(halves, old))
            fired = alive & v.load(firing, x * size + at)
            v.store(halves, new, alive ^ fired)
            v.store(halves, new + LANES, fired)
            on, off, at = on + v.ones(fired), off + v.ones(alive ^ fired), at + LANES
        fewer, one = v.below(on, off), v.splat(1)
        can_be_on |= v.below(v.splat(0), on) << node
        can_be_off |= v.below(v.splat(0), off) << node
        mostly_off |= fewer << node
        larger = v.leading_zeros(v.choose(fewer, off, on) | one)
        costly |= v.below(larger, v.leading_zeros(v.choose(fewer, on, off) | one)) << node
        halvings += 63 * LANES - v.total(larger)
        node += LANES
    poke(prefilter.facts, facts + CAN_BE_ON, can_be_on)
    poke(prefilter.facts, facts + CAN_BE_OFF, can_be_off)
    poke(prefilter.facts, facts + MOSTLY_OFF, mostly_off)
    poke(prefilter.facts, facts + HALVINGS, halvings)
    poke(prefilter.facts, facts + COSTLY, costly)


@inline
def _take(
    prefilter: NetworkPrefilter, t: int, height: int, count: int, size: int, words: int
) -> None:
    """Give the entries from `height` on the frames of round t."""
    lane, first = _lane(t), (t + 1) * prefilter.batch
    for place in range(count):
        entry = peek(prefilter.stack, height + place)
        poke(prefilter.facts, (first + place) * FACTS + ENTRY, entry)
        _remember(prefilter, entry >> 48, first + place, lane, entry & FIELD)
        _divide(prefilter, entry >> 48, first + place, entry & FIELD, size, words)


@inline
def _goes_on(
    prefilter: NetworkPrefilter, frame: int, past: Lanes, y: int, need: int, monotone: bool
) -> bool:
    """Whether y is no repeat, and leaves room for `need` mistakes by the rule on containment."""
    state = h.splat(y)
    over = h.is_zero(past ^ state)
    if monotone:
        history, at, ones = prefilter.history, frame * HISTORY, popcount(y)
        few_zeros = h.below(h.load(history, at + ZEROS), h.splat(need - prefilter.n + ones))
        few_ones = h.below(h.load(history, at + ONES), h.splat(need - ones))
        over = over | h.is_zero(h.without(past, state)) & few_zeros
        over = over | h.is_zero(h.without(state, past)) & few_ones
    return bool(h.bits(over) == 0)


@inline
def _previous(y: int, open_: int, twins: int) -> int:
    """The next smaller answer in which, along each run of twins, the ones come first."""
    ones = y & open_
    lowest = ones & -ones
    run = ones & (twins | lowest)
    past_the_run = (run + lowest) & ~run  # the carry stops at the first node above the run of ones
    last_of_the_run = past_the_run >> 1
    open_below = open_ & (lowest - 1)
    return (y ^ last_of_the_run) | open_below


@inline
def _answer(
    prefilter: NetworkPrefilter,
    ceilings: Numbers,
    t: int,
    count: int,
    height: int,
    left: int,
    monotone: bool,
) -> int:
    """Stack the answers to the frames of round t, and return the new height."""
    stack, facts, first = prefilter.stack, prefilter.facts, (t + 1) * prefilter.batch
    for frame in range(first, first + count):
        entry, y = peek(facts, frame * FACTS + ENTRY), peek(facts, frame * FACTS + CAN_BE_ON)
        need, open_ = entry >> 32 & FIELD, y & peek(facts, frame * FACTS + CAN_BE_OFF)
        if ((need == 1) & (open_ != 0)) | (t == prefilter.rounds) | (height >= STACK - FIELD - 2):
            _leave_trail(prefilter, t, frame)
            height = 0  # all that is on the stack comes later
            continue
        favourite = y & ~peek(facts, frame * FACTS + MOSTLY_OFF)
        spare = peek(facts, frame * FACTS + HALVINGS) - need
        past, twins = h.load(prefilter.history, frame * HISTORY + PAST), entry >> 16 & FIELD
        twins &= ~(entry ^ entry << 1)
        child = frame << 48 | need << 32 | twins << 16
        poke(stack, height, child | favourite)
        alive = (spare >= 0) & (left >= need) & _is_below(need, ceilings, favourite)
        height += alive & _goes_on(prefilter, frame, past, favourite, need, monotone)
        if (open_ == 0) | (left < need - 1) | (spare < -1):
            continue
        child, need, twins, sure = child - (1 << 32), need - 1, twins & open_, y ^ open_
        costly = peek(facts, frame * FACTS + COSTLY)
        while True:
            poke(stack, height, child | y)
            alive = (y != favourite) & (popcount((y ^ favourite) & costly) <= spare + 1)
            alive &= _is_below(need, ceilings, y)
            height += alive & _goes_on(prefilter, frame, past, y, need, monotone)
            if y == sure:
                break
            y = _previous(y, open_, twins) if twins else sure | (y ^ sure) - 1 & open_
    return height


@inline
def _is_below(need: int, ceilings: Numbers, y: int) -> bool:
    return bool(len(ceilings) == 0 or peek(ceilings, y) >= need)


@inline
def _leave_trail(prefilter: NetworkPrefilter, t: int, frame: int) -> None:
    prefilter.trail[0], prefilter.bottoms[t + 1] = t, 0
    entry = prefilter.facts[frame * FACTS + ENTRY]
    while entry:
        prefilter.stream[t], prefilter.need[t], prefilter.bottoms[t] = (
            entry & FIELD,
            entry >> 32 & FIELD,
            0,
        )
        entry, t = prefilter.facts[(entry >> 48) * FACTS + ENTRY], t - 1


@inline
def _set_up(prefilter: NetworkPrefilter, play: Play, parts: Numbers, root: int, twins: int) -> None:
    """Give the root a parent frame, with no entry. `parts` is the board's [t, node, bit, word]."""
    frame, x = root * prefilter.batch, play.stream[root]
    h.store(prefilter.history, frame * HISTORY + PAST, h.splat(play.stream[0]))
    h.store(prefilter.history, frame * HISTORY + ZEROS, h.splat(FAR))
    h.store(prefilter.history, frame * HISTORY + ONES, h.splat(FAR))
    for t in range(root):
        _remember(prefilter, frame, frame, _lane(t), play.stream[t])
        prefilter.stream[t], prefilter.need[t] = (
            play.stream[t],
            0,
        )  # the trail says nothing of these rounds
    for i in range(prefilter.n):
        for w in range(prefilter.words):
            at = (
                2 * (frame * prefilter.size + (i // LANES * prefilter.words + w) * LANES)
                + i % LANES
            )
            prefilter.halves[at + LANES * (x >> i & 1)] = parts[root, i, x >> i & 1, w]
    prefilter.facts[frame * FACTS + ENTRY], prefilter.bottoms[root], prefilter.trail[0] = 0, 0, NONE
    prefilter.stack[0] = frame << 48 | play.need[root] << 32 | twins << 16 | x


@inline
def resumed(prefilter: NetworkPrefilter, play: Play, t: int) -> int:
    """If round t is on the trail, the trail's answer to it; or else NONE."""
    on_trail = t < prefilter.trail[0] and prefilter.need[t] == play.need[t]
    for s in range(t + 1 if on_trail else 0):
        on_trail &= prefilter.stream[s] == play.stream[s]
    return int(prefilter.stream[t + 1]) if on_trail else NONE


@inline
def passes_network(
    prefilter: NetworkPrefilter,
    play: Play,
    parts: Numbers,
    ceilings: Numbers,
    root: int,
    twins: int,
) -> bool:
    """True only if the fork at round `root` cannot yield the mistakes needed."""
    if root >= prefilter.rounds or play.need[root] < 2:
        return False
    _set_up(prefilter, play, parts, root, twins)
    t, height, counts = root, 1, play.counts
    while height:
        if counts[WORK] > play.budget or is_raised(play.stop):
            prefilter.trail[0] = NONE
            return False
        while peek(prefilter.bottoms, t) == height:
            t -= 1
        count = min(height - peek(prefilter.bottoms, t), prefilter.batch)
        height -= count
        # Each call is compiled apart, so the usual cases pay for nothing that they do not use.
        if prefilter.size == LANES:
            _take(prefilter, t, height, count, LANES, 1)
        elif prefilter.n <= LANES and prefilter.words == 2:
            _take(prefilter, t, height, count, 2 * LANES, 2)
        else:
            _take(prefilter, t, height, count, prefilter.size, prefilter.words)
        poke(prefilter.bottoms, t + 1, height)
        left = play.horizon - t - 1
        if prefilter.monotone or len(ceilings):
            height = _answer(prefilter, ceilings, t, count, height, left, prefilter.monotone)
        else:
            height = _answer(prefilter, ceilings[:0], t, count, height, left, False)
        counts[POSITIONS] += count
        counts[WORK] += count * (1 + prefilter.size // (2 * LANES))
        t += 1
    return bool(prefilter.trail[0] == NONE)
