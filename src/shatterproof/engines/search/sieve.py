"""A fast proof that the adversary cannot win from a position of the 0/1 threshold networks.

The sieve plays one fixed learner, which predicts the greatest successor, against every answer.
Nearly always that learner stays within its budget and the position is lost for the adversary.
Otherwise the sieve proves nothing, and the exact recursion takes over for one more round.

With the learner fixed, no result flows back up the tree, so positions can be processed in any
order. They are taken in batches, by loops with no branch that depends on the data.

A *fork* is a position with several successors. It is stored as vectors of 16 lanes:

    ALLOWED      lane i: the columns in which row i may still hold a 1
    PAST         the last 8 states, then their complements
    ROOM         per lane of PAST: the zeros (then the ones) in all the states that followed it
    FACTS        scalars: the state, its sure and open nodes, twins, mistakes needed, rounds left
    DEMANDS...   one per earlier fork. Lane i: columns among which row i must hold a 1, with
                 EXEMPT set if it need not

Forks with equally many demands share a shelf. A *runner* is an answer to a fork, on its way
through forced steps to the next fork: its own PAST, ROOM and FACTS.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterproof.compiling import inline, is_raised, popcount
from shatterproof.engines.search import lanes as v
from shatterproof.engines.search.lanes import WIDTH, Lanes, peek, poke
from shatterproof.engines.search.play import POSITIONS, WORK, Play

MAX_NODES = 15
EXEMPT = 1 << MAX_NODES
SHELVES = 32
BATCH = 512
NO_HORIZON = 0xFFFF

PAST, ROOM, FACTS, ALLOWED, DEMANDS = (WIDTH * slot for slot in range(5))
STATE, NEED, SURE, OPEN, TWINS, ROUNDS, ANSWER, FORK = range(FACTS, FACTS + 8)
RUNNER = 3 * WIDTH


class Sieve(NamedTuple):
    forks: NDArray[np.uint16]
    shelf_starts: NDArray[np.int64]
    shelf_counts: NDArray[np.int64]
    runners: NDArray[np.uint16]
    arrivals: NDArray[np.uint16]  # runners that have reached their next fork


def new_sieve(n: int) -> Sieve:
    most_runners = BATCH + (1 << n)
    sizes = [(BATCH + most_runners) * (DEMANDS + WIDTH * shelf) for shelf in range(SHELVES)]
    starts = np.cumsum([0, *sizes])
    runners, arrivals = _aligned(RUNNER * most_runners), _aligned(RUNNER * most_runners)
    return Sieve(_aligned(starts[-1]), starts, np.zeros(SHELVES, np.int64), runners, arrivals)


def _aligned(size: int) -> NDArray[np.uint16]:
    array = np.zeros(size + 32, np.uint16)
    return array[-array.ctypes.data % 64 // 2 :]


@inline
def _answered(allowed: Lanes, x: int, y: int) -> tuple[Lanes, Lanes]:
    """The allowed columns once x -> y is known, and the demand that it makes."""
    off = v.equal(v.splat(y) & v.lane_bits(), v.splat(0))
    return v.without(allowed, v.splat(x) & off), v.splat(x) | (off & v.splat(EXEMPT))


@inline
def _arrive(past: Lanes, room: Lanes, y: int, need: int, n: int) -> tuple[Lanes, Lanes, bool]:
    """Take in a new state: it and its complement, the room, and whether `need` is within reach."""
    ones = popcount(y)
    both = v.splat(y) ^ v.halves(v.splat(0), v.splat((1 << n) - 1))
    room = room + v.halves(v.splat(n - ones), v.splat(ones))
    contained = v.equal(v.without(past, both), v.splat(0))
    over = (contained & v.below(room, v.splat(need))) | v.equal(past, both)
    return both, room, v.bits(over) == 0


@inline
def _shelve_position(
    sieve: Sieve, play: Play, t: int, n: int, sure: int, open_: int, twins: int
) -> int:
    """Make the position at round t the only fork, and return its shelf."""
    forks = sieve.forks
    shelf = 0
    for s in range(t):
        shelf += play.forked[s]
    if shelf >= SHELVES - 1:
        return -1
    fork = sieve.shelf_starts[shelf]
    allowed, past, room = v.splat((1 << n) - 1), v.splat(EXEMPT), v.splat(0)
    allowed = v.without(allowed, v.equal(allowed & v.lane_bits(), v.splat(0)))
    demand_at = fork + DEMANDS
    for s in range(t + 1):
        both, room, _ = _arrive(past, room, play.stream[s], 0, n)
        past, room = v.push(past, both), v.push(room, v.splat(0))
        if s < t and play.forked[s]:
            allowed, demand = _answered(allowed, play.stream[s], play.stream[s + 1])
            v.store(forks, demand_at, demand)
            demand_at += WIDTH
    v.store(forks, fork + ALLOWED, allowed)
    v.store(forks, fork + PAST, past)
    v.store(forks, fork + ROOM, room)
    poke(forks, fork + STATE, play.stream[t])
    poke(forks, fork + NEED, play.need[t])
    poke(forks, fork + SURE, sure)
    poke(forks, fork + OPEN, open_)
    poke(forks, fork + TWINS, twins)
    poke(forks, fork + ROUNDS, min(play.horizon - t, NO_HORIZON))
    for other in range(SHELVES):
        sieve.shelf_counts[other] = other == shelf
    return shelf


@inline
def _answer_forks(sieve: Sieve, shelf: int, n: int) -> int:
    """Take forks off a shelf until their answers fill a batch. Return the runners' length."""
    forks, runners = sieve.forks, sieve.runners
    base, stride = sieve.shelf_starts[shelf], DEMANDS + WIDTH * shelf
    count, end = sieve.shelf_counts[shelf], 0
    while count and end < BATCH * RUNNER:
        count -= 1
        fork = base + count * stride
        past, room = v.load(forks, fork + PAST), v.load(forks, fork + ROOM)
        sure, open_ = peek(forks, fork + SURE), peek(forks, fork + OPEN)
        twins, need = peek(forks, fork + TWINS), peek(forks, fork + NEED)
        needed, chosen = need, open_
        while True:
            y = sure | chosen
            both, more_room, alive = _arrive(past, room, y, needed, n)
            v.store(runners, end + PAST, v.push(past, both))
            v.store(runners, end + ROOM, v.push(more_room, v.splat(0)))
            poke(runners, end + STATE, y)
            poke(runners, end + NEED, needed)
            poke(runners, end + ANSWER, y)
            poke(runners, end + FORK, count)
            end += RUNNER * (alive & (y & ~(y << 1) & twins == 0))
            if not chosen:
                break
            needed, chosen = need - 1, (chosen - 1) & open_
    sieve.shelf_counts[shelf] = count
    return end


