"""The points at which the adversary can have the next round that matters.

A position is worth the most that one of its options is worth. On a trajectory these are the state
and those that follow while all the rules agree, and a reset. So no question leads back to itself.
"""

from shatterproof.engines.games.kernels.layout import (
    ANY,
    ENDLESS,
    NONE,
    SCATTER,
    STAMP,
    UNBOUNDED,
    Array,
    GameBoard,
    Record,
    Stack,
)
from shatterproof.engines.games.kernels.splitting import (
    agreed_label,
    list_rules,
    listed_label,
    split,
)
from shatterproof.runtime.compiling import inline, peek

HOPELESS = -1  # a rank


@inline
def new_stamp(stack: Stack) -> int:
    stack.counters[STAMP] += 1
    return peek(stack.counters, STAMP)  # type: ignore[no-any-return]


@inline
def _add(frame: Record, options: Array, point: int, delay: int, rank: int) -> None:
    option = options[frame.options]
    option.point, option.delay, option.rank = point, delay, rank
    frame.options += 1


@inline
def _list_trajectory(board: GameBoard, stack: Stack, depth: int) -> None:
    frame, options, stamp = stack.frames[depth], stack.options[depth], new_stamp(stack)
    point, delay = frame.point, 0
    while point != NONE and delay < frame.left and stack.stamps[point] != stamp:
        stack.stamps[point] = stamp
        agreed = agreed_label(board, stack.spaces[depth], point)
        if agreed == NONE or frame.spare:
            _add(frame, options, point, delay, 0)
        point, delay = agreed, delay + 1
    frame.waits = frame.waits and point == frame.point
    if board.randomized and not frame.waits:  # going on with the others is then a reply
        frame.options = min(frame.options, 1)
    if frame.resets:
        _add(frame, options, ANY, 0, 0)


@inline
def _split_code(board: GameBoard, stack: Stack, depth: int, point: int) -> int:
    space, listed, code = stack.spaces[depth], stack.listed[depth], 0
    for place in range(stack.frames[depth].listed):
        code = (code + listed_label(board, peek(listed, place), point)) * SCATTER
    for value in range(1, 0 if stack.frames[depth].listed else board.gives.shape[1]):
        right = board.gives[point, value]
        for w in range(board.gives.shape[2]):
            code = ((code >> 29) + (peek(space, w) & peek(right, w))) * SCATTER ^ code
    return code


@inline
def _split_alike(board: GameBoard, stack: Stack, depth: int, point: int, other: int) -> bool:
    space, listed = stack.spaces[depth], stack.listed[depth]
    for place in range(stack.frames[depth].listed):
        entry = peek(listed, place)
        if listed_label(board, entry, point) != listed_label(board, entry, other):
            return False
    for value in range(1, 0 if stack.frames[depth].listed else board.gives.shape[1]):
        here, there = board.gives[point, value], board.gives[other, value]
        for w in range(board.gives.shape[2]):
            if peek(space, w) & (peek(here, w) ^ peek(there, w)):
                return False
    return True


@inline
def _is_new_split(board: GameBoard, stack: Stack, depth: int, point: int, stamp: int) -> bool:
    """Whether no point with this stamp has given the same rules the same values."""
    slot = _split_code(board, stack, depth, point) >> 40
    while True:
        slot = (slot + 1) & (len(stack.stamps) - 1)
        if stack.stamps[slot] != stamp:
            stack.stamps[slot], stack.stamped[slot] = stamp, point
            return True
        if _split_alike(board, stack, depth, point, stack.stamped[slot]):
            return False


@inline
def _must_fork(board: GameBoard) -> bool:
    """Whether an option fails unless two of its replies are hard."""
    return board.guesses and not (board.on_trajectory or board.randomized)


@inline
def _rank(board: GameBoard, stack: Stack, frame: Record) -> int:
    """The size of the second largest part of the last split, or UNBOUNDED if it has one part."""
    size, ceiling, size_drop, ceiling_drop = 0, 0, UNBOUNDED, UNBOUNDED
    for factor in range(len(board.radices)):
        largest = stack.parts[factor, 0]
        size += board.logarithms[largest.count]
        ceiling += largest.ceiling
        if stack.widths[factor] > 1:
            second = stack.parts[factor, 1]
            drop = board.logarithms[largest.count] - board.logarithms[second.count]
            size_drop = min(size_drop, drop)
            ceiling_drop = min(ceiling_drop, largest.ceiling - second.ceiling)
    if size_drop == UNBOUNDED:
        return UNBOUNDED
    if _must_fork(board) and ceiling - ceiling_drop + board.stake < frame.need:
        return HOPELESS
    return size - size_drop


@inline
def _sort(options: Array, count: int) -> None:
    """Shell's sort, highest rank first."""
    gap = count
    while gap > 1:
        gap = gap // 3 + 1 if gap > 16 else 1
        for end in range(gap, count):
            point, rank, place = options[end].point, options[end].rank, end
            while place >= gap and options[place - gap].rank < rank:
                options[place] = options[place - gap]
                place -= gap
            options[place].point, options[place].rank = point, rank


@inline
def _list_picks(board: GameBoard, stack: Stack, depth: int) -> None:
    """One point for each way to split. Points that split a space alike split its parts alike."""
    frame, options = stack.frames[depth], stack.options[depth]
    inherits, stamp = depth > 0 and not board.on_trajectory, new_stamp(stack)
    proper = board.proper  # it may play a member that is out, so every point counts
    for place in range(stack.frames[depth - 1].options if inherits else len(board.gives)):
        point = stack.options[depth - 1, place].point if inherits else place
        if proper or _is_new_split(board, stack, depth, point, stamp):
            split(board, stack, depth, point)
            rank = _rank(board, stack, frame)
            if rank != UNBOUNDED or proper:
                _add(frame, options, point, 0, rank)
        if frame.options and frame.need == 1 and _must_fork(board):
            break  # any fork will do, and no question follows it
    _sort(options, frame.options)


@inline
def list_options(board: GameBoard, stack: Stack, depth: int) -> None:
    """`frame.waits` says that the adversary can agree with all the rules as long as it likes."""
    frame = stack.frames[depth]
    list_rules(board, stack, depth)
    frame.options = 0
    frame.waits = frame.spare and frame.left == ENDLESS
    if frame.point == ANY:
        frame.waits = frame.waits and not board.on_trajectory
        _list_picks(board, stack, depth)
    else:
        _list_trajectory(board, stack, depth)
