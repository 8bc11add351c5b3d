"""A breadth-first search over every realizable stream, for the one that costs a learner most.

A position is the learner's whole state, the version space and, on a trajectory, the current state.
The future depends on nothing else, so a stream is dropped if one no longer than it reached the same
position with as many mistakes. The first stream to reach a total is thus a shortest one, and a
stream that comes back to its own position with more mistakes can be repeated for ever.
"""

import math
import sys
from collections.abc import Iterator
from typing import NamedTuple

from shatterproof.play.learners import LearnerClass
from shatterproof.play.learners.base import Task, on_trajectory
from shatterproof.play.learners.game import Played
from shatterproof.play.learners.player import LearnerError, Loss, Player
from shatterproof.play.worst_cases.machines import CopyingMachine, Machine, ReplayingMachine
from shatterproof.play.worst_cases.snapshots import Uncopyable
from shatterproof.runtime.run import Stop
from shatterproof_model.spaces import Space
from shatterproof_model.terms import State

MAX_BYTES = 1 << 30
STEP_BYTES, MOVE_BYTES = 400, 150
PATIENCE = 50  # rounds in which the adversary finds no new move, before an endless game is given up
AUDIT_ALL, AUDIT_EVERY = 200, 97  # streams replayed on a fresh learner: the first, then a sample

Position = tuple[int, int, State | None]  # the learner's memory, the space's number, the state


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


class Search:
    """After `run`, `worst` is the answer. After `Stop`, it is the worst so far."""

    def __init__(self, problem: Task, learner_class: LearnerClass, enough: Loss = math.inf) -> None:
        """The search ends early at the first stream that costs more than `enough`."""
        self.problem, self.learner_class, self.enough = problem, learner_class, enough
        self.spaces = [problem.cls.spaces.everything]
        self.inputs = list(problem.cls.states()) if problem.start is None else [problem.start]
        self.randomized = Player.start(problem, learner_class).exposes_distribution
        self.numbers: dict[Space, int] = {self.spaces[0]: 0}
        self.moves: dict[tuple[int, State], list[tuple[State, int]]] = {}
        self.worst, self.unbounded = Step(0, (0, 0, None)), False
        self.positions = self.bytes = 0

    def run(self) -> None:
        try:
            self._explore(CopyingMachine(self.problem, self.learner_class))
            self._audit(self.worst)
        except (Uncopyable, Unrepeatable):  # a snapshot loses aliases, such as an array's views
            self.worst, self.unbounded, self.positions = Step(0, (0, 0, None)), False, 0
            self._explore(ReplayingMachine(self.problem, self.learner_class))
            self._audit(self.worst)

    def _explore(self, machine: Machine) -> None:
        horizon = self.problem.horizon
        endless = horizon is None and self.enough == math.inf
        starts = self.inputs if on_trajectory(self.problem) else [None]
        frontier = [Step(0, (0, 0, x)) for x in starts]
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
        memory, space, current = before.position
        for state in self.inputs if current is None else [current]:
            self.problem.poll()
            for answer, part in self.moves.get((space, state)) or self._add_moves(space, state):
                known = machine.transitions.get((memory, state, answer))
                prediction, loss, after = known or machine.add(memory, state, answer, rounds)
                total = before.total + loss
                position = after, part, None if current is None else answer
                better = total > best.get(position, -1)
                if better or not known:
                    played = Played(rounds + 1, state, prediction, answer, loss)
                    step = Step(total, position, before, played)
                    self._account(step, machine)
                    if better:
                        yield step

    def _add_moves(self, space: int, state: State) -> list[tuple[State, int]]:
        moves = self.moves[space, state] = []
        for answer, part in self.problem.cls.spaces.successors(self.spaces[space], state):
            self.problem.poll()
            if part not in self.numbers:
                self.numbers[part] = len(self.spaces)
                self.spaces.append(part)
                self.bytes += sum(map(sys.getsizeof, part if type(part) is tuple else [part]))
            moves.append((answer, self.numbers[part]))
            self.bytes += MOVE_BYTES
        return moves

    def _account(self, step: Step, machine: Machine) -> None:
        self.problem.poll()
        self.positions += 1
        if self.positions < AUDIT_ALL or self.positions % AUDIT_EVERY == 0:
            self._audit(step)
        if self.bytes + machine.bytes + self.positions * STEP_BYTES > MAX_BYTES:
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


def _returns(step: Step) -> bool:
    return sum(earlier.position == step.position for earlier in step.lineage()) > 1
