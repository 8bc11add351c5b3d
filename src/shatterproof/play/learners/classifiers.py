"""Learners of classifiers on {0,1}^n. On a network, each node gets its own copy."""

import itertools
import math
from abc import abstractmethod
from typing import Any

from shatterproof.play.learners.base import Bound, BuiltIn, within_horizon
from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import mask_of
from shatterproof_model.terms import State, Vector, vector

Memory = Any  # what one copy knows
Rules = tuple[int, int]  # masks of the literals whose rule says 0, and of those whose rule says 1


def disjunction_sizes(problem: Problem) -> list[int] | None:
    """The most variables that each output reads, if all the outputs are monotone disjunctions."""
    cls = problem.cls
    if cls.clauses and cls.clauses.disjunctive:
        return [cls.clauses.length]
    if (limits := cls.weights) and not limits.signed:
        return [limits.degree] * cls.n if limits.edges is None else list(map(len, limits.edges))
    return None


class _Classifier(BuiltIn):
    """A copy's memory changes only when that copy is wrong."""

    learns = "monotone disjunctions"

    def __init__(self, problem: Problem) -> None:
        self.n, self.network = problem.cls.n, problem.cls.dynamical
        self.memories = [self.fresh() for _ in self._sizes(problem)]

    def predict(self, state: State) -> State:
        seen = self.read(vector(state))
        labels = tuple(self.label(memory, seen) for memory in self.memories)
        return labels if self.network else labels[0]

    def update(self, state: State, next_state: State) -> None:
        seen = self.read(vector(state))
        for i, truth in enumerate(vector(next_state) if self.network else [next_state != 0]):
            if self.label(self.memories[i], seen) != truth:
                self.memories[i] = self.corrected(self.memories[i], seen, truth)

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """The sum of the copies' bounds."""
        bounds = [cls.copy_bound(problem.cls.n, size) for size in cls._sizes(problem)]
        return within_horizon(problem, sum(bounds))

    @classmethod
    def _sizes(cls, problem: Problem) -> list[int]:
        if (sizes := disjunction_sizes(problem)) is None:
            raise InputError(
                f"this learner needs {cls.learns}, or a network with no negative weight; "
                f"{problem.cls.name} is neither"
            )
        return sizes

    @abstractmethod
    def read(self, state: Vector) -> Any:
        """The input in the form that `label` and `corrected` take."""

    @abstractmethod
    def fresh(self) -> Memory: ...

    @abstractmethod
    def label(self, memory: Memory, seen: Any) -> int: ...

    @abstractmethod
    def corrected(self, memory: Memory, seen: Any, truth: int) -> Memory: ...

    @staticmethod
    @abstractmethod
    def copy_bound(n: int, size: int) -> Bound: ...


class Elimination(_Classifier):
    """Predicts the disjunction of the variables that no negative example has ruled out."""

    def read(self, state: Vector) -> int:
        return mask_of(state)

    def fresh(self) -> int:
        return (1 << self.n) - 1

    def label(self, memory: int, seen: int) -> int:
        return int(memory & seen != 0)

    def corrected(self, memory: int, seen: int, truth: int) -> int:
        return memory if truth else memory & ~seen

    @staticmethod
    def copy_bound(n: int, size: int) -> Bound:
        return n


class Winnow(_Classifier):
    """Littlestone's Winnow 1, with threshold n/2.

    A missed 1 doubles the active weights, and a false 1 sets them to zero. No weight passes n, so
    there are at most k log2 n doublings. Each adds at most n/2 to the total, which starts at n,
    and each false 1 takes away more than that.
    """

    def read(self, state: Vector) -> Vector:
        return state

    def fresh(self) -> tuple[int, ...]:
        return (1,) * self.n

    def label(self, memory: tuple[int, ...], seen: Vector) -> int:
        return int(2 * sum(itertools.compress(memory, seen)) > self.n)

    def corrected(self, memory: tuple[int, ...], seen: Vector, truth: int) -> tuple[int, ...]:
        return tuple(2 * truth * w if on else w for w, on in zip(memory, seen, strict=True))

    @staticmethod
    def copy_bound(n: int, size: int) -> Bound:
        return 2 * size * math.log2(n) + 2


class DecisionList(_Classifier):
    """Keeps all 4n + 2 rules "if literal then label" in levels, and asks the first that applies.

    A mistake moves that level's wrong rules down one. The target's i-th rule never falls below
    level i, and its default always applies, so no rule moves more than length + 1 times.
    """

    learns = "decision lists"

    @classmethod
    def _sizes(cls, problem: Problem) -> list[int]:
        clauses = problem.cls.clauses
        return [clauses.length] if clauses else super()._sizes(problem)

    def read(self, state: Vector) -> int:
        """The literals that hold: x, not x, and true."""
        return mask_of([*state, *(not on for on in state), True])

    def fresh(self) -> tuple[Rules, ...]:
        literals = (1 << 2 * self.n + 1) - 1
        return ((literals, literals),)

    def label(self, memory: tuple[Rules, ...], seen: int) -> int:
        zeros, ones = memory[_first_applying(memory, seen)]
        return int((ones & seen).bit_count() > (zeros & seen).bit_count())

    def corrected(self, memory: tuple[Rules, ...], seen: int, truth: int) -> tuple[Rules, ...]:
        levels, i = [*map(list, memory), [0, 0]], _first_applying(memory, seen)
        levels[i + 1][1 - truth] |= levels[i][1 - truth] & seen
        levels[i][1 - truth] &= ~seen
        return tuple((zeros, ones) for zeros, ones in levels if zeros or ones)

    @staticmethod
    def copy_bound(n: int, size: int) -> Bound:
        return (4 * n + 2) * (size + 1)


def _first_applying(levels: tuple[Rules, ...], literals: int) -> int:
    return next(i for i, (zeros, ones) in enumerate(levels) if (zeros | ones) & literals)
