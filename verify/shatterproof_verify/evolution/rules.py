"""A line of play, and the rules that end it early. docs/proofs/search.md proves each.

States are their numbers here. In a network of bits, node i is bit i.
"""

from typing import NamedTuple

from shatterproof_verify.flat import Words, helper, popcount

NONE = -1


class LineOfPlay(NamedTuple):
    """Each array has an entry for each round."""

    rounds: int  # that there is room for
    stream: Words
    spare: Words  # the mistakes still allowed
    halvings: Words  # the most mistakes of a learner that votes: rule 3
    twins: Words  # bit i: nodes i and i - 1 have been equal in every state
    advice: Words  # the row of the advice that the line has reached, or NONE
    prediction: Words
    forks: Words  # 1 if the round has several answers


class Pairs(NamedTuple):
    """Pairs, each with a value. They are sorted by their bucket, and then by themselves."""

    last_bucket: int  # one less than a power of two. A first's bucket is its low bits
    begins: Words  # where each bucket begins, and then the end
    firsts: Words
    seconds: Words
    values: Words


@helper
def last_up_to(pairs: Pairs, first: int, second: int) -> int:
    """The place of the last pair with this first, and at most this second; or NONE."""
    bucket = first & pairs.last_bucket
    low = begin = pairs.begins[bucket]
    high = pairs.begins[bucket + 1]
    while low < high:
        middle = (low + high) >> 1
        found = pairs.firsts[middle]
        if found < first or (found == first and pairs.seconds[middle] <= second):
            low = middle + 1
        else:
            high = middle
    return low - 1 if low > begin and pairs.firsts[low - 1] == first else NONE


@helper
def repeats(line: LineOfPlay, t: int) -> bool:
    """Rule 2."""
    found = False
    for s in range(t):
        found |= line.stream[s] == line.stream[t]
    return found


@helper
def is_contained(line: LineOfPlay, t: int, nodes: int) -> bool:
    """Rule 4. Once a state contains an earlier one, zeros can only turn on; and the reverse."""
    x, spare, ones, zeros = line.stream[t], line.spare[t], 0, 0
    while t > 0 and min(ones, zeros) <= spare:
        ones += popcount(line.stream[t])
        zeros += nodes - popcount(line.stream[t])
        t -= 1
        past = line.stream[t]
        grows, shrinks = past & ~x == 0, x & ~past == 0
        if (grows & (zeros <= spare)) | (shrinks & (ones <= spare)):
            return True
    return False


@helper
def parted_twins(twins: int, state: int, base: int) -> int:
    """Those that differ in the state, whose digits in this base are the nodes' values."""
    if base == 2:
        return twins & (state ^ (state << 1))
    differing, node = 0, 2
    while node <= twins:
        before, state = state % base, state // base
        differing |= node if state % base != before else 0
        node <<= 1
    return twins & differing


@helper
def held_off(twins: int, answer: int) -> int:
    """Rule 6: twins turn on in order, so these must wait for the node before."""
    return twins & ~(answer << 1)


@helper
def has_ceiling(ceilings: Pairs, x: int, run: int, spare: int) -> bool:
    """Rule 7, by the last run from x that comes before this one."""
    place = last_up_to(ceilings, x, run - 1)
    return place != NONE and ceilings.values[place] <= spare
