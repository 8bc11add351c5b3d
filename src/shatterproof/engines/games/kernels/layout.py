"""The arrays that the kernels work on. Losses and values are whole numbers of a small unit.

A version space is a row of words. Each *factor*, a node or else the whole class, has some words,
with a bit for each of its rules. With errors there is one factor, and its words are repeated:
level k holds the rules that may still be wrong k more times.

    | factor 0 | factor 1 | factor 2 |      or      | level 0 | level 1 | level 2 |
"""

from typing import Any, NamedTuple

import numpy as np

Array = Any
Record = Any  # an entry of an array of one of the types below

NONE = -1
ANY = -1  # in place of a point: the adversary picks one
ENDLESS = (1 << 20) - 1  # in place of the rounds left. Points and resets are fewer too
UNBOUNDED = 1 << 62
UNUSED = -UNBOUNDED
SLACK = 1 << 12  # units: bounds this close are all that rounding lets a randomized search reach
SCATTER = -0x61C8864680B583EB  # 2^64 over the golden ratio


def _record(fields: str) -> np.dtype[Any]:
    return np.dtype([(name, np.int64) for name in fields.split()])


# A question: is the value at least `need`? The first seven fields ask it: `shown` and `label` are
# the example that leads to it from the frame before, and `least` and `most` bound the value.
FRAME = _record(
    "point resets left need shown label most least"
    " stage spare waits listed image work"  # `image` is the symmetry that gives the canonical form
    " options option last_option best highest"  # `highest` bounds the options that are done
    " replies cursor first_move moves_met winner level excess"
)
# A frame's stage. A worker's bounds are HEARD if one may still be asked, and else CLEARED.
NEW, HEARD, CLEARED, BEGUN = range(4)
PART = _record("value count ceiling")  # the rules of a factor that give one value at a point


class NextRound(NamedTuple):
    point: int  # where the next round is played, or ANY for a reset
    delay: int  # the rounds before that, in which all the rules agree
    rank: int


class Reply(NamedTuple):
    point: int
    label: int
    least: int  # these two bound the value after it
    most: int
    stays: int  # it leaves the space as it is
    used: int  # what a deterministic learner's adversary must force after it, or UNUSED


OPTION, REPLY = (_record(" ".join(kind._fields)) for kind in (NextRound, Reply))


class GameBoard(NamedTuple):
    """A game on a class."""

    gives: Array  # [point, value, word]: the rules that give that value there
    firsts: Array  # [factor]: its first word; and then the end of the last
    radices: Array  # [factor]: how many values it takes
    strides: Array  # [factor]: what its value counts for in the number of a label
    digits: Array  # [label, factor]: its value
    ceilings: Array  # [rules left in a factor]: what they can cost. The factors' ceilings add up
    logarithms: Array  # [rules left]: only to guess which point is best
    binomials: Array  # [rounds, errors]
    losses: Array  # [move, label]; empty for the zero-one loss
    members: Array  # [rule, point]: its label; empty if there are several factors
    point_images: Array  # [point, symmetry]; symmetry 0 changes nothing
    label_images: Array  # [point, label, symmetry]; one point stands for all, if they are alike
    point_marks: Array  # [point, symmetry]: a random number that stands for the image
    label_marks: Array
    levels: int
    stake: int  # the most that a round costs
    on_trajectory: bool
    randomized: bool
    proper: bool
    guesses: bool  # no move is better than the best of the possible answers
    sorts: bool  # the factors are alike, one word each, and their order does not matter


class Stack(NamedTuple):
    """The open questions. The first seven arrays have a row for each."""

    frames: Array
    spaces: Array
    options: Array
    replies: Array
    listed: Array  # [depth, place]: if few rules are left, each one's number and spare errors
    marks: Array  # [depth, symmetry]: the sum of the marks of the examples so far
    credit: Array  # [depth]: what canonical forms have saved there, less what they cost
    parts: Array  # [factor, place]: the last split, highest ceiling first
    widths: Array  # [factor]: how many parts it has
    tallies: Array  # [value, level]: how many rules with just so many spare errors give it
    survivors: Array  # [level]: how many have more, and so stay at that level after any label
    stamps: Array  # a small hash set, emptied by taking a new stamp
    stamped: Array
    keys: Array  # two rows, for a position and for its canonical form
    counters: Array


DEPTH, REACH, STAMP, WORK, ROLE = range(COUNTERS := 5)
# A leader hands each new question to a worker. A scout only looks ahead, so it remembers nothing.
ALONE, LEADER, SCOUT = range(3)


class Transpositions(NamedTuple):
    """What is known of the positions met so far."""

    entries: Array  # [number]: LEAST, MOST, COST, and then the key
    slots: Array  # a hash table: 0, or the high half of a hash beside an entry's number plus 1
    counts: Array  # how many ENTRIES are taken, and whether the slots have INDEXED them


LEAST, MOST, COST, KEY = range(4)
ENTRIES, INDEXED = range(2)
ANSWERED, PAUSED, FULL, TOO_DEEP, DELEGATED = range(5)  # why a kernel returns
