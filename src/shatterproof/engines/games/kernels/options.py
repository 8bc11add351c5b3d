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
    Board,
    Record,
    Stack,
)
from shatterproof.engines.games.kernels.splitting import agreed_label, split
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
def _list_trajectory(board: Board, stack: Stack, depth: int) -> None:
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
def _is_new_split(board: Board, stack: Stack, space: Array, point: int, stamp: int) -> bool:
    """Whether no point with this stamp has given the same parts the same values."""
    _, values, words = board.gives.shape
    code = 0
    for value in range(1, values):
        right = board.gives[point, value]
        for w in range(words):
            code = ((code >> 29) + (peek(space, w) & peek(right, w))) * SCATTER ^ code
    slot = code >> 40
    while True:
        slot = (slot + 1) & (len(stack.stamps) - 1)
        if stack.stamps[slot] != stamp:
            stack.stamps[slot], stack.stamped[slot] = stamp, point
            return True
        differences = 0
        for value in range(1, values):
            right, other = board.gives[point, value], board.gives[stack.stamped[slot], value]
            for w in range(words):
                differences |= peek(space, w) & (peek(right, w) ^ peek(other, w))
        if not differences:
            return False


@inline
def _rank(board: Board, stack: Stack, frame: Record) -> int:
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
    must_fork = board.guesses and not (board.on_trajectory or board.randomized)
    if must_fork and ceiling - ceiling_drop + board.stake < frame.need:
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
def _list_picks(board: Board, stack: Stack, depth: int) -> None:
    """One point for each way to split. Points that split a space alike split its parts alike."""
    frame, options, space = stack.frames[depth], stack.options[depth], stack.spaces[depth]
    inherits, stamp = depth > 0 and not board.on_trajectory, new_stamp(stack)
    proper = len(board.members) > 0  # it may play a member that is out, so every point counts
    for place in range(stack.frames[depth - 1].options if inherits else len(board.gives)):
        point = stack.options[depth - 1, place].point if inherits else place
        if proper or _is_new_split(board, stack, space, point, stamp):
            split(board, stack, space, point)
            rank = _rank(board, stack, frame)
            if rank != UNBOUNDED or proper:
                _add(frame, options, point, 0, rank)
    _sort(options, frame.options)


@inline
def list_options(board: Board, stack: Stack, depth: int) -> None:
    """`frame.waits` says that the adversary can agree with all the rules as long as it likes."""
    frame = stack.frames[depth]
    frame.options = 0
    frame.waits = frame.spare and frame.left == ENDLESS
    if frame.point == ANY:
        frame.waits = frame.waits and not board.on_trajectory
        _list_picks(board, stack, depth)
    else:
        _list_trajectory(board, stack, depth)
