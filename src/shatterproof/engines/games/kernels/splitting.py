"""How a point splits a version space, and what a learner can guarantee on each part."""

from shatterproof.engines.games.kernels.layout import (
    ENDLESS,
    NONE,
    UNBOUNDED,
    UNUSED,
    Array,
    Board,
    Record,
    Stack,
)
from shatterproof.runtime.compiling import inline, peek, poke, popcount


@inline
def narrow(board: Board, space: Array, point: int, label: int, part: Array) -> None:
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
def has_spare_errors(board: Board, space: Array) -> bool:
    words, spare = board.gives.shape[2], 0
    for w in range(words if board.levels > 1 else 0):
        spare |= peek(space, words + w)
    return spare != 0


@inline
def agreed_label(board: Board, space: Array, point: int) -> int:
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
def _volume_bound(board: Board, at_least: Array) -> int:
    """Berlekamp's bound, given how many rules may err k more times or more."""
    for rounds in range(1, len(board.binomials)):
        volume = 0
        for level in range(board.levels):
            volume += peek(at_least, level) * board.binomials[rounds, level]
        if volume < 1 << rounds:
            return (rounds - 1) * board.stake
    return UNBOUNDED


@inline
def split(board: Board, stack: Stack, space: Array, point: int) -> None:
    """Fill `stack.parts` and `stack.widths`."""
    words, erring = board.gives.shape[2], board.levels > 1
    for factor in range(len(board.radices)):
        parts, width = stack.parts[factor], 0
        first, last = board.firsts[factor], board.firsts[factor + 1]
        for value in range(board.radices[factor]):
            right, count = board.gives[point, value], 0
            for level in range(board.levels if erring else 0):
                at, spends, kept = level * words, level + 1 < board.levels, 0
                for w in range(words):
                    wrong = peek(space, at + words + w) if spends else 0
                    kept += popcount(peek(space, at + w) & peek(right, w) | wrong)
                poke(stack.counts, level, kept)
                count += kept
            for w in range(first, first if erring else last):
                count += popcount(peek(space, w) & peek(right, w))
            if not count:
                continue
            if erring and not len(board.members):
                ceiling = _volume_bound(board, stack.counts)
            else:
                ceiling = board.ceilings[factor, count]
            place = width
            while place and (parts[place - 1].ceiling, parts[place - 1].count) < (ceiling, count):
                parts[place] = parts[place - 1]
                place -= 1
            part = parts[place]
            part.value, part.count, part.ceiling = value, count, ceiling
            width += 1
        stack.widths[factor] = width


@inline
def add_replies(board: Board, stack: Stack, depth: int, option: Record) -> None:
    """Every answer at the option's point. The first has the largest part of each factor."""
    frame, replies, space = stack.frames[depth], stack.replies[depth], stack.spaces[depth]
    split(board, stack, space, option.point)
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
    for r in range(first, first + count):
        reply = replies[r]
        reply.point, reply.least, reply.used = option.point, 0, UNUSED
        reply.stays = reply.label == agreed
        if limited:
            reply.most = min(reply.most, rounds * board.stake)
