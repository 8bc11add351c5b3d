"""A fast proof that the adversary cannot win from a position of any small network of bits.

It plays the learner that always predicts the favourite. Each node has a lane of a vector, so that
one instruction divides the rules of eight nodes. Positions of one round are taken in batches, so
that the processor can overlap them. Each has a *frame*, which stays until all that follows is done.

The stack keeps the answers in the order of the exact recursion. So where the learner errs too
often, the first such line of play is left as a *trail*, and the recursion skips all before it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterproof.engines.evolution.search import histories
from shatterproof.engines.evolution.search import octets as v
from shatterproof.engines.evolution.search.board import NONE, parted_by
from shatterproof.engines.evolution.search.lanes import Words
from shatterproof.engines.evolution.search.octets import LANES
from shatterproof.engines.evolution.search.play import POSITIONS, WORK, Numbers, Play
from shatterproof.runtime.compiling import inline, is_raised, peek, poke, popcount

MAX_NODES = 16
MAX_FIRING_WORDS = 1 << 23
MAX_WORDS = 1 << 18  # so that `halvings` is exact
ROUNDS = 128
BATCH_WORDS = 1 << 10  # so that the frames of a line of play stay in the cache
STACK = 1 << 20

# An *entry* is a position in one word: a state, and three more fields that begin at these bits.
TWINS, NEED, PARENT = 16, 32, 48
FIELD = 0xFFFF

# A frame's facts. HALVINGS are those that the favourite leaves. COSTS has three sets of nodes, 16
# bits apart: those at which the other value leaves at least 1, 2 and 3 fewer.
ENTRY, CAN_BE_ON, CAN_BE_OFF, MOSTLY_OFF, HALVINGS, COSTS = range(6)
FACTS = 8
THRICE = 1 | 1 << 16 | 1 << 32  # times a set of nodes, it gives a copy beside each of those three


class NetworkPrefilter(NamedTuple):
    n: int
    rounds: int  # it gives up on a longer line of play; 0 if it is not used at all
    batch: int  # round t has this many frames, from (t + 1) * batch on
    words: int
    size: int  # of a version space: [eight nodes, word, node]
    monotone: bool
    histories: Words  # one per frame
    sizes: NDArray[np.int32]  # [frame, eight nodes, bit, node]: the number of rules in each half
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
    rounds, shape = (ROUNDS, firing.shape) if firing is not None else (0, (1, 1, 1, LANES))
    _, octets, words, _ = shape
    size = octets * words * LANES
    batch = max(BATCH_WORDS // size, 4)
    frames, zeros = (rounds + 2) * batch, v.words.aligned
    return NetworkPrefilter(
        n,
        rounds,
        batch,
        words,
        size,
        monotone,
        histories.aligned(histories.SIZE * frames),
        v.counts.aligned(2 * octets * LANES * frames),
        zeros(1) if firing is None else firing.ravel(),
        halves=zeros(2 * size * frames),
        facts=zeros(FACTS * frames),
        stack=zeros(STACK),
        bottoms=zeros(rounds + 2),
        stream=zeros(rounds + 2),
        need=zeros(rounds + 2),
        trail=zeros(1),
    )


@inline
def _entry(parent: int, need: int, twins: int, state: int) -> int:
    return parent << PARENT | need << NEED | twins << TWINS | state


@inline
def _divide(
    prefilter: NetworkPrefilter, parent: int, frame: int, x: int, octets: int, words: int
) -> None:
    firing, halves, sizes = prefilter.firing, prefilter.halves, prefilter.sizes
    size, at = octets * words * LANES, 0
    for octet in range(octets):
        node, ones = octet * LANES, v.splat(0)
        for _ in range(words):
            old, new = 2 * (parent * size + at), 2 * (frame * size + at)
            alive = v.choose(x >> node, v.load(halves, old + LANES), v.load(halves, old))
            fired = alive & v.load(firing, x * size + at)
            v.store(halves, new, alive ^ fired)
            v.store(halves, new + LANES, fired)
            ones, at = ones + v.ones(fired), at + LANES
        old, new = 2 * (parent * octets + octet) * LANES, 2 * (frame * octets + octet) * LANES
        was_on, was_off = v.load_counts(sizes, old + LANES), v.load_counts(sizes, old)
        on = v.as_counts(ones)
        off = v.choose_counts(x >> node, was_on, was_off) - on
        v.store_counts(sizes, new, off)
        v.store_counts(sizes, new + LANES, on)


@inline
def _find_facts(prefilter: NetworkPrefilter, frame: int, octets: int) -> None:
    sizes, zero = prefilter.sizes, v.splat_count(0)
    can_be_on = can_be_off = mostly_off = halvings = costs = 0
    for octet in range(octets):
        node, at = octet * LANES, 2 * (frame * octets + octet) * LANES
        off, on = v.load_counts(sizes, at), v.load_counts(sizes, at + LANES)
        can_be_on |= v.below(zero, on) << node
        can_be_off |= v.below(zero, off) << node
        mostly_off |= v.below(on, off) << node
        if_on, if_off = v.halvings(on), v.halvings(off)
        most = v.greater(if_on, if_off)
        halvings += v.total(most)
        cost = (most - if_on) + (most - if_off)
        for least in range(3):
            costs |= v.below(v.splat_count(least), cost) << (16 * least + node)
    facts = frame * FACTS
    poke(prefilter.facts, facts + CAN_BE_ON, can_be_on)
    poke(prefilter.facts, facts + CAN_BE_OFF, can_be_off)
    poke(prefilter.facts, facts + MOSTLY_OFF, mostly_off)
    poke(prefilter.facts, facts + HALVINGS, halvings)
    poke(prefilter.facts, facts + COSTS, costs)


@inline
def _take(
    prefilter: NetworkPrefilter, t: int, height: int, count: int, octets: int, words: int
) -> None:
    """Give the entries from `height` on the frames of round t."""
    first, n, monotone = (t + 1) * prefilter.batch, prefilter.n, prefilter.monotone
    for place in range(count):
        entry, frame = peek(prefilter.stack, height + place), first + place
        poke(prefilter.facts, frame * FACTS + ENTRY, entry)
        histories.extend(prefilter.histories, entry >> PARENT, frame, t, entry & FIELD, n, monotone)
        _divide(prefilter, entry >> PARENT, frame, entry & FIELD, octets, words)
    for frame in range(first, first + count):
        _find_facts(prefilter, frame, octets)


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
def _stack_answers(prefilter: NetworkPrefilter, t: int, count: int, height: int) -> int:
    """Stack the answers to round t's frames that leave enough halvings. Return the new height."""
    stack, facts, first = prefilter.stack, prefilter.facts, (t + 1) * prefilter.batch
    for frame in range(first, first + count):
        entry, y = peek(facts, frame * FACTS + ENTRY), peek(facts, frame * FACTS + CAN_BE_ON)
        need, open_ = entry >> NEED & FIELD, y & peek(facts, frame * FACTS + CAN_BE_OFF)
        is_full = (t == prefilter.rounds) | (height >= STACK - FIELD - 2)
        if ((need == 1) & (open_ != 0)) | is_full:
            _leave_trail(prefilter, t, frame)
            height = 0  # all that is on the stack comes later
            continue
        favourite, sure = y & ~peek(facts, frame * FACTS + MOSTLY_OFF), y & ~open_
        spare = peek(facts, frame * FACTS + HALVINGS) - need
        twins = (entry >> TWINS & FIELD) & ~parted_by(entry & FIELD)
        poke(stack, height, _entry(frame, need, twins, favourite))
        height += spare >= 0
        costs = peek(facts, frame * FACTS + COSTS)
        while True:
            poke(stack, height, _entry(frame, need - 1, twins, y))
            cost = popcount((y ^ favourite) * THRICE & costs)
            height += (y != favourite) & (cost <= spare + 1)
            if y == sure:
                break
            if twins & open_:
                y = _previous(y, open_, twins & open_)
            else:
                y = sure | (((y & open_) - 1) & open_)  # count down in the open nodes
    return height


