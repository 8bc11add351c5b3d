"""The past states of a line of play in the network prefilter, and rules 2 and 4 on them.

A *history* is four vectors. Two hold the last 32 states. The next has the last 8, first as they are
and then negated, so that one test of containment serves both directions. The last counts the zeros
in all that followed each of those, negated likewise.
"""

from shatterproof.engines.evolution.search.lanes import Lanes, Words
from shatterproof.engines.evolution.search.simd import VectorType
from shatterproof.runtime.compiling import inline, popcount

WIDTH, LAGS = 16, 8
PAST, MORE_PAST, RECENT, ZEROS, SIZE = (WIDTH * slot for slot in range(5))
FAR = 1 << 14  # more mistakes than any game has

vector = VectorType("uint16", WIDTH)
aligned, lane_numbers = vector.aligned, vector.numbers()
load, store, splat, _ = vector.basics()
is_zero, below, without, bits = vector.masks()


@inline
def _plain_lanes() -> Lanes:
    return below(lane_numbers(), splat(LAGS))


@inline
def _both_ways(x: int) -> Lanes:
    return splat(~x) ^ _plain_lanes()


@inline
def _zeros(n: int, x: int) -> Lanes:
    """The zeros of x in the plain lanes, and its ones in the others."""
    negated = splat(popcount(x)) ^ _plain_lanes()  # in the plain lanes, -1 less the ones
    return negated + (splat(n + 1) & _plain_lanes())


@inline
def _replaced(old: Lanes, new: Lanes, lanes: Lanes) -> Lanes:
    return without(old, lanes) | (new & lanes)


@inline
def begin(histories: Words, frame: int, start: int) -> None:
    store(histories, frame * SIZE + PAST, splat(start))
    store(histories, frame * SIZE + MORE_PAST, splat(start))
    store(histories, frame * SIZE + ZEROS, splat(FAR))


@inline
def extend(
    histories: Words, parent: int, frame: int, t: int, x: int, n: int, monotone: bool
) -> None:
    """The frame's history is its parent's, and then x in round t."""
    old, new, place = parent * SIZE, frame * SIZE, splat(t % (2 * WIDTH))
    for slot in (PAST, MORE_PAST):
        lane = is_zero((lane_numbers() + splat(slot)) ^ place)
        store(histories, new + slot, _replaced(load(histories, old + slot), splat(x), lane))
    if monotone:
        lanes = is_zero((lane_numbers() ^ place) & splat(LAGS - 1))
        recent = _replaced(load(histories, old + RECENT), _both_ways(x), lanes)
        store(histories, new + RECENT, recent)
        zeros = load(histories, old + ZEROS) + _zeros(n, x)
        store(histories, new + ZEROS, without(zeros, lanes))


@inline
def goes_on(histories: Words, frame: int, y: int, need: int, n: int, monotone: bool) -> bool:
    """Whether y is no repeat, and leaves room for `need` mistakes by the rule on containment."""
    at, state = frame * SIZE, splat(y)
    over = is_zero(load(histories, at + PAST) ^ state)
    over = over | is_zero(load(histories, at + MORE_PAST) ^ state)
    if monotone:
        contains = is_zero(without(load(histories, at + RECENT), _both_ways(y)))
        few_zeros = below(load(histories, at + ZEROS) + _zeros(n, y), splat(need))
        over = over | (contains & few_zeros)
    return bool(bits(over) == 0)
