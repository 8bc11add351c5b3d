"""The value of a regret: list the positions round by round, and weigh them from the last back."""

from fractions import Fraction
from functools import cache
from typing import Any

from shatterproof_model.games.tree import GameTree, Position
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Poll
from shatterproof_verify.minimax.randomized import exact_worth
from shatterproof_verify.pruning import Pruning, contenders
from shatterproof_verify.renamings import Twins

Replies = tuple[tuple[int, bool], ...]  # each one's place in the next round, and its refund


class Layer:
    """The positions that have the same number of rounds left."""

    def __init__(self, game: GameTree, left: int) -> None:
        self.game, self.left = game, left
        self.places: dict[Any, int] = {}
        self.twins: list[Twins | None] = []

    def place(self, position: Position, twins: Twins | None) -> int:
        if self.left == 1:  # all that matters is how many states the leaders predict
            leaders, predictions = position.standings[0][1], self.game.successors(position)
            kept: Position | int = sum([1 for members in predictions.values() if members & leaders])
        else:
            kept = contenders(position, self.left)
        if (place := self.places.setdefault(kept, len(self.places))) == len(self.twins):
            self.twins.append(twins)
        return place


def least_regret(problem: Problem, poll: Poll) -> Fraction:
    game, cls = problem.game(poll), problem.cls
    if not problem.horizon:
        return Fraction()
    layer, rounds = Layer(game, problem.horizon), list[list[Replies]]()
    everyone, pruning = Twins.of(cls), Pruning(game)
    openings = [
        layer.place(game.opening(x), everyone and everyone.after(x)) for x in pruning.starts()
    ]
    while layer.left > 1 and layer.places:
        following = Layer(game, layer.left - 1)
        rounds.append([])
        for position, twins in zip(layer.places, layer.twins, strict=True):
            poll()
            if pruning.suspects(position) == 1:  # the learner follows that function
                rounds[-1].append(())
                continue
            turn = game.round(position)
            tried = twins.points() if twins else turn.after
            places = {y: following.place(turn.after[y], twins and twins.after(y)) for y in tried}
            stand_ins = map(twins.rising, turn.after) if twins else turn.after
            rounds[-1].append(tuple(sorted([(places[y], y in turn.refunds) for y in stand_ins])))
        layer = following

    # In the last round the learner draws among the leaders' predictions. Any other is refunded.
    worths: list[Fraction] = [1 - Fraction(1, predictions) for predictions in layer.places]
    for positions in reversed(rounds):

        @cache
        def worth(replies: Replies, later: list[Fraction] = worths) -> Fraction:
            poll()
            return exact_worth([later[place] - refunded for place, refunded in replies])

        worths = list(map(worth, positions))
    return max(worths[place] for place in openings)