@inline
def _sift(
    prefilter: NetworkPrefilter, ceilings: Numbers, bottom: int, height: int, rounds: int
) -> int:
    """Drop the entries from `bottom` on that another rule settles. Return the new height.

    It takes two passes, so that no test waits to learn where the entry before it will go.
    """
    stack, n, monotone = prefilter.stack, prefilter.n, prefilter.monotone
    for at in range(bottom, height):
        entry = peek(stack, at)
        y, need = entry & FIELD, entry >> NEED & FIELD
        alive = histories.goes_on(prefilter.histories, entry >> PARENT, y, need, n, monotone)
        alive &= need <= (min(peek(ceilings, y), rounds) if len(ceilings) else rounds)
        poke(stack, at, entry * alive)
    kept = bottom
    for at in range(bottom, height):
        entry = peek(stack, at)
        poke(stack, kept, entry)
        kept += entry != 0
    return kept


@inline
def _leave_trail(prefilter: NetworkPrefilter, t: int, frame: int) -> None:
    prefilter.trail[0], prefilter.bottoms[t + 1] = t, 0
    entry = prefilter.facts[frame * FACTS + ENTRY]
    while entry:
        prefilter.stream[t], prefilter.need[t] = entry & FIELD, entry >> NEED & FIELD
        prefilter.bottoms[t] = 0
        entry, t = prefilter.facts[(entry >> PARENT) * FACTS + ENTRY], t - 1


