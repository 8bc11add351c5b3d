"""The search: bound a position's value until it is known to reach a need, or to fall short.

Against a randomized learner, a value that reaches the need is bounded as closely as rounding lets.
"""

from shatterproof.engines.games.kernels import deterministic, randomized
from shatterproof.engines.games.kernels.layout import (
    ALONE,
    ANSWERED,
    ANY,
    BEGUN,
    CLEARED,
    COST,
    DELEGATED,
    DEPTH,
    ENDLESS,
    FULL,
    LEAST,
    MOST,
    NEW,
    NONE,
    PAUSED,
    REACH,
    ROLE,
    SLACK,
    TOO_DEEP,
    WORK,
    GameBoard,
    Record,
    Stack,
    Transpositions,
)
from shatterproof.engines.games.kernels.memory import (
    choose_image,
    find,
    hash_of,
    index_entries,
    is_full,
    remember,
    write_key,
)
from shatterproof.engines.games.kernels.options import HOPELESS, list_options, new_stamp
from shatterproof.engines.games.kernels.splitting import (
    add_replies,
    agreed_label,
    has_spare_errors,
    narrow,
)
from shatterproof.runtime.compiling import inline, kernel, peek, poke

SYMMETRIES_PER_STEP = 256  # marking so many takes as long as a step of the search
TOLERATED_SHARE = 16  # canonical forms may take one part in so many of the work, and save nothing


@inline
def _is_answered(board: GameBoard, frame: Record) -> bool:
    if board.randomized and frame.most - frame.least <= SLACK:
        return True
    return frame.most < frame.need or (not board.randomized and frame.least >= frame.need)


@inline
def _pass_forced_rounds(board: GameBoard, stack: Stack, depth: int) -> None:
    frame, stamp = stack.frames[depth], new_stamp(stack)
    while frame.left:
        agreed = agreed_label(board, stack.spaces[depth], frame.point)
        if agreed == NONE:
            return
        if stack.stamps[agreed] == stamp:  # they go on for ever, and only a reset is left
            frame.point, frame.left = ANY, frame.left if frame.resets else 0
            frame.resets = max(frame.resets - 1, 0)
            return
        stack.stamps[agreed] = stamp
        frame.point, frame.left = agreed, frame.left - (frame.left != ENDLESS)


@inline
def _enter(
    board: GameBoard, stack: Stack, memory: Transpositions, depth: int, is_root: bool
) -> None:
    """Make the position, and recall what is known of it. The root is taken as it is asked."""
    frame, space = stack.frames[depth], stack.spaces[depth]
    if frame.label != NONE:
        narrow(board, stack.spaces[depth - 1], frame.shown, frame.label, space)
    elif depth:
        for w in range(len(space)):
            poke(space, w, peek(stack.spaces[depth - 1], w))
    frame.spare, frame.image = has_spare_errors(board, space), 0
    hurried = frame.resets and frame.left != ENDLESS  # a reset now would save the forced rounds
    if not (is_root or frame.point == ANY or frame.spare or hurried):
        _pass_forced_rounds(board, stack, depth)
    if not frame.left:
        frame.most = 0
    for canonical in range(2 if depth < stack.counters[REACH] else 1):
        if not is_root and _is_answered(board, frame):
            return
        if canonical:
            choose_image(board, stack, depth)
            stack.credit[depth] -= 1 + stack.marks.shape[1] // SYMMETRIES_PER_STEP
            if stack.credit[depth] < 0:
                stack.counters[REACH] = depth
        if is_root or (canonical and not frame.image):
            continue
        key = stack.keys[canonical]
        write_key(board, stack, depth, frame.image, key)
        number = find(memory, key, hash_of(key))
        if number != NONE:
            entry = memory.entries[number]
            frame.least, frame.most = max(frame.least, entry[LEAST]), min(frame.most, entry[MOST])
            if canonical and _is_answered(board, frame):
                stack.credit[depth] += entry[COST]
                remember(memory, stack, frame, 0)


@inline
def _leave(board: GameBoard, stack: Stack, memory: Transpositions, depth: int) -> None:
    frame = stack.frames[depth]
    cost = stack.counters[WORK] - frame.work
    if depth < stack.counters[REACH]:
        stack.credit[depth] += cost // TOLERATED_SHARE
    for canonical in range(0 if cost <= 1 else 2 if frame.image else 1):
        write_key(board, stack, depth, frame.image * canonical, stack.keys[0])
        remember(memory, stack, frame, cost)


