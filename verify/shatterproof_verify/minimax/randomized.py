"""The exact worth of a position to a randomized learner, under the zero-one loss.

A worth is two words, above and below the line. One that is too fine for words is worked out by the
caller, and n/0 stands for the n-th of those.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from shatterproof_model.terms import Value
from shatterproof_verify.flat import Words, helper
from shatterproof_verify.minimax.board import Board
from shatterproof_verify.minimax.frames import (
    CURSOR,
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
    TOP,
    WORK,
    descend,
    halvings,
    has_room,
    list_picks,
    reach_fork,
    row,
)
from shatterproof_verify.minimax.memory import Memory, is_kept, recall, record

UNSETTLED, SETTLED, TOO_FINE = range(3)
ABOVE, BELOW = FIRST, SECOND  # in a row: the worth after that reply
NUMBER = MOVE  # in a frame: that of its worth if it is too fine, or NEW until the caller gives one


def weigh(board: Board, memory: Memory, stack: Words, budget: int) -> int:
    """Go on until the root has its worth, or the work or the room runs out."""
    frame, stack[WORK] = stack[TOP], 0
    while stack[WORK] < budget and memory.stored[0] < memory.room and has_room(board, stack, frame):
        stack[WORK] += 1
        above, below = 0, 1
        if stack[frame + CURSOR] == NEW:
            if _has_stakes(board, stack, frame):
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
            if is_kept(board, stack, frame):
                known = record(memory, stack, frame)
                memory.records[known], memory.records[known + 1] = above, below
        if frame == ROOT:
            stack[ROOT_ABOVE], stack[ROOT_BELOW] = above, below
            return SETTLED
        frame = stack[frame + PARENT]
        reply = row(board, frame, stack[frame + CURSOR])
        stack[reply + ABOVE], stack[reply + BELOW] = above, below
        stack[frame + CURSOR] += 1
    stack[TOP] = frame
    return UNSETTLED


@helper
def _has_stakes(board: Board, stack: Words, frame: int) -> bool:
    if not (stack[frame + LEFT] and halvings(board, stack, frame)):
        return False
    return stack[frame + PICKING] == 1 or reach_fork(board, stack, frame)


@helper
def _worth(board: Board, stack: Words, frame: int) -> tuple[int, int]:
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
    above, below = 0, 1
    for reply in range(first, end, ROW):
        stack[reply + ABOVE] *= one // stack[reply + BELOW]
        above = max(above, stack[reply + ABOVE])
    if not stack[frame + PICKING]:
        above, below = least_worth(stack, range(first + ABOVE, end, ROW), one)
    common = _gcd(above, below * one)
    return above // common, below * one // common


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


def round_worth(later: Sequence[Value]) -> Fraction:
    """The same, of any fractions."""
    one = math.lcm(*(worth.denominator for worth in later))
    scaled = [worth.numerator * (one // worth.denominator) for worth in later]
    above, below = least_worth(scaled, range(len(later)), one)
    return Fraction(above, below * one)


@helper
def _gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return a
