"""The adversary shows any states, and the learner is refunded whatever the best function loses.

A Markovian function predicts from the last state shown. A flow follows its own predictions.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from shatterproof_model.errors import TooLarge
from shatterproof_model.game import Game, Guess, Label, Measure, Position, Round
from shatterproof_model.spaces import ListedSpaces
from shatterproof_model.terms import State

MAX_LISTED_FUNCTIONS = 1 << 16

Groups = Iterable[tuple[State, int]]  # states, each with a bit mask of functions


class Regret(Game):
    """A position is (standings, predictions).

    The standings are the masks of the functions that trail the best by 0, 1, 2, ... The predictions
    pair each state with the mask of the functions that predict it.
    """

    symmetric, stake = True, 1

    @cached_property
    def listed(self) -> ListedSpaces:
        cls, spaces = self.cls, self.cls.spaces
        if spaces.count(spaces.everything) > MAX_LISTED_FUNCTIONS:
            raise TooLarge(f"{cls.name} has more than {MAX_LISTED_FUNCTIONS} functions to list")
        return ListedSpaces(list(spaces.members(spaces.everything)), cls.apply)

    @cached_property
    def states(self) -> list[State]:
        return list(self.cls.states())

    def opening(self, start: Label) -> Position:
        return (self.listed.everything,), tuple(self.listed.partition(start).items())

    def round(self, position: Position) -> Round:
        standings, predictions = position
        predicting, after, refunded = dict(predictions), {}, set()
        for y, ahead in self.next_predictions(predictions):
            self.poll()
            right = predicting.get(y, 0)
            pairs = zip((*standings, 0), (0, *standings), strict=True)
            losses = [level & right | better & ~right for level, better in pairs]
            if not losses[0]:
                refunded.add(y)
            after[y] = tuple(losses[y in refunded :]), ahead
        return Guess(after, refunded)

    def next_predictions(self, predictions: Groups) -> Iterable[tuple[State, Groups]]:
        """For each state that the adversary may show, what the functions predict after it."""
        return ((y, tuple(self.listed.partition(y).items())) for y in self.states)

    def suspects(self, position: Position) -> int:
        return int(sum(position[0]).bit_count())


class FlowRegret(Regret):
    def next_predictions(self, predictions: Groups) -> Iterable[tuple[State, Groups]]:
        images: dict[State, int] = defaultdict(int)
        for x, functions in predictions:
            self.poll()
            for y, part in self.listed.successors(functions, x):
                images[y] |= part
        ahead = tuple(images.items())
        return ((y, ahead) for y in self.states)


MEASURES = {
    "markov-regret": Measure("Markovian regret", "RM", Regret, needs_horizon=True, randomized=True),
    "flow-regret": Measure("flow regret", "RF", FlowRegret, needs_horizon=True, randomized=True),
}
