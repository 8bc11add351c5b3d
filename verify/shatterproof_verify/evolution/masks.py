"""The version spaces of any class that can be listed.

The class is a product of factors: its nodes, or else just one, its whole list of functions. Each
factor gives one digit of the next state's number. For each state, a factor has a *plane* for each
bit of its digit: the set of its rules that turn that bit on.

A *part* is the set of a factor's remaining rules that give one digit. It lies in the pool as the
five fields below. Its rules are pairs (place, word), for just the words that are not zero.
"""

from typing import NamedTuple

from shatterproof_verify.evolution.rules import NONE, LineOfPlay
from shatterproof_verify.flat import Words, bit_length, helper, popcount

PAIRS, END, COUNT, WORTH, NEXT, PART_SIZE = range(6)  # WORTH: the digit times its stride


class Planes(NamedTuple):
    """Those of state x are in the slot that its low bits name, if `held` says so."""

    factors: int
    strides: Words  # for each factor
    radices: Words
    bits: Words  # of its digit
    widths: Words  # of each of its planes
    offsets: Words  # of its first plane, within a slot
    last_slot: int  # one less than a power of two
    slot_size: int
    held: Words  # for each slot: 1 + its state, or 0
    words: Words


class Parts(NamedTuple):
    """A factor is *open* in a round if its remaining rules give several digits."""

    room: int
    pool: Words
    tops: Words  # for each round: where its parts begin
    sure: Words  # what the other factors' digits are worth
    open_count: Words
    open: Words  # room for each round and factor: the open factors, in order
    first: Words  # for each round and open factor: the part that gives the least digit
    chosen: Words  # for each round and factor: its part, as the answer before left it


@helper
def is_held(planes: Planes, x: int) -> bool:
    return planes.held[x & planes.last_slot] == x + 1


@helper
def halvings(parts: Parts, part: int) -> int:
    return bit_length(parts.pool[part + COUNT]) - 1


@helper
def count_in(planes: Planes, parts: Parts, part: int, plane: int) -> int:
    at, count = parts.pool[part + PAIRS], 0
    while at < parts.pool[part + END]:
        count += popcount(parts.pool[at + 1] & planes.words[plane + parts.pool[at]])
        at += 2
    return count


@helper
def split(planes: Planes, parts: Parts, part: int, plane: int, worth: int, top: int) -> int:
    """The rules that are in the plane become a part that follows this one. Return the new top."""
    pool = parts.pool
    begin, end = pool[part + PAIRS], pool[part + END]
    ons = on_end = top + PART_SIZE
    offs = off_end = ons + end - begin
    count = 0
    while begin < end:
        place, word = pool[begin], pool[begin + 1]
        on = word & planes.words[plane + place]
        pool[on_end], pool[on_end + 1] = place, on
        pool[off_end], pool[off_end + 1] = place, word ^ on
        on_end += 2 * (on != 0)
        off_end += 2 * (on != word)
        count += popcount(on)
        begin += 2
    if count == 0 or count == pool[part + COUNT]:
        pool[part + WORTH] += worth if count else 0
        return top
    pool[top + PAIRS], pool[top + END], pool[top + COUNT] = ons, on_end, count
    pool[top + WORTH], pool[top + NEXT] = pool[part + WORTH] + worth, pool[part + NEXT]
    pool[part + PAIRS], pool[part + END], pool[part + NEXT] = offs, off_end, top
    pool[part + COUNT] -= count
    return off_end


@helper
def find_open(planes: Planes, parts: Parts, slot: int, t: int) -> None:
    """List the open factors of round t, and add up the others' digits."""
    now, sure, open_count = t * planes.factors, 0, 0
    for i in range(planes.factors):
        whole, plane = parts.chosen[now + i], slot + planes.offsets[i]
        size, digit, is_open = parts.pool[whole + COUNT], 0, False
        for _ in range(planes.bits[i]):
            count = count_in(planes, parts, whole, plane)
            digit, plane = 2 * digit + (count != 0), plane + planes.widths[i]
            is_open |= (count != 0) & (count != size)
        parts.chosen[now + planes.factors + i], parts.open[now + open_count] = whole, i
        open_count += is_open
        sure += digit * planes.strides[i] * (not is_open)
    parts.sure[t], parts.open_count[t] = sure, open_count


