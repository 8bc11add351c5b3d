"""Distributions over states."""

import itertools
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from shatterproof_model.terms import State, vector

T = TypeVar("T")


class ProductDistribution(Mapping[State, Any]):
    """Each node's entry is drawn independently, so the 2^n states need not be listed."""

    def __init__(self, factors: Sequence[Mapping[int, Fraction]]) -> None:
        self.factors = factors

    def __getitem__(self, state: State) -> Any:
        return math.prod(
            factor[entry] for factor, entry in zip(self.factors, vector(state), strict=True)
        )

    def __iter__(self) -> Iterator[State]:
        return itertools.product(*self.factors)

    def __len__(self) -> int:
        return math.prod(map(len, self.factors))


def sample(distribution: Mapping[State, Any]) -> State:
    if isinstance(distribution, ProductDistribution):
        return tuple([_draw(factor) for factor in distribution.factors])
    return _draw(distribution)


def _draw(distribution: Mapping[T, Any]) -> T:
    return random.choices(list(distribution), list(map(float, distribution.values())))[0]
