"""The version spaces of the 0/1 threshold networks, in the short form of docs/proofs/search.md.

Each row has a set of the columns that it is still allowed to read. A word holds the sets of four
rows, each in a *lane* of 12 bits. The bit above a lane is its *flag*, which says yes or no of that
row. So one operation on a word treats four rows.
"""

from typing import NamedTuple

from shatterproof_verify.evolution.rules import NONE, LineOfPlay, held_off
from shatterproof_verify.flat import Words, bit_length, helper, popcount

MAX_NODES, WORDS = 12, 3
LANE = (1 << MAX_NODES) - 1
EACH = 1 | 1 << 13 | 1 << 26 | 1 << 39  # a set times this is that set in each lane
FLAGS = EACH << MAX_NODES
COPIES = 1 | 1 << 12 | 1 << 24 | 1 << 36  # four bits times this have bit i at the foot of lane i


class Rows(NamedTuple):
    n: int  # 0 if the class is held as masks
    allowed: Words  # WORDS for each round
    fired: Words  # likewise: the flags of the nodes that are on
    doubtful: Words  # WORDS of scratch
    live: Words  # for each round: the nodes that some row may read
    sure: Words  # those that every answer has on
    open: Words  # those on which the answers differ
    merged: Words  # the sinks that may be on or off, and are written as off


@helper
def flags_of(nodes: int, word: int) -> int:
    return ((nodes >> 4 * word & 15) * COPIES & EACH) << MAX_NODES


@helper
def nodes_of(flags: int, word: int) -> int:
    return ((flags >> 12 | flags >> 24 | flags >> 36 | flags >> 48) & 15) << 4 * word


@helper
def lanes_of(flags: int) -> int:
    return flags - (flags >> MAX_NODES)


@helper
def not_empty(sets: int) -> int:
    """The flags of the lanes that hold something, since only those carry."""
    return (sets + LANE * EACH) & FLAGS


@helper
def union_of(sets: int) -> int:
    halves = sets | sets >> 26
    return (halves | halves >> 13) & LANE


@helper
def narrow(rows: Rows, line: LineOfPlay, t: int) -> None:
    """Work out the rows of round t. One that stayed off reads no node that was on."""
    x, y, merged, read = line.stream[t - 1], line.stream[t], rows.merged[t - 1], 0
    for word in range(WORDS):
        lost = x * EACH & ~lanes_of(flags_of(y | merged, word))
        allowed = rows.allowed[(t - 1) * WORDS + word] & ~lost
        rows.allowed[t * WORDS + word], rows.fired[t * WORDS + word] = allowed, flags_of(y, word)
        read |= allowed
    rows.live[t] = union_of(read)


@helper
def readers(rows: Rows, t: int, nodes: int) -> int:
    """The rows that are allowed to read one of the nodes."""
    found = 0
    for word in range(WORDS):
        found |= nodes_of(not_empty(rows.allowed[t * WORDS + word] & nodes * EACH), word)
    return found


@helper
def demand(rows: Rows, line: LineOfPlay, t: int, s: int, word: int) -> int:
    """Each row that fired on x_s reads one of these columns."""
    return rows.allowed[t * WORDS + word] & line.stream[s] * EACH


@helper
def is_union(line: LineOfPlay, t: int, live: int) -> bool:
    """Rule 11: on the live nodes, the state is a union of earlier ones."""
    x, union = line.stream[t], 0
    outside = live & ~x
    for s in range(t):
        union |= 0 if line.stream[s] & outside else line.stream[s]
    return x & live & ~union == 0


@helper
def reachable_nodes(rows: Rows, line: LineOfPlay, t: int) -> int:
    nodes = line.stream[t] | readers(rows, t, line.stream[t])
    while True:
        more = readers(rows, t, nodes) & ~nodes
        if more == 0:
            return nodes
        nodes |= more


@helper
def spare_columns(rows: Rows, line: LineOfPlay, t: int, reachable: int, on_for_ever: int) -> int:
    """The bound of rule 12."""
    bound = 0
    for word in range(WORDS):
        losing = FLAGS & ~flags_of(on_for_ever, word)
        bound += popcount(rows.allowed[t * WORDS + word] & reachable * EACH & lanes_of(losing))
        taken = (LANE & ~reachable) * EACH
        for s in range(t):
            columns = demand(rows, line, t, s, word)
            chosen = losing & rows.fired[(s + 1) * WORDS + word] & ~not_empty(columns & taken)
            taken |= columns & lanes_of(chosen)
            bound -= popcount(chosen)
    return bound


