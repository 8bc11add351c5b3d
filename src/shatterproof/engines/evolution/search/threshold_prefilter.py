"""A fast proof that the adversary cannot win from a position of the 0/1 threshold networks.

The prefilter plays one fixed learner, which predicts the greatest successor, against every answer.
Nearly always that learner stays within its budget and the position is lost for the adversary.
Otherwise the prefilter proves nothing, and the exact recursion takes over for one more round.

There are usually mistakes to spare, and the prefilter spends them on *sinks*, the nodes that no row
may read any more. It does not branch on a sink: it charges a mistake and learns nothing of its row.

With the learner fixed, no result flows back up the tree, so positions can be processed in any
order. Those of one round wait on one *shelf*, field by field (batch.py names the fields). A step
takes some off a shelf, lists their answers, and puts on the next shelf the answers that no rule
settles. The steps do not depend on the width of a vector, so every machine counts the same work.
"""

from typing import NamedTuple

import numpy as np

from shatterproof.engines.evolution.search import lanes as v
from shatterproof.engines.evolution.search.batch import (
    ALLOWED,
    BRANCHING,
    LIVE,
    NEED,
    OPEN,
    SURE,
    TWINS,
    Batch,
    examine,
    get,
    new_batch,
    put,
    take_answers,
)
from shatterproof.engines.evolution.search.lanes import MAX_WIDTH, WIDTH, Lanes, Words
from shatterproof.engines.evolution.search.play import POSITIONS, WORK, Numbers, Play
from shatterproof.runtime.compiling import inline, is_raised, peek, poke, popcount

MAX_NODES = 15  # a lane has one bit more
SHELVES = 48  # longer streams are left to the exact recursion
STEP_POSITIONS = MAX_WIDTH
STEP_ANSWERS = 1024  # a step takes no more positions once it has this many answers


class ThresholdPrefilter(NamedTuple):
    n: int
    first_round: int  # before it, subtrees are so large that nearly all hold a costly path
    merging_need: int  # with fewer mistakes to go, the learner cannot afford to pay for sinks
    capacity: int  # of a shelf, and so the distance from one field to the next
    shelves: Words
    shelf_starts: Numbers
    shelf_counts: Numbers
    parents: Words  # per answer of a step: the lane of its position
    answers: Words
    set_bits: Words  # [byte, k]: the place of its k-th one
    chosen: Words  # scratch for `_lanes_in`
    batch: Batch


def new_threshold_prefilter(n: int) -> ThresholdPrefilter:
    # An odd number of cache lines, so that the fields do not compete for one set of the cache.
    lines = (STEP_ANSWERS + (1 << n)) // MAX_WIDTH + 3
    capacity = MAX_WIDTH * (lines | 1)
    starts = capacity * np.cumsum([0, *(ALLOWED + n + t + 1 for t in range(SHELVES))])
    set_bits = v.aligned(256 * 8 + WIDTH)
    flags = np.arange(256)[:, None] >> np.arange(8) & 1
    set_bits[: 256 * 8] = np.argsort(-flags, kind="stable").ravel()
    return ThresholdPrefilter(
        n,
        first_round=3,
        merging_need=max(n - 3, 5),  # both tuned at n = 8 to 11
        capacity=capacity,
        shelves=v.aligned(starts[-1]),
        shelf_starts=starts,
        shelf_counts=np.zeros(SHELVES, np.int64),
        parents=v.aligned(capacity),
        answers=v.aligned(capacity),
        set_bits=set_bits,
        chosen=v.aligned(2 * WIDTH),
        batch=new_batch(n, SHELVES),
    )


@inline
def _first_lanes(count: int) -> int:
    return (1 << min(count, WIDTH)) - 1


@inline
def _lanes_in(prefilter: ThresholdPrefilter, lane_set: int) -> Lanes:
    """The numbers of the lanes in the set, lowest first. Any lane numbers may follow them."""
    count = 0
    for first in range(0, WIDTH, 8):
        byte = lane_set >> first & 255
        v.store(prefilter.chosen, count, v.load(prefilter.set_bits, 8 * byte) + v.splat(first))
        count += popcount(byte)
    return v.load(prefilter.chosen, 0)


@inline
def _shelve(prefilter: ThresholdPrefilter, t: int, lane_set: int) -> None:
    """Put those positions of the batch on the shelf of round t."""
    batch, chosen = prefilter.batch, _lanes_in(prefilter, lane_set)
    unmerged = v.below(get(batch, NEED), v.splat(prefilter.merging_need))
    put(batch, BRANCHING, get(batch, OPEN) & (get(batch, LIVE) | unmerged))
    at = peek(prefilter.shelf_starts, t) + peek(prefilter.shelf_counts, t)
    for field in range(ALLOWED + prefilter.n + t + 1):
        picked = v.pick(batch.fields, field * WIDTH, chosen)
        v.store(prefilter.shelves, at + field * prefilter.capacity, picked)
    poke(prefilter.shelf_counts, t, peek(prefilter.shelf_counts, t) + popcount(lane_set))


@inline
def _shelve_root(
    prefilter: ThresholdPrefilter, play: Play, t: int, sure: int, open_: int, twins: int
) -> None:
    """Make the position at round t the only one."""
    batch, n, live = prefilter.batch, prefilter.n, 0
    for i in range(n):
        allowed = (1 << n) - 1
        for s in range(t):
            if not peek(play.stream, s + 1) >> i & 1:
                allowed &= ~peek(play.stream, s)
        put(batch, ALLOWED + i, v.splat(allowed))
        live |= allowed
    for s in range(t + 1):
        put(batch, ALLOWED + n + s, v.splat(peek(play.stream, s)))
    put(batch, NEED, v.splat(peek(play.need, t)))
    put(batch, TWINS, v.splat(twins))
    put(batch, LIVE, v.splat(live))
    put(batch, SURE, v.splat(sure))
    put(batch, OPEN, v.splat(open_))
    for shelf in range(SHELVES):
        poke(prefilter.shelf_counts, shelf, 0)
    _shelve(prefilter, t, 1)


