"""Whether a deterministic learner can keep within some spare loss.

It can if some move leaves, after each answer, a position where it can keep within what is left.
It tries the move that most rules favour, and another only when that one has failed.
"""

from shatterproof_verify.flat import Words, helper
from shatterproof_verify.minimax.board import FlatGame
from shatterproof_verify.minimax.frames import (
    CURSOR,
    ENDLESS,
    FIRST,
    LABEL,
    LEFT,
    MOVE,
    NEW,
    PARENT,
    PICKING,
    REPLIES,
    ROOT,
    SECOND,
    SPACE,
    SPARE,
    TOP,
    WAITED,
    WORK,
    come_round_from,
    descend,
    halvings,
    has_room,
    list_examples,
    list_picks,
    reach_fork,
    row,
    rules_left,
)
from shatterproof_verify.minimax.memory import UNKNOWN, Memory, is_kept, recall, record
from shatterproof_verify.pruning import is_outgrown

UNSETTLED, PASSES, FAILS = range(3)
SIZE, FAILED = FIRST, SECOND  # in a row: the rules that fit, and the most spare that has failed
ENOUGH, TOO_LITTLE = range(2)  # in a record: the least spare that passed, the most that failed
MAX_VOLUME_ROUNDS = 40  # 2^16 members times 2^40 ways fit in a word


def settle(board: FlatGame, memory: Memory, stack: Words, budget: int) -> int:
    """Go on from the top frame until the root is settled, or the work or the room runs out."""
    frame, stack[WORK] = stack[TOP], 0
    while stack[WORK] < budget and memory.stored[0] < memory.room and has_room(board, stack, frame):
        stack[WORK] += 1
        if stack[frame + CURSOR] == NEW:
            verdict = _open(board, memory, stack, frame)
            if verdict == UNSETTLED:
                continue
        elif stack[frame + MOVE] == UNKNOWN or stack[frame + CURSOR] == stack[frame + REPLIES]:
            verdict = FAILS if stack[frame + MOVE] == UNKNOWN else PASSES
            _remember(board, memory, stack, frame, verdict)
        else:
            loss = 0
            if not stack[frame + PICKING]:
                loss = _loss(board, stack, frame, stack[frame + MOVE], stack[frame + CURSOR])
                if board.forgets and not loss:
                    stack[frame + CURSOR] += 1
                    continue
            frame = descend(board, stack, frame, stack[frame + SPARE] - loss)
            continue
        if frame == ROOT:
            return verdict
        spare, frame = stack[frame + SPARE], stack[frame + PARENT]
        if verdict == PASSES:
            stack[frame + CURSOR] += 1
        elif stack[frame + PICKING]:
            stack[frame + MOVE] = UNKNOWN
        else:
            stack[row(board, frame, stack[frame + CURSOR]) + FAILED] = spare
            _choose_move(board, stack, frame)
    stack[TOP] = frame
    return UNSETTLED


@helper
def _open(board: FlatGame, memory: Memory, stack: Words, frame: int) -> int:
    """Settle a new frame at once, or else list its replies and choose a first move."""
    if _needs_no_search(board, stack, frame):
        return PASSES
    picking, spare = stack[frame + PICKING], stack[frame + SPARE]
    at_point = not (picking or board.proper)
    if at_point and (not reach_fork(board, stack, frame) or come_round_from(stack, frame)):
        return PASSES  # there is no fork, or the same moves serve again
    known = recall(memory, stack, frame) if is_kept(board, stack, frame) else 0
    if known and UNKNOWN < memory.records[known + ENOUGH] <= spare:
        return PASSES
    if known and spare <= memory.records[known + TOO_LITTLE]:
        return FAILS
    if picking:
        list_picks(board, stack, frame)
        stack[frame + CURSOR] = stack[frame + MOVE] = 0
    else:
        if board.proper:
            list_examples(board, stack, frame)
        for reply in range(stack[frame + REPLIES]):
            stack[row(board, frame, reply) + FAILED] = -1
        _choose_move(board, stack, frame)
    return UNSETTLED


@helper
def _needs_no_search(board: FlatGame, stack: Words, frame: int) -> bool:
    """Whether a count of the rounds, or of the rules, is enough."""
    spare, left = stack[frame + SPARE], stack[frame + LEFT]
    if left != ENDLESS and left * board.stake <= spare:
        return True
    if board.span == board.width and not board.proper:
        return halvings(board, stack, frame) * board.halving_stake <= spare
    counts, levels, suspects = row(board, frame, 0), board.span // board.width, 0
    for level in range(levels):
        stack[counts + level] = rules_left(board, stack, frame + SPACE + level * board.width)
        suspects += stack[counts + level]
    if board.proper:
        return (suspects - 1) * board.stake <= spare
    return is_outgrown(stack, counts, levels, min(spare // board.stake + 1, MAX_VOLUME_ROUNDS))


@helper
def _remember(board: FlatGame, memory: Memory, stack: Words, frame: int, verdict: int) -> None:
    """A pass that was reached by waiting may lean on a round that is not yet settled."""
    if is_kept(board, stack, frame) and not (verdict == PASSES and stack[frame + WAITED]):
        known = record(memory, stack, frame)
        memory.records[known + (ENOUGH if verdict == PASSES else TOO_LITTLE)] = stack[frame + SPARE]


@helper
def _loss(board: FlatGame, stack: Words, frame: int, move: int, reply: int) -> int:
    """With no table of losses, a move is the number of the reply that it predicts."""
    if not board.moves:
        return int(move != reply)
    return board.losses[move * board.labels + stack[row(board, frame, reply) + LABEL]]


@helper
def _choose_move(board: FlatGame, stack: Words, frame: int) -> None:
    """Of those not known to fail, the one with the least loss against the rules that are left."""
    replies, best, least = stack[frame + REPLIES], UNKNOWN, 0
    for move in range(board.moves if board.moves else replies):
        score = 0
        if board.moves:
            for reply in range(replies):
                size = stack[row(board, frame, reply) + SIZE]
                score += size * _loss(board, stack, frame, move, reply)
        else:
            score = -stack[row(board, frame, move) + SIZE]
        if (best == UNKNOWN or score < least) and _may_pass(board, stack, frame, move):
            best, least = move, score
    stack[frame + MOVE], stack[frame + CURSOR] = best, 0
    stack[WORK] += (board.moves + 1) * replies


@helper
def _may_pass(board: FlatGame, stack: Words, frame: int, move: int) -> bool:
    for reply in range(stack[frame + REPLIES]):
        spare = stack[frame + SPARE] - _loss(board, stack, frame, move, reply)
        if spare <= stack[row(board, frame, reply) + FAILED]:
            return False
    return True
