"""The positions that have been settled: records of a key and two numbers, and an index to them."""

from typing import NamedTuple

from shatterproof_verify.flat import Words, helper
from shatterproof_verify.minimax.board import FlatGame
from shatterproof_verify.minimax.frames import ANYWHERE, PICKING, POINT

UNKNOWN = -1
PRIME, MULTIPLIER = 4_294_967_291, 805_306_457  # a hash times the second stays below 2^63


class Memory(NamedTuple):
    key: int  # its length
    room: int  # for so many records; a power of 2
    records: Words
    slots: Words  # the index: twice as many, each 0 or the place of a record's two numbers
    stored: Words  # their number


@helper
def is_kept(board: FlatGame, stack: Words, frame: int) -> bool:
    """Each other frame has few replies, or only one way in."""
    if stack[frame + PICKING]:
        return stack[frame + POINT] == ANYWHERE
    return board.on_trajectory == 1 or board.proper == 1


@helper
def _slot(memory: Memory, words: Words, key: int) -> int:
    """The one that has this key, or else the empty one where it belongs."""
    mixed = 0
    for word in range(memory.key):
        mixed = (mixed + words[key + word] % PRIME) * MULTIPLIER % PRIME
    slot = mixed & (2 * memory.room - 1)
    while memory.slots[slot]:
        record, word = memory.slots[slot] - memory.key, 0
        while word < memory.key and memory.records[record + word] == words[key + word]:
            word += 1
        if word == memory.key:
            break
        slot = (slot + 1) & (2 * memory.room - 1)
    return slot


@helper
def recall(memory: Memory, stack: Words, frame: int) -> int:
    """The place of the position's two numbers, or 0."""
    return memory.slots[_slot(memory, stack, frame + POINT)]


@helper
def record(memory: Memory, stack: Words, frame: int) -> int:
    """The same, with a new record if need be. There must be room for one."""
    slot = _slot(memory, stack, frame + POINT)
    if not memory.slots[slot]:
        key = memory.stored[0] * (memory.key + 2)
        for word in range(memory.key):
            memory.records[key + word] = stack[frame + POINT + word]
        memory.slots[slot] = place = key + memory.key
        memory.records[place] = memory.records[place + 1] = UNKNOWN
        memory.stored[0] += 1
    return memory.slots[slot]


def index_records(memory: Memory, first: int, end: int) -> int:
    """Enter these records in a new index."""
    for number in range(first, end):
        key = number * (memory.key + 2)
        memory.slots[_slot(memory, memory.records, key)] = key + memory.key
    return 0