@inline
def _run(sieve: Sieve, shelf: int, end: int, n: int) -> tuple[int, int]:
    """Step each runner until it forks or is out. Return the arrivals' length and the steps."""
    forks, runners, arrivals = sieve.forks, sieve.runners, sieve.arrivals
    base, stride = sieve.shelf_starts[shelf], DEMANDS + WIDTH * shelf
    arrived = steps = age = 0
    while end:
        age += 1
        # Remembering only every 2^k-th state of a long run finds a cycle of any length.
        remember = age < 16 or age & (age - 1) == 0
        steps += end
        kept = 0
        for runner in range(0, end, RUNNER):
            fork = base + peek(runners, runner + FORK) * stride
            x, need = peek(runners, runner + STATE), peek(runners, runner + NEED)
            allowed, demand = _answered(
                v.load(forks, fork + ALLOWED),
                peek(forks, fork + STATE),
                peek(runners, runner + ANSWER),
            )
            # Node i is sure to be on if, without x's columns, row i cannot meet some demand.
            spare = v.without(allowed, v.splat(x)) | v.splat(EXEMPT)
            met = spare & demand
            demand_at = fork + DEMANDS
            while demand_at < fork + stride:
                met = v.least(met, spare & v.load(forks, demand_at))
                demand_at += WIDTH
            sure = v.bits(v.equal(met, v.splat(0)))
            open_ = v.bits(v.equal(allowed & v.splat(x), v.splat(0))) ^ 0xFFFF ^ sure
            rounds = peek(forks, fork + ROUNDS) - age

            past, room = v.load(runners, runner + PAST), v.load(runners, runner + ROOM)
            facts = v.load(runners, runner + FACTS)
            v.store(arrivals, arrived + PAST, past)
            v.store(arrivals, arrived + ROOM, room)
            v.store(arrivals, arrived + FACTS, facts)
            poke(arrivals, arrived + SURE, sure)
            poke(arrivals, arrived + OPEN, open_)
            poke(arrivals, arrived + ROUNDS, rounds)
            arrived += RUNNER * ((open_ != 0) & (rounds >= need))

            both, room, alive = _arrive(past, room, sure, need, n)
            if remember:
                past, room = v.push(past, both), v.push(room, v.splat(0))
            v.store(runners, kept + PAST, past)
            v.store(runners, kept + ROOM, room)
            v.store(runners, kept + FACTS, facts)
            poke(runners, kept + STATE, sure)
            kept += RUNNER * (alive & (open_ == 0) & (rounds > need))
        end = kept
    return arrived, steps // RUNNER


