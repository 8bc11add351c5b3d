"""A learner as a state machine, whose memories are numbered as a search comes upon them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from shatterproof.play.learners import LearnerClass
from shatterproof.play.learners.player import Loss, Player
from shatterproof.play.worst_cases.snapshots import Snapshots
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State

TRANSITION_BYTES = 250

Transition = tuple[State, Loss, int]  # the prediction, the loss, and the next memory


class LearnerMachine(ABC):
    """Memory 0 is the fresh learner. A transition is worked out once, whatever stream needs it."""

    def __init__(self, problem: Problem, learner_class: LearnerClass) -> None:
        self.problem, self.learner_class = problem, learner_class
        self.transitions: dict[tuple[int, State, State], Transition] = {}
        self.bytes = 0

    def add(self, memory: int, state: State, answer: State, rounds_played: int) -> Transition:
        player = self._recall(memory, rounds_played)
        player.predict(state)
        loss = player.loss(answer)
        player.update(state, answer)
        transition = player.prediction, loss, self._number(player, memory, state, answer)
        self.transitions[memory, state, answer] = transition
        self.bytes += TRANSITION_BYTES
        return transition

    def choice(self, memory: int, points: list[State], rounds_played: int) -> State:
        return self._recall(memory, rounds_played).choose(points)

    @abstractmethod
    def _recall(self, memory: int, rounds_played: int) -> Player: ...

    @abstractmethod
    def _number(self, player: Player, memory: int, state: State, answer: State) -> int:
        """The memory of `player`, which has just played that round."""


class CopyingMachine(LearnerMachine):
    """A memory is a snapshot, so streams that leave the learner alike share one."""

    def __init__(self, problem: Problem, learner_class: LearnerClass) -> None:
        super().__init__(problem, learner_class)
        self.snapshots = Snapshots()
        self.memories = [self.snapshots.take(Player.start(problem, learner_class).learner)]
        self.numbers = {self.memories[0]: 0}

    def _recall(self, memory: int, rounds_played: int) -> Player:
        return Player(self.problem, self.snapshots.restore(self.memories[memory]), rounds_played)

    def _number(self, player: Player, memory: int, state: State, answer: State) -> int:
        snapshot = self.snapshots.take(player.learner)
        if snapshot not in self.numbers:
            self.numbers[snapshot] = len(self.memories)
            self.memories.append(snapshot)
            self.bytes += len(snapshot)
        return self.numbers[snapshot]


class ReplayingMachine(LearnerMachine):
    """A memory is a whole stream, which a fresh learner plays again. Nothing ever merges."""

    def __init__(self, problem: Problem, learner_class: LearnerClass) -> None:
        super().__init__(problem, learner_class)
        self.origins: list[Any] = [None]

    def _recall(self, memory: int, rounds_played: int) -> Player:
        player = Player.start(self.problem, self.learner_class)
        for state, answer in reversed(list(self._history(memory))):
            player.predict(state)
            player.update(state, answer)
        return player

    def _history(self, memory: int) -> Iterable[tuple[State, State]]:
        while memory:
            memory, state, answer = self.origins[memory]
            yield state, answer

    def _number(self, player: Player, memory: int, state: State, answer: State) -> int:
        self.origins.append((memory, state, answer))
        return len(self.origins) - 1