@inline
def _take_positions(prefilter: ThresholdPrefilter, t: int, room: int) -> tuple[int, int]:
    """Number the answers of the last positions on a shelf. Return where the vector of those
    positions begins, and the number of answers."""
    left = peek(prefilter.shelf_counts, t)
    first = max(left - WIDTH, 0)
    at, count = peek(prefilter.shelf_starts, t) + first, 0
    while left > first and count < room:
        left -= 1
        branching = peek(prefilter.shelves, at + BRANCHING * prefilter.capacity + left - first)
        size, done = 1 << popcount(branching), 0
        while True:
            v.store(prefilter.parents, count + done, v.splat(left - first))
            v.store(prefilter.answers, count + done, v.lane_numbers() + v.splat(done))
            done += WIDTH
            if done >= size:
                break
        count += size
    poke(prefilter.shelf_counts, t, left)
    return at, count


@inline
def _subset(nodes: Lanes, number: Lanes) -> Lanes:
    """Bit k of the number says whether the subset holds the k-th of the nodes."""
    subset, one = v.splat(0), v.splat(1)
    while v.bits(v.below(v.splat(0), number)):
        rest = nodes & (nodes - one)
        subset = subset | v.without(nodes ^ rest, v.is_zero(number & one))
        nodes, number = rest, number >> one
    return subset


@inline
def _list_answers(prefilter: ThresholdPrefilter, t: int, at: int, count: int) -> int:
    """Turn the numbers into answers, and count those that rules 6 and 11 leave."""
    shelves, step, kept = prefilter.shelves, prefilter.capacity, 0
    for done in range(0, count, WIDTH):
        parents, numbers = v.load(prefilter.parents, done), v.load(prefilter.answers, done)
        y = v.pick(shelves, at + SURE * step, parents)
        y = y | _subset(v.pick(shelves, at + BRANCHING * step, parents), numbers)
        live = v.pick(shelves, at + LIVE * step, parents)
        missing, new = v.without(live, y), live & y
        for s in range(t + 1):
            x = v.pick(shelves, at + (ALLOWED + prefilter.n + s) * step, parents)
            new = v.without(new, x & v.is_zero(x & missing))
        on_after_off = v.without(y, y + y)
        in_order = v.is_zero(on_after_off & v.pick(shelves, at + TWINS * step, parents))
        left = v.bits(v.without(in_order, v.is_zero(new))) & _first_lanes(count - done)
        chosen = _lanes_in(prefilter, left)
        v.store(prefilter.answers, done, y)
        v.store(prefilter.parents, kept, v.pick(prefilter.parents, done, chosen))
        v.store(prefilter.answers, kept, v.pick(prefilter.answers, done, chosen))
        kept += popcount(left)
    return kept


@inline
def _step(prefilter: ThresholdPrefilter, play: Play, t: int) -> bool:
    """Move some positions on from round t. Return whether the learner can afford them all."""
    answers, affordable = 0, True
    for _ in range(STEP_POSITIONS // WIDTH):
        at, count = _take_positions(prefilter, t, STEP_ANSWERS - answers)
        answers += count
        affordable = affordable and _follow(prefilter, play, t, at, count)
    play.counts[POSITIONS] += answers
    play.counts[WORK] += answers
    return affordable


@inline
def _follow(prefilter: ThresholdPrefilter, play: Play, t: int, at: int, count: int) -> bool:
    """The same for the answers to one vector of positions."""
    batch = prefilter.batch
    count = _list_answers(prefilter, t, at, count)
    rounds = v.splat(min(play.horizon - t - 1, MAX_NODES**2))
    for done in range(0, count, WIDTH):
        parents = v.load(prefilter.parents, done)
        for field in range(ALLOWED + prefilter.n + t + 1):
            put(batch, field, v.pick(prefilter.shelves, at + field * prefilter.capacity, parents))
        take_answers(batch, t + 1, v.load(prefilter.answers, done))
        bound, need = v.least(examine(batch, t + 1), rounds), get(batch, NEED)
        left = ~v.bits(v.below(bound, need)) & _first_lanes(count - done)
        last_fork = v.without(v.below(need, v.splat(2)), v.is_zero(get(batch, OPEN)))
        if left & v.bits(last_fork):
            return False
        _shelve(prefilter, t + 1, left)
    return True


@inline
def _next_shelf(prefilter: ThresholdPrefilter, t: int, lowest: int) -> int:
    """After a step from round t: the deepest full shelf, so that none overflows; or else the
    shallowest that is not empty; or else SHELVES."""
    for shelf in range(t + 1, lowest - 1, -1):
        if peek(prefilter.shelf_counts, shelf) >= STEP_POSITIONS:
            return shelf
    while lowest < SHELVES and not peek(prefilter.shelf_counts, lowest):
        lowest += 1
    return lowest


@inline
def passes_thresholds(
    prefilter: ThresholdPrefilter, play: Play, root: int, sure: int, open_: int, twins: int
) -> bool:
    """True only if the fork at round `root` cannot yield the mistakes needed."""
    if root < prefilter.first_round or play.need[root] < 3 or root >= SHELVES - 1:
        return False
    _shelve_root(prefilter, play, root, sure, open_, twins)
    t = root
    while t < SHELVES - 1 and play.counts[WORK] <= play.budget and not is_raised(play.stop):
        if not _step(prefilter, play, t):
            return False
        t = _next_shelf(prefilter, t, root)
    return t == SHELVES
