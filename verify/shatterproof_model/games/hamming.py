"""`--loss hamming`: the learner predicts any vector, and pays for each wrong coordinate."""

import operator
from functools import lru_cache

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError
from shatterproof_model.game import Game, Guess, Option, Position, Round, Variant
from shatterproof_model.keys import Key
from shatterproof_model.terms import Json, Vector


class Hamming(Variant):
    def __init__(self, game: Game, loss: str) -> None:
        super().__init__(game)
        self.symmetric, self.stake, self.spares = game.symmetric, game.cls.n, game.spares

    def round(self, position: Position) -> Round:
        plain = self.game.round(position)
        if not isinstance(plain, Guess) or len(plain.after) == 1:
            return plain
        return Round(plain.after, self.answers, distance)


@lru_cache(1 << 16)
def distance(one: Vector, other: Vector) -> int:
    return sum(map(operator.ne, one, other))


def read(raw: Json, cls: FunctionClass) -> str | None:
    Key(str, choices=("zero-one", "hamming")).validate("the loss", raw)
    if raw == "hamming" and not cls.n:
        raise InputError(f"the Hamming loss needs states with coordinates, and {cls.name} has none")
    return None if raw == "zero-one" else "hamming"


OPTIONS = {
    "loss": Option(
        "zero-one or hamming.", "LOSS", ("evolution",), read, Hamming, order=9, harder=True
    )
}
