"""The rule of one round of guessing, which every search in Python follows.

The adversary forces k mistakes if two answers each force k - 1, since one of them is a mistake.
Otherwise the learner predicts the one that does, if any, and that answer must force k by itself.
"""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

A = TypeVar("A")  # an answer
W = TypeVar("W")  # how the adversary wins after it


class ForkSearch(Generic[A, W]):
    """Iterating gives the answers to try for k - 1. Add to `wins` each that succeeds.

    A favourite is tried last, and only if another has succeeded: else it is predicted in any case.
    """

    def __init__(self, others: Iterable[A], favourite: A | None = None) -> None:
        self.others, self.favourite = others, favourite
        self.wins: list[tuple[A, W]] = []

    def __iter__(self) -> Iterator[A]:
        for answer in self.others:
            yield answer
            if self.forks:
                return
        if self.wins and self.favourite is not None:
            yield self.favourite

    @property
    def forks(self) -> bool:
        return len(self.wins) > 1

    @property
    def prediction(self) -> A | None:
        """Unless it forks: the answer that must force k. None if no answer can."""
        return self.wins[0][0] if self.wins else self.favourite
