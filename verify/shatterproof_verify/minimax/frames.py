"""The line of play that is being followed, as a stack of frames in one array.

A frame holds a position, and then a row for each of the adversary's replies there. It is a round
at a point, or else a pick: of any point, or between a jump and staying at its point. A proper
learner's round is at every point at once.
"""

from shatterproof_verify.flat import Words, bit_length, helper, popcount
from shatterproof_verify.minimax.board import FlatGame

# The array begins with its length, the top frame, the work done since the kernel was called, and
# the root's worth as a fraction.
LENGTH, TOP, WORK, ROOT_ABOVE, ROOT_BELOW, ROOT = range(6)

# A frame. From POINT on, it is the key under which the position is remembered.
(
    PARENT,
    TIED,  # bit i is set if swapping the coordinates i and i + 1 fixes the position
    PICKING,
    WAITED,  # the step to it spent no rule, no reset and none of the spare loss
    REPLIES,
    CURSOR,  # the reply that is being followed, or NEW
    SPARE,  # the loss that a deterministic learner may still pay
    MOVE,  # the one that it is trying
    CYCLE,  # against coins: the frame to which waiting leads back, or 0
    WAITING,  # and the reply by which it does
    POINT,
    RESETS,
    LEFT,  # the rounds, or ENDLESS
    SPACE,
) = range(14)
NEW = ANYWHERE = ENDLESS = -1

# A row has an answer or a point, and two numbers. The first begins as how many rules fit it.
LABEL, FIRST, SECOND, ROW = range(4)


@helper
def row(board: FlatGame, frame: int, reply: int) -> int:
    return frame + SPACE + board.nodes * board.span + ROW * reply


@helper
def has_room(board: FlatGame, stack: Words, frame: int) -> bool:
    """For this frame and one more. Before its replies are listed, their rows may hold counts."""
    return frame + 2 * row(board, 0, board.points + board.labels + board.span) <= stack[LENGTH]


@helper
def rules_left(board: FlatGame, stack: Words, at: int) -> int:
    count = 0
    for word in range(at, at + board.width):
        count += popcount(stack[word])
    return count


@helper
def halvings(board: FlatGame, stack: Words, frame: int) -> int:
    """How often, in all, a node's rules can be halved."""
    total = 0
    for node in range(board.nodes):
        total += bit_length(rules_left(board, stack, frame + SPACE + node * board.span)) - 1
    return total


@helper
def fitting(board: FlatGame, stack: Words, rules: int, gives: int, word: int) -> int:
    """A word of the rules that give a value, or that can afford one more error."""
    fit = stack[rules + word] & board.gives[gives + word]
    if word + board.width < board.span:
        fit |= stack[rules + word + board.width]
    return fit


@helper
def giving(board: FlatGame, point: int, node: int, value: int) -> int:
    return ((point * board.nodes + node) * board.values + value) * board.span


@helper
def list_answers(board: FlatGame, stack: Words, frame: int, point: int, rows: int) -> int:
    """Each node takes any value that some rule fits. Return the number of rows written."""
    count = 1
    stack[rows + LABEL], stack[rows + FIRST] = point * board.answers if board.proper else 0, 0
    for node in range(board.nodes):
        rules, before = frame + SPACE + node * board.span, count
        first_value = first_size = 0
        for value in range(board.values):
            gives, size = giving(board, point, node, value), 0
            for word in range(board.span):
                size += popcount(fitting(board, stack, rules, gives, word))
            if size and not first_size:
                first_value, first_size = value, size
            elif size:
                for old in range(rows, rows + ROW * before, ROW):
                    new = rows + ROW * count
                    stack[new + LABEL] = stack[old + LABEL] + value * board.strides[node]
                    stack[new + FIRST] = stack[old + FIRST] + size
                    count += 1
        for old in range(rows, rows + ROW * before, ROW):
            stack[old + LABEL] += first_value * board.strides[node]
            stack[old + FIRST] += first_size
    stack[WORK] += board.nodes * board.values * board.span + count
    return count


@helper
def reach_fork(board: FlatGame, stack: Words, frame: int) -> bool:
    """Pass the rounds with one answer, and list the answers of the next. False if there is none."""
    landmark, steps = ANYWHERE, 0
    while stack[frame + LEFT] and stack[frame + POINT] != landmark:
        if steps & (steps + 1) == 0:  # ever further apart, so that a cycle of any length meets one
            landmark = stack[frame + POINT]
        rows = row(board, frame, 0)
        stack[frame + REPLIES] = list_answers(board, stack, frame, stack[frame + POINT], rows)
        if stack[frame + REPLIES] > 1 or not board.on_trajectory:
            return stack[frame + REPLIES] > 1
        stack[frame + POINT] = stack[rows + LABEL]
        if stack[frame + LEFT] != ENDLESS:
            stack[frame + LEFT] -= 1
        steps += 1
    return False


