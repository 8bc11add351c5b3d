"""How a point splits a version space, and what a learner can guarantee on each part."""

from shatterproof.engines.games.kernels.layout import (
    ENDLESS,
    NONE,
    UNBOUNDED,
    UNUSED,
    Array,
    GameBoard,
    Record,
    Stack,
)
from shatterproof.runtime.compiling import inline, peek, poke, popcount, trailing_zeros

LEVEL_BITS = 10  # of an entry of `stack.listed`


@inline
def narrow(board: GameBoard, space: Array, point: int, label: int, part: Array) -> None:
    """Write what is left of `space` after an example to `part`, which may be the same row."""
    words = board.gives.shape[2]
    for factor in range(len(board.radices)):
        right = board.gives[point, board.digits[label, factor]]
        for level in range(board.levels):
            at, spends = level * words, level + 1 < board.levels
            for w in range(board.firsts[factor], board.firsts[factor + 1]):
                wrong = peek(space, at + words + w) if spends else 0
                poke(part, at + w, peek(space, at + w) & peek(right, w) | wrong)


@inline
def has_spare_errors(board: GameBoard, space: Array) -> bool:
    words, spare = board.gives.shape[2], 0
    for w in range(words if board.levels > 1 else 0):
        spare |= peek(space, words + w)
    return spare != 0


@inline
def agreed_label(board: GameBoard, space: Array, point: int) -> int:
    """The label that every rule left gives there, or NONE."""
    label = 0
    for factor in range(len(board.radices)):
        first, value = board.firsts[factor], 0
        while not space[first]:
            first += 1
        while not space[first] & board.gives[point, value, first]:
            value += 1
        right = board.gives[point, value]
        for w in range(first, board.firsts[factor + 1]):
            if peek(space, w) & ~peek(right, w):
                return NONE
        label += value * board.strides[factor]
    return label


@inline
def _with_just(board: GameBoard, space: Array, level: int, w: int) -> int:
    """A word of the rules that have just so many spare errors."""
    words = board.gives.shape[2]
    more = peek(space, (level + 1) * words + w) if level + 1 < board.levels else 0
    return peek(space, level * words + w) & ~more  # type: ignore[no-any-return]


@inline
def list_rules(board: GameBoard, stack: Stack, depth: int) -> None:
    """Where few rules are left in many words, it is quicker to go through them one by one."""
    frame, space, listed = stack.frames[depth], stack.spaces[depth], stack.listed[depth]
    words, size, count = board.gives.shape[2], 0, 0
    for w in range(words if len(listed) else 0):
        size += popcount(peek(space, w))
    for level in range(board.levels if 0 < size <= len(listed) else 0):
        for w in range(words):
            word = _with_just(board, space, level, w)
            while word:
                poke(listed, count, (64 * w + trailing_zeros(word)) << LEVEL_BITS | level)
                word, count = word & word - 1, count + 1
    frame.listed = count


@inline
def listed_label(board: GameBoard, entry: int, point: int) -> int:
    rule = entry >> LEVEL_BITS
    return peek(board.members, rule * len(board.gives) + point)  # type: ignore[no-any-return]


@inline
def _tally(board: GameBoard, stack: Stack, depth: int, point: int, factor: int) -> None:
    """Fill `stack.tallies` and `stack.survivors`."""
    space, listed, tallies = stack.spaces[depth], stack.listed[depth], stack.tallies
    levels, values = board.levels, peek(board.radices, factor)
    first, last = peek(board.firsts, factor), peek(board.firsts, factor + 1)
    if stack.frames[depth].listed:
        for cell in range(values * levels):
            poke(tallies, cell, 0)
        for place in range(stack.frames[depth].listed):
            entry = peek(listed, place)
            cell = listed_label(board, entry, point) * levels + (entry & (1 << LEVEL_BITS) - 1)
            poke(tallies, cell, peek(tallies, cell) + 1)
    elif levels == 1:
        for value in range(values):
            right, count = board.gives[point, value], 0
            for w in range(first, last):
                count += popcount(peek(space, w) & peek(right, w))
            poke(tallies, value, count)
    else:
        for value in range(values):
            right = board.gives[point, value]
            for level in range(levels):
                count = 0
                for w in range(first, last):
                    count += popcount(_with_just(board, space, level, w) & peek(right, w))
                poke(tallies, value * levels + level, count)
    survivors = 0
    for level in range(levels - 1, 0, -1):
        for value in range(values):
            survivors += peek(tallies, value * levels + level)
        poke(stack.survivors, level - 1, survivors)


@inline
def _suspects(board: GameBoard, stack: Stack, value: int, level: int) -> int:
    """How many rules may err so many more times or more, after that value."""
    right: int = peek(stack.tallies, value * board.levels + level)
    return right + peek(stack.survivors, level)  # type: ignore[no-any-return]


@inline
def _volume_bound(board: GameBoard, stack: Stack, value: int, most: int) -> int:
    """Berlekamp's bound after that value, unless it is above `most`."""
    for rounds in range(-(-most // board.stake), 0, -1):
        volume = 0
        for level in range(board.levels):
            volume += _suspects(board, stack, value, level) * board.binomials[rounds, level]
        if volume >= 1 << rounds:
            return rounds * board.stake
    return 0


@inline
def split(board: GameBoard, stack: Stack, depth: int, point: int) -> None:
    """Fill `stack.parts` and `stack.widths`."""
    for factor in range(len(board.radices)):
        _tally(board, stack, depth, point, factor)
        parts, width = stack.parts[factor], 0
        for value in range(board.radices[factor]):
            count = peek(stack.tallies, value)
            if board.levels > 1:
                count = 0
                for level in range(board.levels):
                    count += _suspects(board, stack, value, level)
            if not count:
                continue
            if board.levels > 1 and not board.proper:
                ceiling = _volume_bound(board, stack, value, stack.frames[depth].most)
            else:
                ceiling = board.ceilings[count]
            place = width
            while place and (parts[place - 1].ceiling, parts[place - 1].count) < (ceiling, count):
                parts[place] = parts[place - 1]
                place -= 1
            part = parts[place]
            part.value, part.count, part.ceiling = value, count, ceiling
            width += 1
        stack.widths[factor] = width


@inline
def add_replies(board: GameBoard, stack: Stack, depth: int, option: Record) -> None:
    """Every answer at the option's point. The first has the largest part of each factor."""
    frame, replies, space = stack.frames[depth], stack.replies[depth], stack.spaces[depth]
    split(board, stack, depth, option.point)
    first, count = frame.replies, 1
    replies[first].label = replies[first].most = 0
    for factor in range(len(board.radices)):
        for place in range(stack.widths[factor] - 1, -1, -1):
            part = stack.parts[factor, place]
            label, at = part.value * board.strides[factor], first + place * count
            for r in range(count):
                replies[at + r].label = replies[first + r].label + label
                replies[at + r].most = replies[first + r].most + part.ceiling
        count *= stack.widths[factor]
    frame.replies += count
    agreed = agreed_label(board, space, option.point) if frame.spare else NONE
    rounds = frame.left - option.delay - 1
    limited = frame.left != ENDLESS and rounds < UNBOUNDED // board.stake
    most = min(frame.most, rounds * board.stake) if limited else frame.most
    for r in range(first, first + count):
        reply = replies[r]
        reply.point, reply.least, reply.used = option.point, 0, UNUSED
        reply.stays = reply.label == agreed
        reply.most = min(reply.most, most)
