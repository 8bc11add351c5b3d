"""A breadth-first search over every realizable stream, for the one that costs a learner most.

A position is the learner's whole state, the game's position and the state that was last shown.
The future depends on nothing else, so a stream is dropped if one no longer than it reached the same
position with as many mistakes. The first stream to reach a total is thus a shortest one, and a
stream that comes back to its own position with more mistakes can be repeated for ever.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from shatterproof.play.learners import LearnerClass
from shatterproof.play.learners.base import Task, on_trajectory
from shatterproof.play.learners.game import Played
from shatterproof.play.learners.player import LearnerError, Loss, Player
from shatterproof.play.worst_cases.machines import CopyingMachine, Machine, ReplayingMachine
from shatterproof.play.worst_cases.snapshots import Uncopyable
from shatterproof.runtime.run import Stop
from shatterproof_model.game import Label
from shatterproof_model.terms import State

MAX_BYTES = 1 << 30
STEP_BYTES, MOVE_BYTES = 400, 150
PATIENCE = 50  # rounds in which the adversary finds no new move, before an endless game is given up
AUDIT_ALL, AUDIT_EVERY = 200, 97  # streams replayed on a fresh learner: the first, then a sample

STREAM_OPTIONS = ("errors", "observe", "resets")  # the others change only how the learner plays

# The learner's memory, the number of the game's position, and a self-directed learner's points.
Position = tuple[int, int, frozenset[State]]
Move = tuple[State, State, int, bool]  # the input, the answer, the next number, and any refund
BEGINNING: Position = (0, 0, frozenset())


class Unrepeatable(LearnerError):
    """A fresh learner played a stream differently."""


class Step(NamedTuple):
    """A stream, as its last round and the stream before."""

    total: Loss
    position: Position
    before: "Step | None" = None
    round: Played | None = None

    def lineage(self) -> Iterator["Step"]:
        step: Step | None = self
        while step is not None:
            yield step
            step = step.before

    def game(self) -> list[Played]:
        return [step.round for step in self.lineage() if step.round][::-1]


class StreamSearch:
    """After `run`, `worst` is the answer. After `Stop`, it is the worst so far."""

    def __init__(self, problem: Task, learner_class: LearnerClass, enough: Loss = math.inf) -> None:
        """The search ends early at the first stream that costs more than `enough`."""
        self.problem, self.learner_class, self.enough = problem, learner_class, enough
        self.directed = problem.measure == "self-directed"
        options = tuple(option for option in problem.options if option[0] in STREAM_OPTIONS)
        measure = "littlestone" if self.directed else problem.measure
        self.game = replace(problem, measure=measure, options=options).game(problem.poll)
        self.places: list[tuple[Any, Label]] = []
        self.numbers: dict[tuple[Any, Label], int] = {}
        self.moves: dict[int, list[Move]] = {}
        self.positions = self.bytes = 0
        self.openings = [self._number(self.game.opening(x), x) for x in self.game.starts()]
        self.randomized = Player.start(problem, learner_class).exposes_distribution
        self.worst, self.unbounded = Step(0, BEGINNING), False

    def run(self) -> None:
        try:
            self._explore(CopyingMachine(self.problem, self.learner_class))
            self._audit(self.worst)
        except (Uncopyable, Unrepeatable):  # a snapshot loses aliases, such as an array's views
            self.worst, self.unbounded, self.positions = Step(0, BEGINNING), False, 0
            self._explore(ReplayingMachine(self.problem, self.learner_class))
            self._audit(self.worst)

    def _explore(self, machine: Machine) -> None:
        horizon = self.problem.horizon
        endless = horizon is None and self.enough == math.inf
        frontier = [Step(0, (0, number, frozenset())) for number in self.openings]
        best: dict[Position, Loss] = {step.position: 0 for step in frontier}
        rounds = idle = 0
        while frontier and rounds != horizon:
            known_moves, record, reached = len(self.moves), self.worst, {}
            for before in frontier:
                for step in self._improvements(machine, before, rounds, best):
                    position = step.position
                    if endless and position in best and _returns(step):
                        self.worst, self.unbounded = step, True
                        return
                    best[position], reached[position] = step.total, step
                    if step.total > self.worst.total:
                        self.worst = step
                        if step.total > self.enough:
                            return
            frontier, rounds = list(reached.values()), rounds + 1
            nearer = self.enough < math.inf and self.worst is not record
            idle = 0 if nearer or len(self.moves) > known_moves else idle + 1
            if frontier and horizon is None and idle > PATIENCE:
                raise Stop("the learner's state does not repeat, so the search needs a horizon")

    def _improvements(
        self, machine: Machine, before: Step, rounds: int, best: dict[Position, Loss]
    ) -> Iterator[Step]:
        """The continuations of a stream that reach a position at a higher cost than any so far."""
        memory, place, labelled = before.position
        self.problem.poll()
        moves = self.moves.get(place) or self._add_moves(place)
        if self.directed:
            points = [x for x in self.problem.cls.states() if x not in labelled]
            point = machine.choice(memory, points, rounds) if points else None
            moves = [move for move in moves if move[0] == point]
        for state, answer, following, refund in moves:
            known = machine.transitions.get((memory, state, answer))
            prediction, loss, after = known or machine.add(memory, state, answer, rounds)
            total = before.total + loss - refund
            position = after, following, labelled | {state} if self.directed else labelled
            better = total > best.get(position, -math.inf)
            if better or not known:
                played = Played(rounds + 1, state, prediction, answer, loss)
                step = Step(total, position, before, played)
                self._account(step, machine)
                if better:
                    yield step

    def _add_moves(self, place: int) -> list[Move]:
        position, shown = self.places[place]
        first, chained = self.game.round(position), on_trajectory(self.problem)
        moves = self.moves[place] = []
        for pick, picked in ({None: None} if first.timed else first.after).items():
            turn = first if first.timed else self.game.round(picked)
            for answer, after in turn.after.items():
                self.problem.poll()
                following = self._number(after, answer if chained else None)
                refund = answer in getattr(turn, "refunded", ())
                moves.append((shown if pick is None else pick, answer, following, refund))
                self.bytes += MOVE_BYTES
                self._check_room(0)
        return moves

    def _number(self, position: Any, shown: Label) -> int:
        if (position, shown) not in self.numbers:
            self.numbers[position, shown] = len(self.places)
            self.places.append((position, shown))
            self.bytes += _size(position)
        return self.numbers[position, shown]

    def _account(self, step: Step, machine: Machine) -> None:
        self.problem.poll()
        self.positions += 1
        if self.positions < AUDIT_ALL or self.positions % AUDIT_EVERY == 0:
            self._audit(step)
        self._check_room(machine.bytes)

    def _check_room(self, other_bytes: int) -> None:
        if self.bytes + other_bytes + self.positions * STEP_BYTES > MAX_BYTES:
            raise Stop("the search outgrew 1 GiB; give a shorter horizon or a smaller class")

    def _audit(self, step: Step) -> None:
        player = Player.start(self.problem, self.learner_class)
        for played in step.game():
            player.predict(played.state)
            same = self.randomized or player.prediction == played.prediction
            if not same or player.loss(played.answer) != played.loss:
                raise Unrepeatable(
                    f"in round {played.number}, the learner played two ways on the same stream; a "
                    "worst case needs one that keeps all its state in itself, and is deterministic "
                    "or exposes its distribution"
                )
            player.update(played.state, played.answer)


def _size(position: Any) -> int:
    parts = position if isinstance(position, tuple | frozenset) else ()
    return sys.getsizeof(position) + sum(map(_size, parts))


def _returns(step: Step) -> bool:
    return sum(earlier.position == step.position for earlier in step.lineage()) > 1
