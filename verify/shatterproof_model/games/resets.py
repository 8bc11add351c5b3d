"""`--resets R`: at most R times, before a round, the adversary shows any state and goes on."""

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.game import Game, Guess, Label, Option, Pick, Position, Round, Variant
from shatterproof_model.keys import Key
from shatterproof_model.terms import Function, Json


class Resets(Variant):
    """A position is the other game's, the resets left, and whether one may come now."""

    def __init__(self, game: Game, resets: int) -> None:
        super().__init__(game)
        self.resets, self.symmetric, self.stake = resets, game.symmetric, game.stake
        self.realizable, self.most_suspects = game.realizable, game.most_suspects
        if spares := game.spares:
            self.spares = lambda position: spares(position[0])

    def opening(self, start: Label) -> Position:
        return self.game.opening(start), self.resets, True

    def round(self, position: Position) -> Round:
        inner, left, may_reset = position
        if may_reset:
            jumps = {x: (self.game.restart(inner, x), left - 1, False) for x in self.answers}
            return Pick({None: (inner, left, False), **jumps})
        return Guess({y: (p, left, left > 0) for y, p in self.game.round(inner).after.items()})

    def suspects(self, position: Position) -> int | None:
        inner, left, _ = position
        return None if left and self.game.hidden else self.game.suspects(inner)

    def witness(self, position: Position) -> Function:
        return self.game.witness(position[0])


def read(raw: Json, cls: FunctionClass) -> int | None:
    return Key().whole("resets", raw) or None


OPTIONS = {
    "resets": Option(
        "The adversary may jump to any state, R times.",
        "R",
        ("evolution", "randomized"),
        read,
        Resets,
        order=3,
        harder=True,
    )
}
