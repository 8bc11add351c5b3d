"""A deterministic learner's round: the need is forced if every move has a reply that forces it.

A reply that costs nothing is barred if it changes nothing, since the later options cover it; and
wherever the adversary picks the points, since the learner forgets that round.
"""

from shatterproof.engines.games.kernels.layout import UNBOUNDED, GameBoard, Record, Stack
from shatterproof.runtime.compiling import inline

BARRED = -UNBOUNDED


@inline
def _move_count(board: GameBoard, frame: Record) -> int:
    if board.guesses:
        return frame.replies  # type: ignore[no-any-return]
    return len(board.members) if board.proper else len(board.losses)


@inline
def _loss(board: GameBoard, move: int, reply: Record) -> int:
    if board.proper:
        move = board.members[move, reply.point]
    loss: int = board.losses[move, reply.label] if len(board.losses) else move != reply.label
    return loss if loss or (board.on_trajectory and not reply.stays) else BARRED


@inline
def begin(board: GameBoard, stack: Stack, depth: int) -> None:
    """The move that looks safest is tried first. Of guesses, that is the first reply."""
    frame, replies, safest = stack.frames[depth], stack.replies[depth], UNBOUNDED
    frame.cursor = frame.first_move = frame.moves_met = frame.winner = 0
    for move in range(0 if board.guesses else _move_count(board, frame)):
        threat = r = 0
        while r < frame.replies and threat < safest:
            threat = max(threat, _loss(board, move, replies[r]) + replies[r].most)
            r += 1
        if threat < safest:
            frame.first_move, safest = move, threat


@inline
def next_question(board: GameBoard, stack: Stack, depth: int) -> tuple[bool, int]:
    """Whether the reply at the cursor is to be asked, and for what. If not, the option is done."""
    frame, replies = stack.frames[depth], stack.replies[depth]
    moves, count = _move_count(board, frame), frame.replies
    while frame.moves_met < moves:
        move = frame.first_move + frame.moves_met
        move = replies[move].label if board.guesses else move - moves * (move >= moves)
        # The last winner, or the reply just asked, is likeliest to meet it. Else try them all.
        tries = count + 1 if frame.cursor == 0 else 1
        for attempt in range(tries):
            reply = replies[attempt - 1 if attempt else frame.winner]
            rest = frame.need - _loss(board, move, reply)
            if reply.least >= rest:
                frame.winner = attempt - 1 if attempt else frame.winner
                reply.used = max(reply.used, rest)
                frame.moves_met += 1
                frame.cursor = 0
                break
        else:
            while frame.cursor < 2 * count:  # the costly replies, and then the free ones
                free = frame.cursor >= count
                frame.winner = frame.cursor - count * free
                loss = _loss(board, move, replies[frame.winner])
                frame.cursor += 1
                hopeful = loss != BARRED and replies[frame.winner].most + loss >= frame.need
                if hopeful and free == (loss == 0):
                    return True, frame.need - loss
            return False, 0
    frame.least, frame.best = frame.need, frame.option
    return False, 0
