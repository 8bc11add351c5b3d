"""A randomized learner's guess. With replies worth r, it is worth 1 + the level l at which the
sum of the (r - l) above 0 is 1. So a reply that cannot pass the level need not be valued.

`board.stake` units make one mistake. Lower bounds are rounded down and upper bounds up, so both
always hold, and a value is exact when they meet.
"""

from shatterproof.engines.games.kernels.layout import Array, GameBoard, Record, Stack
from shatterproof.runtime.compiling import inline


@inline
def _level(replies: Array, count: int, one: int, upper: bool) -> int:
    """Newton's method from below, for the replies' upper bounds or else for their lower bounds."""
    level = -one
    for r in range(count):
        level = max(level, (replies[r].most if upper else replies[r].least) - one)
    while True:
        excess, above = -one, 0
        for r in range(count):
            worth = replies[r].most if upper else replies[r].least
            if worth > level:
                excess += worth - level
                above += 1
        if excess < above:
            return level + (upper and excess > 0)
        level += excess // above


@inline
def _floor(frame: Record) -> int:
    """An option matters only if it is worth more."""
    return max(frame.need - 1, frame.least)  # type: ignore[no-any-return]


@inline
def _excess(board: GameBoard, frame: Record, reply: Record) -> int:
    """The option is worth at most the floor if these add up to at most one mistake."""
    return min(max(reply.most - _floor(frame) + board.stake, 0), board.stake + 1)


@inline
def begin(board: GameBoard, stack: Stack, depth: int) -> None:
    frame, replies = stack.frames[depth], stack.replies[depth]
    frame.cursor = frame.excess = frame.winner = 0
    frame.level = -board.stake
    for r in range(frame.replies):
        frame.excess += _excess(board, frame, replies[r])


@inline
def _next_lie(board: GameBoard, frame: Record, replies: Array) -> tuple[bool, int]:
    """An adversary that can wait for any mistake makes the learner agree with all the rules."""
    while True:
        reply = replies[frame.winner]
        if frame.cursor and not reply.stays:
            frame.highest = max(frame.highest, reply.most + board.stake)
            if reply.least + board.stake > frame.least:
                frame.least, frame.best = reply.least + board.stake, frame.option
        if frame.cursor == frame.replies:
            return False, 0
        frame.winner = frame.cursor
        frame.cursor += 1
        reply, floor = replies[frame.winner], _floor(frame) - board.stake
        if not reply.stays and reply.most > floor:
            return True, floor + 1


@inline
def next_question(board: GameBoard, stack: Stack, depth: int) -> tuple[bool, int]:
    """Whether the reply at the cursor is to be asked, and for what. If not, the option is done."""
    frame, replies, one = stack.frames[depth], stack.replies[depth], board.stake
    if frame.waits:
        for r in range(frame.replies):
            if replies[r].stays:
                return _next_lie(board, frame, replies)
    if frame.cursor:
        asked = replies[frame.winner]
        frame.excess += _excess(board, frame, asked)
        if asked.least > max(frame.level, _floor(frame) - one):
            frame.level = _level(replies, frame.cursor, one, False)
    while frame.excess > one and frame.cursor < frame.replies:
        frame.winner = frame.cursor
        frame.cursor += 1
        reply = replies[frame.winner]
        others = frame.excess - _excess(board, frame, reply)
        # Up to the first bar it changes nothing. Up to the second, the option does not matter.
        bar = max(frame.level, _floor(frame) - min(others, one))
        if reply.most > max(bar, 0):
            frame.excess = others
            return True, bar + 1
    if frame.excess <= one:
        frame.highest = max(frame.highest, min(_floor(frame), frame.most))
        return False, 0
    for upper in (True, False):
        worth = _level(replies, frame.replies, one, upper) + one
        if upper:
            frame.highest = max(frame.highest, worth)
        elif worth > frame.least:
            frame.least, frame.best = worth, frame.option
    return False, 0