@helper
def come_round_from(stack: Words, frame: int) -> int:
    """The frame of this very round, if the adversary has only waited since; or else 0."""
    earlier = frame
    while stack[earlier + WAITED]:
        earlier = stack[earlier + PARENT]
        if not stack[earlier + PICKING] and stack[earlier + POINT] == stack[frame + POINT]:
            return earlier
    return 0


@helper
def list_examples(board: FlatGame, stack: Words, frame: int) -> None:
    """Even where all agree, since a proper learner may name a member that is ruled out."""
    count = 0
    for point in range(board.points):
        count += list_answers(board, stack, frame, point, row(board, frame, count))
    stack[frame + REPLIES] = count


@helper
def list_picks(board: FlatGame, stack: Words, frame: int) -> None:
    """Of the points that differ by a swap of twins, one is enough."""
    count = 0
    if stack[frame + POINT] == ANYWHERE:
        for point in range(board.points):
            if not board.point_rises[point] & stack[frame + TIED]:
                stack[row(board, frame, count) + LABEL] = point
                count += 1
        stack[WORK] += board.points
    else:
        stack[row(board, frame, 0) + LABEL] = ANYWHERE
        stack[row(board, frame, 1) + LABEL] = stack[frame + POINT]
        count = 2
    stack[frame + REPLIES] = count


@helper
def descend(board: FlatGame, stack: Words, frame: int, spare: int) -> int:
    """Push the position after the reply at the cursor, and return its frame."""
    reply = stack[row(board, frame, stack[frame + CURSOR]) + LABEL]
    child = row(board, frame, stack[frame + REPLIES])
    stack[child + PARENT], stack[child + CURSOR], stack[child + SPARE] = frame, NEW, spare
    stack[child + RESETS], stack[child + LEFT] = stack[frame + RESETS], stack[frame + LEFT]
    if stack[frame + PICKING]:
        _pick(board, stack, frame, child, reply)
    else:
        point = reply // board.answers if board.proper else stack[frame + POINT]
        answer = reply % board.answers if board.proper else reply
        _answer(board, stack, frame, child, point, stand_in(board, answer, stack[frame + TIED]))
    stack[WORK] += board.nodes * board.span
    return child


@helper
def _pick(board: FlatGame, stack: Words, frame: int, child: int, point: int) -> None:
    for word in range(SPACE, SPACE + board.nodes * board.span):
        stack[child + word] = stack[frame + word]
    stack[child + POINT], stack[child + TIED] = point, stack[frame + TIED]
    stack[child + PICKING] = int(point == ANYWHERE)
    stack[child + WAITED] = stack[frame + WAITED] if point == stack[frame + POINT] else 0
    if point == ANYWHERE:
        stack[child + RESETS] -= 1
    else:
        stack[child + TIED] &= board.point_ties[point]


@helper
def stand_in(board: FlatGame, answer: int, tied: int) -> int:
    """The answer, with the entries of twins in falling order."""
    while board.answer_rises[answer] & tied:
        place = bit_length(board.answer_rises[answer] & tied) - 1
        answer = board.swaps[answer * board.coordinates + place]
    return answer


@helper
def _answer(board: FlatGame, stack: Words, frame: int, child: int, point: int, answer: int) -> None:
    spent = stack[frame + SPARE] - stack[child + SPARE]
    for node in range(board.nodes):
        value, rules = board.digits[answer * board.nodes + node], SPACE + node * board.span
        gives = giving(board, point, node, value)
        for word in range(board.span):
            stack[child + rules + word] = fitting(board, stack, frame + rules, gives, word)
            spent |= stack[child + rules + word] ^ stack[frame + rules + word]
    stack[child + WAITED] = int(spent == 0)
    stack[child + TIED] = stack[frame + TIED] & board.answer_ties[answer]
    stack[child + POINT] = answer if board.on_trajectory else ANYWHERE
    stack[child + PICKING] = int(
        stack[frame + RESETS] > 0 or not (board.on_trajectory or board.proper)
    )
    if stack[child + LEFT] != ENDLESS:
        stack[child + LEFT] -= 1
    if board.alike:
        _sort_nodes(board, stack, child + SPACE)


@helper
def _sort_nodes(board: FlatGame, stack: Words, space: int) -> None:
    span = board.span
    for node in range(1, board.nodes):
        for later in range(space + node * span, space, -span):
            earlier, word = later - span, 0
            while word < span - 1 and stack[earlier + word] == stack[later + word]:
                word += 1
            if stack[earlier + word] <= stack[later + word]:
                break
            for word in range(span):
                kept = stack[earlier + word]
                stack[earlier + word], stack[later + word] = stack[later + word], kept
