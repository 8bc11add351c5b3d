"""The exact worth of a position to a randomized learner, under the zero-one loss.

A worth is two words, above and below the line. One that is too fine for words is worked out by the
caller, and n/0 stands for the n-th of those.

Under errors the adversary may be able to wait for ever, round a cycle. There the learner must
predict the waiting answer for certain, so every other answer costs it 1.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from shatterproof_model.terms import Value
from shatterproof_verify.flat import Words, helper
from shatterproof_verify.minimax.board import FlatGame
from shatterproof_verify.minimax.frames import (
    CURSOR,
    CYCLE,
    ENDLESS,
    FIRST,
    LEFT,
    MOVE,
    NEW,
    PARENT,
    PICKING,
    REPLIES,
    ROOT,
    ROOT_ABOVE,
    ROOT_BELOW,
    ROW,
    SECOND,
    SPACE,
    TOP,
    WAITED,
    WAITING,
    WORK,
    come_round_from,
    descend,
    halvings,
    has_room,
    list_picks,
    reach_fork,
    row,
    rules_left,
)
from shatterproof_verify.minimax.memory import Memory, is_kept, recall, record

UNSETTLED, SETTLED, TOO_FINE = range(3)
ABOVE, BELOW = FIRST, SECOND  # in a row: the worth after that reply
NUMBER = MOVE  # in a frame: that of its worth if it is too fine, or NEW until the caller gives one


def weigh(board: FlatGame, memory: Memory, stack: Words, budget: int) -> int:
    """Go on until the root has its worth, or the work or the room runs out."""
    frame, stack[WORK] = stack[TOP], 0
    while stack[WORK] < budget and memory.stored[0] < memory.room and has_room(board, stack, frame):
        stack[WORK] += 1
        above, below = 0, 1
        if stack[frame + CURSOR] == NEW:
            stack[frame + CYCLE], stack[frame + WAITING] = _cycle(board, stack, frame), NEW
            if not stack[frame + CYCLE] and _has_stakes(board, stack, frame):
                known = recall(memory, stack, frame) if is_kept(board, stack, frame) else 0
                if not known:
                    if stack[frame + PICKING]:
                        list_picks(board, stack, frame)
                    stack[frame + CURSOR], stack[frame + NUMBER] = 0, NEW
                    continue
                above, below = memory.records[known], memory.records[known + 1]
        elif stack[frame + CURSOR] < stack[frame + REPLIES]:
            frame = descend(board, stack, frame, 0)
            continue
        else:
            above, below = _worth(board, stack, frame)
            if not below and stack[frame + NUMBER] == NEW:
                stack[TOP] = frame
                return TOO_FINE
            if stack[frame + CYCLE] == frame:  # only now has the whole cycle been weighed
                stack[frame + CYCLE] = 0
            if is_kept(board, stack, frame) and not stack[frame + CYCLE]:
                known = record(memory, stack, frame)
                memory.records[known], memory.records[known + 1] = above, below
        if frame == ROOT:
            stack[ROOT_ABOVE], stack[ROOT_BELOW] = above, below
            return SETTLED
        cycle, frame = stack[frame + CYCLE], stack[frame + PARENT]
        if cycle:
            stack[frame + CYCLE], stack[frame + WAITING] = cycle, stack[frame + CURSOR]
        reply = row(board, frame, stack[frame + CURSOR])
        stack[reply + ABOVE], stack[reply + BELOW] = above, below
        stack[frame + CURSOR] += 1
    stack[TOP] = frame
    return UNSETTLED


@helper
def _cycle(board: FlatGame, stack: Words, frame: int) -> int:
    """The frame to which the adversary has waited its way back, or 0."""
    if stack[frame + LEFT] != ENDLESS or not stack[frame + WAITED]:
        return 0
    if not board.on_trajectory:  # it can pick the same point again
        return stack[frame + PARENT]
    return 0 if stack[frame + PICKING] else come_round_from(stack, frame)


@helper
def _has_stakes(board: FlatGame, stack: Words, frame: int) -> bool:
    may_err = board.span > board.width and rules_left(board, stack, frame + SPACE + board.width) > 0
    if not stack[frame + LEFT] or not (may_err or halvings(board, stack, frame)):
        return False
    return stack[frame + PICKING] == 1 or reach_fork(board, stack, frame)


@helper
def _worth(board: FlatGame, stack: Words, frame: int) -> tuple[int, int]:
    """In lowest terms, from those of the replies; unless a word might overflow."""
    first, end, one = row(board, frame, 0), row(board, frame, stack[frame + REPLIES]), 1
    for reply in range(first, end, ROW):
        if not stack[reply + BELOW]:
            return stack[frame + NUMBER], 0
        if one % stack[reply + BELOW]:
            factor = stack[reply + BELOW] // _gcd(one, stack[reply + BELOW])
            if board.finest and one > board.finest // factor:
                return stack[frame + NUMBER], 0
            one *= factor
    for reply in range(first, end, ROW):
        stack[reply + ABOVE] *= one // stack[reply + BELOW]
    replies = range(first + ABOVE, end, ROW)
    above, below = frame_worth(stack, replies, one, stack[frame + PICKING], stack[frame + WAITING])
    common = _gcd(above, below * one)
    return above // common, below * one // common


@helper
def frame_worth(
    later: Words, replies: range, one: int, picking: int, waiting: int
) -> tuple[int, int]:
    """Of a pick, a round on a cycle, or any other round; in the terms of `least_worth`."""
    if not picking and waiting == NEW:
        return least_worth(later, replies, one)
    most = 0
    for number, reply in enumerate(replies):
        most = max(most, later[reply] + (0 if picking or number == waiting else one))
    return most, 1


@helper
def least_worth(later: Words, replies: range, one: int) -> tuple[int, int]:
    """The least w >= 0 at which the learner can afford to predict each reply y.

    That takes a probability of r_y + 1 - w, where r_y is later[y] / one. Raise w from 0 until these
    sum to at most 1. Then w is above / (below * one).
    """
    above, below = 0, 1
    while True:
        asking, total = 0, -one
        for reply in replies:
            if (later[reply] + one) * below > above:
                asking, total = asking + 1, total + later[reply] + one
        if total * below <= above * asking:
            return above, below
        above, below = total, asking


def exact_worth(later: Sequence[Value], picking: int = 0, waiting: int = NEW) -> Fraction:
    """Of a frame, from any fractions."""
    one = math.lcm(*(worth.denominator for worth in later))
    scaled = [worth.numerator * (one // worth.denominator) for worth in later]
    above, below = frame_worth(scaled, range(len(later)), one, picking, waiting)
    return Fraction(above, below * one)


@helper
def _gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return a
