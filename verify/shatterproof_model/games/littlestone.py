"""The adversary picks each point, and the learner predicts its label."""

from collections.abc import Iterable

from shatterproof_model.game import Game, Guess, Label, Measure, Pick, Position, Round


class Littlestone(Game):
    """A position is the version space, and the point or None before it is picked."""

    realizable, stake = True, 1

    def starts(self) -> Iterable[Label]:
        return [None]

    def opening(self, start: Label) -> Position:
        return self.cls.spaces.everything, None

    def round(self, position: Position) -> Round:
        space, point = position
        if point is None:
            return Pick({x: (space, x) for x in self.cls.states()})
        return Guess({y: (part, None) for y, part in self.cls.spaces.successors(space, point)})

    def suspects(self, position: Position) -> int:
        return self.cls.spaces.count(position[0])


MEASURES = {
    "littlestone": Measure("Littlestone dimension", "L", Littlestone, dynamical=False, timed=False)
}
