"""A breadth-first search over every realizable stream, for the one that costs a learner most.

A position is the learner's whole state, the version space and, on a trajectory, the current state.
The future depends on nothing else, so a stream is dropped if one no longer than it reached the same
position with as many mistakes. The first stream to reach a total is thus a shortest one, and a
stream that comes back to its own position with more mistakes can be repeated for ever.
"""

import hashlib
import math
import sys
from collections.abc import Iterator
from typing import NamedTuple

from shatterproof.learners import LearnerClass
from shatterproof.learners.base import Task, on_trajectory
from shatterproof.learners.game import Round
from shatterproof.learners.player import LearnerError, Loss, Player
from shatterproof.run import Stop
from shatterproof.worst_cases.snapshots import Snapshots, Uncopyable
from shatterproof_verify.classes.spaces import Space, State

MAX_BYTES = 1 << 30
POSITION_BYTES = 500  # besides the learner's snapshot
PATIENCE = 50  # rounds in which the adversary finds no new move, before an endless game is given up
AUDIT_ALL, AUDIT_EVERY = 200, 97  # rounds checked against a fresh learner: the first, then a sample

Position = tuple[bytes, int, State]  # the snapshot's digest, the space's number, the state or None


class Step(NamedTuple):
    """A stream, as its last round and the stream before."""

    total: Loss
    position: Position
    before: "Step | None" = None
    round: Round | None = None

    def lineage(self) -> Iterator["Step"]:
        step: Step | None = self
        while step is not None:
            yield step
            step = step.before

    def game(self) -> list[Round]:
        return [step.round for step in self.lineage() if step.round][::-1]


class Search:
    """After `run`, `worst` is the answer. After `Stop`, it is the worst so far."""

    def __init__(self, problem: Task, learner_class: LearnerClass, enough: Loss = math.inf) -> None:
        """The search ends early at the first stream that costs more than `enough`."""
        self.problem, self.learner_class, self.enough = problem, learner_class, enough
        self.randomized = Player.start(problem, learner_class).exposes_distribution
        self.spaces = [problem.cls.spaces.everything]
        self.numbers: dict[Space, int] = {self.spaces[0]: 0}
        self.moves: dict[tuple[int, State], list[tuple[State, int]]] = {}
        self.inputs = list(problem.cls.states()) if problem.start is None else [problem.start]
        self.snapshots: Snapshots | None = Snapshots()
        self.worst = Step(0, (b"", 0, self.inputs[0]))
        self.unbounded = False
        self.positions = self.bytes = 0

    def run(self) -> None:
        try:
            self._explore()
        except Uncopyable:
            self.snapshots = None  # rebuild the learner by replaying each stream, and merge nothing
            self._explore()
        self._audit(self.worst)

    def _explore(self) -> None:
        problem, horizon = self.problem, self.problem.horizon
        first = self._snapshot(Player.start(problem, self.learner_class))
        starts = self.inputs if on_trajectory(problem) else [None]
        frontier = [(Step(0, (_digest(first), 0, x)), first) for x in starts]
        best: dict[Position, Loss] = {step.position: 0 for step, _ in frontier}
        rounds = idle = 0
        while frontier and rounds != horizon:
            known_moves, reached = len(self.moves), {}
            for before, saved in frontier:
                for step, snapshot in self._continuations(before, saved, rounds):
                    position, earlier = step.position, best.get(step.position)
                    if earlier is not None and step.total <= earlier:
                        continue
                    best[position], reached[position] = step.total, (step, snapshot)
                    self._reserve(POSITION_BYTES + len(snapshot))
                    self.worst = step if step.total > self.worst.total else self.worst
                    if step.total > self.enough:
                        return
                    if earlier is not None and self._loops(step):
                        self.worst, self.unbounded = step, True
                        return
            self.bytes -= sum(len(saved) for _, saved in frontier)
            frontier, rounds = list(reached.values()), rounds + 1
            chasing = self.enough < math.inf and any(step is self.worst for step, _ in frontier)
            idle = idle + 1 if len(self.moves) == known_moves and not chasing else 0
            if frontier and horizon is None and idle > PATIENCE:
                raise Stop("the learner's state keeps changing, so the search needs a horizon")

    def _continuations(
        self, before: Step, saved: bytes, rounds: int
    ) -> Iterator[tuple[Step, bytes]]:
        _, space, current = before.position
        for state in self.inputs if current is None else [current]:
            player = self._restore(before, saved, rounds)
            player.predict(state)
            moves = self._moves(space, state)
            # Predicting may have changed the learner, and every answer continues from there.
            predicted = self._snapshot(player) if len(moves) > 1 else b""
            for i, (answer, part) in enumerate(moves):
                self.problem.poll()
                played = Round(rounds + 1, state, player.prediction, answer, player.loss(answer))
                branch = self._restore(before, predicted, rounds) if i else player
                if i and self.snapshots is None:
                    branch.predict(state)
                branch.update(state, answer)
                self.positions += 1
                snapshot = self._snapshot(branch)
                position = _digest(snapshot), part, None if current is None else answer
                step = Step(before.total + played.loss, position, before, played)
                if self.positions < AUDIT_ALL or self.positions % AUDIT_EVERY == 0:
                    self._audit(step)
                yield step, snapshot

    def _moves(self, space: int, state: State) -> list[tuple[State, int]]:
        if (space, state) not in self.moves:
            moves = self.moves[space, state] = []
            for answer, part in self.problem.cls.spaces.successors(self.spaces[space], state):
                self.problem.poll()
                if part not in self.numbers:
                    self.numbers[part] = len(self.spaces)
                    self.spaces.append(part)
                    masks = part if type(part) is tuple else [part]
                    self._reserve(sum(map(sys.getsizeof, masks)))
                moves.append((answer, self.numbers[part]))
        return self.moves[space, state]

    def _snapshot(self, player: Player) -> bytes:
        if self.snapshots is None:
            return b"%d" % self.positions
        return self.snapshots.take(player.learner)

    def _restore(self, step: Step, snapshot: bytes, rounds: int) -> Player:
        if self.snapshots is None:
            return self._audit(step)
        return Player(self.problem, self.snapshots.restore(snapshot), rounds)

    def _audit(self, step: Step) -> Player:
        """Replay a stream on a fresh learner, which must play as the snapshots did."""
        player = Player.start(self.problem, self.learner_class)
        for played in step.game():
            player.predict(played.state)
            same = self.randomized or player.prediction == played.prediction
            if not same or player.loss(played.answer) != played.loss:
                raise LearnerError(
                    f"in round {played.number}, the learner played two ways on the same stream; a "
                    "worst case needs one that keeps all its state in itself, and is deterministic "
                    "or exposes its distribution"
                )
            player.update(played.state, played.answer)
        return player

    def _loops(self, step: Step) -> bool:
        endless = self.problem.horizon is None and self.enough == math.inf
        return endless and sum(s.position == step.position for s in step.lineage()) > 1

    def _reserve(self, size: int) -> None:
        self.bytes += size
        if self.bytes > MAX_BYTES:
            raise Stop("the search outgrew 1 GiB; give a shorter horizon or a smaller class")


def _digest(snapshot: bytes) -> bytes:
    return hashlib.blake2b(snapshot, digest_size=16).digest()
