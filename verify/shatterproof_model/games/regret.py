"""The adversary shows any states, and the learner is refunded whatever the best function loses.

A Markovian function predicts from the last state shown. A flow follows its own predictions.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import cast

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.game import Example, Game, Guess, Label, Measure, Position, Round
from shatterproof_model.terms import Function, State

Groups = Iterable[tuple[State, int]]  # states, each with a bit mask of functions


class Regret(Game):
    """A position is (standings, predictions).

    The standings are the masks of the functions that trail the best by 0, 1, 2, ... The predictions
    pair each state with the mask of the functions that predict it.
    """

    symmetric, stake = True, 1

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
        return ((y, tuple(self.listed.partition(y).items())) for y in self.answers)

    def suspects(self, position: Position) -> int:
        return int(sum(position[0]).bit_count())

    def witness(self, position: Position) -> Function:
        return self.listed.witness(position[0][0])


class FlowRegret(Regret):
    def next_predictions(self, predictions: Groups) -> Iterable[tuple[State, Groups]]:
        images: dict[State, int] = defaultdict(int)
        for x, functions in predictions:
            self.poll()
            for y, part in self.listed.successors(functions, x):
                images[y] |= part
        ahead = tuple(images.items())
        return ((y, ahead) for y in self.answers)

    def misses(self, function: Function, examples: Sequence[Example]) -> int:
        state, wrong = examples and examples[0].shown, 0
        for example in examples:
            state = self.cls.apply(function, cast(State, state))
            wrong += state != example.answer
        return wrong


def _refusal(cls: FunctionClass) -> str | None:
    return "a regret needs a system of order 1" if cls.order > 1 else None


_regret = partial(Measure, needs_horizon=True, randomized=True, refusal=_refusal)
MEASURES = {
    "markov-regret": _regret("Markovian regret", "RM", Regret),
    "flow-regret": _regret("flow regret", "RF", FlowRegret),
}
