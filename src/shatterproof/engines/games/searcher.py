"""Puts questions to the kernel, and gives it memory."""

from operator import itemgetter
from typing import NamedTuple

import numpy as np

from shatterproof.engines.games.kernels import layout
from shatterproof.engines.games.kernels.layout import (
    NONE,
    Array,
    Board,
    Memory,
    Option,
    Reply,
    Stack,
)
from shatterproof.engines.games.kernels.search import search
from shatterproof_model.errors import TooLarge
from shatterproof_model.terms import Poll

FIRST_BYTES, MEMORY_BYTES, STACK_BYTES = 1 << 20, 1 << 30, 1 << 28
FIRST_DEPTH, CANONICAL_DEPTH = 64, 24
FIRST_CREDIT = 20_000  # steps that canonical forms may waste at each depth
WORDS_PER_POLL = 1 << 14


class Question(NamedTuple):
    """The first fields of a frame."""

    point: int
    resets: int
    left: int
    need: int
    shown: int
    label: int
    most: int


class Answer(NamedTuple):
    least: int
    most: int
    best: int  # the option that gives `least`
    waits: bool


FIELDS = layout.FRAME.names or ()
ANSWER_FIELDS = itemgetter(*map(FIELDS.index, Answer._fields))


class Searcher:
    """A question at some depth is about what follows the last one at the depth before."""

    def __init__(self, board: Board, everything: Array, poll: Poll) -> None:
        self.board, self.poll = board, poll
        (points, values, _), factors = board.gives.shape, len(board.radices)
        words, symmetries = len(everything), board.point_images.shape[1]
        replies = len(board.digits) * (points if len(board.members) else 1)
        reach, stamps = CANONICAL_DEPTH * (symmetries > 1), 2 << points.bit_length()
        self.stack = Stack(
            frames=np.zeros(1, layout.FRAME),
            spaces=everything[None].copy(),
            options=np.zeros((1, points + 2), layout.OPTION),
            replies=np.zeros((1, replies), layout.REPLY),
            marks=np.zeros((reach, symmetries), np.uint32),
            credit=np.full(reach, FIRST_CREDIT),
            parts=np.zeros((factors, values), layout.PART),
            widths=np.zeros(factors, np.int64),
            counts=np.zeros(board.levels, np.int64),
            stamps=np.zeros(stamps, np.int64),
            stamped=np.zeros(stamps, np.int64),
            keys=np.zeros((2, 1 + words), np.int64),
            counters=np.zeros(layout.COUNTERS, np.int64),
        )
        self.stack.counters[layout.REACH] = reach
        self.memory = Memory(np.zeros((0, layout.KEY + 1 + words), np.int64), np.zeros(1, np.int64))
        self.steps = max(16, WORDS_PER_POLL // words)
        self.unasked = (0,) * (len(FIELDS) - len(Question._fields))
        self.forgotten = 0

    @property
    def sample_call(self) -> tuple[object, ...]:
        return search, self.board, self.stack, self.memory, 0, 0, 0

    @property
    def positions(self) -> int:
        return self.forgotten + int(self.stack.counters[layout.ENTRIES])

    def ask(self, depth: int, question: Question, only: int = NONE) -> Answer:
        self.stack.frames[depth] = question + self.unasked
        self.stack.counters[layout.DEPTH] = depth
        while status := search(self.board, self.stack, self.memory, depth, only, self.steps):
            self.poll()
            if status == layout.FULL:
                self._make_room()
            elif status == layout.TOO_DEEP:
                self._deepen()
        return Answer._make(ANSWER_FIELDS(self.stack.frames.item(depth)))

    def options(self, depth: int) -> list[Option]:
        """Those of the last question at that depth."""
        count = self.stack.frames[depth]["options"]
        return list(map(Option._make, self.stack.options[depth, :count].tolist()))

    def replies(self, depth: int) -> list[Reply]:
        """Those of the last option that was tried there."""
        count = self.stack.frames[depth]["replies"]
        return list(map(Reply._make, self.stack.replies[depth, :count].tolist()))

    def _deepen(self) -> None:
        rows = {name: getattr(self.stack, name) for name in Stack._fields[:4]}
        depth, row_bytes = len(self.stack.frames), sum(row[0].nbytes for row in rows.values())
        deeper = min(max(2 * depth, FIRST_DEPTH), STACK_BYTES // row_bytes)
        if deeper <= depth:
            raise TooLarge("the game's lines of play are too long to keep in memory")
        self.stack = self.stack._replace(**{k: _longer(row, deeper) for k, row in rows.items()})

    def _make_room(self) -> None:
        """Grow or, at the limit, forget the half of the positions that cost least to settle."""
        counters, entries = self.stack.counters, self.memory.entries
        self.memory = Memory(entries[:0].copy(), np.zeros(1, np.int64))
        entry_bytes, count = entries.shape[1] * entries.itemsize, int(counters[layout.ENTRIES])
        wanted = max(2 * len(entries) * entry_bytes, FIRST_BYTES)
        size = max(8, min(wanted, MEMORY_BYTES) // entry_bytes)
        if size > len(entries):
            entries = _longer(entries, size)
        else:
            kept = np.sort(np.argsort(entries[:count, layout.COST], kind="stable")[count // 2 :])
            entries[: len(kept)] = entries[kept]
            self.forgotten += count - len(kept)
            counters[layout.ENTRIES] = len(kept)
        counters[layout.INDEXED] = 0
        self.memory = Memory(entries, np.zeros(1 << (3 * size // 2).bit_length(), np.int64))


def _longer(rows: Array, count: int) -> Array:
    longer = np.zeros((count, *rows.shape[1:]), rows.dtype)
    longer[: len(rows)] = rows
    return longer