@inline
def _begin_option(board: GameBoard, stack: Stack, depth: int) -> None:
    """A proper learner moves before it sees the point, so all the options are one round."""
    frame, options = stack.frames[depth], stack.options[depth]
    frame.replies = 0
    for place in range(frame.option, frame.options if board.proper else frame.option + 1):
        add_replies(board, stack, depth, options[place])
    if board.randomized:
        randomized.begin(board, stack, depth)
    else:
        deterministic.begin(board, stack, depth)


@inline
def _ask_next(board: GameBoard, stack: Stack, depth: int) -> bool:
    """Write the next question to the frame above. False if this frame has no more."""
    frame, above = stack.frames[depth], stack.frames[depth + 1]
    while True:
        if frame.replies:
            if board.randomized:
                asks, above.need = randomized.next_question(board, stack, depth)
            else:
                asks, above.need = deterministic.next_question(board, stack, depth)
            if asks:
                reply = stack.replies[depth, frame.winner]
                above.point = reply.label if board.on_trajectory else ANY
                rounds = stack.options[depth, frame.option].delay + 1
                above.left = frame.left - rounds * (frame.left != ENDLESS)
                above.resets, above.shown, above.label = frame.resets, reply.point, reply.label
                above.least, above.most = reply.least, reply.most
                return True
        frame.option += 1
        if frame.option == frame.last_option or stack.options[depth, frame.option].rank == HOPELESS:
            break
        if frame.best != NONE and _is_answered(board, frame):
            return False
        if stack.options[depth, frame.option].point == ANY:
            above.point, above.resets, above.left = ANY, frame.resets - 1, frame.left
            above.need = max(frame.need, frame.least + 1)
            above.shown, above.label, above.least, above.most = NONE, NONE, 0, frame.most
            frame.replies = 0
            return True
        _begin_option(board, stack, depth)
    if board.randomized:
        frame.most = min(frame.most, max(frame.highest, frame.least))
    elif frame.least < frame.need:
        frame.most = min(frame.most, frame.need - 1)
    return False


@inline
def _hear(stack: Stack, depth: int) -> None:
    """Take the answer of the frame above."""
    frame, above = stack.frames[depth], stack.frames[depth + 1]
    if above.label != NONE:
        reply = stack.replies[depth, frame.winner]
        reply.least, reply.most = above.least, above.most
        return
    frame.highest = max(frame.highest, above.most)
    if above.least > frame.least:
        frame.least, frame.best = above.least, frame.option


@kernel
def search(
    board: GameBoard, stack: Stack, memory: Transpositions, root: int, only: int, steps: int
) -> int:
    """Work on the question in the frame `root`, for about so many steps. A later call goes on.

    With `only`, the root has just that option. Its replies stay on the stack.
    """
    counters = stack.counters
    index_entries(memory)
    pause = counters[WORK] + steps
    while True:
        depth = counters[DEPTH]
        frame = stack.frames[depth]
        if is_full(memory):
            return FULL
        if counters[WORK] >= pause:
            return PAUSED
        if depth + 1 == len(stack.frames):
            return TOO_DEEP
        if frame.stage != BEGUN:
            if frame.stage == NEW:
                frame.work = counters[WORK]
                counters[WORK] += 1
                _enter(board, stack, memory, depth, depth == root)
            if depth > root and _is_answered(board, frame):
                if frame.stage != NEW:
                    _leave(board, stack, memory, depth)
                counters[DEPTH] -= 1
                _hear(stack, depth - 1)
                continue
            if depth > root and counters[ROLE] != ALONE and frame.stage != CLEARED:
                return DELEGATED
            list_options(board, stack, depth)
            counters[WORK] += frame.options if frame.point == ANY else 0
            frame.stage, frame.best, frame.highest, frame.replies = BEGUN, NONE, 0, 0
            frame.option = NONE
            frame.last_option = min(frame.options, 1) if board.proper else frame.options
            if depth == root and only != NONE:
                frame.option, frame.last_option = only - 1, only + 1
        if _ask_next(board, stack, depth):
            counters[DEPTH] += 1
            stack.frames[depth + 1].stage = NEW
        elif depth == root:
            return ANSWERED
        else:
            _leave(board, stack, memory, depth)
            counters[DEPTH] -= 1
            _hear(stack, depth - 1)
