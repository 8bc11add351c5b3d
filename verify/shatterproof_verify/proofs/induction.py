"""An upper bound on a regret. The proof gives no help: the checker builds the best learner itself.

It lists the positions round by round. Then, from the last round back, it gives each the least worth
w at which the learner can afford to predict every reply y with probability r_y + 1 - w.
"""

import math
from fractions import Fraction
from functools import cache

from shatterproof_model.game import Guess, Position
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, Value
from shatterproof_verify.endings import contenders, starts_to_try
from shatterproof_verify.renamings import Twins
from shatterproof_verify.rules import fields, require

MEASURES = {"markov-regret", "flow-regret"}

Replies = tuple[tuple[int, bool], ...]  # each one's place in the next round, and its refund


class Layer:
    """The positions that have the same number of rounds left."""

    def __init__(self, left: int) -> None:
        self.left = left
        self.places: dict[Position, int] = {}
        self.twins: list[Twins | None] = []

    def place(self, position: Position, twins: Twins | None) -> int:
        if self.left == 1:  # all that matters is how many states the leaders predict
            position = sum([1 for _, functions in position[1] if functions & position[0][0]])
        else:
            position = contenders(position, self.left)
        if (place := self.places.setdefault(position, len(self.places))) == len(self.twins):
            self.twins.append(twins)
        return place


def least_worth(replies: list[tuple[Value, bool]]) -> Fraction:
    """Raise w from 0 until the probabilities that it asks for sum to at most 1.

    Each reply is a later worth and a refund. Integers are quicker, so w is above / (below * one).
    """
    one = math.lcm(*(later.denominator for later, _ in replies))
    tops = [r.numerator * (one // r.denominator) + one * (not refund) for r, refund in replies]
    above, below = 0, 1
    while True:
        asking = [top for top in tops if top * below > above]
        if (sum(asking) - one) * below <= above * len(asking):
            return Fraction(above, below * one)
        above, below = sum(asking) - one, len(asking)


def upper(problem: Problem, bound: Value, proof: Json, poll: Poll) -> None:
    fields(proof, "an induction", "kind")
    game, cls = problem.game(poll), problem.cls
    if not problem.horizon:
        return require(bound >= 0, "best reply", "an adversary forces more than the bound")
    layer, rounds = Layer(problem.horizon), list[list[Replies]]()
    everyone = Twins.of(cls)
    openings = [
        layer.place(game.opening(x), everyone and everyone.after(x)) for x in starts_to_try(game)
    ]
    while layer.left > 1 and layer.places:
        following = Layer(layer.left - 1)
        rounds.append([])
        for position, twins in zip(layer.places, layer.twins, strict=True):
            poll()
            if game.suspects(position) == 1:  # the learner follows that function
                rounds[-1].append(())
                continue
            turn = game.round(position)
            assert isinstance(turn, Guess)
            tried = twins.points() if twins else turn.after
            places = {y: following.place(turn.after[y], twins and twins.after(y)) for y in tried}
            stand_ins = map(twins.rising, turn.after) if twins else turn.after
            rounds[-1].append(tuple(sorted([(places[y], y in turn.refunded) for y in stand_ins])))
        layer = following

    # In the last round the learner draws among the leaders' predictions. Any other is refunded.
    worths: list[Fraction] = [1 - Fraction(1, predictions) for predictions in layer.places]
    for positions in reversed(rounds):

        @cache
        def worth(replies: Replies, later: list[Fraction] = worths) -> Fraction:
            poll()
            return least_worth([(later[place], refunded) for place, refunded in replies])

        worths = list(map(worth, positions))
    worst = max(worths[place] for place in openings)
    require(worst <= bound, "best reply", "an adversary forces more than the bound")
