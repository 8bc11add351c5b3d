"""The rules of the games against a randomized learner: realizable, Markovian and flow.

In each round the adversary answers with a state. The learner pays 1 unless it predicted that state,
and gets back the answer's `refund`: the rise in the loss of the best function. docs/measures.md
proves each rule that ends or merges a line of play.
"""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import ListedSpaces, Space
from shatterproof_model.terms import Poll, State

MAX_LISTED_FUNCTIONS = 1 << 16

Position = Any  # hashable; None once the learner has nothing more to lose
Answers = dict[State, tuple[int, Position]]  # each answer's refund, and the position after it


class Game(ABC):
    def __init__(self, cls: FunctionClass, poll: Poll) -> None:
        self.cls, self.poll = cls, poll

    @abstractmethod
    def opening(self, start: State, horizon: Any) -> Position: ...

    @abstractmethod
    def answers(self, position: Position) -> Answers: ...

    @abstractmethod
    def ceiling(self, position: Position) -> int:
        """What a learner can guarantee from here with no advice."""


class Realizable(Game):
    """A position is (version space, state, rounds left or None), at a round with a choice."""

    def opening(self, start: State, horizon: int | None) -> Position:
        return self.next_choice(self.cls.spaces.everything, start, horizon)

    def next_choice(self, space: Space, state: State, rounds: int | None) -> Position:
        self.poll()
        spaces, seen = self.cls.spaces, set()
        while rounds != 0 and state not in seen and spaces.count(space) > 1:
            self.poll()
            seen.add(state)
            successors = spaces.successors(space, state)
            image, _ = next(successors)
            if next(successors, None):
                return space, state, rounds
            state, rounds = image, rounds and rounds - 1
        return None

    def answers(self, position: Position) -> Answers:
        space, state, rounds = position
        answers = {}
        for y, part in self.cls.spaces.successors(space, state):
            answers[y] = 0, self.next_choice(part, y, rounds and rounds - 1)
        return answers

    def ceiling(self, position: Position) -> int:
        space, _, rounds = position
        halving = self.cls.spaces.count(space).bit_length() - 1
        return int(min(halving, rounds or halving))


class Regret(Game):
    """A position is (standings, what each function predicts now, rounds left).

    The predictions are pairs of a state and the bit mask of the functions that predict it.
    """

    def __init__(self, cls: FunctionClass, poll: Poll, flow: bool) -> None:
        super().__init__(cls, poll)
        if cls.spaces.count(cls.spaces.everything) > MAX_LISTED_FUNCTIONS:
            raise TooLarge(f"{cls.name} has more than {MAX_LISTED_FUNCTIONS} functions to list")
        self.listed = ListedSpaces(list(cls.spaces.members(cls.spaces.everything)), cls.apply)
        self.states, self.flow = list(cls.states()), flow

    def opening(self, start: State, horizon: int) -> Position:
        everything = self.listed.everything
        return self._position({0: everything}, self._step({start: everything}), horizon)

    def answers(self, position: Position) -> Answers:
        standings, pairs, rounds = position
        predictions, answers = dict(pairs), {}
        flown = self._step(predictions) if self.flow and rounds > 1 else {}
        for y in self.states:
            self.poll()
            right = predictions.get(y, 0)
            refund = 0 if standings[0][1] & right else 1
            losses: dict[int, int] = defaultdict(int)
            for loss, functions in standings:
                losses[loss - refund] |= functions & right
                losses[loss - refund + 1] |= functions & ~right
            ahead = flown if self.flow or rounds == 1 else self.listed.partition(y)
            answers[y] = refund, self._position(losses, ahead, rounds - 1)
        return answers

    def ceiling(self, position: Position) -> int:
        return int(position[-1])

    def _step(self, states: dict[State, int]) -> dict[State, int]:
        images: dict[State, int] = defaultdict(int)
        for x, functions in states.items():
            self.poll()
            for y, part in self.listed.successors(functions, x):
                images[y] |= part
        return images

    def _position(self, losses: dict[int, int], ahead: dict[State, int], rounds: int) -> Position:
        """A function that trails by as much as the rounds left can no longer take the lead."""
        standings = tuple((loss, fs) for loss, fs in sorted(losses.items()) if fs and loss < rounds)
        running = sum(functions for _, functions in standings)
        if running.bit_count() <= 1:
            return None
        pairs = frozenset((y, part) for y, fs in ahead.items() if (part := fs & running))
        return standings, pairs, rounds


def game_of(problem: Problem, poll: Poll) -> Game:
    if problem.measure == "randomized":
        return Realizable(problem.cls, poll)
    return Regret(problem.cls, poll, flow=problem.measure == "flow-regret")


def outright_ceiling(problem: Problem) -> float:
    """A bound on every opening's ceiling that needs no game."""
    size = problem.cls.size_bound if problem.measure == "randomized" else None
    halving = math.inf if size is None else size.bit_length() - 1
    return halving if problem.horizon is None else min(halving, problem.horizon)


def starts_of(problem: Problem) -> Iterator[State]:
    """The starts to try. If the nodes are interchangeable, only the number that are on matters."""
    if problem.start is not None:
        return iter([problem.start])
    cls = problem.cls
    return (x for x in cls.states() if not cls.interchangeable_nodes or list(x) == sorted(x))
