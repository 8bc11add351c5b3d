"""Learners that let the consistent functions vote."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeVar

from shatterproof.play.learners.base import (
    Bound,
    Consistent,
    Randomized,
    listed_size,
    within_horizon,
)
from shatterproof.play.learners.distributions import ProductDistribution
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State, vector

T = TypeVar("T")


class _Voting(Consistent):
    def votes(self, state: State) -> dict[State, int]:
        spaces = self.problem.cls.spaces
        return {y: spaces.count(part) for y, part in spaces.successors(self.space, state)}

    def node_votes(self, state: State) -> list[dict[int, int]] | None:
        """If the rows are independent, each node votes alone and no successors are listed."""
        if not (factors := self.problem.cls.factors):
            return None
        return [
            {
                value: (alive & rules).bit_count()
                for value, rules in enumerate(factor.split(vector(state)))
            }
            for alive, factor in zip(self.space, factors, strict=True)
        ]


class Halving(_Voting):
    """Predicts the commonest answer, so a mistake removes at least half the functions."""

    def predict(self, state: State) -> State:
        nodes = self.node_votes(state)
        return tuple(map(_commonest, nodes)) if nodes else _commonest(self.votes(state))

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """log2 N, rounded down."""
        return within_horizon(problem, listed_size(problem).bit_length() - 1)


class RandomizedHalving(_Voting, Randomized):
    """Follows a consistent function drawn uniformly.

    An answer that keeps a share p of them costs 1 - p <= ln(1/p), and the shares multiply to 1/N.
    """

    def distribution(self, state: State) -> Mapping[State, Fraction]:
        if nodes := self.node_votes(state):
            return ProductDistribution([_shares(votes) for votes in nodes])
        return _shares(self.votes(state))

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """ln N."""
        return within_horizon(problem, math.log(listed_size(problem)))


def _commonest(votes: dict[T, int]) -> T:
    return max(votes, key=votes.__getitem__)


def _shares(votes: dict[T, int]) -> dict[T, Fraction]:
    total = sum(votes.values())
    return {y: Fraction(count, total) for y, count in votes.items() if count}
