"""One thread's arrays, and the calls of `walk` that follow a beginning of play to its ends."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.terms import Poll
from shatterproof_verify.evolution import walk
from shatterproof_verify.evolution.layout import PlaneLayout
from shatterproof_verify.evolution.masks import PART_SIZE, Parts, Planes
from shatterproof_verify.evolution.rules import NONE, LineOfPlay, parted_twins
from shatterproof_verify.evolution.thresholds import (
    EACH,
    MAX_NODES,
    WORDS,
    Rows,
    flags_of,
    lanes_of,
)
from shatterproof_verify.evolution.walk import ROUND, STEPS, WalkArrays, WalkRules, WalkTask
from shatterproof_verify.flat import Machine
from shatterproof_verify.rejection import Rejected

FIRST_ROUNDS, FIRST_POOL = 32, 1 << 12
PYTHON_STEPS, COMPILED_STEPS = 1 << 10, 1 << 19  # of one call, for a class of up to 2^10 rules


class Opening(NamedTuple):
    """A run, the mistakes that it allows, and the first states of some of its lines."""

    run: int
    budget: int
    states: tuple[int, ...]


class _Full(Exception):
    pass


def has_short_form(cls: FunctionClass) -> bool:
    return bool(cls.weights and cls.weights.unrestricted and cls.n <= MAX_NODES)


class Walker:
    """`layout` is None for a class that has the short form."""

    def __init__(
        self,
        cls: FunctionClass,
        layout: PlaneLayout | None,
        game: WalkRules,
        machine: Machine,
        poll: Poll,
    ) -> None:
        self.cls, self.layout, self.game, self.machine, self.poll = cls, layout, game, machine, poll
        self.kernel, self.place = machine.runnable(walk.walk), machine.zeros(2)
        none = machine.zeros(1)
        unused = Planes(0, none, none, none, none, none, 0, 0, none, none)
        self.planes = layout.new_planes() if layout else unused
        alike = cls.interchangeable_nodes and (not layout or cls.factors is not None)
        self.neighbours = (1 << cls.n) - 2 if alike and cls.base != 1 else 0
        rules = sum(map(int.bit_length, layout.everything)) if layout else 0
        steps = COMPILED_STEPS if machine.word_bits else PYTHON_STEPS
        self.steps = 1 + steps // (1 + (rules >> 10))
        self.board = self._new_board(FIRST_ROUNDS, FIRST_POOL)

    def finish(self, opening: Opening, positions: float = math.inf) -> bool:
        """Whether all its lines were followed within so many positions. Raises Rejected."""
        return self._walked(opening, NONE, positions) is not None

    def branches(self, opening: Opening, positions: int) -> list[Opening] | None:
        """The openings of one more state that no rule ends, or None if there are too many."""
        return self._walked(opening, len(opening.states), positions)

    def _walked(self, opening: Opening, branching: int, positions: float) -> list[Opening] | None:
        while True:
            try:
                found = list(self._walk(opening, branching, positions))
                return None if None in found else list(filter(None, found))
            except _Full:
                line, parts = self.board.line, self.board.parts
                if self.place[ROUND] + 1 == line.rounds:
                    self.board = self._new_board(4 * line.rounds, parts.room)
                else:
                    self.board = self._new_board(line.rounds, 4 * parts.room)

    def _walk(self, opening: Opening, branching: int, left: float) -> Iterator[Opening | None]:
        """Yield each branch, and then None if the positions run out."""
        (run, budget, states), line, place = opening, self.board.line, self.place
        task = WalkTask(run, self.machine.words(states), len(states) - 1, branching)
        line.stream[0], line.spare[0], place[ROUND], status = states[0], budget, 0, walk.PAUSED
        line.twins[0] = self.neighbours ^ parted_twins(self.neighbours, states[0], self.game.base)
        line.advice[0] = walk.advice_after(self.game, 0, states[0])
        while left > 0:
            self.poll()
            place[STEPS] = steps = int(min(left, self.steps))
            status = self.kernel(self.game, self.board, task, place, int(status == walk.BRANCH))
            left, t = left - steps + place[STEPS], place[ROUND]
            if status == walk.DONE:
                return
            if status == walk.FULL:
                raise _Full
            if status == walk.NOT_HELD and self.layout:
                self.layout.hold(self.planes, line.stream[t])
            elif status == walk.BRANCH:
                yield Opening(run, budget, (*states, line.stream[t]))
            elif status != walk.PAUSED:
                stream = tuple(line.stream[: t + 1])
                if status == walk.ERRS:
                    errs = f"the learner errs {budget + 1} times on the states numbered {stream}"
                    raise Rejected("mistake bound", errs)
                raise Rejected(
                    "prediction", f"{line.prediction[t]} is not one to make after {stream}"
                )
        yield None

    def _new_board(self, rounds: int, room: int) -> WalkArrays:
        """With every function in the version space of round 0."""
        zeros, layout, n = self.machine.zeros, self.layout, 0 if self.layout else self.cls.n
        line = LineOfPlay._make([rounds, *(zeros(rounds) for _ in LineOfPlay._fields[1:])])
        sets = zeros(rounds * WORDS), zeros(rounds * WORDS), zeros(WORDS)
        rows = Rows(n, *sets, zeros(rounds), zeros(rounds), zeros(rounds), zeros(rounds))
        rows.live[0] = nodes = (1 << n) - 1
        for word in range(WORDS):
            rows.allowed[word] = nodes * EACH & lanes_of(flags_of(nodes, word))
        opened, first, chosen = (zeros(rounds * self.planes.factors + 1) for _ in range(3))
        pool: list[int] = []
        for i, rules in enumerate(layout.everything if layout else ()):
            words = self.machine.split(rules, self.planes.widths[i])
            pairs = [entry for pair in enumerate(words) if pair[1] for entry in pair]
            chosen[i], begin = len(pool), len(pool) + PART_SIZE
            pool += [begin, begin + len(pairs), rules.bit_count(), 0, NONE, *pairs]
            line.halvings[0] += rules.bit_count().bit_length() - 1
        room, by_round = len(pool) + room, (zeros(rounds), zeros(rounds), zeros(rounds))
        parts = Parts(room, zeros(room), *by_round, opened, first, chosen)
        parts.pool[: len(pool)], parts.tops[0] = self.machine.words(pool), len(pool)
        return WalkArrays(line, rows, self.planes, parts)
