"""Puts questions to the kernel, on a stack of its own."""

import copy
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from shatterproof.engines.games.kernels import layout
from shatterproof.engines.games.kernels.layout import (
    NONE,
    Array,
    GameBoard,
    NextRound,
    Reply,
    Stack,
)
from shatterproof.engines.games.kernels.search import search
from shatterproof.engines.games.store import Store, longer
from shatterproof_model.errors import TooLarge
from shatterproof_model.terms import Poll

STACK_BYTES = 1 << 28
FIRST_DEPTH, CANONICAL_DEPTH = 64, 24
FIRST_CREDIT = 20_000  # steps that canonical forms may waste at each depth
WORDS_PER_POLL = 1 << 15
FEW_WORDS = 8  # a point's masks of so many words split a space as quickly as any list of rules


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


Path = tuple[Question, ...]  # the open questions, from the first round on

FIELDS = layout.FRAME.names or ()
ANSWER_FIELDS = itemgetter(*map(FIELDS.index, Answer._fields))
UNASKED = (0,) * (len(FIELDS) - len(Question._fields))


class Searcher:
    """A question at some depth is about what follows the last one at the depth before."""

    def __init__(self, board: GameBoard, everything: Array, store: Store, poll: Poll) -> None:
        self.board, self.store, self.poll = board, store, poll
        (points, values, _), factors = board.gives.shape, len(board.radices)
        words, symmetries = len(everything), board.point_images.shape[1]
        replies = len(board.digits) * (points if board.proper else 1)
        reach, stamps = CANONICAL_DEPTH * (symmetries > 1), 2 << points.bit_length()
        few_rules = min(values * words // 2, len(board.members)) * (values * words > FEW_WORDS)
        self.stack = Stack(
            frames=np.zeros(1, layout.FRAME),
            spaces=everything[None].copy(),
            options=np.zeros((1, points + 2), layout.OPTION),
            replies=np.zeros((1, replies), layout.REPLY),
            listed=np.zeros((1, few_rules), np.int64),
            marks=np.zeros((reach, symmetries), np.uint32),
            credit=np.full(reach, FIRST_CREDIT),
            parts=np.zeros((factors, values), layout.PART),
            widths=np.zeros(factors, np.int64),
            tallies=np.zeros((values, board.levels), np.int64),
            survivors=np.zeros(board.levels, np.int64),
            stamps=np.zeros(stamps, np.int64),
            stamped=np.zeros(stamps, np.int64),
            keys=np.zeros((2, 1 + words), np.int64),
            counters=np.zeros(layout.COUNTERS, np.int64),
        )
        self.stack.counters[layout.REACH] = reach
        self.steps = max(16, WORDS_PER_POLL // words)

    @property
    def sample_call(self) -> tuple[object, ...]:
        return search, self.board, self.stack, self.store.memory, 0, 0, 0

    @property
    def work(self) -> int:
        return int(self.stack.counters[layout.WORK])

    def ask(self, depth: int, question: Question, only: int = NONE) -> Answer:
        self.pose(depth, question)
        while self.go_on(depth, self.steps, only) != layout.ANSWERED:
            self.poll()
        return self.answer(depth)

    def attempt(self, path: Path, budget: int) -> Answer | None:
        """The answer to the last question, unless that takes more work."""
        for depth, question in enumerate(path):
            self.pose(depth, question)
            status = self.go_on(depth, 1)
        last_step = self.work + budget
        while status != layout.ANSWERED:
            self.poll()
            if self.work >= last_step:
                return None
            status = self.go_on(depth, min(self.steps, budget))
        return self.answer(depth)

    def pose(self, depth: int, question: Question, role: int = layout.ALONE) -> None:
        self.stack.frames[depth] = question + UNASKED
        self.stack.counters[layout.DEPTH], self.stack.counters[layout.ROLE] = depth, role

    def go_on(self, root: int, steps: int, only: int = NONE) -> int:
        """Until the question at the root is ANSWERED or PAUSED, or another is DELEGATED."""
        while True:
            status = self.store.search(self.board, self.stack, root, only, steps)
            if status == layout.FULL:
                self.store.make_room(self.board, self.stack, self.poll)
            elif status == layout.TOO_DEEP:
                self._deepen()
            else:
                return status

    def answer(self, depth: int) -> Answer:
        return Answer._make(ANSWER_FIELDS(self.stack.frames.item(depth)))

    def delegated(self) -> tuple[bytes, Path]:
        """The canonical form of the position that was just delegated, and the way to it."""
        stack, fields = self.stack, len(Question._fields)
        frames = stack.frames[: stack.counters[layout.DEPTH] + 1]
        key = stack.keys[1 if frames[-1]["image"] else 0]
        return key.tobytes(), tuple(Question._make(frame[:fields]) for frame in frames.tolist())

    @property
    def has_heard(self) -> bool:
        """Whether that position has had bounds already."""
        return bool(self.stack.frames[self.stack.counters[layout.DEPTH]]["stage"] == layout.HEARD)

    def hear(self, least: int, most: int, is_final: bool, work: int) -> None:
        """Bounds on that position. If they are final and do not answer, it is searched here."""
        frame = self.stack.frames[self.stack.counters[layout.DEPTH]]
        frame["least"], frame["most"] = max(frame["least"], least), min(frame["most"], most)
        frame["stage"] = layout.CLEARED if is_final else layout.HEARD
        self.stack.counters[layout.WORK] += work

    def look_ahead(self) -> Iterator[tuple[bytes, Path]]:
        """What would be delegated from now on if, as is usual, no such need could be forced."""
        scout, rows = copy.copy(self), self.stack.counters[layout.DEPTH] + 2
        arrays = [array[:rows] for array in self.stack[:7]] + list(self.stack[7:])
        scout.stack = Stack._make(array.copy() for array in arrays)
        scout.stack.counters[layout.ROLE] = layout.SCOUT

        def guesses(need: int) -> Iterator[tuple[bytes, Path]]:
            while True:
                scout.hear(0, need - 1, True, 0)
                if scout.go_on(0, 1 << 30) != layout.DELEGATED:
                    return
                key, path = scout.delegated()
                yield key, path
                need = path[-1].need

        return guesses(scout.delegated()[1][-1].need)

    def options(self, depth: int) -> list[NextRound]:
        """Those of the last question at that depth."""
        count = self.stack.frames[depth]["options"]
        return list(map(NextRound._make, self.stack.options[depth, :count].tolist()))

    def replies(self, depth: int) -> list[Reply]:
        """Those of the last option that was tried there."""
        count = self.stack.frames[depth]["replies"]
        return list(map(Reply._make, self.stack.replies[depth, :count].tolist()))

    def _deepen(self) -> None:
        rows = {name: getattr(self.stack, name) for name in Stack._fields[:5]}
        depth, row_bytes = len(self.stack.frames), sum(row[0].nbytes for row in rows.values())
        deeper = min(max(2 * depth, FIRST_DEPTH), STACK_BYTES // row_bytes)
        if deeper <= depth:
            raise TooLarge("the game's lines of play are too long to keep in memory")
        self.stack = self.stack._replace(**{k: longer(row, deeper) for k, row in rows.items()})
