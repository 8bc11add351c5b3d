"""The exact measures of many small classes. A version space is a bit mask of rows.

parts[x, y] is the mask of the functions that map x to y.
"""

from typing import Any

from shatterproof.engines.all_classes.kernels.kinds import KINDS, UNIT, UNKNOWN
from shatterproof.runtime.compiling import (
    inline,
    is_raised,
    kernel,
    leading_zeros,
    popcount,
    trailing_zeros,
)

SIZE, K, C, M, SOFT_C, L, RL, SD, DS, N, SOFT_DS = range(len(KINDS))
SPREAD = 0x1E3779B97F4A7C15
SPACE, POINT, ROUNDS, CHILDREN, VALUE, OPTIONS = range(6)  # the rows of `work`


@inline
def _fork(work: Any, count: int, mixed: int) -> Any:
    """The value of a guess between the answers in OPTIONS, of which so many may be `mixed`."""
    for i in range(1, count):
        value = work[OPTIONS, i]
        while i and work[OPTIONS, i - 1] < value:
            work[OPTIONS, i] = work[OPTIONS, i - 1]
            i -= 1
        work[OPTIONS, i] = value
    total, used = work[OPTIONS, 0], 1
    if work[OPTIONS, count - 1] == UNKNOWN:
        return UNKNOWN
    if mixed == 1:
        return max(total, work[OPTIONS, 1] + UNIT)
    while used < min(count, mixed) and (work[OPTIONS, used] + UNIT) * used > total:
        total += work[OPTIONS, used] + UNIT
        used += 1
    return UNKNOWN if total % used else total // used


@inline
def _from_start(
    rows: Any, parts: Any, space: int, start: int, horizon: int, mixed: int, work: Any
) -> Any:
    """List the tree of forks from its root, and then value it from its leaves."""
    work[SPACE, 0], work[POINT, 0], work[ROUNDS, 0] = space, start, horizon
    node, nodes = 0, 1
    while node < nodes:
        space, x, rounds = work[SPACE, node], work[POINT, node], work[ROUNDS, node]
        work[CHILDREN, node] = nodes
        node += 1
        # After a round without a fork for each state, the stream is on a cycle.
        for waited in range(min(rounds, rows.shape[1]) if space & (space - 1) else 0):
            y = rows[trailing_zeros(space), x]
            if space & ~parts[x, y]:
                while space:
                    y = rows[trailing_zeros(space), x]
                    work[SPACE, nodes], work[POINT, nodes] = space & parts[x, y], y
                    work[ROUNDS, nodes] = rounds - waited - 1
                    space &= ~parts[x, y]
                    nodes += 1
                break
            x = y
    end = nodes
    for node in range(nodes - 1, -1, -1):
        first = work[CHILDREN, node]
        for child in range(first, end):
            work[OPTIONS, child - first] = work[VALUE, child]
        work[VALUE, node] = _fork(work, end - first, mixed) if end > first else 0
        end = first
    return work[VALUE, 0]


@inline
def _trajectory(rows: Any, parts: Any, space: int, kind: int, horizon: int, work: Any) -> Any:
    best, total, points = 0, 0, rows.shape[1]
    mixed = 1 if kind == C else 2 if kind == SOFT_C else points
    for start in range(points):
        value = _from_start(rows, parts, space, start, horizon, mixed, work)
        if value == UNKNOWN:
            return UNKNOWN
        best, total = max(best, value), total + value // points
        if kind == C and best == _halvings(space):
            break
    return best + total // 2 if kind == SOFT_C else best


@inline
def _halvings(space: int) -> Any:
    return (63 - leading_zeros(popcount(space))) * UNIT


@inline
def _slot(memo: Any, stamp: int, space: int) -> Any:
    """Where the space is or belongs. An entry with another stamp is free."""
    slot = (space * SPREAD >> 40) & (len(memo) - 1)
    while memo[slot, 0] == stamp and memo[slot, 1] != space:
        slot = (slot + 1) & (len(memo) - 1)
    return slot


@inline
def _by_points(
    rows: Any, parts: Any, space: int, kind: int, work: Any, memo: Any, stamp: int
) -> Any:
    """The games in which a player picks each point: the adversary, or for SD the learner."""
    top, stored = 0, 0
    work[SPACE, 0], work[POINT, 0], work[VALUE, 0] = space, 0, 0
    while top >= 0:
        space, x, best = work[SPACE, top], work[POINT, top], work[VALUE, top]
        if x == rows.shape[1] or best == (UNIT if kind == SD else _halvings(space)):
            slot = _slot(memo, stamp, space)
            memo[slot, 0], memo[slot, 1], memo[slot, 2] = stamp, space, best
            top, stored = top - 1, stored + 1
            if 2 * stored > len(memo):
                return UNKNOWN
            continue
        rest, count = space, 0
        while rest:
            part = space & parts[x, rows[trailing_zeros(rest), x]]
            if part == space:
                rest = 0
                break
            if popcount(part) <= (2 if kind == RL else 3):
                value = 0 if popcount(part) == 1 else UNIT // 2 if kind == RL else UNIT
            else:
                slot = _slot(memo, stamp, part)
                if memo[slot, 0] != stamp:
                    top += 1
                    work[SPACE, top], work[POINT, top], work[VALUE, top] = part, 0, 0
                    break
                value = memo[slot, 2]
            work[OPTIONS, count] = value
            rest, count = rest & ~part, count + 1
        if rest:
            continue  # this point is taken up again once the part has its value
        work[POINT, top] += 1
        if count:
            value = _fork(work, count, count if kind == RL else 1)
            if value == UNKNOWN:
                return UNKNOWN
            work[VALUE, top] = min(best, value) if kind == SD and best else max(best, value)
    return work[VALUE, 0]