@helper
def find_doubtful(rows: Rows, line: LineOfPlay, t: int) -> None:
    """The allowed columns that are not the only one of a demand."""
    for word in range(WORDS):
        doubtful = rows.allowed[t * WORDS + word]
        for s in range(t):
            columns = demand(rows, line, t, s, word)
            but_the_lowest = columns & ((columns | FLAGS) - EACH)
            single = rows.fired[(s + 1) * WORDS + word] & ~not_empty(but_the_lowest)
            doubtful &= ~(columns & lanes_of(single))
        rows.doubtful[word] = doubtful


@helper
def growth_is_safe(rows: Rows, line: LineOfPlay, t: int, reachable: int, earliest: int) -> bool:
    """Rule 13, for each state from round `earliest` on that x_t contains."""
    find_doubtful(rows, line, t)
    x, later, is_safe = line.stream[t], 0, False
    for s in range(t - 1, earliest - 1, -1):
        doubted = 0
        for word in range(WORDS):
            doubted |= rows.doubtful[word] & ~lanes_of(rows.fired[(s + 1) * WORDS + word])
        nodes = union_of(doubted) & reachable & ~line.stream[s]
        bound = later + popcount(nodes & ~x) + (nodes & x != 0)
        is_safe |= (line.stream[s] & rows.live[t] & ~x == 0) & (bound <= line.spare[t])
        later += popcount(nodes)
    return is_safe


@helper
def is_safe(rows: Rows, line: LineOfPlay, t: int) -> bool:
    """Whether the favourite makes no more mistakes than are allowed. If not, the rows are set."""
    if t > 0:
        # The nodes that were live a round ago settle most lines, with no need to narrow.
        if is_union(line, t, rows.live[t - 1]):
            return True
        narrow(rows, line, t)
        if rows.live[t] != rows.live[t - 1] and is_union(line, t, rows.live[t]):
            return True
    outside, on_for_ever, earliest, since = rows.live[t] & ~line.stream[t], 0, t, LANE
    for s in range(t - 1, -1, -1):
        since &= line.stream[s + 1]
        is_contained = line.stream[s] & outside == 0
        on_for_ever |= since if is_contained else 0
        earliest = s if is_contained else earliest
    reachable = reachable_nodes(rows, line, t)
    if spare_columns(rows, line, t, reachable, on_for_ever) <= line.spare[t]:
        return True
    return earliest < t and growth_is_safe(rows, line, t, reachable, earliest)


@helper
def divide(rows: Rows, line: LineOfPlay, t: int, may_merge: bool) -> None:
    """Find the answers of round t, and stand at the first. The favourite is the greatest."""
    x, sure = line.stream[t], 0
    for word in range(WORDS):
        flags = 0
        for s in range(t):
            elsewhere = demand(rows, line, t, s, word) & ~(x * EACH)
            flags |= rows.fired[(s + 1) * WORDS + word] & ~not_empty(elsewhere)
        sure |= nodes_of(flags, word)
    greatest = readers(rows, t, x)
    merged = greatest & ~sure & ~rows.live[t] if may_merge else 0
    rows.sure[t], rows.open[t], rows.merged[t] = sure, greatest & ~sure & ~merged, merged
    line.stream[t + 1], line.prediction[t], line.forks[t] = sure, greatest, int(greatest != sure)


@helper
def unmerge(rows: Rows, line: LineOfPlay, t: int) -> int:
    """Begin again the first round before t that merged answers. Return it, or NONE."""
    for s in range(t):
        if rows.merged[s]:
            rows.open[s], rows.merged[s] = rows.open[s] | rows.merged[s], 0
            line.stream[s + 1] = rows.sure[s]
            return s
    return NONE


@helper
def is_answer(rows: Rows, t: int, y: int) -> bool:
    return y & ~rows.open[t] == rows.sure[t]


@helper
def next_answer(rows: Rows, line: LineOfPlay, t: int) -> bool:
    """Count upward over the open nodes, the last one fastest. Return False after the end."""
    y = line.stream[t + 1]
    waiting = rows.open[t] & ~y & ~held_off(line.twins[t], y)
    if waiting == 0:
        return False
    node = 1 << (bit_length(waiting) - 1)
    line.stream[t + 1] = rows.sure[t] | (y & (node - 1)) | node
    return True
