"""The version spaces of any class that can be listed.

The class is a product of factors: its nodes, or else just one, its whole list of functions. Each
factor gives one digit of the next state's number. For each state, a factor has a *plane* for each
bit of its digit: the set of its rules that turn that bit on.

A *part* is the set of a factor's remaining rules that give one digit. It lies in the pool as the
five fields below. Its rules are pairs (place, word), for just the words that are not zero.
"""

from typing import NamedTuple

from shatterproof_verify.evolution.rules import NONE, Line
from shatterproof_verify.flat import Words, bit_length, helper, popcount

PAIRS, END, COUNT, WORTH, NEXT, PART_SIZE = range(6)  # WORTH: the digit times its stride


class Planes(NamedTuple):
    """Those of state x are in slot x mod `slots`, if `held` says so."""

    factors: int
    strides: Words  # for each factor
    radices: Words
    widths: Words  # of each of its planes
    slots: int
    slot_size: int
    held: Words  # for each slot: 1 + its state, or 0
    words: Words


class Parts(NamedTuple):
    room: int
    pool: Words
    tops: Words  # for each round: where its parts begin
    first: Words  # for each round and factor: the part that gives the least digit
    chosen: Words  # and the part that it has in that round, as the answer before left it


@helper
def is_held(planes: Planes, x: int) -> bool:
    return planes.held[x % planes.slots] == x + 1


@helper
def halvings(parts: Parts, part: int) -> int:
    return bit_length(parts.pool[part + COUNT]) - 1


@helper
def split(planes: Planes, parts: Parts, part: int, plane: int, worth: int, top: int) -> int:
    """The rules that are in the plane become a part that follows this one. Return the new top."""
    pool = parts.pool
    begin, end = pool[part + PAIRS], pool[part + END]
    at, count = begin, 0
    while at < end:
        count += popcount(pool[at + 1] & planes.words[plane + pool[at]])
        at += 2
    if count == 0 or count == pool[part + COUNT]:
        pool[part + WORTH] += worth if count else 0
        return top
    ons = on_end = top + PART_SIZE
    offs = off_end = ons + end - begin
    while begin < end:
        place, word = pool[begin], pool[begin + 1]
        on = word & planes.words[plane + place]
        pool[on_end], pool[on_end + 1] = place, on
        pool[off_end], pool[off_end + 1] = place, word ^ on
        on_end += 2 * (on != 0)
        off_end += 2 * (on != word)
        begin += 2
    pool[top + PAIRS], pool[top + END], pool[top + COUNT] = ons, on_end, count
    pool[top + WORTH], pool[top + NEXT] = pool[part + WORTH] + worth, pool[part + NEXT]
    pool[part + PAIRS], pool[part + END], pool[part + NEXT] = offs, off_end, top
    pool[part + COUNT] -= count
    return off_end


@helper
def divide(planes: Planes, parts: Parts, line: Line, t: int) -> bool:
    """Find the answers of round t, and stand at the first. Return False if the pool is full."""
    pool, top, now = parts.pool, parts.tops[t], t * planes.factors
    plane = line.stream[t] % planes.slots * planes.slot_size
    least = favourite = halved = forks = 0
    for i in range(planes.factors):
        whole, first = parts.chosen[now + i], top
        most_room = 2 * (PART_SIZE + pool[whole + END] - pool[whole + PAIRS])  # for one split
        if top + most_room > parts.room:
            return False
        pool[first + PAIRS], pool[first + END] = pool[whole + PAIRS], pool[whole + END]
        pool[first + COUNT], pool[first + WORTH], pool[first + NEXT] = pool[whole + COUNT], 0, NONE
        top += PART_SIZE
        bit = bit_length(planes.radices[i] - 1)
        while bit:  # the highest first, so that the parts stay in order
            bit, part = bit - 1, first
            while part != NONE:
                if top + most_room - PART_SIZE > parts.room:
                    return False
                following = pool[part + NEXT]
                top = split(planes, parts, part, plane, planes.strides[i] << bit, top)
                part = following
            plane += planes.widths[i]
        largest, part = first, pool[first + NEXT]
        while part != NONE:
            largest = part if pool[part + COUNT] >= pool[largest + COUNT] else largest
            forks, part = 1, pool[part + NEXT]
        parts.first[now + i] = parts.chosen[now + planes.factors + i] = first
        least += pool[first + WORTH]
        favourite += pool[largest + WORTH]
        halved += halvings(parts, first)
    parts.tops[t + 1], line.stream[t + 1], line.halvings[t + 1] = top, least, halved
    line.prediction[t], line.forks[t] = favourite, forks
    return True


@helper
def choose(planes: Planes, parts: Parts, line: Line, t: int, i: int, part: int) -> None:
    """Change factor i's share of the answer."""
    at = (t + 1) * planes.factors + i
    before, parts.chosen[at] = parts.chosen[at], part
    line.stream[t + 1] += parts.pool[part + WORTH] - parts.pool[before + WORTH]
    line.halvings[t + 1] += halvings(parts, part) - halvings(parts, before)


@helper
def part_for(planes: Planes, parts: Parts, t: int, i: int, y: int) -> int:
    """The part of factor i that gives its digit of y, or NONE."""
    worth = y // planes.strides[i] % planes.radices[i] * planes.strides[i]
    part = parts.first[t * planes.factors + i]
    while part != NONE and parts.pool[part + WORTH] != worth:
        part = parts.pool[part + NEXT]
    return part


@helper
def is_answer(planes: Planes, parts: Parts, t: int, y: int) -> bool:
    given = 0
    for i in range(planes.factors):
        part = part_for(planes, parts, t, i, y)
        if part == NONE:
            return False
        given += parts.pool[part + WORTH]
    return given == y


@helper
def next_answer(planes: Planes, parts: Parts, line: Line, t: int) -> bool:
    """Count upward over the factors' parts, the last one fastest. Return False after the end."""
    pool, i, chosen = parts.pool, planes.factors, (t + 1) * planes.factors
    while i:
        i -= 1
        following = pool[parts.chosen[chosen + i] + NEXT]
        if following != NONE and line.twins[t] >> i & 1:  # rule 6: no greater than the twin before
            most = pool[parts.chosen[chosen + i - 1] + WORTH] * planes.radices[i - 1]
            following = following if pool[following + WORTH] <= most else NONE
        if following != NONE:
            choose(planes, parts, line, t, i, following)
            return True
        choose(planes, parts, line, t, i, parts.first[t * planes.factors + i])
    return False