@inline
def _agreeing(rows: Any, parts: Any, f: int, chosen: int, space: int) -> int:
    while chosen:
        x = trailing_zeros(chosen)
        space &= parts[x, rows[f, x]]
        chosen &= chosen - 1
    return space


@inline
def _pseudo_cube(rows: Any, parts: Any, space: int, chosen: int) -> int:
    before = 0
    while space != before:
        before = space
        for f in range(len(rows)):
            rest = chosen if space >> f & 1 else 0
            while rest:
                x = trailing_zeros(rest)
                rest &= rest - 1
                if not _agreeing(rows, parts, f, chosen ^ 1 << x, space & ~parts[x, rows[f, x]]):
                    space, rest = space & ~(1 << f), 0
    return space


@inline
def _has_cube(rows: Any, parts: Any, space: int, chosen: int) -> bool:
    """Whether two functions differ on all the chosen points, and every mixture of them occurs."""
    for f in range(len(rows)):
        apart = space & ((1 << f) - 1)
        for x in range(rows.shape[1]):
            apart &= ~parts[x, rows[f, x]] if chosen >> x & 1 else -1
        while apart:
            g, mix = trailing_zeros(apart), chosen
            apart &= apart - 1
            while mix and _agreeing(
                rows, parts, g, chosen ^ mix, _agreeing(rows, parts, f, mix, space)
            ):
                mix = (mix - 1) & chosen
            if not mix:
                return True
    return False


@inline
def _shattered(rows: Any, parts: Any, space: int, kind: int) -> Any:
    """A subset of a shattered set is shattered, so the first size that fails is the end."""
    found = evidence = 0
    while 2 << found <= popcount(space):
        chosen, members = (2 << found) - 1, 0
        while chosen < 1 << rows.shape[1] and (kind == SOFT_DS or not members):
            if kind == N:
                members += _has_cube(rows, parts, space, chosen)
            else:
                members += popcount(_pseudo_cube(rows, parts, space, chosen))
            carried = chosen + (chosen & -chosen)  # on to the next mask with as many bits
            chosen = carried | (chosen ^ carried) >> (trailing_zeros(chosen) + 2)
        if not members:
            break
        found, evidence = found + 1, members
    if kind == SOFT_DS and found:
        scale = rows.shape[1] << found
        return found * UNIT - UNIT // (scale + evidence) * scale
    return found * UNIT


@kernel
def evaluate(
    classes: Any, asks: Any, parts: Any, work: Any, memo: Any, stamp: int, out: Any, stop: Any
) -> None:
    """out[c, a] is class c's value for asks[a], a kind and a horizon. A repeated row counts once.

    The stamps after `stamp`, one for each entry of `out`, must be new to `memo`.
    """
    points, labels = parts.shape
    for c in range(len(classes)):
        if is_raised(stop):
            return
        rows, space, widest = classes[c], 0, 0
        for x in range(points):
            for y in range(labels):
                parts[x, y] = 0
        for f in range(len(rows)):
            twins = space
            for x in range(points):
                twins &= parts[x, rows[f, x]]
                parts[x, rows[f, x]] |= 1 << f
            space |= 0 if twins else 1 << f
        for a in range(len(asks)):
            kind, stamp = asks[a, 0], stamp + 1
            if kind == SIZE:
                out[c, a] = popcount(space) * UNIT
            elif kind == K:
                for x in range(points):
                    images = 0
                    for y in range(labels):
                        images += parts[x, y] != 0
                    widest = max(widest, images)
                out[c, a] = widest * UNIT
            elif kind <= SOFT_C:
                out[c, a] = _trajectory(rows, parts, space, kind, asks[a, 1], work)
            elif kind <= SD:
                out[c, a] = _by_points(rows, parts, space, kind, work, memo, stamp)
            else:
                out[c, a] = _shattered(rows, parts, space, kind)


@kernel
def group(values: Any, slots: Any, firsts: Any, groups: Any) -> int:
    """Number the distinct rows as they first occur, and count them. `slots` starts at zero."""
    count = 0
    for c in range(len(values)):
        slot = 0
        for a in range(values.shape[1]):
            slot = (slot ^ slot >> 29 ^ values[c, a]) * SPREAD
        slot, same = slot >> 36, False
        while not same:
            slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                firsts[count] = c
                slots[slot] = count = count + 1
            same = True
            for a in range(values.shape[1]):
                same &= values[c, a] == values[firsts[slots[slot] - 1], a]
        groups[c] = slots[slot] - 1
    return count
