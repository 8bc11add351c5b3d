"""A fast proof that the adversary cannot win from a position of the 0/1 threshold networks.

The sieve plays one fixed learner, which predicts the greatest successor, against every answer.
Nearly always that learner stays within its budget and the position is lost for the adversary.
Otherwise the sieve proves nothing, and the exact recursion takes over for one more round.

There are usually mistakes to spare, and the sieve spends them on *sinks*, the nodes that no row
may read any more. It does not branch on a sink: it charges a mistake and learns nothing of its row.

With the learner fixed, no result flows back up the tree, so positions can be processed in any
order. They are taken in batches, by loops with no branch that depends on the data.

A *fork* is a position with several successors. It is stored as vectors of 16 lanes:

    PAST         the last 8 states, then their complements, without the sinks
    ROOM         per lane of PAST: the zeros (then the ones) in all the states that followed it
    FACTS        scalars, named below
    ALLOWED      lane i: the columns in which row i may still hold a 1
    STAKE        lane i: the columns that row i loses if node i is answered off
    DEMANDS...   one per earlier fork. Lane i: columns among which row i must hold a 1, with
                 EXEMPT set if it need not

Forks with equally many demands share a shelf. A *runner* is an answer to a fork, on its way
through forced steps to the next fork: its own PAST, ROOM and FACTS. PAST lacks its state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterproof.engines.search import lanes as v
from shatterproof.engines.search.lanes import WIDTH, Lanes
from shatterproof.engines.search.play import POSITIONS, WORK, Numbers, Play
from shatterproof.runtime.compiling import inline, is_raised, peek, poke, popcount

MAX_NODES = 15
EXEMPT = 1 << MAX_NODES
SHELVES = 32
BATCH = 256
NO_HORIZON = 0xFFFF
LOW = (1 << 32) - 1
UNROLLED = 5  # every fork has room for this many demands, so most loops over them have no turns

PAST, ROOM, FACTS, ALLOWED, STAKE, DEMANDS = (WIDTH * slot for slot in range(6))
RUNNER = 3 * WIDTH
MORE_DEMANDS = DEMANDS + UNROLLED * WIDTH
(
    STATE,
    SURE,  # the nodes that every successor has on
    LIMIT,  # the mistakes needed, less one if there are sinks; a fork's is for its other answers
    FAVOURITE_LIMIT,
    OPEN,  # the nodes that may be on or off; in a fork, those to branch on
    LIVE,  # the nodes that are not sinks
    CELLS,  # where the row of `Sieve.cells` for that many nodes begins
    TWINS,
    ROUNDS,  # left at a fork; played by a runner
    ANSWER,
) = range(FACTS, FACTS + 10)

Words = NDArray[np.uint16]


class Sieve(NamedTuple):
    n: int
    first_round: int  # before it, subtrees are so large that nearly all hold a costly path
    merging_need: int  # with fewer mistakes to go, the learner cannot afford to pay for sinks
    cells: Words  # [nodes, ones]: what a state adds to ROOM
    forks: Words
    shelf_starts: Numbers
    shelf_counts: Numbers
    runners: Words
    running: Numbers  # lists of runners: the offset of its fork << 32 | its own offset
    forced: Numbers
    arrived: Numbers


def new_sieve(n: int) -> Sieve:
    cells = _aligned(16 * 16 * WIDTH)
    cells[:] = np.repeat([(size - ones, ones) for size in range(16) for ones in range(16)], 8)
    runners = BATCH + (1 << n) + 1
    sizes = [(BATCH + runners) * _stride.py_func(shelf) for shelf in range(SHELVES)]  # type: ignore[attr-defined]
    starts = np.cumsum([0, *sizes])
    shelves = _aligned(starts[-1]), starts, np.zeros(SHELVES, np.int64)
    lists = np.zeros((3, runners), np.int64)
    first_round, merging_need = max(n - 6, 3), 5  # tuned at n = 6 to 11
    return Sieve(n, first_round, merging_need, cells, *shelves, _aligned(RUNNER * runners), *lists)


def _aligned(size: int) -> Words:
    array = np.zeros(size + 32, np.uint16)
    return array[-array.ctypes.data % 64 // 2 :][:size]


@inline
def _stride(shelf: int) -> int:
    return DEMANDS + WIDTH * max(shelf, UNROLLED)


@inline
def _is_zero(vector: Lanes) -> Lanes:
    return v.equal(vector, v.splat(0))


@inline
def _lanes_off(state: int) -> Lanes:
    return _is_zero(v.splat(state) & v.lane_bits())


@inline
def _with_complement(state: int, live: int) -> Lanes:
    return (v.splat(state) ^ v.halves(v.splat(0), v.splat(0xFFFF))) & v.splat(live)


@inline
def _answered(forks: Words, fork: int, answer: int) -> tuple[Lanes, Lanes]:
    """The allowed columns after an answer to a fork, and the demand that the answer makes."""
    off = _lanes_off(answer)
    allowed = v.without(v.load(forks, fork + ALLOWED), v.load(forks, fork + STAKE) & off)
    return allowed, v.splat(peek(forks, fork + STATE)) | off


@inline
def _within_reach(past: Lanes, room: Lanes, state: Lanes, limit: int) -> bool:
    """False if the state repeats, or contains or lies in an earlier one with too little room."""
    confined = _is_zero(v.without(past, state)) & v.below(room, v.splat(limit))
    return bool(v.bits(confined | v.equal(past, state)) == 0)


@inline
def _set_fork(
    sieve: Sieve, fork: int, allowed: Lanes, past: Lanes, x: int, sure: int, open_: int, need: int
) -> None:
    forks, live = sieve.forks, v.union(allowed)
    branching = open_ & live if need >= sieve.merging_need else open_
    limit = need - 1 - (popcount(live) < sieve.n)
    v.store(forks, fork + PAST, past & v.splat(live | EXEMPT))
    v.store(forks, fork + ALLOWED, allowed)
    v.store(forks, fork + STAKE, v.without(v.splat(x), _lanes_off(branching)))
    poke(forks, fork + STATE, x)
    poke(forks, fork + SURE, sure)
    poke(forks, fork + LIMIT, limit)
    poke(forks, fork + FAVOURITE_LIMIT, limit + (branching == open_))
    poke(forks, fork + OPEN, branching)
    poke(forks, fork + LIVE, live)
    poke(forks, fork + CELLS, popcount(live) * 16 * WIDTH)


@inline
def _shelve_position(
    sieve: Sieve, play: Play, t: int, shelf: int, sure: int, open_: int, twins: int
) -> None:
    """Make the position at round t the only fork."""
    forks, fork, nodes = sieve.forks, sieve.shelf_starts[shelf], (1 << sieve.n) - 1
    allowed = v.without(v.splat(nodes), _lanes_off(nodes))
    past, room = v.splat(EXEMPT), v.splat(0)
    for part in range(DEMANDS, MORE_DEMANDS, WIDTH):
        v.store(forks, fork + part, v.splat(EXEMPT))
    demand_at = fork + DEMANDS
    for s in range(t + 1):
        x = play.stream[s]
        room = room + v.load(sieve.cells, (sieve.n * 16 + popcount(x)) * WIDTH)
        past, room = v.push(past, _with_complement(x, nodes)), v.push(room, v.splat(0))
        if s < t and play.forked[s]:
            off = _lanes_off(play.stream[s + 1])
            allowed = v.without(allowed, v.splat(x) & off)
            v.store(forks, demand_at, v.splat(x) | off)
            demand_at += WIDTH
    _set_fork(sieve, fork, allowed, past, play.stream[t], sure, open_, play.need[t])
    v.store(forks, fork + ROOM, room)
    poke(forks, fork + TWINS, twins)
    poke(forks, fork + ROUNDS, min(play.horizon - t, NO_HORIZON))
    for other in range(SHELVES):
        sieve.shelf_counts[other] = other == shelf


@inline
def _answer_forks(sieve: Sieve, shelf: int) -> int:
    """Take forks off a shelf until their answers fill a batch, and count those that stay in it."""
    forks, runners = sieve.forks, sieve.runners
    base, stride = sieve.shelf_starts[shelf], _stride(shelf)
    left, runner, running = sieve.shelf_counts[shelf], 0, 0
    while left and runner < BATCH * RUNNER:
        left -= 1
        fork = base + left * stride
        past, room = v.load(forks, fork + PAST), v.load(forks, fork + ROOM)
        sure, open_ = peek(forks, fork + SURE), peek(forks, fork + OPEN)
        twins, live = peek(forks, fork + TWINS), peek(forks, fork + LIVE)
        cells, usual_limit = peek(forks, fork + CELLS), peek(forks, fork + LIMIT)
        limit, chosen = peek(forks, fork + FAVOURITE_LIMIT), open_
        while True:
            y = sure | chosen
            more_room = room + v.load(sieve.cells, cells + popcount(y & live) * WIDTH)
            v.store(runners, runner + PAST, past)
            v.store(runners, runner + ROOM, more_room)
            poke(runners, runner + STATE, y)
            poke(runners, runner + LIMIT, limit)
            poke(runners, runner + ANSWER, y)
            poke(sieve.running, running, fork << 32 | runner)
            alive = _within_reach(past, more_room, _with_complement(y, live), limit)
            running += alive & (y & ~(y << 1) & twins == 0)
            runner += RUNNER
            if not chosen:
                break
            limit, chosen = usual_limit, (chosen - 1) & open_
    sieve.shelf_counts[shelf] = left
    return running


@inline
def _find_successors(
    sieve: Sieve, stride: int, running: int, arrived: int, age: int
) -> tuple[int, int]:
    """Move the runners that stand at a fork to `arrived`. Return the lengths of both lists."""
    forks, runners, kept = sieve.forks, sieve.runners, 0
    for i in range(running):
        entry = peek(sieve.running, i)
        fork, runner = entry >> 32, entry & LOW
        x = v.splat(peek(runners, runner + STATE))
        allowed, demand = _answered(forks, fork, peek(runners, runner + ANSWER))
        # Node i is sure to be on if, without x's columns, row i cannot meet some demand.
        spare = v.without(allowed, x) | v.splat(EXEMPT)
        met = spare & demand
        for part in range(DEMANDS, MORE_DEMANDS, WIDTH):
            met = v.least(met, spare & v.load(forks, fork + part))
        part = MORE_DEMANDS
        while part < stride:
            met = v.least(met, spare & v.load(forks, fork + part))
            part += WIDTH
        poke(runners, runner + SURE, v.bits(_is_zero(met)))
        poke(runners, runner + OPEN, v.bits(_is_zero(v.least(met, allowed & x))) ^ 0xFFFF)
    for i in range(running):
        entry = peek(sieve.running, i)
        forced = peek(runners, (entry & LOW) + OPEN) == 0
        poke(runners, (entry & LOW) + ROUNDS, age)
        poke(sieve.forced, kept, entry)
        poke(sieve.arrived, arrived, entry)
        kept += forced
        arrived += not forced
    return kept, arrived


@inline
def _advance(sieve: Sieve, forced: int, remember: bool) -> int:
    """Take the forced steps, and count the runners that stay in the batch."""
    forks, runners, running = sieve.forks, sieve.runners, 0
    for i in range(forced):
        entry = peek(sieve.forced, i)
        fork, runner = entry >> 32, entry & LOW
        live, y = peek(forks, fork + LIVE), peek(runners, runner + SURE)
        past, room = v.load(runners, runner + PAST), v.load(runners, runner + ROOM)
        if remember:
            past = v.push(past, _with_complement(peek(runners, runner + STATE), live))
            room = v.push(room, v.splat(0))
        room = room + v.load(sieve.cells, peek(forks, fork + CELLS) + popcount(y & live) * WIDTH)
        alive = _within_reach(past, room, _with_complement(y, live), peek(runners, runner + LIMIT))
        v.store(runners, runner + PAST, past)
        v.store(runners, runner + ROOM, room)
        poke(runners, runner + STATE, y)
        poke(sieve.running, running, entry)
        running += alive
    return running


@inline
def _shelve_arrivals(sieve: Sieve, shelf: int, arrived: int) -> bool:
    """Put the new forks on the next shelf. Return whether the learner can afford them all."""
    forks, runners, stride, next_stride = (
        sieve.forks,
        sieve.runners,
        _stride(shelf),
        _stride(shelf + 1),
    )
    base, count = sieve.shelf_starts[shelf + 1], sieve.shelf_counts[shelf + 1]
    for i in range(arrived):
        entry = peek(sieve.arrived, i)
        parent, runner, fork = entry >> 32, entry & LOW, base + count * next_stride
        live = peek(forks, parent + LIVE)
        need = peek(runners, runner + LIMIT) + (popcount(live) < sieve.n)
        rounds = peek(forks, parent + ROUNDS) - peek(runners, runner + ROUNDS)
        if rounds < need:
            continue
        if need == 1:
            return False
        x, y = peek(runners, runner + STATE), peek(runners, runner + ANSWER)
        allowed, demand = _answered(forks, parent, y)
        past = v.push(v.load(runners, runner + PAST), _with_complement(x, live))
        sure, open_ = peek(runners, runner + SURE), peek(runners, runner + OPEN)
        _set_fork(sieve, fork, allowed, past, x, sure, open_, need)
        v.store(forks, fork + ROOM, v.push(v.load(runners, runner + ROOM), v.splat(0)))
        poke(forks, fork + TWINS, peek(forks, parent + TWINS) & ~(y ^ y << 1))
        poke(forks, fork + ROUNDS, rounds)
        for part in range(DEMANDS, MORE_DEMANDS, WIDTH):
            v.store(forks, fork + part, v.load(forks, parent + part))
        part = MORE_DEMANDS
        while part < stride:
            v.store(forks, fork + part, v.load(forks, parent + part))
            part += WIDTH
        v.store(forks, fork + DEMANDS + shelf * WIDTH, demand)
        count += 1
    sieve.shelf_counts[shelf + 1] = count
    return True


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
def sifts_out(sieve: Sieve, play: Play, t: int, sure: int, open_: int, twins: int) -> bool:
    """True only if the fork at round t cannot yield the mistakes needed."""
    shelf = 0
    for s in range(t):
        shelf += play.forked[s]
    if t < sieve.first_round or play.need[t] < 3 or shelf >= SHELVES - 1:
        return False
    _shelve_position(sieve, play, t, shelf, sure, open_, twins)
    while shelf < SHELVES - 1 and play.counts[WORK] <= play.budget and not is_raised(play.stop):
        running, arrived, age = _answer_forks(sieve, shelf), 0, 0
        while running:
            age += 1
            play.counts[POSITIONS] += running
            play.counts[WORK] += running
            forced, arrived = _find_successors(sieve, _stride(shelf), running, arrived, age)
            # Remembering only every 2^k-th state of a long run finds a cycle of any length.
            remember = age < 16 or age & (age - 1) == 0
            running = _advance(sieve, forced, remember)
        if not _shelve_arrivals(sieve, shelf, arrived):
            return False
        shelf = _next_shelf(sieve)
        if shelf < 0:
            return True
    return False
