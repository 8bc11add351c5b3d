"""The answers that a learner must face, and the rules that end a line of play early.

States are their indices here. docs/proofs/search.md proves each rule.
"""

import itertools
import operator
from collections.abc import Iterable
from functools import cache

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space
from shatterproof_model.terms import State, Vector, vector

Stream = tuple[int, ...]
Answers = dict[int, Space]


def has_bit_factors(cls: FunctionClass) -> bool:
    return set(cls.values) == {2} and cls.factors is not None


def starts(problem: Problem) -> Iterable[State]:
    """The starts to try. A symmetry takes any other to one with a smaller number."""
    cls = problem.cls

    def is_needed(x: State) -> bool:
        images: Iterable[Vector] = (cls.renamed(symmetry, x) for symmetry in cls.symmetries)
        if cls.interchangeable_nodes:
            images = (tuple(sorted(image, reverse=True)) for image in images)
        return problem.start is not None or all(cls.index(y) >= cls.index(x) for y in images)

    return filter(is_needed, _sorted_starts(problem))


def _sorted_starts(problem: Problem) -> Iterable[State]:
    """If nodes are interchangeable, the greater entries come first."""
    cls = problem.cls
    if not cls.interchangeable_nodes:
        return cls.states() if problem.start is None else [problem.start]
    if problem.start is None:
        rising = itertools.combinations_with_replacement(range(cls.base or 0), cls.n)
        return [x[::-1] for x in rising]
    start = vector(problem.start)
    return [tuple(sorted(start, reverse=True)) if has_bit_factors(cls) else start]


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
    """For networks of bits whose rules are independent. Node i is bit i of a state."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.n, self.monotone = self.cls.n, self.cls.monotone
        self.bits = [1 << i for i in range(self.n)]
        self.neighbours = sum(self.bits[1:]) if self.cls.interchangeable_nodes else 0
        self.firing = cache(self._firing)

    def _firing(self, x: int) -> list[int]:
        state = tuple(x >> i & 1 for i in range(self.n))
        return [factor.split(state)[1] for factor in self.cls.factors or ()]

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
        sure = sum(itertools.compress(self.bits, map(operator.eq, on, space)))
        open_ = sum(itertools.compress(self.bits, on)) ^ sure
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
    return RowPlay(problem) if has_bit_factors(problem.cls) else Play(problem)
