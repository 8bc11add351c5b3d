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
from shatterproof.play.learners.base import Task
from shatterproof.play.learners.player import LearnerError, Loss, Player
from shatterproof.play.record import Played
from shatterproof.play.worst_cases.machines import CopyingMachine, LearnerMachine, ReplayingMachine
from shatterproof.play.worst_cases.snapshots import Uncopyable
from shatterproof.runtime.run import Stop
from shatterproof_model.errors import InputError
from shatterproof_model.games.rounds import Round
from shatterproof_model.games.tree import GameTree
from shatterproof_model.terms import Function, Label, State
from shatterproof_verify.shell.lines import retrace

MAX_BYTES = 1 << 30
STEP_BYTES, MOVE_BYTES = 400, 150
PATIENCE = 50  # rounds in which the adversary finds no new move, before an endless game is given up
VISITS = 20  # to a position of the game, on average, past which the learner is taken not to repeat
AUDIT_ALL, AUDIT_EVERY = 200, 97  # streams replayed on a fresh learner: the first, then a sample

# The learner's memory, the number of the game's position, and a self-directed learner's points.
Position = tuple[int, int, frozenset[State]]
BEGINNING: Position = (0, 0, frozenset())


class Unrepeatable(LearnerError):
    """A fresh learner played a stream differently."""


class Prompt(NamedTuple):
    """What the adversary may put before the learner."""

    shown: Label
    picked: bool
    turn: Round
    places: dict[Label, int]  # the number of the position after each reply


class Prefix(NamedTuple):
    """A stream, as its last round and the stream before."""

    total: Loss
    position: Position
    before: "Prefix | None" = None
    round: Played | None = None

    def lineage(self) -> Iterator["Prefix"]:
        step: Prefix | None = self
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
        # The learner itself keeps to being proper, and picks its own points.
        rules, self.directed = problem.rules, problem.rules.picker == "learner"
        rules = replace(rules, proper=False, picker="adversary" if self.directed else rules.picker)
        self.game = GameTree(problem.cls, rules, problem.start, problem.poll)
        self.places: list[tuple[Any, Label]] = []
        self.numbers: dict[tuple[Any, Label], int] = {}
        self.prompts: dict[int, list[Prompt]] = {}
        self.positions = self.bytes = 0
        self.openings = [self._number(self.game.opening(x), x) for x in self.game.starts()]
        player = Player.start(problem, learner_class)
        self.randomized = player.exposes_distribution
        if player.steers and rules.randomized and getattr(player.learner, "distribution", None):
            raise InputError(
                "in this game the play depends on the learner's coins, so no one stream is its "
                "worst; simulate it against a certificate's adversary"
            )
        self.worst, self.unbounded = Prefix(0, BEGINNING), False

    def run(self) -> None:
        try:
            self._explore(CopyingMachine(self.problem, self.learner_class))
            self._audit(self.worst)
        except (Uncopyable, Unrepeatable):  # a snapshot loses aliases, such as an array's views
            self.worst, self.unbounded, self.positions = Prefix(0, BEGINNING), False, 0
            self._explore(ReplayingMachine(self.problem, self.learner_class))
            self._audit(self.worst)

    @property
    def memory_keeps_changing(self) -> bool:
        """Whether the learner comes to each position of the game in many different states."""
        return self.positions > VISITS * sum(map(len, self.prompts.values()))

    def worst_game(self) -> tuple[list[Played], Function]:
        """The worst stream so far, and a member that explains it as well as any."""
        game, rules = self.worst.game(), self.game.rules
        witness = self.game.witness(self.places[self.worst.position[1]][0])
        if rules.feedback:  # only now is it settled what the answers were
            _, answers = retrace(self.game, witness, [played.example(rules) for played in game])
            game = [replace(played, answer=y) for played, y in zip(game, answers, strict=True)]
        return game, witness

    def _explore(self, machine: LearnerMachine) -> None:
        horizon = self.problem.horizon
        endless = horizon is None and self.enough == math.inf
        frontier = [Prefix(0, (0, number, frozenset())) for number in self.openings]
        best: dict[Position, Loss] = {step.position: 0 for step in frontier}
        rounds = idle = 0
        while frontier and rounds != horizon:
            known_moves, record, reached = len(self.prompts), self.worst, {}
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
            idle = 0 if nearer or len(self.prompts) > known_moves else idle + 1
            if frontier and horizon is None and idle > PATIENCE:
                raise Stop("the learner's state does not repeat, so the search needs a horizon")

    def _improvements(
        self, machine: LearnerMachine, before: Prefix, rounds: int, best: dict[Position, Loss]
    ) -> Iterator[Prefix]:
        """The continuations of a stream that reach a position at a higher cost than any so far."""
        memory, place, labelled = before.position
        self.problem.poll()
        prompts = self.prompts.get(place) or self._add_prompts(place)
        if self.directed:
            points = [x for x in self.problem.cls.states() if x not in labelled]
            point = machine.choice(memory, points, rounds) if points else None
            prompts = [prompt for prompt in prompts if prompt.shown == point]
            labelled |= frozenset() if point is None else {point}
        feedback = self.game.rules.feedback
        for state, picked, turn, places in prompts:
            for answer in turn.choices:
                known = machine.transitions.get((memory, state, answer))
                move, loss, after = known or machine.add(memory, state, answer, rounds)
                reply = turn.outcome(move, answer)[0] if feedback else answer
                total = before.total + loss - turn.refunds.get(reply, 0)
                position = after, places[reply], labelled
                better = total > best.get(position, -math.inf)
                if better or not known:
                    played = Played(rounds + 1, state, move, answer, loss, picked=picked)
                    step = Prefix(total, position, before, played)
                    self._account(step, machine)
                    if better:
                        yield step

    def _add_prompts(self, place: int) -> list[Prompt]:
        position, shown = self.places[place]
        game, first = self.game, self.game.round(position)
        prompts = self.prompts[place] = []
        for pick, picked in ({None: position} if first.timed else first.after).items():
            turn, places = first if first.timed else game.round(picked), {}
            for reply, after in turn.after.items():
                self.problem.poll()
                answer = turn.example(None, reply).answer if game.rules.on_trajectory else None
                places[reply] = self._number(after, game.shown(after) if answer is None else answer)
                self.bytes += MOVE_BYTES
                self._check_room(0)
            prompts.append(Prompt(shown if pick is None else pick, pick is not None, turn, places))
        return prompts

    def _number(self, position: Any, shown: Label) -> int:
        if (position, shown) not in self.numbers:
            self.numbers[position, shown] = len(self.places)
            self.places.append((position, shown))
            self.bytes += _size(position)
        return self.numbers[position, shown]

    def _account(self, step: Prefix, machine: LearnerMachine) -> None:
        self.problem.poll()
        self.positions += 1
        if self.positions < AUDIT_ALL or self.positions % AUDIT_EVERY == 0:
            self._audit(step)
        self._check_room(machine.bytes)

    def _check_room(self, other_bytes: int) -> None:
        if self.bytes + other_bytes + self.positions * STEP_BYTES > MAX_BYTES:
            raise Stop("the search outgrew 1 GiB; give a shorter horizon or a smaller class")

    def _audit(self, step: Prefix) -> None:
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


def _returns(step: Prefix) -> bool:
    return sum(earlier.position == step.position for earlier in step.lineage()) > 1
