"""The positions met so far, each under its own key and under that of its canonical form.

The canonical form is the image under the symmetry that gives the examples so far the least sum of
random marks. Any image has the same value, so a tie costs time and never truth. Keys are whole.

Threads share the memory with no lock. An entry is taken atomically, and is complete before a slot
names it. Each bound that is written is true, so a race can only lose a bound or a slot.
"""

from typing import Any

from numba import types

from shatterproof.engines.games.kernels.layout import (
    ANY,
    COST,
    ENTRIES,
    INDEXED,
    KEY,
    LEAST,
    MOST,
    NONE,
    ROLE,
    SCATTER,
    SCOUT,
    Array,
    GameBoard,
    Record,
    Stack,
    Transpositions,
)
from shatterproof.engines.games.kernels.splitting import narrow
from shatterproof.runtime.compiling import inline, operation, peek, poke

LOW_HALF = (1 << 32) - 1
STRIDE = 0x2545F4914F6CDD1D  # any number that looks random


@operation(types.int64, types.Array, types.int64)
def _take_number(builder: Any, data: Any, offset: Any) -> Any:
    return builder.atomic_rmw("add", builder.gep(data, [offset]), offset.type(1), "monotonic")


@operation(types.none, types.Array, types.int64, types.int64)
def _publish(builder: Any, data: Any, offset: Any, value: Any) -> None:
    builder.store_atomic(value, builder.gep(data, [offset]), "release", 8)


@operation(types.int64, types.Array, types.int64)
def _published(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load_atomic(builder.gep(data, [offset]), "acquire", 8)


@inline
def choose_image(board: GameBoard, stack: Stack, depth: int) -> None:
    """Add the last example to the marks, and set `frame.image`."""
    frame, marks = stack.frames[depth], stack.marks[depth]
    count, before = len(marks), stack.marks[max(depth - 1, 0)]
    point_marks = board.point_marks[frame.shown]
    label_marks = board.label_marks[min(frame.shown, len(board.label_marks) - 1), frame.label]
    here, lowest = board.point_marks[frame.point], 1 << 62
    has_example, has_point = frame.label != NONE, frame.point != ANY
    for g in range(count):
        mark = peek(before, g) + peek(point_marks, g) * peek(label_marks, g) * has_example
        poke(marks, g, mark)
        lowest = min(lowest, ((mark + peek(here, g) * has_point) & LOW_HALF) << 24 | g)
    frame.image = lowest & ((1 << 24) - 1)


@inline
def write_key(board: GameBoard, stack: Stack, depth: int, image: int, key: Array) -> None:
    """The state of play, then the space. That of an image is cut out by the renamed examples."""
    frame, space = stack.frames[depth], key[1:]
    source = stack.spaces[0 if image else depth]
    for w in range(len(space)):
        poke(space, w, peek(source, w))
    for earlier in range(1, depth + 1 if image else 0):
        step = stack.frames[earlier]
        if step.label != NONE:
            labels = board.label_images[min(step.shown, len(board.label_images) - 1)]
            shown = board.point_images[step.shown, image]
            narrow(board, space, shown, labels[step.label, image], space)
    for end in range(1, len(space) if board.sorts else 0):
        for w in range(end, 0, -1):
            one, other = peek(space, w - 1), peek(space, w)
            poke(space, w - 1, min(one, other))
            poke(space, w, max(one, other))
    point = ANY if frame.point == ANY else board.point_images[frame.point, image]
    key[0] = point << 40 | frame.resets << 20 | frame.left


@inline
def hash_of(key: Array) -> int:
    code = 0
    for w in range(len(key)):
        mixed = (peek(key, w) + w * STRIDE) * SCATTER
        code += mixed ^ (mixed >> 32) & LOW_HALF
    return code * SCATTER


@inline
def find(memory: Transpositions, key: Array, code: int) -> int:
    """The number of the entry of a key with that hash, or NONE."""
    last = len(memory.slots) - 1
    for step in range(len(memory.slots)):
        held = _published(memory.slots, ((code >> 32) + step) & last)
        if not held:
            break
        if held >> 32 == code >> 32:
            number, differences = (held & LOW_HALF) - 1, 0
            entry = memory.entries[number]
            for w in range(len(key)):
                differences |= peek(entry, KEY + w) ^ peek(key, w)
            if not differences:
                return number  # type: ignore[no-any-return]
    return NONE


@inline
def _index(memory: Transpositions, number: int, code: int) -> None:
    last = len(memory.slots) - 1
    slot = (code >> 32) & last
    while _published(memory.slots, slot):
        slot = (slot + 1) & last
    _publish(memory.slots, slot, code & ~LOW_HALF | number + 1)


@inline
def index_entries(memory: Transpositions) -> None:
    if not memory.counts[INDEXED]:
        for number in range(memory.counts[ENTRIES]):
            _index(memory, number, hash_of(memory.entries[number, KEY:]))
        memory.counts[INDEXED] = True


@inline
def is_full(memory: Transpositions) -> bool:
    return _published(memory.counts, ENTRIES) >= len(memory.entries)  # type: ignore[no-any-return]


@inline
def remember(memory: Transpositions, stack: Stack, frame: Record, cost: int) -> None:
    """Under the stack's first key."""
    if stack.counters[ROLE] == SCOUT:
        return
    key = stack.keys[0]
    code = hash_of(key)
    number = find(memory, key, code)
    if number != NONE:
        entry = memory.entries[number]
        entry[LEAST], entry[MOST] = max(entry[LEAST], frame.least), min(entry[MOST], frame.most)
        entry[COST] += cost
        return
    number = _take_number(memory.counts, ENTRIES)
    if number >= len(memory.entries):
        return
    entry = memory.entries[number]
    entry[LEAST], entry[MOST], entry[COST] = frame.least, frame.most, cost
    for w in range(len(key)):
        poke(entry, KEY + w, peek(key, w))
    _index(memory, number, code)