@inline
def _octets(prefilter: NetworkPrefilter) -> int:
    return (prefilter.n + LANES - 1) // LANES


@inline
def _set_up(prefilter: NetworkPrefilter, play: Play, parts: Numbers, root: int, twins: int) -> None:
    """Give the root a parent frame, with no entry. `parts` is the board's [t, node, bit, word]."""
    frame, x, n, words = root * prefilter.batch, play.stream[root], prefilter.n, prefilter.words
    histories.begin(prefilter.histories, frame, play.stream[0])
    for t in range(root):
        past = play.stream[t]
        histories.extend(prefilter.histories, frame, frame, t, past, n, prefilter.monotone)
        prefilter.stream[t], prefilter.need[t] = past, 0  # the trail says nothing of these rounds
    for i in range(n):
        octet, size = frame * _octets(prefilter) + i // LANES, 0
        lane = (x >> i & 1) * LANES + i % LANES
        for w in range(words):
            rules = parts[root, i, x >> i & 1, w]
            prefilter.halves[2 * (octet * words + w) * LANES + lane] = rules
            size += popcount(rules)
        prefilter.sizes[2 * octet * LANES + lane] = size
    prefilter.facts[frame * FACTS + ENTRY], prefilter.bottoms[root], prefilter.trail[0] = 0, 0, NONE
    prefilter.stack[0] = _entry(frame, play.need[root], twins, x)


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
            _take(prefilter, t, height, count, 1, 1)
        elif prefilter.n <= LANES and prefilter.words == 2:
            _take(prefilter, t, height, count, 1, 2)
        else:
            _take(prefilter, t, height, count, _octets(prefilter), prefilter.words)
        poke(prefilter.bottoms, t + 1, height)
        height = _stack_answers(prefilter, t, count, height)
        bottom = peek(prefilter.bottoms, t + 1)
        height = _sift(prefilter, ceilings, bottom, height, play.horizon - t - 1)
        counts[POSITIONS] += count
        counts[WORK] += count * (1 + prefilter.size // (2 * LANES))
        t += 1
    return bool(prefilter.trail[0] == NONE)