@inline
def _shelve_arrivals(sieve: Sieve, shelf: int, end: int) -> bool:
    """Put the arrivals on the next shelf. Return whether the learner can afford them all."""
    forks, arrivals = sieve.forks, sieve.arrivals
    base, stride = sieve.shelf_starts[shelf], DEMANDS + WIDTH * shelf
    fork = sieve.shelf_starts[shelf + 1] + sieve.shelf_counts[shelf + 1] * (stride + WIDTH)
    affordable = True
    for runner in range(0, end, RUNNER):
        parent = base + peek(arrivals, runner + FORK) * stride
        y = peek(arrivals, runner + ANSWER)
        allowed, demand = _answered(v.load(forks, parent + ALLOWED), peek(forks, parent + STATE), y)
        for part in (PAST, ROOM, FACTS):
            v.store(forks, fork + part, v.load(arrivals, runner + part))
        poke(forks, fork + TWINS, peek(forks, parent + TWINS) & ~(y ^ y << 1))
        v.store(forks, fork + ALLOWED, allowed)
        part = DEMANDS
        while part < stride:
            v.store(forks, fork + part, v.load(forks, parent + part))
            part += WIDTH
        v.store(forks, fork + stride, demand)
        fork += stride + WIDTH
        affordable &= peek(arrivals, runner + NEED) > 1
    sieve.shelf_counts[shelf + 1] += end // RUNNER
    return affordable


@inline
def _next_shelf(sieve: Sieve) -> int:
    """The deepest full shelf, so that none overflows; or else the shallowest with any fork."""
    choice = -1
    for shelf in range(SHELVES - 1, -1, -1):
        if sieve.shelf_counts[shelf] >= BATCH:
            return shelf
        if sieve.shelf_counts[shelf]:
            choice = shelf
    return choice


@inline
def sifts_out(sieve: Sieve, play: Play, t: int, n: int, sure: int, open_: int, twins: int) -> bool:
    """True only if the fork at round t, which needs 2 or more mistakes, cannot yield them."""
    shelf = _shelve_position(sieve, play, t, n, sure, open_, twins)
    while 0 <= shelf < SHELVES - 1 and play.counts[WORK] <= play.budget:
        arrived, steps = _run(sieve, shelf, _answer_forks(sieve, shelf, n), n)
        play.counts[POSITIONS] += steps
        play.counts[WORK] += steps
        if not _shelve_arrivals(sieve, shelf, arrived) or is_raised(play.stop):
            return False
        shelf = _next_shelf(sieve)
        if shelf < 0:
            return True
    return False