@helper
def divide(planes: Planes, parts: Parts, line: LineOfPlay, t: int) -> bool:
    """Find the answers of round t, and stand at the first. Return False if the pool is full."""
    pool, top, now = parts.pool, parts.tops[t], t * planes.factors
    slot = (line.stream[t] & planes.last_slot) * planes.slot_size
    find_open(planes, parts, slot, t)
    least, favourite, halved = parts.sure[t], parts.sure[t], line.halvings[t]
    for k in range(parts.open_count[t]):
        i = parts.open[now + k]
        whole, first, plane = parts.chosen[now + i], top, slot + planes.offsets[i]
        most_room = PART_SIZE + 2 * (pool[whole + END] - pool[whole + PAIRS])  # for one split
        top += PART_SIZE
        if top > parts.room:
            return False
        pool[first + PAIRS], pool[first + END] = pool[whole + PAIRS], pool[whole + END]
        pool[first + COUNT], pool[first + WORTH], pool[first + NEXT] = pool[whole + COUNT], 0, NONE
        bit = planes.bits[i]
        while bit:  # the highest first, so that the parts stay in order
            bit, part = bit - 1, first
            while part != NONE:
                if top + most_room > parts.room:
                    return False
                following = pool[part + NEXT]
                top = split(planes, parts, part, plane, planes.strides[i] << bit, top)
                part = following
            plane += planes.widths[i]
        largest, part = first, pool[first + NEXT]
        while part != NONE:
            largest = part if pool[part + COUNT] >= pool[largest + COUNT] else largest
            part = pool[part + NEXT]
        parts.first[now + i] = parts.chosen[now + planes.factors + i] = first
        least += pool[first + WORTH]
        favourite += pool[largest + WORTH]
        halved += halvings(parts, first) - halvings(parts, whole)
    parts.tops[t + 1], line.stream[t + 1], line.halvings[t + 1] = top, least, halved
    line.prediction[t], line.forks[t] = favourite, int(parts.open_count[t] > 0)
    return True


@helper
def choose(planes: Planes, parts: Parts, line: LineOfPlay, t: int, i: int, part: int) -> None:
    """Change open factor i's share of the answer."""
    at = (t + 1) * planes.factors + i
    before, parts.chosen[at] = parts.chosen[at], part
    line.stream[t + 1] += parts.pool[part + WORTH] - parts.pool[before + WORTH]
    line.halvings[t + 1] += halvings(parts, part) - halvings(parts, before)


@helper
def part_for(planes: Planes, parts: Parts, t: int, i: int, y: int) -> int:
    """The part of open factor i that gives its digit of y, or NONE."""
    worth = y // planes.strides[i] % planes.radices[i] * planes.strides[i]
    part = parts.first[t * planes.factors + i]
    while part != NONE and parts.pool[part + WORTH] != worth:
        part = parts.pool[part + NEXT]
    return part


@helper
def is_answer(planes: Planes, parts: Parts, t: int, y: int) -> bool:
    given = parts.sure[t]
    for k in range(parts.open_count[t]):
        part = part_for(planes, parts, t, parts.open[t * planes.factors + k], y)
        if part == NONE:
            return False
        given += parts.pool[part + WORTH]
    return given == y


@helper
def jump_to(planes: Planes, parts: Parts, line: LineOfPlay, t: int, answer: int) -> None:
    for k in range(parts.open_count[t]):
        i = parts.open[t * planes.factors + k]
        choose(planes, parts, line, t, i, part_for(planes, parts, t, i, answer))


@helper
def next_answer(planes: Planes, parts: Parts, line: LineOfPlay, t: int) -> bool:
    """Count upward over the open factors' parts, the last fastest. Return False after the end."""
    pool, k, chosen = parts.pool, parts.open_count[t], (t + 1) * planes.factors
    while k:
        k -= 1
        i = parts.open[t * planes.factors + k]
        following = pool[parts.chosen[chosen + i] + NEXT]
        if following != NONE and line.twins[t] >> i & 1:
            # Rule 6: no greater than the twin before, which by symmetry is open too.
            most = pool[parts.chosen[chosen + i - 1] + WORTH] * planes.radices[i - 1]
            following = following if pool[following + WORTH] <= most else NONE
        if following != NONE:
            choose(planes, parts, line, t, i, following)
            return True
        choose(planes, parts, line, t, i, parts.first[t * planes.factors + i])
    return False
