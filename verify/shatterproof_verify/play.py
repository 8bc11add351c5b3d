"""The answers that a learner must face, and the rules that end a line of play early.

States are their indices here. docs/search.md proves each rule.
"""

import operator
from collections.abc import Iterable
from functools import cache
from itertools import compress

from shatterproof_model.classes.networks import ThresholdNetworks, WiredNetworks
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import RowSpaces, Space
from shatterproof_model.terms import State

Stream = tuple[int, ...]
Answers = dict[int, Space]


def uses_twins(problem: Problem) -> bool:
    return problem.cls.interchangeable_nodes and isinstance(problem.cls.spaces, RowSpaces)


def starts(problem: Problem) -> Iterable[State]:
    """The starts to try. If nodes are interchangeable, those that are on come first."""
    cls = problem.cls
    if problem.start is not None:
        return [
            tuple(sorted(problem.start, reverse=True)) if uses_twins(problem) else problem.start
        ]
    if cls.interchangeable_nodes and isinstance(cls, ThresholdNetworks):
        return [(1,) * ones + (0,) * (cls.n - ones) for ones in range(cls.n + 1)]
    return cls.states()


def is_monotone(problem: Problem) -> bool:
    """Whether no weight is negative, so that turning a node on never turns another off."""
    cls = problem.cls
    if isinstance(cls, WiredNetworks):
        return all(weight > 0 for inputs in cls.inputs for weight in inputs.values())
    return isinstance(cls, ThresholdNetworks) and not cls.signed


class Play:
    """For any class whose version spaces can be listed."""

    def __init__(self, problem: Problem) -> None:
        self.cls, self.spaces = problem.cls, problem.cls.spaces
        self.states: dict[int, State] = {}

    def index(self, state: State) -> int:
        number = self.cls.index(state)
        self.states[number] = state
        return number

    def is_safe(self, space: Space, stream: Stream, spare: int) -> bool:
        """Whether some learner is known to make at most `spare` more mistakes."""
        return stream[-1] in stream[:-1] or self.spaces.count(space).bit_length() - 1 <= spare

    def answers(self, space: Space, stream: Stream) -> tuple[int, Answers]:
        """The favourite, and every answer with the version space that it leaves."""
        successors = self.spaces.successors(space, self.states[stream[-1]])
        answers = {self.index(y): part for y, part in successors}
        return max(answers, key=lambda y: (self.spaces.count(answers[y]), y)), answers

    def is_alone(self, stream: Stream, answer: int) -> bool:
        """Whether `answer` stands for no other."""
        return True


class RowPlay(Play):
    """For networks whose rows are independent. Node i is bit i of a state."""

    spaces: RowSpaces

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.n, self.monotone = len(self.spaces.rows), is_monotone(problem)
        self.bits = [1 << i for i in range(self.n)]
        self.neighbours = sum(self.bits[1:]) if uses_twins(problem) else 0
        self.firing = cache(lambda x: self.spaces.firing(tuple(x >> i & 1 for i in range(self.n))))

    def is_safe(self, space: Space, stream: Stream, spare: int) -> bool:
        x, cells, ones = stream[-1], 0, 0
        if x in stream[:-1]:
            return True
        if self.monotone:
            # Once x contains an earlier state, zeros can only turn on; and the reverse.
            later = x
            for past in stream[-2::-1]:
                cells, ones, later = cells + self.n, ones + later.bit_count(), past
                if (cells - ones <= spare and not past & ~x) or (ones <= spare and not x & ~past):
                    return True
        return sum(map(int.bit_length, map(int.bit_count, space))) - self.n <= spare

    def twins(self, stream: Stream) -> int:
        """Bit i: nodes i and i - 1 have been equal in every state."""
        twins = self.neighbours
        for x in stream:
            twins &= ~(x ^ x << 1)
        return twins

    def answers(self, space: Space, stream: Stream) -> tuple[int, Answers]:
        on = list(map(operator.and_, space, self.firing(stream[-1])))
        sure = sum(compress(self.bits, map(operator.eq, on, space)))
        open_ = sum(compress(self.bits, on)) ^ sure
        favourite, answers = sure, {sure: list(space) if open_ else space}
        twins = open_ and self.twins(stream)
        while open_:
            bit = open_ & -open_
            i = bit.bit_length() - 1
            off = space[i] ^ on[i]
            favourite |= bit if on[i].bit_count() >= off.bit_count() else 0
            for y, part in list(answers.items()):
                if not twins & bit or y & bit >> 1:  # twins turn on in order
                    answers[y | bit] = [*part[:i], on[i], *part[i + 1 :]]
                part[i] = off
            open_ ^= bit
        return favourite, answers

    def is_alone(self, stream: Stream, answer: int) -> bool:
        return not self.twins(stream) & (answer ^ answer << 1)


def play_for(problem: Problem) -> Play:
    return RowPlay(problem) if isinstance(problem.cls.spaces, RowSpaces) else Play(problem)
