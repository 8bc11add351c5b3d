"""Run the kernels a moment at a time, and give them more room when they need it."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple, TypeVar

from shatterproof_model.errors import TooLarge
from shatterproof_model.terms import Poll, Value
from shatterproof_verify.flat import Effort, Machine, Words
from shatterproof_verify.minimax import deterministic, frames, randomized
from shatterproof_verify.minimax.board import MAX_TWINS, Tables
from shatterproof_verify.minimax.frames import ANYWHERE, ENDLESS, ROOT
from shatterproof_verify.minimax.memory import Memory, index_records
from shatterproof_verify.shell.switch import on_best_machine

T = TypeVar("T")

MAX_WORDS = 1 << 28  # of the records, or of the stack: 2 GiB
PYTHON_WORD = 5  # a number in a list takes as much room as this many words, besides its bits
PYTHON_BUDGET, COMPILED_BUDGET = 1 << 10, 1 << 22  # of work between polls
MAX_SPARE = 1 << 60  # more than any game that is covered can cost
FIRST_ROOM = 1 << 6


class Place(NamedTuple):
    """A position, in the board's terms."""

    space: tuple[int, ...]  # by node and number of spare errors, the mask of its rules
    point: int
    picking: bool
    resets: int
    left: int | None
    tied: int


class Search:
    def __init__(
        self, tables: Tables, horizon: int | None, machine: Machine, poll: Poll, effort: Effort
    ) -> None:
        self.tables, self.machine, self.poll, self.effort = tables, machine, poll, effort
        self.runnable = cache(machine.runnable)
        self.fine_worths: list[Fraction] = []
        self.board = board = tables.board(machine, poll)
        self.in_python = machine.word_bits is None
        key = frames.row(board, 0, 0) - frames.POINT
        records, slots = machine.zeros(FIRST_ROOM * (key + 2)), machine.zeros(2 * FIRST_ROOM)
        self.memory = Memory(key, FIRST_ROOM, records, slots, machine.zeros(1))
        self.stack = machine.zeros(ROOT + frames.row(board, 0, 0))

        # To pick the start is to pick any point, and a jump before its round would gain nothing.
        resets, tied = tables.rules.resets, (1 << MAX_TWINS) - 1
        space = tuple(tables.everything) * (tables.rules.errors + 1)  # with errors, one node
        self.opening = Place(space, ANYWHERE, not board.proper, resets, horizon, tied)
        self.python_bits = sum(map(int.bit_length, space)) if self.in_python else 0  # of a record
        if tables.game.start is not None:
            start = tables.cls.index(tables.game.start)
            tied = board.point_ties[start]
            self.opening = self.opening._replace(point=start, picking=resets > 0, tied=tied)

    def forces(self, place: Place, need: Value) -> bool:
        """Whether the adversary can make every deterministic learner pay at least so much."""
        spare = min(math.ceil(need * self.tables.unit) - 1, MAX_SPARE)
        if spare < 0:
            return True
        self._begin(place, spare)
        return self._run(deterministic.settle) == deterministic.FAILS

    def worth(self, place: Place) -> Fraction:
        """What the best randomized learner pays."""
        self._begin(place, 0)
        while self._run(randomized.weigh) == randomized.TOO_FINE:
            self._weigh_finely(self.stack[frames.TOP])
        return self._fraction(frames.ROOT_ABOVE, frames.ROOT_BELOW)

    def _weigh_finely(self, frame: int) -> None:
        stack = self.stack
        rows = (frames.row(self.board, frame, r) for r in range(stack[frame + frames.REPLIES]))
        later = [self._fraction(row + randomized.ABOVE, row + randomized.BELOW) for row in rows]
        picking, waiting = stack[frame + frames.PICKING], stack[frame + frames.WAITING]
        stack[frame + randomized.NUMBER] = len(self.fine_worths)
        self.fine_worths.append(randomized.exact_worth(later, picking, waiting))

    def _fraction(self, above: int, below: int) -> Fraction:
        """The worth at these two places of the stack."""
        if self.stack[below]:
            return Fraction(self.stack[above], self.stack[below])
        return self.fine_worths[self.stack[above]]

    def _begin(self, place: Place, spare: int) -> None:
        board, stack = self.board, self.stack
        root = {
            frames.TIED: place.tied,
            frames.PICKING: int(place.picking),
            frames.WAITED: 0,
            frames.CURSOR: frames.NEW,
            frames.SPARE: spare,
            frames.POINT: place.point,
            frames.RESETS: place.resets,
            frames.LEFT: ENDLESS if place.left is None else place.left,
        }
        space = [word for rules in place.space for word in self.machine.split(rules, board.width)]
        for field, word in [*root.items(), *enumerate(space, frames.SPACE)]:
            stack[ROOT + field] = word
        stack[frames.TOP] = ROOT

    def _run(self, kernel: Callable[..., int]) -> int:
        run: Callable[..., int] = self.runnable(kernel)
        budget = PYTHON_BUDGET if self.in_python else COMPILED_BUDGET
        while True:
            self.poll()
            self._make_room()
            if outcome := run(self.board, self.memory, self.stack, budget):
                return outcome
            self.effort.report(self._share_done())

    def _share_done(self) -> float:
        """As if the replies at each position were equally hard."""
        stack, frame, share = self.stack, self.stack[frames.TOP], 0.0
        while True:
            if stack[frame + frames.CURSOR] != frames.NEW:
                share = (stack[frame + frames.CURSOR] + share) / stack[frame + frames.REPLIES]
            if frame == ROOT:
                return share
            frame = stack[frame + frames.PARENT]

    def _make_room(self) -> None:
        stack, memory = self.stack, self.memory
        while not frames.has_room(self.board, stack, stack[frames.TOP]):
            stack.extend(self._zeros(len(stack)))
            stack[frames.LENGTH] = len(stack)
        if memory.stored[0] == memory.room:
            self._afford(memory.room * self.python_bits // 64)
            memory.records.extend(self._zeros(len(memory.records)))
            self.memory = memory._replace(room=2 * memory.room, slots=self._zeros(4 * memory.room))
            self.runnable(index_records)(self.memory, 0, memory.room)

    def _zeros(self, length: int) -> Words:
        self._afford(length * (PYTHON_WORD if self.in_python else 1))
        return self.machine.zeros(length)

    def _afford(self, words: int) -> None:
        """To double an array of so many."""
        if 2 * words > MAX_WORDS:
            raise TooLarge("the checker's search has outgrown its memory")


def forced(
    tables: Tables, horizon: int | None, need: Value, poll: Poll, effort: Effort
) -> tuple[bool, Search]:
    """Whether the value of a deterministic game is at least `need`, and the search that told."""
    ask = partial(Search.forces, need=need)
    return _ask_of_opening(ask, deterministic.settle, tables, horizon, poll, effort)


def weighed(
    tables: Tables, horizon: int | None, poll: Poll, effort: Effort
) -> tuple[Fraction, Search]:
    """The value of a randomized game, and the search that found it."""
    return _ask_of_opening(Search.worth, randomized.weigh, tables, horizon, poll, effort)


def _ask_of_opening(
    ask: Callable[[Search, Place], T],
    kernel: Callable[..., int],
    tables: Tables,
    horizon: int | None,
    poll: Poll,
    effort: Effort,
) -> tuple[T, Search]:
    def work(machine: Machine, poll_or_switch: Poll) -> tuple[T, Search]:
        search = Search(tables, horizon, machine, poll_or_switch, effort)
        answer = ask(search, search.opening)
        search.poll = poll  # later questions stay on this machine
        return answer, search

    return on_best_machine(work, [kernel, index_records], effort, poll)
